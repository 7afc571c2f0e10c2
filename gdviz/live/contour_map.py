"""A sampled objective made ready to draw: its heights as tones, and its contours."""

import numpy as np

from gdviz.common.arrays import Array, norm
from gdviz.common.contours import Contours
from gdviz.engine.plane import Plane
from gdviz.engine.surface import Grid, penalty_values
from gdviz.objectives.objective import Objective

CONTOURS = 14
_LEVELS = [(k + 0.5) / CONTOURS for k in range(CONTOURS)]
_MOST_GUESSES = 24  # at saddles; a surface with more has too many to name


class ContourMap:
    """`values[i, j]` is F at `(xs[j], ys[i])`; NaN where it is undefined."""

    def __init__(self, objective: Objective, plane: Plane, grid: Grid) -> None:
        self.plane, self.xs, self.ys, self.final = plane, grid.xs, grid.ys, grid.final
        self.values = self.unpenalized = grid.values
        if objective.l2 or objective.l1:
            penalties = penalty_values(objective, plane, self.xs, self.ys)
            with np.errstate(all="ignore"):
                self.values = grid.values + penalties
        finite = self.values[np.isfinite(self.values)]
        sample = np.sort(finite[:: 1 + len(finite) // 2999]) if len(finite) else np.zeros(1)
        self.low = float(finite.min()) if len(finite) else 0.0
        self.high = float(sample[len(sample) * 199 // 200])
        # Heights count linearly up to this one and by their logarithm above it, which leaves
        # detail near the minimum however steep the walls are.
        rise = self.high / 2 - self.low / 2
        self._knee = max(float(sample[len(sample) // 14]) - self.low, rise * 1e-9)
        self._flat = not rise > 1e-14 * abs(self.low) + 1e-300
        self.tones = self.tone(self.values)
        self.contours: list[Array] = []  # a polyline a level
        self._bands: list[Array | None] = []
        self.saddles = np.empty((0, 2))
        if len(self.ys) > 1 and not self._flat:
            self._tracer = Contours(self.xs, self.ys, self.tones)
            self.contours = [self._tracer.line(level) for level in _LEVELS]
            self.bands(hurry=not (grid.is_fine or grid.final))  # those are made at rest
            formula = not objective.fit and objective.dimension == 2
            if formula and objective.smooth and not objective.convex:
                self.saddles = _saddles(objective, self.xs, self.ys, self.values)

    def tone(self, values: Array) -> Array:
        """From 0 at the lowest point to 1 at the highest in view."""
        with np.errstate(all="ignore"):
            if self._flat:
                return 0.0 * values
            top = np.log1p((self.high - self.low) / self._knee)
            return np.log1p(np.maximum(values - self.low, 0.0) / self._knee) / top

    def bands(self, *, hurry: bool) -> list[Array | None]:
        """The rings round what lies between contours, lowest first. In a hurry, only if known."""
        if self.contours and not (self._bands or hurry):
            self._bands = self._tracer.bands([-1.0, *_LEVELS, 1e300])
        return self._bands

    def contour_through(self, point: Array) -> Array:
        """None is drawn out of view, or so near the bottom that the grid cannot resolve it."""
        column = np.interp(point[0], self.xs, np.arange(len(self.xs)), np.nan, np.nan)
        row = np.interp(point[1], self.ys, np.arange(len(self.ys)), np.nan, np.nan)
        if not (self.contours and row < len(self.ys) - 1 and column < len(self.xs) - 1):
            return np.empty((0, 2))
        cell = self.tones[int(row) : int(row) + 2, int(column) : int(column) + 2]
        tone = float((1 - row % 1, row % 1) @ cell @ (1 - column % 1, column % 1))
        return self._tracer.line(tone) if tone > 0.01 else np.empty((0, 2))

    def level_set(self, values: Array, level: float) -> Array:
        """Of any function that is sampled on this grid."""
        return Contours(self.xs, self.ys, values).line(level)


@np.errstate(all="ignore")
def _saddles(objective: Objective, xs: Array, ys: Array, values: Array) -> Array:
    """The grid suggests them. Each is kept if Newton's method finds the gradient's zero there,
    and the Hessian curves up one way and down the other."""

    def turns(slopes: Array) -> np.ndarray:
        cell = np.array([slopes[:-1, :-1], slopes[1:, :-1], slopes[:-1, 1:], slopes[1:, 1:]])
        return np.asarray((cell.min(axis=0) <= 0) & (cell.max(axis=0) > 0))

    up, across = np.array(np.gradient(values))
    rows, columns = np.nonzero(turns(up) & turns(across))
    size, found = xs[1] - xs[0] + ys[1] - ys[0], list[Array]()
    for guess in np.column_stack([xs[columns], ys[rows]]) if len(rows) <= _MOST_GUESSES else ():
        w = guess
        for _ in range(8):
            hessian = objective.hessian(w)
            if not -np.inf < np.linalg.det(hessian) < 0:
                break
            move = np.linalg.solve(hessian, objective.gradient(w)).astype(float)
            w = w - move
            if norm(move) < 1e-9 * size:
                if norm(w - guess) < 3 * size and all(norm(w - other) > size for other in found):
                    found.append(w)
                break
    return np.reshape(found, (-1, 2))
