"""Paints a drawing through cached layers, so that a frame costs the same at any step."""

import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from gdviz.pictures.picture import Drawing
from gdviz.pictures.shapes import Line, Shape, Trail
from gdviz.ui.drawing.crowd import Crowd
from gdviz.ui.drawing.ink import Ink


@dataclass(frozen=True)
class _Layer:
    shapes: Sequence[Shape]
    pixmap: QPixmap  # with the layers below it
    taken: list[QRectF]


class Layers:
    def __init__(self) -> None:
        self._look: object = None
        self._layers: list[_Layer] = []
        self._crowd: tuple[object, Crowd] = None, Crowd()
        self._below = self._trodden = QPixmap()  # the top layer, and it with the trails on it
        self._drawn: list[tuple[Trail, int]] = []
        self._seen: tuple[Sequence[Sequence[Shape]], list[Trail]] = (), []

    def paint(self, ink: Ink, drawing: Drawing) -> None:
        """Covers the whole plot."""
        still, trails = drawing.still, [trail for trail, _ in drawing.trails]
        seen, self._seen = self._seen, (still, trails)
        if (look := (ink.look, bool(drawing.under))) != self._look:
            self._look, self._layers, seen = look, [], ((), [])
        crowded = self._seen, sum(isinstance(shape, Line) for shape in drawing.under)
        lasts = not ink.rough and (ink.phase != "passing" or seen == self._seen)
        if not seen[0] or (lasts and self._crowd[0] != crowded):
            self._crowd = crowded, Crowd(drawing, ink.pixels, self._crowd[1])
        ink.crowd = self._crowd[1]
        # A layer is worth its pixels only once it has lasted from one frame to the next.
        cached = 0 if ink.exact else _alike(still, seen[0])
        if drawing.under or not cached:
            ink.painter.fillRect(ink.mapping.rect, ink.theme.color("card"))
        ink.draw(drawing.under)
        reached = [(trail, trail.reached(step)) for trail, step in drawing.trails]
        if cached:
            self._refresh(ink, still[:cached], clear=bool(drawing.under))
            pixmap = self._layers[cached - 1].pixmap
            if cached == len(still) and trails == seen[1]:
                # Dashes drawn in pieces would lose their rhythm.
                self._extend(ink, pixmap, [pair for pair in reached if not pair[0].dashed])
                pixmap, reached = self._trodden, [pair for pair in reached if pair[0].dashed]
            ink.painter.drawPixmap(*ink.mapping.box[:2], pixmap)
            ink.text.taken += self._layers[cached - 1].taken
        for shapes in still[cached:]:
            ink.draw(shapes)
        for trail, last in reached:
            ink.trail(trail, 0, last)
        ink.draw(drawing.moving)

    def _refresh(self, ink: Ink, still: Sequence[Sequence[Shape]], *, clear: bool) -> None:
        """Repaints from the lowest layer that has changed."""
        layers = self._layers
        del layers[_alike(still, [layer.shapes for layer in layers]) :]
        for shapes in still[len(layers) :]:
            if layers:
                pixmap = QPixmap(layers[-1].pixmap)
            else:
                pixmap = QPixmap((ink.mapping.rect.size() * ink.ratio).toSize())
                pixmap.setDevicePixelRatio(ink.ratio)
                pixmap.fill(Qt.GlobalColor.transparent if clear else ink.theme.card)
            with _inking(pixmap, ink) as own:
                own.text.taken += layers[-1].taken if layers else ()
                own.draw(shapes)
            layers.append(_Layer(shapes, pixmap, own.text.taken))

    def _extend(self, ink: Ink, below: QPixmap, reached: list[tuple[Trail, int]]) -> None:
        """Playing forward paints only the new segments."""
        pairs = zip(reached, self._drawn, strict=False)
        continues = all(a is b and now >= then for (a, now), (b, then) in pairs)
        if not continues or len(reached) != len(self._drawn) or below is not self._below:
            self._below, self._trodden = below, QPixmap(below)
            self._drawn = [(trail, 0) for trail, _ in reached]
        if reached != self._drawn:
            with _inking(self._trodden, ink) as own:
                for (trail, last), (_, first) in zip(reached, self._drawn, strict=True):
                    if last > first:
                        own.trail(trail, max(first, 0), last)
            self._drawn = reached


def _alike(layers: Sequence[object], others: Sequence[object]) -> int:
    """How many layers, from the bottom, are the very same."""
    return sum(accumulate(map(operator.is_, layers, others), operator.and_))


@contextmanager
def _inking(pixmap: QPixmap, like: Ink) -> Iterator[Ink]:
    with QPainter(pixmap) as painter:
        painter.translate(-like.mapping.rect.topLeft())
        yield like.on(painter)
