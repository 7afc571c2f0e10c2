"""A sampled objective made ready to draw: its heights as tones, and its contours."""

import contourpy
import numpy as np

from gdviz.common.arrays import Array
from gdviz.engine.plane import Plane
from gdviz.engine.surface import Grid, evaluated
from gdviz.objectives.objective import Objective

CONTOURS = 14


class ContourMap:
    """`values[i, j]` is F at `(xs[j], ys[i])`; NaN where it is undefined."""

    def __init__(self, objective: Objective, plane: Plane, grid: Grid) -> None:
        self.plane, self.xs, self.ys, self.final = plane, grid.xs, grid.ys, grid.final
        self.values = grid.values
        if objective.l2 or objective.l1:
            penalties = evaluated(
                lambda w: np.asarray(objective.penalties(w)), plane, self.xs, self.ys
            )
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
        self.contours = self._trace_contours() if len(self.ys) > 1 and not self._flat else []

    def tone(self, values: Array) -> Array:
        """From 0 at the lowest point to 1 at the highest in view."""
        with np.errstate(all="ignore"):
            if self._flat:
                return 0.0 * values
            top = np.log1p((self.high - self.low) / self._knee)
            return np.log1p(np.maximum(values - self.low, 0.0) / self._knee) / top

    def _trace_contours(self) -> list[Array]:
        """A polyline for each level, with a row of NaN between its pieces."""
        generator = contourpy.contour_generator(
            self.xs, self.ys, self.tones, line_type=contourpy.LineType.ChunkCombinedNan
        )
        levels = (np.arange(CONTOURS) + 0.5) / CONTOURS
        lines = (level[0][0] for level in generator.multi_lines(levels))
        return [np.asarray(line) for line in lines if line is not None]
