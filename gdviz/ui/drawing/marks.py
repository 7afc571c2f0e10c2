"""The shapes that mark points, and their cached sprites."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

Shape = Literal["circle", "triangle", "square", "star", "cross", "diamond"]


@dataclass(frozen=True)
class Marker:
    shape: Shape
    size: float  # across, in pixels at scale 1
    fill: str | None
    edge: str | None = None
    edge_width: float = 1.2

    def draw(self, painter: QPainter, x: float, y: float, scale: float) -> None:
        pen = QPen(QColor(self.edge or "transparent"), self.edge_width * scale)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen if self.edge else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(_outline(self.shape, self.size * scale / 2).translated(x, y))


@lru_cache(maxsize=256)
def sprite(mark: Marker, scale: float) -> QPixmap:
    side = 2 * math.ceil((0.7 * mark.size + mark.edge_width) * scale + 1)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        mark.draw(painter, side / 2, side / 2, scale)
    return pixmap


@lru_cache(maxsize=64)
def _outline(shape: Shape, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), radius, radius)
    elif shape == "square":
        path.addRect(QRectF(-radius, -radius, 2 * radius, 2 * radius))
    elif shape == "cross":
        for side in (-radius, radius):
            path.moveTo(-radius, side)
            path.lineTo(radius, -side)
    else:
        reaches = {"triangle": [1.3] * 3, "diamond": [1.25] * 4, "star": [1.3, 0.55] * 5}[shape]
        turn = 2 * math.pi / len(reaches)
        corners = [
            QPointF(math.sin(k * turn), -math.cos(k * turn)) * (radius * reach)
            for k, reach in enumerate(reaches)
        ]
        path.addPolygon(QPolygonF(corners))
        path.closeSubpath()
    return path
