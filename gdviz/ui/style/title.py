"""Draws a title: one line of text with maths in it."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gdviz.scene.notes import title_pieces
from gdviz.ui.style.theme import Theme
from gdviz.ui.style.typeset import TypesetMath, Typesetter

_MATHS_TO_TEXT = 1.15
_LEAST = 0.7  # of its size: a title that is still too long is cut short


class Title:
    def __init__(
        self, title: str, size: float, theme: Theme, typesetter: Typesetter, *, bold: bool = True
    ) -> None:
        self._size, self._theme, self._bold = size, theme, bold
        self._pieces: list[str | TypesetMath] = [
            piece
            if isinstance(piece, str)
            else typesetter.formula(piece.latex, theme.ink) or piece.typed
            for piece in title_pieces(title)
        ]

    def width(self) -> float:
        return sum(self._widths(self._size))

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        theme, width = self._theme, self.width()
        size = self._size
        if width > rect.width():
            size *= max(0.96 * rect.width() / width, _LEAST)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font := theme.font(size, bold=self._bold))
        painter.setPen(QColor(theme.ink))
        metrics = QFontMetricsF(font)
        at = QPointF(rect.left(), round(rect.center().y() + metrics.capHeight() / 2))
        for piece, taken in zip(self._pieces, self._widths(size), strict=True):
            room = rect.right() - at.x() + 1
            if isinstance(piece, str):
                painter.drawText(at, metrics.elidedText(piece, Qt.TextElideMode.ElideRight, room))
            elif taken <= room:
                piece.draw(painter, at, size * theme.scale * _MATHS_TO_TEXT)
            at += QPointF(taken, 0)

    def _widths(self, size: float) -> list[float]:
        metrics = QFontMetricsF(self._theme.font(size, bold=self._bold))
        return [
            metrics.horizontalAdvance(piece)
            if isinstance(piece, str)
            else piece.size(size * self._theme.scale * _MATHS_TO_TEXT).width()
            for piece in self._pieces
        ]
