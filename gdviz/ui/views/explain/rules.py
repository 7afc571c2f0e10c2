"""Draws typeset maths, which is slow, from a picture of it that is kept."""

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QPainter, QPixmap

from gdviz.ui.context import Context
from gdviz.ui.style.typeset import TypesetMath

Placed = list[tuple[TypesetMath, QPointF, float]]  # with its baseline's start and its font's size


class RulePainter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._kept: tuple[object, QPixmap] = None, QPixmap()

    def draw(self, painter: QPainter, placed: Placed, size: QSizeF, *, exact: bool) -> None:
        """`exact` draws outlines, for an export."""
        if exact:
            for maths, place, font in placed:
                maths.draw(painter, place, font)
            return
        ratio = painter.device().devicePixelRatioF()
        if (key := (placed, size, ratio)) != self._kept[0]:
            pixmap = QPixmap((size.expandedTo(QSizeF(1, 1)) * ratio).toSize())
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(self._context.theme.card)
            with QPainter(pixmap) as own:
                self.draw(own, placed, size, exact=True)
            self._kept = key, pixmap
        painter.drawPixmap(0, 0, self._kept[1])
