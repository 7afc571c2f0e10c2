"""Typing the start, the tolerance and the seed exactly."""

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from gdviz.common.errors import InputError
from gdviz.ui.controls.basic import label
from gdviz.ui.controls.dialogs import OkAndCancel
from gdviz.ui.controls.numbers import listed, typed_number
from gdviz.ui.documents.document import Document


class StartDialog(QDialog):
    accepted_at_quit = True  # or what is typed in it would be lost

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Start and tolerance")
        self.setMinimumWidth(420)
        self._document, scene = document, document.scene
        self.start = QLineEdit(maxLength=1_000_000)  # Qt's usual limit would cut a long one short
        self.start.setText(", ".join(map(repr, scene.start)))
        self.start.setAccessibleName("Start")
        drawn = scene.fit and scene.fit.network
        self.start.setPlaceholderText("drawn at random from the seed" if drawn else "all zeros")
        self.tolerance = QLineEdit(repr(scene.tolerance))
        self.tolerance.setAccessibleName("Tolerance")
        self.seed = QLineEdit(str(scene.seed))
        self.seed.setAccessibleName("Seed")
        self.error = label("", "error", wrap=True)
        form = QFormLayout(self)
        form.addRow("Start", self.start)
        form.addRow("Converged at a gradient of", self.tolerance)
        form.addRow("Seed", self.seed)
        form.addRow(self.error)
        form.addRow(OkAndCancel(self))

    def accept(self) -> None:
        try:
            changed = self._document.scene.replace(
                start=[typed_number(text) for text in listed(self.start.text())],
                tolerance=typed_number(self.tolerance.text()),
                seed=self.seed.text().strip(),
            )
        except InputError as error:
            self.error.setText(str(error))
            return
        self._document.edit(lambda scene: changed.replace(view=scene.view))
        super().accept()
