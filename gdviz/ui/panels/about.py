"""The About box: versions, and the licence of every part and dataset."""

import html
import platform

import numpy as np
from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLabel,
    QListWidget,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from gdviz.common.licences import components
from gdviz.common.paths import resource
from gdviz.common.version import VERSION
from gdviz.ui.controls.basic import STRETCH, column, fill, label, row
from gdviz.ui.documents.folders import data_folder


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About gdviz")
        self._components = components()
        line = parent.fontMetrics().height()

        self.parts, self.text = QListWidget(), QTextBrowser()
        self.parts.setAccessibleName("Parts of gdviz")
        self.parts.addItems(["Datasets", *(f"{c.name} {c.version}" for c in self._components)])
        self.parts.setFixedWidth(line * 14)
        self.parts.currentRowChanged.connect(self._show)
        self.parts.setCurrentRow(1)
        self.text.setAccessibleName("Licence")
        self.text.setOpenLinks(False)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        licences = row(self.parts, self.text, spacing=8)
        layout = QVBoxLayout(self)
        fill(layout, self._heading(line * 4), licences, buttons, spacing=12, margins=(16,) * 4)
        layout.setStretchFactor(licences, 1)
        self.resize(min(line * 62, parent.width()), parent.height() * 5 // 6)

    def _heading(self, icon_size: int) -> QWidget:
        icon = QLabel()
        icon.setPixmap(QIcon(str(resource("icons", "gdviz.svg"))).pixmap(icon_size))
        self.versions = label(
            f"Python {platform.python_version()} · Qt {qVersion()} · NumPy {np.__version__} · "
            f"{platform.system()} {platform.machine()}\n"
            f"Unsaved work and the log are in {data_folder()}",
            "hint",
        )
        self.versions.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        title = label(f"gdviz {VERSION}", "title")
        words = column(title, label("Watch gradient descent at work."), self.versions, spacing=2)
        return row(icon, words, STRETCH, spacing=14)

    def _show(self, place: int) -> None:
        if place == 0:
            self.text.setMarkdown(resource("datasets", "README.md").read_text("utf-8"))
            return
        part = self._components[place - 1]
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.text.setHtml(
            f"<h3>{html.escape(part.name)} {part.version}</h3><p>{html.escape(part.licence)}</p>"
            f"<pre style=\"white-space: pre-wrap; font-family: '{family}'\">"
            f"{html.escape(part.text)}</pre>"
        )
