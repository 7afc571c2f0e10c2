"""Where a plot is busy, so that text can keep out of the way."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from gdviz.common.arrays import Array
from gdviz.ui.drawing.geometry import joined
from gdviz.ui.drawing.mapping import Mapping

Corner = tuple[int, int]  # (0, 0) is top left, and (1, 1) bottom right

_SAMPLES = 1200


class Crowd:
    def __init__(self, pixels: Array, quiet_corner: Corner = (0, 1)) -> None:
        self._x, self._y = np.ascontiguousarray(pixels.T)
        self.quiet_corner = quiet_corner

    def count_in(self, box: QRectF) -> int:
        centre = box.center()
        across = np.abs(self._x - centre.x()) < box.width() / 2
        return int(np.count_nonzero(np.abs(self._y[across] - centre.y()) < box.height() / 2))

    def renewed(self, mapping: Mapping, points: Array) -> "Crowd":
        """Of these points instead. Captions stay in their corner while it will do."""
        crowd = Crowd(mapping.pixels(points[:: 1 + len(points) // _SAMPLES]))
        left, top, width, height = mapping.box
        counts = {
            (i, j): crowd.count_in(
                QRectF(left + 0.4 * i * width, top + 0.85 * j * height, 0.6 * width, 0.15 * height)
            )
            for j in (1, 0)
            for i in (0, 1)
        }
        best = min(counts, key=counts.__getitem__)
        crowd.quiet_corner = (
            self.quiet_corner if counts[self.quiet_corner] <= 1.5 * counts[best] else best
        )
        return crowd


NO_CROWD = Crowd(np.empty((0, 2)))


def along(lines: Sequence[Array]) -> Array:
    """Points along polylines, with more put in between where there are few."""
    points = joined(lines)
    shares = np.linspace(0, 1, min(_SAMPLES // len(points) + 1, 16), endpoint=False)[:, None]
    return (points[:-1, None] + shares * np.diff(points, axis=0)[:, None]).reshape(-1, 2)
