"""The widest gap that a linear classifier can leave around its boundary.

It minimises ‖w‖ with every margin at least 1, by the dual active-set method of Goldfarb and
Idnani (1983), which stays exact when the columns' units differ by many powers of ten.
"""

from dataclasses import dataclass

import numpy as np

from gdviz.analysis.separation import rough_weights
from gdviz.analysis.softmax_design import MarginRows
from gdviz.common.arrays import EPSILON, Array, Indices, norm
from gdviz.common.interrupt import checkpoint
from gdviz.objectives.fit import FitObjective

_SLACK = 1e-10  # a margin this close to 1 counts as 1


@dataclass(frozen=True)
class MaxMargin:
    direction: Array  # a unit vector, the intercept counting as a weight
    margin: float  # the least of the margins under `direction`
    support: Indices  # the fitted rows that have that margin


def max_margin(fit: FitObjective) -> MaxMargin | None:
    """For completely separable examples. None if the gap is too thin for float64 to place."""
    train, scores = fit.train, fit.model.outputs
    rows = train.signed if fit.linear else MarginRows(train.x, train.y.astype(np.intp), scores)
    peaks = np.tile(train.column_peaks, scores)
    # Householder's QR keeps the digits of light columns only if the heavy ones come first.
    order = np.argsort(-peaks)[: np.count_nonzero(peaks)]
    unit = np.sqrt(peaks[order[0]]) * np.sqrt(peaks[order[-1]])  # keeps the multipliers in range
    batch = min(50 + 4 * len(order), len(rows))
    face, w = _Face(len(order)), np.zeros(fit.dimension)
    margins = rows @ rough_weights(fit)
    for _ in range(100):
        nearest = np.argpartition(margins, batch - 1)[:batch]
        progressed = face.satisfy(rows[nearest][:, order] / unit)
        w[order] = face.w / unit
        margins = rows @ w
        slack = _SLACK + 16 * EPSILON * float(peaks @ np.abs(w))
        if not progressed or margins.min() >= 1 - slack:
            break
    if not (least := margins.min()) > 1 - min(1e3 * slack, 0.5):
        return None
    support = (margins <= 1 + 10 * slack).reshape(-1, train.count).any(axis=0)
    return MaxMargin(w / norm(w), float(least / norm(w)), np.flatnonzero(support))


class _Face:
    """The shortest w that gives the `active` rows a margin of 1, with no multiplier below zero."""

    def __init__(self, dimension: int) -> None:
        self.w: Array = np.zeros(dimension)
        self._seen: set[int] = set()
        self._active, self._multipliers = np.zeros((0, dimension)), np.zeros(0)

    def satisfy(self, rows: Array) -> bool:
        """Move until none of `rows` has a margin below 1. True if it moved."""
        sizes, before = np.abs(rows), self.w
        for _ in range(20 * len(rows)):
            shortfalls = 1 - rows @ self.w - 8 * EPSILON * (sizes @ np.abs(self.w))
            worst = shortfalls.argmax()
            # In exact arithmetic no state comes twice, so a repeat means that rounding has won.
            state = hash((self._active.tobytes(), rows[worst].tobytes()))
            wanted = shortfalls[worst] > _SLACK and state not in self._seen
            if not (wanted and self._admit(rows[worst])):
                break
            self._seen.add(state)
        return self.w is not before

    def _admit(self, row: Array) -> bool:
        """Raise the row's multiplier until its margin is 1, dropping rows that no longer hold."""
        active, multipliers = np.vstack([self._active, row]), np.append(self._multipliers, 0.0)
        shortfall = 1 - row @ self.w
        while True:
            checkpoint()
            count = len(active) - 1
            axes, triangle = np.linalg.qr(active.T)
            trade = np.linalg.solve(triangle[:count, :count], triangle[:count, count])
            gain = triangle[count, count] ** 2 if count < len(row) else np.float64(0.0)
            limits = np.where(trade > 0, multipliers[:-1] / trade, np.inf)
            limits = np.append(limits, shortfall / gain if gain else np.inf)
            first = limits.argmin()
            if not np.isfinite(limits[first]):
                return False
            multipliers = np.maximum(multipliers + limits[first] * np.append(-trade, 1.0), 0.0)
            if first == count:
                break
            shortfall -= limits[first] * gain
            active, multipliers = np.delete(active, first, axis=0), np.delete(multipliers, first)
        # Reversed, the lower triangle is an upper one, which `solve` takes without pivoting.
        lower, w = triangle.T[::-1, ::-1], np.zeros(len(row))
        for _ in range(2):  # the second pass removes the first's rounding
            w = w + axes @ np.linalg.solve(lower, (1 - active @ w)[::-1])[::-1]
        self.w = w
        self._active, self._multipliers = active, multipliers
        return True
