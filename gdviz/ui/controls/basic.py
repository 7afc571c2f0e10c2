"""Labels, buttons and layouts in the window's style."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gdviz.ui.context import Context
from gdviz.ui.faults import reporting_faults
from gdviz.ui.style.icons import icon

Box = TypeVar("Box", bound=QBoxLayout)

STRETCH = None  # among a layout's widgets


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text, since it may hold a user's words."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


def plain_tip(text: str) -> str:
    """Tool tips are read as HTML. This one shows `text` as it stands, wrapped."""
    return text and f"<p>{html.escape(text)}</p>"


class ElidedLabel(QLabel):
    """One line of plain text that gives way when there is no room."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Steady(ElidedLabel):
    """For text that changes at every frame: it takes the room it is given and asks for none."""

    def __init__(self, role: str = "") -> None:
        super().__init__("", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._text = ""

    def make_room_for(self, widest: str) -> None:
        self.ensurePolished()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 4)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:  # QLabel's own would lay the window out again
            self._text = text
            self.setAccessibleDescription(text)
            self.update()


def button(text: str, clicked: Callable[[], object], role: str = "", name: str = "") -> QToolButton:
    result = QToolButton()
    result.setText(text.replace("&", "&&"))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setProperty("role", role)
    result.setAccessibleName(name or text)
    result.setToolTip(name)
    result.clicked.connect(lambda: clicked())
    return result


class IconButton(QToolButton):
    def __init__(
        self, context: Context, shape: str, name: str, clicked: Callable[[], object], size: int = 16
    ) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(name)
        self._context, self._shape, self._size = context, shape, size
        self.setProperty("role", "flat")
        self.setAccessibleName(name)
        self.clicked.connect(lambda: clicked())
        context.restyled.connect(self._restyle)
        self._restyle()

    def set_shape(self, shape: str) -> None:
        if shape != self._shape:
            self._shape = shape
            self._restyle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        theme = self._context.theme
        self.setIcon(
            icon(self._shape, theme.on_accent if self.property("role") == "play" else theme.ink)
        )
        self.setIconSize(QSize(theme.px(self._size), theme.px(self._size)))


class Check(QCheckBox):
    def __init__(self, text: str, changed: Callable[[bool], object], about: str = "") -> None:
        super().__init__(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(about)
        self.setAccessibleName(text)
        self.toggled.connect(changed)

    def show_value(self, checked: bool) -> None:
        self.blockSignals(True)
        self.setChecked(checked)
        self.blockSignals(False)


def fill(
    layout: Box, *widgets: QWidget | None, spacing: int = 6, margins: tuple[int, ...] = (0,) * 4
) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for widget in widgets:
        layout.addStretch(1) if widget is None else layout.addWidget(widget)
    return layout


def row(*widgets: QWidget | None, spacing: int = 6) -> QWidget:
    holder = QWidget()
    fill(QHBoxLayout(holder), *widgets, spacing=spacing)
    return holder


def column(*widgets: QWidget | None, spacing: int = 6) -> QWidget:
    holder = QWidget()
    fill(QVBoxLayout(holder), *widgets, spacing=spacing)
    return holder
