"""The outlines of markers, and their cached sprites."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPixmap, QPolygonF

from gdviz.pictures.shapes import Marker, Symbol
from gdviz.ui.style.theme import Theme

# How far each corner reaches, going round from the top.
_CORNERS = {
    "triangle": [1.3] * 3,
    "wedge": [-1.3] * 3,
    "diamond": [1.25] * 4,
    "star": [1.3, 0.55] * 5,
}


def draw_marker(painter: QPainter, marker: Marker, x: float, y: float, theme: Theme) -> None:
    edge, fill = marker.edge, marker.fill
    painter.setPen(theme.pen(theme.color(edge), marker.edge_width) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(theme.color(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawPath(_outline(marker.symbol, marker.size * theme.scale / 2).translated(x, y))


@lru_cache(maxsize=256)
def sprite(marker: Marker, theme: Theme, ratio: float) -> QPixmap:
    side = 2 * math.ceil((0.7 * marker.size + marker.edge_width) * theme.scale * ratio + 1)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, marker, side / 2, side / 2, theme.scaled(theme.scale * ratio))
    return pixmap


@lru_cache(maxsize=64)
def _outline(symbol: Symbol, radius: float) -> QPainterPath:
    path = QPainterPath()
    if symbol == "circle":
        path.addEllipse(QPointF(), radius, radius)
    elif symbol == "square":
        path.addRect(QRectF(-radius, -radius, 2 * radius, 2 * radius))
    elif symbol == "cross":
        for side in (-radius, radius):
            path.moveTo(-radius, side)
            path.lineTo(radius, -side)
    else:
        reaches = _CORNERS[symbol]
        turn = 2 * math.pi / len(reaches)
        corners = [
            QPointF(math.sin(k * turn), -math.cos(k * turn)) * (radius * reach)
            for k, reach in enumerate(reaches)
        ]
        path.addPolygon(QPolygonF(corners))
        path.closeSubpath()
    return path
