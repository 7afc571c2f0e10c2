"""Coordinates in which the data's columns are orthonormal, whatever their units and offsets."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import EPSILON, Array, blocks, norms
from gdviz.common.memo import memoized
from gdviz.data.examples import Examples


@dataclass(frozen=True)
class Whitening:
    """X @ basis has orthonormal columns, and X = (X @ basis) @ root."""

    basis: Array
    root: Array
    unseen: Array  # the rows that `root` lacks when some directions change no score
    null: Array  # those directions, one a column

    def least_norm(self, w: Array) -> Array:
        """The shortest weights that give the same scores as `w`."""
        for _ in range(2 if self.null.size else 0):  # the second pass removes the first's rounding
            w = w - self.null @ np.linalg.lstsq(self.null, w)[0]
        return w


@memoized
def whitening_of(train: Examples) -> Whitening:
    return whiten(train.triangle[:, :-1], train.count)


def whiten(factor: Array, count: int) -> Whitening:
    """From a column-scaled SVD of `factor`, which is X or the R of its `count` rows."""
    units = norms(factor.T)
    units[units == 0] = 1.0
    _, singular, axes = np.linalg.svd(factor / units)
    noise = EPSILON * (8 + len(units) + np.sqrt(count)) * singular[0]
    singular = singular[singular > noise]
    seen, unseen = axes[: len(singular)], axes[len(singular) :]
    null = unseen
    if len(unseen):
        null = _sparse(unseen, min(noise / singular.min(initial=1.0), 1e-8)) / units
        null /= norms(null)[:, None]
    basis, root = (seen / units).T / singular, singular[:, None] * seen * units
    return Whitening(basis, root, unseen * units, null.T)


def weighted_gram(columns: Array, weights: Array) -> Array:
    """Σᵢ weightᵢ · cᵢcᵢᵀ over the columns."""
    if columns.size < 50_000:
        return (columns * weights) @ columns.T
    gram = np.zeros((len(columns),) * 2)
    counted = np.abs(weights) > EPSILON * np.abs(weights).max()
    for some in blocks(len(weights), 200_000 // len(columns)):
        part, shares = columns[:, some], weights[some]
        if counted[some].mean() < 0.5:
            part, shares = part[:, counted[some]], shares[counted[some]]
        gram += (part * shares) @ part.T
    return gram


def _sparse(rows: Array, noise: float) -> Array:
    """The same span in echelon form, less the rounding that a change of units would magnify."""
    rows = rows.copy()
    for i in range(len(rows)):
        pivot = np.abs(rows[i]).argmax()
        row = rows[i] / rows[i, pivot]
        rows -= np.outer(rows[:, pivot], row)
        rows[i] = row
    return np.where(np.abs(rows) > noise, rows, 0.0)
