"""Paints a drawing through cached layers, so that a frame costs the same at any step."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from gdviz.pictures.picture import Drawing
from gdviz.pictures.shapes import Shape, Trail
from gdviz.ui.drawing.crowd import Crowd
from gdviz.ui.drawing.ink import Ink


@dataclass(frozen=True)
class _Layer:
    shapes: Sequence[Shape]
    pixmap: QPixmap  # with the layers below it
    taken: list[QRectF]
    rough: bool


class Layers:
    def __init__(self) -> None:
        self._look: object = None
        self._layers: list[_Layer] = []
        self._crowd: tuple[object, Crowd] | None = None
        self._trodden = QPixmap()  # the top layer, with the trails on it
        self._drawn: list[tuple[Trail, int]] = []
        self._drawn_roughly = False

    def paint(self, ink: Ink, drawing: Drawing) -> None:
        if (look := (ink.look, bool(drawing.under))) != self._look:
            self._look, self._layers = look, []
        key = look, drawing.still, [trail for trail, _ in drawing.trails]
        if not self._crowd or (key != self._crowd[0] and not (ink.rough and self._layers)):
            self._crowd = key, Crowd(drawing, ink.pixels, self._crowd and self._crowd[1])
        ink.crowd = self._crowd[1]
        ink.draw(drawing.under)
        reached = [(trail, trail.reached(step)) for trail, step in drawing.trails]
        if ink.exact or not drawing.still:
            for shapes in drawing.still:
                ink.draw(shapes)
        else:
            self._refresh(ink, drawing)
            self._extend(ink, [pair for pair in reached if not pair[0].dashed])
            ink.painter.drawPixmap(*ink.mapping.box[:2], self._trodden)
            ink.text.taken += self._layers[-1].taken
            reached = [pair for pair in reached if pair[0].dashed]  # pieces would break the rhythm
        for trail, last in reached:
            ink.trail(trail, 0, last)
        ink.draw(drawing.moving)

    def _refresh(self, ink: Ink, drawing: Drawing) -> None:
        """Repaints from the lowest layer that has changed."""
        layers, good = self._layers, 0
        for layer, shapes in zip(layers, drawing.still, strict=False):
            if layer.shapes is not shapes or layer.rough > ink.rough:
                break
            good += 1
        if good == len(layers) == len(drawing.still):
            return
        del layers[good:]
        for shapes in drawing.still[good:]:
            if layers:
                pixmap = QPixmap(layers[-1].pixmap)
            else:
                pixmap = QPixmap((ink.mapping.rect.size() * ink.ratio).toSize())
                pixmap.setDevicePixelRatio(ink.ratio)
                pixmap.fill(Qt.GlobalColor.transparent if drawing.under else ink.theme.card)
            with _inking(pixmap, ink) as own:
                own.text.taken += layers[-1].taken if layers else ()
                own.draw(shapes)
            layers.append(_Layer(shapes, pixmap, own.text.taken, ink.rough))
        self._trodden, self._drawn = QPixmap(layers[-1].pixmap), []

    def _extend(self, ink: Ink, reached: list[tuple[Trail, int]]) -> None:
        """Playing forward paints only the new segments."""
        pairs = zip(reached, self._drawn, strict=False)
        continues = all(a is b and now >= then for (a, now), (b, then) in pairs)
        if not continues or len(reached) != len(self._drawn) or self._drawn_roughly > ink.rough:
            self._trodden, self._drawn_roughly = QPixmap(self._layers[-1].pixmap), False
            self._drawn = [(trail, 0) for trail, _ in reached]
        if reached != self._drawn:
            with _inking(self._trodden, ink) as own:
                for (trail, last), (_, first) in zip(reached, self._drawn, strict=True):
                    if last > first:
                        own.trail(trail, max(first, 0), last)
            self._drawn, self._drawn_roughly = reached, ink.rough


@contextmanager
def _inking(pixmap: QPixmap, like: Ink) -> Iterator[Ink]:
    with QPainter(pixmap) as painter:
        painter.translate(-like.mapping.rect.topLeft())
        yield like.on(painter)
