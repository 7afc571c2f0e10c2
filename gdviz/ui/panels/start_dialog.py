"""Typing the start, the tolerance and the seed exactly."""

import re

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from gdviz.common.errors import InputError
from gdviz.ui.controls.basic import label
from gdviz.ui.controls.numbers import typed_number
from gdviz.ui.documents.document import Document


class StartDialog(QDialog):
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
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("Start", self.start)
        form.addRow("Converged at a gradient of", self.tolerance)
        form.addRow("Seed", self.seed)
        form.addRow(self.error)
        form.addRow(buttons)

    def accept(self) -> None:
        try:
            changed = self._document.scene.replace(
                start=[
                    typed_number(text) for text in re.findall(r"[^\s,;()\[\]]+", self.start.text())
                ],
                tolerance=typed_number(self.tolerance.text()),
                seed=self.seed.text().strip(),
            )
        except InputError as error:
            self.error.setText(str(error))
            return
        self._document.edit("Set start", lambda scene: changed.replace(view=scene.view))
        super().accept()
