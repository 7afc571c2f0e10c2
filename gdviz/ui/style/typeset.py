"""Typesets formulas on a worker thread, once each."""

from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QObject, QPointF, QRectF, QSizeF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from gdviz.common.interrupt import checkpoint
from gdviz.pictures.maths import FONT_SIZE, MOST_KEPT, to_svg
from gdviz.ui.playback.lanes import Lane


class TypesetMath:
    """A typeset formula, as outlines. Sizes are for a font of a given height in pixels."""

    def __init__(self, svg: str, color: str) -> None:
        # Qt's SVG and PDF writers take a pen without a brush for a black one.
        svg = svg.replace("<svg ", '<svg stroke="white" stroke-opacity="0" ', 1)
        self._renderer = QSvgRenderer(svg.replace('"black"', f'"{color}"').encode())
        self._box = self._renderer.viewBoxF()

    def size(self, font_size: float) -> QSizeF:
        return self._box.size() * (font_size / FONT_SIZE)

    def ascent(self, font_size: float) -> float:
        return -self._box.top() * font_size / FONT_SIZE

    def draw(self, painter: QPainter, baseline: QPointF, font_size: float) -> None:
        corner = baseline - QPointF(0, self.ascent(font_size))
        self._renderer.render(painter, QRectF(corner, self.size(font_size)))


class Typesetter(QObject):
    """`formula` answers None until it has one, and then `ready` is emitted.

    Without a lane it typesets on the spot, as exports need.
    """

    ready = Signal()

    def __init__(self, lane: Lane | None, parent: QObject) -> None:
        super().__init__(parent)
        self._lane = lane
        self._svgs: dict[str, str] = {}
        self._wanted: dict[str, None] = {}
        self._formula = lru_cache(maxsize=MOST_KEPT)(TypesetMath)

    def formula(self, latex: str, color: str) -> TypesetMath | None:
        """None also if `latex` is not valid, which `refused` tells apart."""
        if latex not in self._svgs and self._lane is None:
            self._svgs[latex] = to_svg(latex)
        if latex not in self._svgs and latex not in self._wanted and self._lane:
            self._wanted[latex] = None
            wanted = list(self._wanted)[::-1]  # the latest first: it is what is being typed
            self._lane.submit(lambda: _typeset(wanted), self._receive, finishes_first_result=True)
        return self._formula(svg, color) if (svg := self._svgs.get(latex)) else None

    def refused(self, latex: str) -> bool:
        return self._svgs.get(latex) == ""

    def _receive(self, typeset: tuple[str, str]) -> None:
        latex, self._svgs[latex] = typeset
        self._wanted.pop(latex, None)
        if len(self._svgs) > MOST_KEPT:
            del self._svgs[next(iter(self._svgs))]
        self.ready.emit()


def _typeset(wanted: list[str]) -> Iterator[tuple[str, str]]:
    for latex in wanted:
        checkpoint()
        yield latex, to_svg(latex)
