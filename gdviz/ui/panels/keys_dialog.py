"""The list of shortcuts, from the same table as the menus, and of what the mouse does."""

import html
from collections.abc import Sequence
from itertools import groupby

from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from gdviz.ui.keys import spelled

_GESTURES = [
    ("Mouse", "Place a point; on the surface, move the start", "Click"),
    ("Mouse", "Place the other class, or delete a point", "Right-click"),
    ("Mouse", "Flip a point's label", "Double-click"),
    ("Mouse", "Move a point or the start; elsewhere, pan", "Drag"),
    ("Mouse", "Zoom", "Wheel"),
    ("3D", "Orbit", f"Drag, or {spelled('Ctrl+arrows')}"),
    ("3D", "Pan", f"{spelled('Shift+drag')}, or right-drag"),
    ("3D", "Zoom", "Wheel, + or -"),
    ("3D", "Go back to the usual view", "Double-click"),
    ("Controls", "Go to the next control", "Tab"),
    ("Controls", "Press a button, or open a list", "Enter"),
    ("Controls", "Change a value", "Up or Down"),
]


class KeysDialog(QDialog):
    def __init__(self, keys: Sequence[tuple[str, str, str]], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys and mouse")
        rows = []
        for group, entries in groupby([*_GESTURES, *keys], key=lambda entry: entry[0]):
            rows.append(f'<tr><td colspan="2"><h3>{group}</h3></td></tr>')
            rows += [
                f"<tr><td>{text.rstrip('…')}</td><td><b>{html.escape(key)}</b></td></tr>"
                for _, text, key in entries
            ]
        self.text = QTextBrowser()
        self.text.setAccessibleName("Keys and mouse")
        self.text.setHtml(f'<table width="100%" cellpadding="3">{"".join(rows)}</table>')
        QVBoxLayout(self).addWidget(self.text)
        self.resize(parent.fontMetrics().height() * 38, parent.height() * 4 // 5)
