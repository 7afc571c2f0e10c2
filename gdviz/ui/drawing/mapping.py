"""From data to pixels and back. Done in NumPy, since Qt's transforms fail far from 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.engine.surface import Extent


@dataclass(frozen=True)
class Mapping:
    window: Extent
    box: tuple[int, int, int, int]  # left, top, width and height, in pixels

    @lazy
    def rect(self) -> QRectF:
        return QRectF(*self.box)

    @lazy
    def units(self) -> Array:
        """The data that one pixel spans along each axis. Pixels count downward."""
        (left, right), (bottom, top) = self.window
        return np.array([(right - left) / self.box[2], (bottom - top) / self.box[3]])

    @lazy
    def _corners(self) -> tuple[Array, Array]:
        """The top left, in data and in pixels."""
        return np.array([self.window[0][0], self.window[1][1]]), np.array(self.box[:2], dtype=float)

    @np.errstate(all="ignore")
    def pixels(self, points: ArrayLike) -> Array:
        corner, offset = self._corners
        return (np.asarray(points, dtype=float) - corner) / self.units + offset

    def data(self, position: QPointF) -> Array:
        corner, offset = self._corners
        return ((position.x(), position.y()) - offset) * self.units + corner

    def rounded(self, position: QPointF) -> Array:
        """`data`, with no more digits than a pixel can tell apart, to suit a blackboard."""
        digits = np.ceil(-np.log10(np.abs(self.units))).astype(int).tolist()
        return np.array(
            [round(v, d) for v, d in zip(self.data(position).tolist(), digits, strict=True)]
        )

    def inside(self, pixels: Array, margin: float = 0.0) -> np.ndarray:
        (left, top, width, height), (x, y) = self.box, pixels.T
        across = (x >= left - margin) & (x <= left + width + margin)
        return np.asarray(across & (y >= top - margin) & (y <= top + height + margin))

    def zoomed(self, about: QPointF, factor: float) -> Extent:
        (x, y), ((left, right), (bottom, top)) = self.data(about).tolist(), self.window
        across = x + (left - x) * factor, x + (right - x) * factor
        return across, (y + (bottom - y) * factor, y + (top - y) * factor)

    def panned(self, by: QPointF) -> Extent:
        dx, dy = (self.units * (by.x(), by.y())).tolist()
        (left, right), (bottom, top) = self.window
        return (left - dx, right - dx), (bottom - dy, top - dy)


def is_drawable(window: Extent) -> bool:
    """Whether floating point can still tell this window's pixels apart."""
    return all(
        max(abs(low), abs(high)) < 1e290 and high - low > max(1e-11 * abs(low), 1e-290)
        for low, high in window
    )
