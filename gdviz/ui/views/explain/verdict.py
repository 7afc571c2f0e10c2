"""The selected run's verdict, with a button for each remedy."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent, QTextLayout
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from gdviz.pictures.frame import Frame
from gdviz.theory.verdict import Verdict
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import button
from gdviz.ui.faults import reporting_faults

_HEIGHT = 76
_TEXT, _TEXT_ON_STAGE = 14, 18
_GAP = 4  # around a button


class VerdictBox(QWidget):
    """Its height is fixed and its text shrinks to fit, so that nothing moves as it changes."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("verdict")
        self.setAccessibleName("Verdict")
        self._context = context
        self.verdict: Verdict | None = None
        self._placeholder, self._current = "", True
        self.remedies = [
            button("", partial(self._apply, i), "remedy", f"Remedy {i + 1}") for i in range(2)
        ]
        for remedy in self.remedies:
            remedy.setParent(self)
            remedy.hide()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        context.restyled.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(0, self._context.theme.px(_HEIGHT))

    def present(self, frame: Frame) -> None:
        verdict = frame.results.verdict if frame.reveals else None
        placeholder = "Working it out…" if frame.reveals else "What do you think will happen?"
        # Under a drag the verdict is of the scene that is drawn, even if a newer one is on its way.
        current = frame.current or frame.holding
        if (verdict, placeholder, current) != (self.verdict, self._placeholder, self._current):
            self.verdict, self._placeholder, self._current = verdict, placeholder, current
            self.setAccessibleDescription(verdict.full_text if verdict else placeholder)
            self._place_remedies()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_remedies()

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._context.theme.color("card"))
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        theme, verdict = self._context.theme, self.verdict
        tone, ink = (verdict.tone, "ink") if verdict and self._current else ("window", "muted")
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.color(tone))
        painter.drawRoundedRect(self.rect(), 6, 6)
        painter.setPen(theme.color(ink))
        room = QRectF(self.rect()).adjusted(theme.px(10), theme.px(4), -theme.px(8), -theme.px(2))
        if not verdict:
            painter.setFont(theme.font(self._size))
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter, self._placeholder)
            return
        top = QRectF(room.x(), room.y(), room.width(), theme.px(1.5 * self._size))
        top.setRight(min([top.right(), *(b.x() - _GAP for b in self.remedies if not b.isHidden())]))
        self._draw_headline(painter, verdict.headline, top)
        room.setTop(top.bottom() + 1)
        text = verdict.text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        text = text.replace("/L", "/\N{WORD JOINER}L")
        for size in range(theme.px(self._size), 8, -1):
            paragraph, height = _laid_out(text, theme.font(size / theme.scale), room.width())
            if height <= room.height():
                break
        paragraph.draw(painter, room.topLeft())

    def _draw_headline(self, painter: QPainter, text: str, room: QRectF) -> None:
        font = partial(self._context.theme.font, bold=True)
        painter.setFont(font(self._size))
        if (wide := painter.fontMetrics().horizontalAdvance(text)) > room.width():
            painter.setFont(font(max(0.97 * self._size * room.width() / wide, _TEXT)))
            elide = Qt.TextElideMode.ElideRight
            text = painter.fontMetrics().elidedText(text, elide, int(room.width()))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)

    @property
    def _size(self) -> int:
        return _TEXT_ON_STAGE if self._context.presenting else _TEXT

    def _place_remedies(self) -> None:
        """As many as fit beside the headline, and always the first. A layout would be slower."""
        theme, verdict, shown = self._context.theme, self.verdict, list[QToolButton]()
        if verdict and verdict.remedies:
            metrics = QFontMetricsF(theme.font(self._size, bold=True))
            taken, left = metrics.horizontalAdvance(verdict.headline) + theme.px(20), self.width()
            for control, remedy in zip(self.remedies, verdict.remedies, strict=False):
                control.setText(remedy.label)
                control.setAccessibleDescription(remedy.label)
                control.setEnabled(self._current)
                control.adjustSize()
                if not shown or left - control.width() - _GAP >= taken:
                    left -= control.width() + _GAP
                    shown.append(control)
        for control in self.remedies:
            control.setVisible(control in shown)
        for control in shown:
            control.move(left, _GAP)
            left += control.width() + _GAP

    def _apply(self, place: int) -> None:
        if self.verdict and place < len(self.verdict.remedies):
            self._context.document.edit(self.verdict.remedies[place].apply)


def _laid_out(text: str, font: QFont, width: float) -> tuple[QTextLayout, float]:
    """Wrapped, with its height."""
    layout, height = QTextLayout(text, font), 0.0
    layout.setCacheEnabled(True)  # or drawing would shape the text again
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, height))
        height += line.height()
    layout.endLayout()
    return layout, height
