"""pyqtgraph's axis, with a picture's own ticks and a title that fits."""

import html

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gdviz.pictures.ticks import Ticks
from gdviz.ui.drawing.mapping import Mapping
from gdviz.ui.style.theme import Theme


class PlotAxis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        self._across, self._upright = side == "bottom", False
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self._shown: tuple[object, ...] = ()
        self._ticks = Ticks()

    def configure(self, theme: Theme, title: str, length: int, ticks: Ticks) -> None:
        if ticks != self._ticks:
            self._ticks, self.picture = ticks, None
            self.update()
        if (theme, title, length) == self._shown:
            return
        self._shown = theme, title, length
        self.setPen(pg.mkPen(None))
        self.setTextPen(theme.muted)
        self.setStyle(tickFont=theme.font(12), tickTextOffset=theme.px(4), hideOverlappingLabels=14)
        width = QFontMetricsF(theme.font(13)).horizontalAdvance(title)
        font = theme.font(min(max(int(13 * length / max(width, 1)), 10), 13))
        self.label.setFont(font)
        self.label.document().setDocumentMargin(0)
        title = QFontMetricsF(font).elidedText(title, Qt.TextElideMode.ElideMiddle, length)
        self._upright = len(title) <= 2  # on its side, one letter reads as a stray mark
        self.label.setRotation(0 if self._across or self._upright else -90)
        self.setLabel(html.escape(title), color=theme.ink)
        self.resizeEvent()

    def paint_on(self, painter: QPainter, mapping: Mapping, theme: Theme) -> None:
        """The numbers and the title as plain text, beside the plot that `mapping` places."""
        rect, gap = mapping.rect, theme.px(4)
        painter.save()
        painter.setFont(theme.font(12))
        painter.setPen(QColor(theme.muted))
        metrics = QFontMetricsF(painter.font())
        for value, text in zip(*self._ticks, strict=True):
            (x, y), width = mapping.pixels((value, value)), metrics.horizontalAdvance(text)
            below = QPointF(x - width / 2, rect.bottom() + gap + metrics.ascent())
            beside = QPointF(rect.left() - gap - width, y + metrics.capHeight() / 2)
            painter.drawText(below if self._across else beside, text)
        painter.setFont(self.label.font())
        painter.setPen(QColor(theme.ink))
        metrics, title = QFontMetricsF(painter.font()), self.label.toPlainText().strip()
        if self._across:
            painter.translate(rect.center().x(), rect.bottom() + theme.px(34))
        else:
            painter.translate(metrics.ascent(), rect.center().y())
            painter.rotate(-90)
        painter.drawText(QPointF(-metrics.horizontalAdvance(title) / 2, 0), title)
        painter.restore()

    def resizeEvent(self, event: object = None) -> None:
        """Puts the title inside the axis's own room; pyqtgraph nudges it out."""
        super().resizeEvent(event)
        if self.label is not None:
            self.label.moveBy(*((0, -5) if self._across else (5, 0)))
            if self._upright and not self._across:
                self.label.setY((self.size().height() - self.label.boundingRect().height()) / 2)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        return [(1.0, list(self._ticks.values))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return list(self._ticks.texts)
