"""From data to pixels and back. Done in NumPy, since Qt's transforms fail far from 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from gdviz.common.arrays import Array
from gdviz.engine.surface import Window


@dataclass(frozen=True)
class Mapping:
    window: Window
    box: tuple[int, int, int, int]  # left, top, width and height, in pixels

    @property
    def rect(self) -> QRectF:
        return QRectF(*self.box)

    @property
    def units(self) -> Array:
        """The data that one pixel spans along each axis. Pixels count downward."""
        (left, right), (bottom, top) = self.window
        return np.array([(right - left) / self.box[2], (bottom - top) / self.box[3]])

    def pixels(self, points: ArrayLike) -> Array:
        corner = self.window[0][0], self.window[1][1]
        with np.errstate(all="ignore"):
            return (np.asarray(points, dtype=float) - corner) / self.units + self.box[:2]

    def data(self, position: QPointF) -> Array:
        offset = np.array([position.x(), position.y()]) - self.box[:2]
        return offset * self.units + (self.window[0][0], self.window[1][1])

    def rounded(self, position: QPointF) -> Array:
        """`data`, with no more digits than a pixel can tell apart, to suit a blackboard."""
        digits = np.ceil(-np.log10(np.abs(self.units))).astype(int).tolist()
        return np.array(
            [round(v, d) for v, d in zip(self.data(position).tolist(), digits, strict=True)]
        )

    def inside(self, pixels: Array, margin: float = 0.0) -> np.ndarray:
        left, top, width, height = self.box
        offsets = np.abs(pixels - (left + width / 2, top + height / 2))
        return (offsets[..., 0] <= width / 2 + margin) & (offsets[..., 1] <= height / 2 + margin)

    def zoomed(self, about: QPointF, factor: float) -> Window:
        (x, y), ((left, right), (bottom, top)) = self.data(about).tolist(), self.window
        across = x + (left - x) * factor, x + (right - x) * factor
        return across, (y + (bottom - y) * factor, y + (top - y) * factor)

    def panned(self, by: QPointF) -> Window:
        dx, dy = (self.units * (by.x(), by.y())).tolist()
        (left, right), (bottom, top) = self.window
        return (left - dx, right - dx), (bottom - dy, top - dy)


def is_drawable(window: Window) -> bool:
    """Whether floating point can still tell this window's pixels apart."""
    return all(
        max(abs(low), abs(high)) < 1e290 and high - low > max(1e-11 * abs(low), 1e-290)
        for low, high in window
    )
