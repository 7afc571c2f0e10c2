"""The box in which a function is typed. It takes effect at each key."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from gdviz.common.errors import InputError
from gdviz.objectives.formula import FormulaError, parse_formula
from gdviz.scene.edits import with_formula
from gdviz.ui.controls.basic import fill, label
from gdviz.ui.controls.text_entry import is_enter, is_escape
from gdviz.ui.documents import folders
from gdviz.ui.documents.document import Document

_UNFINISHED = "unfinished_formula"  # in the settings: the last good formula, and what followed it


def forget_unfinished() -> None:
    folders.settings().remove(_UNFINISHED)


class FormulaBox(QWidget):
    """Text that is not a formula yet stays for as long as the formula that it grew from."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._formula = document, ""
        self.line = QLineEdit(placeholderText="f(x, y)")
        self.line.setAccessibleName("Formula")
        self.line.textEdited.connect(self._type)
        self.line.installEventFilter(self)
        self.error = label("", "error", wrap=True)
        self.error.setAccessibleName("Mistake in the formula")
        fill(QVBoxLayout(self), self.line, self.error, spacing=4)

    def show_formula(self, formula: str) -> None:
        self._formula = formula
        good, _, typed = str(folders.settings().value(_UNFINISHED, "")).rpartition("\n")
        if (text := typed if good == formula else formula) != self.line.text():
            self.line.setText(text)
            self.line.setCursorPosition(0)
            self._check(text)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not (is_enter(event) or is_escape(event)):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.line.clearFocus()  # which gives Space and the arrows back to playback
            if is_escape(event):
                forget_unfinished()
                self.show_formula(self._formula)
        event.accept()
        return True

    def _type(self, text: str) -> None:
        if self._check(text):
            forget_unfinished()
            self._document.edit(with_formula, text, series=self)
        else:
            folders.settings().setValue(_UNFINISHED, f"{self._formula}\n{text}")

    def _check(self, text: str) -> bool:
        try:
            parse_formula(text)
        except InputError as error:
            at = error.column - 1 if isinstance(error, FormulaError) else len(text)
            self.error.setText(f"{text[max(at - 12, 0) : at]}▸{text[at : at + 12]}\n{error}")
            self.error.show()
            return False
        self.error.hide()
        return True
