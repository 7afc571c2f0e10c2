"""A quiet axis: a few round numbers that never crowd, on a linear or a log scale."""

import html
import math

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gdviz.common.text import number, superscript
from gdviz.ui.drawing.mapping import Mapping
from gdviz.ui.style.theme import Theme


class PlotAxis(pg.AxisItem):
    """On a log scale the coordinates are the logarithms."""

    def __init__(self, side: str) -> None:
        self._across, self._upright = side == "bottom", False
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self._shown: tuple[object, ...] = ()
        self._log = self._whole = False
        self._scale = 1.0

    def configure(self, theme: Theme, title: str, length: int, *, log: bool, whole: bool) -> None:
        """`whole` keeps ticks to whole numbers."""
        shown = theme, title, length, log, whole
        if shown == self._shown:
            return
        self._shown, self._log, self._whole, self._scale = shown, log, whole, theme.scale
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
        side, rect, gap = int(not self._across), mapping.rect, theme.px(4)
        painter.save()
        painter.setFont(theme.font(12))
        painter.setPen(QColor(theme.muted))
        metrics = QFontMetricsF(painter.font())
        for spacing, values in self.tickValues(*mapping.window[side], mapping.box[2 + side]):
            for value, text in zip(values, self.tickStrings(values, 1, spacing), strict=True):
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

    def ticks(self, low: float, high: float, pixels: float) -> list[float]:
        """Where the numbers go."""
        found = self.tickValues(low, high, pixels)
        return found[0][1] if found else []

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if not (high > low and size > 0):
            return []
        digits = 0.0 if self._log else math.log10(max(abs(low), abs(high)) / (high - low))
        room = self._scale * (52 + 9 * max(digits, 0) if self._across else 25)
        least = max((high - low) * room / size, 1.0 if self._whole else 0.0)
        if self._log and high - low >= 1.5:
            least = max(least, 1.0)
        elif self._log:
            return [(0.1, _within_a_decade(low, high))]
        multiples = (1, 2, 3, 4, 5, 10) if self._log else (1, 2, 5, 10)
        power = 10.0 ** math.floor(math.log10(least))
        spacing = next(power * m for m in multiples if power * m >= least * (1 - 1e-9))
        places = range(math.ceil(low / spacing - 1e-9), math.floor(high / spacing + 1e-9) + 1)
        return [(spacing, [place * spacing for place in places])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._log and spacing < 1:
            return [number(10.0**value, 3) for value in values]
        if self._log:
            powers = [round(value) for value in values]
            plain = all(-2 <= power <= 3 for power in powers)
            return [number(10.0**p) if plain else f"10{superscript(p)}" for p in powers]
        largest = max(map(abs, values), default=0.0) or spacing
        digits = max(math.floor(math.log10(largest)) - math.floor(math.log10(spacing)) + 1, 1)
        return [number(value, digits) for value in values]


def _within_a_decade(low: float, high: float) -> list[float]:
    decades = range(math.floor(low), math.ceil(high) + 1)
    marks = [decade + math.log10(m) for decade in decades for m in (1, 2, 5)]
    return [mark for mark in marks if low - 1e-9 <= mark <= high + 1e-9]
