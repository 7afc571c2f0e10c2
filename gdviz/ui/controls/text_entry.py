"""Text that is still being typed: which keys belong to it, and entering it unasked."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QPlainTextEdit, QWidget

_Standard = QKeySequence.StandardKey
_EDITING = (_Standard.Cut, _Standard.Copy, _Standard.Paste, _Standard.SelectAll)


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
