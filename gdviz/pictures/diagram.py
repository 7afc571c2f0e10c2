"""Pictures with no axes, which are laid out as a page is: in pixels, from the top left."""

import numpy as np
from numpy.typing import ArrayLike

from gdviz.common.arrays import Array
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import UNIT, Axes, Page, Picture
from gdviz.pictures.shapes import Area, Color, Line, Text

_NARROW = frozenset(" .,:;·()il1'|₀₁₂₃₄₅₆₇₈₉")


class Diagram(Picture):
    def axes(self, frame: Frame, aspect: float) -> Axes:
        return Axes(UNIT, bare=True)


class Sheet:
    """From pixels at scale 1 to shapes. A box is (left, top, right, bottom)."""

    def __init__(self, page: Page) -> None:
        self.width, self.height = (side / page.scale for side in page.size)
        self._per_pixel = np.array([1 / self.width, -1 / self.height])

    def at(self, pixels: ArrayLike) -> Array:
        return np.asarray(pixels, dtype=float) * self._per_pixel + (0, 1)

    def pixels(self, point: Array) -> Array:
        return np.asarray((point - (0, 1)) / self._per_pixel)

    def boxes(self, boxes: ArrayLike) -> Array:
        return self.at(np.reshape(boxes, (-1, 2))).reshape(-1, 4)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        color: Color = "ink",
        size: float = 12,
        align: float = 0.5,
        bold: bool = False,
    ) -> Text:
        return Text(self.at((x, y)), text, color, size, align, bold)

    def outlines(self, boxes: ArrayLike, color: Color, width: float = 1.0) -> Line:
        return Line(self._rings(boxes), color, width)

    def filled(self, boxes: ArrayLike, color: Color) -> Area:
        return Area(self._rings(boxes), color)

    def _rings(self, boxes: ArrayLike) -> Array:
        rows = np.reshape(boxes, (-1, 4))
        rows = np.column_stack([rows, np.full(len(rows), np.nan)])
        return self.at(rows[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1, 4, 4]].reshape(-1, 2))


def text_width(text: str, size: float) -> float:
    """A slight overestimate, since a picture knows no font."""
    return size * (0.64 * len(text) - 0.28 * sum(map(_NARROW.__contains__, text)))


def shortened(text: str, size: float, room: float) -> str:
    if text_width(text, size) <= room:
        return text
    text = text[: int(room / size / 0.36)]
    while text and text_width(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text.rstrip()}…"
