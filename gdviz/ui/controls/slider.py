"""A slider in a run's colour, with named marks that it snaps to."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSlider

from gdviz.scene.span import POSITIONS
from gdviz.ui.context import Context
from gdviz.ui.controls.text_entry import is_numeric
from gdviz.ui.faults import reporting_faults
from gdviz.ui.style.theme import faded

_SNAP = 3  # pixels


class Slider(QSlider):
    """A press anywhere moves the handle there and starts a drag."""

    typed = Signal(str)  # the first character of a number

    def __init__(self, context: Context, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(POSITIONS)
        self.setSingleStep(10)
        self.setPageStep(100)
        self._context = context
        self._color = ""
        self._marks: Sequence[tuple[str, int]] = ()
        self._has_room_for_marks = False
        self._buffered: int | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.installEventFilter(context.pointer)

    def show_position(self, position: int, maximum: int = POSITIONS) -> None:
        self.blockSignals(True)
        if maximum != self.maximum():
            self.setMaximum(maximum)
        self.setValue(position)
        self.blockSignals(False)

    def decorate(
        self, color: str = "", marks: Sequence[tuple[str, int]] = (), buffered: int | None = None
    ) -> None:
        """`buffered` is how far there is anything to show yet."""
        if (color, marks, buffered) != (self._color, self._marks, self._buffered):
            self._color, self._marks, self._buffered = color, marks, buffered
            self.update()
        if marks and not self._has_room_for_marks:
            self._has_room_for_marks = True
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        theme = self._context.theme
        return QSize(theme.px(60), theme.px(35 if self._has_room_for_marks else 24))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _x_of(self, position: float) -> float:
        inset = self._context.theme.px(8)
        return inset + (self.width() - 2 * inset) * position / max(self.maximum(), 1)

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, y = self._context.theme, self._context.theme.px(12)
        color = (self._color or theme.accent) if self.isEnabled() else theme.line
        tracks = [(self.maximum(), QColor(theme.line)), (self.value(), QColor(color))]
        if self._buffered is not None:
            tracks.insert(1, (self._buffered, faded(color, 0.3)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for end, shade in tracks:
                painter.setPen(theme.pen(shade, 4))
                painter.drawLine(QPointF(self._x_of(0), y), QPointF(self._x_of(end), y))
            self._paint_marks(painter, y)
            painter.setPen(theme.pen(color, 2.4))
            painter.setBrush(QColor(color if self.hasFocus() else theme.card))
            painter.drawEllipse(
                QPointF(self._x_of(self.value()), y), 6 * theme.scale, 6 * theme.scale
            )

    def _paint_marks(self, painter: QPainter, y: int) -> None:
        theme = self._context.theme
        painter.setPen(theme.pen(theme.muted, 1))
        painter.setFont(theme.font(10))
        metrics = QFontMetricsF(painter.font())
        marks = sorted(
            (self._x_of(at), text) for text, at in self._marks if 0 <= at <= self.maximum()
        )
        if len(marks) > 2:  # they lie within a factor of two, where only the outer two can be named
            marks[1:-1] = [(x, "") for x, _ in marks[1:-1]]
        named = [(x, text) for x, text in marks if text]
        for x, _ in marks:
            painter.drawLine(QPointF(x, y + theme.px(5)), QPointF(x, y + theme.px(10)))
        for place, (x, text) in enumerate(named):
            width = metrics.horizontalAdvance(text)
            left = x - width / 2
            if len(named) == 2:
                middle, gap = (named[0][0] + named[1][0]) / 2, theme.px(4)
                left = max(left, middle + gap) if place else min(left, middle - gap - width)
            left = min(max(left, 0), self.width() - width)
            painter.drawText(QRectF(left, y + theme.px(10), width + 2, metrics.height()), text)

    def event(self, event: QEvent) -> bool:
        """Someone who types 0.1 here means a number, not the shortcuts of its characters."""
        if not isinstance(event, QKeyEvent) or not is_numeric(event):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.typed.emit(event.text())
        event.accept()
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x, left = event.position().x(), self._x_of(0)
            near = [at for _, at in self._marks if abs(self._x_of(at) - x) < _SNAP]
            position = round((x - left) / (self._x_of(1) - left))
            self.setValue(
                min(
                    near,
                    key=lambda at: abs(at - position),
                    default=min(max(position, 0), self.maximum()),
                )
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def hideEvent(self, event: object) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
