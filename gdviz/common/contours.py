"""Level sets of a function that is sampled on a grid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from gdviz.common.arrays import Array


class Contours:
    """`values[i, j]` is at `(xs[j], ys[i])`. Rows of NaN keep the pieces of an answer apart."""

    def __init__(self, xs: Array, ys: Array, values: Array) -> None:
        x, y = np.empty((2, *values.shape))
        x[:], y[:] = xs, ys[:, None]
        holes: Any = ~np.isfinite(values)
        # `contour_generator` takes longer to get here than a small grid takes to trace.
        self._tracer: Any = SerialContourGenerator(
            *(x, y, values, holes if holes.any() else None),  # type: ignore[arg-type]
            corner_mask=True,
            line_type=LineType.ChunkCombinedNan,
            fill_type=FillType.ChunkCombinedOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )

    def line(self, level: float) -> Array:
        [[line]] = self._tracer.lines(level)
        return np.empty((0, 2)) if line is None else line

    def bands(self, levels: Sequence[float]) -> list[Array | None]:
        """The rings round what lies between each level and the next."""
        return [
            None if rings is None else np.insert(rings, ends[1:-1].astype(np.intp), np.nan, axis=0)
            for [rings], [ends] in self._tracer.multi_filled(levels)
        ]
