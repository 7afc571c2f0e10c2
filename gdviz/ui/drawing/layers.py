"""Cached pictures, so that a frame costs the same however much has been drawn before."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from gdviz.common.arrays import Array, Indices
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.style.theme import faded

Paint = Callable[[Ink], None]


class Layer:
    """Repainted only when its key, the ranges, the size or the theme change."""

    def __init__(self, *, opaque: bool) -> None:
        self._opaque = opaque
        self._key: object = None
        self._taken: list[QRectF] = []
        self.pixmap = QPixmap()

    def draw(self, ink: Ink, key: object, paint: Paint) -> None:
        if ink.exact:
            paint(ink)
        else:
            self.refresh(ink, key, paint)
            ink.painter.drawPixmap(*ink.mapping.box[:2], self.pixmap)

    def refresh(self, ink: Ink, key: object, paint: Paint) -> bool:
        """Whether it had to be repainted."""
        key = key, ink.mapping, ink.theme, ink.ratio
        stale = key != self._key
        if stale:
            size = (ink.mapping.rect.size() * ink.ratio).toSize()
            if self.pixmap.size() != size:
                self.pixmap = QPixmap(size)
            self.pixmap.setDevicePixelRatio(ink.ratio)
            self.pixmap.fill(QColor(ink.theme.card) if self._opaque else Qt.GlobalColor.transparent)
            with _inking(self.pixmap, ink) as own:
                paint(own)
            self._key, self._taken = key, own.taken
        ink.taken += self._taken
        return stale


@dataclass(frozen=True, eq=False)
class Trail:
    steps: Indices
    points: Array  # at those steps
    color: str
    width: float = 2.6
    dotted: bool = False  # each iterate has a dot
    dashed: bool = False

    def reached(self, step: int) -> int:
        """The last of its points at or before `step`; −1 if it has none."""
        return int(np.searchsorted(self.steps, step, side="right")) - 1

    def draw_ahead(self, ink: Ink) -> None:
        """All of it, faintly. A hairline would be lost on a projector or a dense screen."""
        width = 0.9 if self.dashed or ink.theme.scale * ink.ratio > 1.2 else 0.0
        ink.line(self.points, faded(self.color, 0.55 if width else 0.7), width, dashed=self.dashed)

    def draw(self, ink: Ink, first: int, last: int) -> None:
        pixels = ink.mapping.pixels(self.points[first : last + 1])
        ink.pixel_line(pixels, self.color, self.width, dashed=self.dashed)
        if self.dotted:
            with np.errstate(all="ignore"):
                apart = np.abs(np.diff(pixels, axis=0)).max(axis=1) > ink.theme.px(3)
            ink.pixel_marks(pixels[1:][apart], Marker("circle", 2 * self.width + 1, self.color))


class TrailLayer:
    """A still picture with trails on it. Playing forward paints only their new segments."""

    def __init__(self) -> None:
        self._still = Layer(opaque=True)
        self._pixmap = QPixmap()
        self._drawn: list[tuple[Trail, int]] = []

    def draw(
        self, ink: Ink, key: object, paint: Paint, trails: Sequence[tuple[Trail, int]]
    ) -> None:
        """`trails` pairs each with the step that it has reached."""
        reached = [(trail, trail.reached(step)) for trail, step in trails]
        if ink.exact:
            paint(ink)
            for trail, last in reached:
                trail.draw(ink, 0, last)
            return
        continues = not self._still.refresh(ink, key, paint) and len(reached) == len(self._drawn)
        pairs = zip(reached, self._drawn, strict=False)
        if not (continues and all(a is b and now >= then for (a, now), (b, then) in pairs)):
            self._pixmap = self._still.pixmap.copy()
            self._drawn = [(trail, 0) for trail, _ in reached]
        if reached != self._drawn:
            with _inking(self._pixmap, ink) as own:
                for (trail, last), (_, first) in zip(reached, self._drawn, strict=True):
                    if last > first:
                        trail.draw(own, max(first, 0), last)
            self._drawn = reached
        ink.painter.drawPixmap(*ink.mapping.box[:2], self._pixmap)


@contextmanager
def _inking(pixmap: QPixmap, like: Ink) -> Iterator[Ink]:
    with QPainter(pixmap) as painter:
        painter.translate(-like.mapping.rect.topLeft())
        ink = Ink(painter, like.mapping, like.theme, exact=False)
        ink.crowd = like.crowd
        yield ink
