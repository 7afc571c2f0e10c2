"""Text that is still being typed: which keys belong to it, and entering it unasked."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QPlainTextEdit, QWidget

_Standard = QKeySequence.StandardKey
_EDITING = (_Standard.Cut, _Standard.Copy, _Standard.Paste, _Standard.SelectAll)


class TextBox(QLineEdit):
    """Its text is entered on Enter or on leaving it, and Escape drops it."""

    def __init__(self, name: str, entered: Callable[[str], object], longest: int = 80) -> None:
        super().__init__(maxLength=longest)
        self.setAccessibleName(name)
        self._entered, self._shown = entered, ""
        self.editingFinished.connect(self._enter)

    def show_text(self, text: str) -> None:
        self._shown = text
        if text != self.text() and not (self.hasFocus() and self.isModified()):
            self.setText(text)

    def drop_typing(self) -> None:
        self.setText(self._shown)
        self.clearFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and is_escape(event):
            if event.type() == QEvent.Type.KeyPress:
                self.drop_typing()
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if is_enter(event):
            event.accept()
            self.clearFocus()  # which gives Space and the arrows back to playback

    def _enter(self) -> None:
        if self.isModified():
            text = self.text()
            self.setText(self._shown)  # it stays so if the text is refused
            self._entered(text)


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def is_escape(event: QKeyEvent) -> bool:
    return event.key() == Qt.Key.Key_Escape


def is_numeric(event: QKeyEvent) -> bool:
    """Whether this key types part of a number."""
    commanded = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return not commanded and len(event.text()) == 1 and event.text() in "0123456789.,-+eE/"


def edits_text(focused: QWidget | None, event: QKeyEvent) -> bool:
    """Qt lets a shortcut take some of a text box's own keys, such as Ctrl+Backspace."""
    return isinstance(focused, QLineEdit | QAbstractSpinBox | QPlainTextEdit) and (
        event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
        or any(map(event.matches, _EDITING))
    )


def enter_typing(window: QWidget) -> None:
    """Every box enters its text when it loses the focus, so it loses it for a moment."""
    box = window.focusWidget()
    line = box.findChild(QLineEdit) if isinstance(box, QAbstractSpinBox) else box
    if not (box and isinstance(line, QLineEdit) and line.isModified()):
        return
    if box is line and not box.hasFocus():  # its window is not the active one
        line.editingFinished.emit()
    box.clearFocus()
    if box.isVisible():
        box.setFocus()
