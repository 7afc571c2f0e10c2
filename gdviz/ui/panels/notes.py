"""The scene's notes, above the stage."""

from PySide6.QtWidgets import QFrame, QVBoxLayout

from gdviz.ui.context import Context
from gdviz.ui.controls.basic import fill, label


class NotesView(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__(objectName="notes", accessibleName="Notes")
        self._document, self._text = context.document, label(wrap=True)
        fill(QVBoxLayout(self), self._text, margins=(16, 6, 16, 0))
        self._document.changed.connect(self.sync)

    def sync(self) -> None:
        self._text.setText(self._document.scene.notes)
        self.setVisible(bool(self._document.scene.notes))
