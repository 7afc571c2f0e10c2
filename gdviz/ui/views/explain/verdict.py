"""The selected run's verdict, with a button for each remedy."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from gdviz.pictures.frame import Frame
from gdviz.theory.verdict import Verdict
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, button, fill
from gdviz.ui.faults import reporting_faults

_HEIGHT = 76
_TEXT, _TEXT_ON_STAGE = 14, 18


class VerdictBox(QWidget):
    """Its height is fixed and its text shrinks to fit, so that nothing moves as it changes."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("verdict")
        self.setAccessibleName("Verdict")
        self._context = context
        self.verdict: Verdict | None = None
        self._placeholder = ""
        self._current = True
        self.remedies = [
            button("", partial(self._apply, i), "remedy", f"Remedy {i + 1}") for i in range(2)
        ]
        buttons = fill(QHBoxLayout(), STRETCH, *self.remedies, spacing=4)
        layout = fill(QVBoxLayout(self), STRETCH, margins=(4, 4, 5, 4))
        layout.insertLayout(0, buttons)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        context.restyled.connect(self.updateGeometry)
        self._show_remedies()

    def sizeHint(self) -> QSize:
        return QSize(0, self._context.theme.px(_HEIGHT))

    def hasHeightForWidth(self) -> bool:
        return False

    def present(self, frame: Frame) -> None:
        verdict = frame.results.verdict if frame.reveals else None
        placeholder = "Working it out…" if frame.reveals else "What do you think will happen?"
        # Under a drag the verdict is of the scene that is drawn, even if a newer one is on its way.
        current = frame.current or frame.holding
        if (verdict, placeholder, current) != (self.verdict, self._placeholder, self._current):
            self.verdict, self._placeholder, self._current = verdict, placeholder, current
            self.setAccessibleDescription(verdict.full_text if verdict else placeholder)
            self._show_remedies()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_remedies()

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        theme, verdict = self._context.theme, self.verdict
        tone = theme.window
        if verdict and self._current:
            tone = (
                theme.good
                if verdict.healthy
                else theme.bad
                if verdict.kind == "diverging"
                else theme.warning
            )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(tone))
        painter.drawRoundedRect(self.rect(), 6, 6)
        painter.setPen(QColor(theme.ink if verdict and self._current else theme.muted))
        room = QRectF(self.rect()).adjusted(theme.px(10), theme.px(4), -theme.px(8), -theme.px(2))
        if not verdict:
            painter.setFont(theme.font(self._size))
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter, self._placeholder)
            return
        painter.setFont(theme.font(self._size, bold=True))
        taken = sum(b.sizeHint().width() + 4 for b in self.remedies if not b.isHidden())
        headline = QRectF(room.x(), room.y(), room.width() - taken, theme.px(1.5 * self._size))
        if wide := painter.fontMetrics().horizontalAdvance(verdict.headline):
            fitted = max(0.97 * self._size * headline.width() / wide, _TEXT)
            painter.setFont(theme.font(min(fitted, self._size), bold=True))
        text = painter.fontMetrics().elidedText(
            verdict.headline, Qt.TextElideMode.ElideRight, int(headline.width())
        )
        painter.drawText(headline, Qt.AlignmentFlag.AlignVCenter, text)
        room.setTop(headline.bottom() + 1)
        text = verdict.text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        for size in range(theme.px(self._size), 8, -1):
            font = theme.font(size / theme.scale)
            if (
                QFontMetricsF(font).boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()
                <= room.height()
            ):
                break
        painter.setFont(font)
        painter.drawText(room, Qt.TextFlag.TextWordWrap, text)

    @property
    def _size(self) -> int:
        return _TEXT_ON_STAGE if self._context.presenting else _TEXT

    def _show_remedies(self) -> None:
        """As many as fit beside the headline, and always the first."""
        theme, verdict = self._context.theme, self.verdict
        offered = verdict.remedies if verdict else ()
        headline = QFontMetricsF(theme.font(self._size, bold=True)).horizontalAdvance(
            verdict.headline if verdict else ""
        )
        room = self.width() - headline - theme.px(20)
        for place, control in enumerate(self.remedies):
            control.setText(offered[place].label if place < len(offered) else "")
            control.setAccessibleDescription(control.text())
            room -= control.sizeHint().width() + 4
            control.setVisible(place < len(offered) and (room >= 0 or not place))
            control.setEnabled(self._current)

    def _apply(self, place: int) -> None:
        if self.verdict and place < len(self.verdict.remedies):
            remedy = self.verdict.remedies[place]
            self._context.document.edit(remedy.label, remedy.apply)
