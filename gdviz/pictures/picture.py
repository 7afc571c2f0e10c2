"""What a picture is: from a frame to its axes, and then to shapes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.engine.surface import Extent
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import joined, sticks
from gdviz.pictures.shapes import Line, Shape, Trail, faded
from gdviz.pictures.ticks import ticks

T = TypeVar("T")

UNIT: Extent = ((0.0, 1.0), (0.0, 1.0))


@dataclass(frozen=True)
class Axes:
    window: Extent
    x_title: str = ""
    y_title: str = ""
    log_x: bool = False
    log_y: bool = False
    whole_x: bool = False
    margin_texts: tuple[str, ...] = ()  # the right margin has room for these
    bare: bool = False  # a diagram: no axes, margins or frame


@dataclass(frozen=True)
class Page:
    """Where a picture is drawn."""

    window: Extent
    size: tuple[int, int]  # in pixels
    scale: float = 1.0  # of text and lines
    density: float = 1.0  # the screen's own pixels in one of those
    interactive: bool = False  # so it may say what the mouse can do

    @lazy
    def units(self) -> Array:
        """The data that one pixel at scale 1 spans along each axis."""
        return np.ptp(self.window, axis=1) / self.size * self.scale

    def holds(self, points: Array) -> np.ndarray:
        (x, y), ((left, right), (bottom, top)) = points.T, self.window
        return np.asarray((left <= x) & (x <= right) & (bottom <= y) & (y <= top))

    def upright(self, x: float) -> Array:
        return np.array([(x, y) for y in self.window[1]])

    def zero_axes(self) -> Line:
        level = [(x, 0.0) for x in self.window[0]]
        return Line(joined([self.upright(0), np.array(level)]), faded("ink", 0.3), 0)

    def ahead(self, trail: Trail) -> Line:
        return trail.ahead(self.scale * self.density)

    def grid(self, *, log: bool = False) -> Line:
        """Faint lines at the numbers of the y axis, each on one row of pixels."""
        (left, right), (bottom, top) = self.window
        heights = np.array(ticks(bottom, top, self.size[1] / self.scale, log=log).values)
        row = (top - bottom) / self.size[1]
        heights = top - (np.rint((top - heights) / row) + 0.5) * row
        ends = (np.column_stack([np.full_like(heights, x), heights]) for x in (left, right))
        return Line(sticks(*ends), faded("line", 0.6), 0)


@dataclass(frozen=True, eq=False)
class Drawing:
    """Shapes, from the bottom up. Only `under`, `moving` and the trails' steps follow the playhead.

    Each of the `still` layers stays the same object until its content changes, so that a painter
    may keep its pixels and a web page may hold it once.
    """

    under: Sequence[Shape] = ()
    still: Sequence[Sequence[Shape]] = ()
    trails: Sequence[tuple[Trail, float]] = ()  # each with the step that it has reached
    moving: Sequence[Shape] = ()


class Picture(ABC):
    """It remembers only what saves work, and ranges that must hold still under the hand."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[Any, Any]] = {}

    @abstractmethod
    def axes(self, frame: Frame, aspect: float) -> Axes: ...

    @abstractmethod
    def draw(self, frame: Frame, page: Page) -> Drawing: ...

    def kept(self, slot: Hashable, key: Any, compute: Callable[[], T], renew: bool = False) -> T:
        """The last value in `slot`, if that had this key."""
        if renew or slot not in self._kept or self._kept[slot][0] != key:
            self._kept[slot] = key, compute()
        value: T = self._kept[slot][1]
        return value

    def layer(self, slot: str, key: Any, shapes: Iterable[Shape]) -> list[Shape]:
        """A still layer. Give it a generator, which then runs only when `key` has changed."""
        return self.kept(slot, key, lambda: list(shapes))


def in_leaps(size: float, least: float) -> float:
    """Room for `size`, in so few steps that an axis which follows a hidden run seldom moves."""
    return float(least * 4.0 ** np.ceil(np.log(np.clip(size / least, 1, 1e100)) / np.log(4)))
