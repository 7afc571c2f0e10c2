"""The menus, undo and redo, the scene's title and the way through the deck."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenuBar, QSizePolicy

from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, ElidedLabel, IconButton, button, fill, label


class TopBar(QFrame):
    def __init__(self, context: Context, toggle_presenting: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("top_bar")
        self._context, self._document = context, context.document
        document = context.document
        self.menus = QMenuBar()
        self.menus.setAccessibleName("Menus")
        self.menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._undo = IconButton(context, "undo", "Undo", document.undo)
        self._redo = IconButton(context, "redo", "Redo", document.redo)
        self._previous = IconButton(
            context,
            "previous",
            "Previous scene (Page Up)",
            lambda: document.go_to(document.index - 1),
        )
        self._next = IconButton(
            context, "next", "Next scene (Page Down)", lambda: document.go_to(document.index + 1)
        )
        self.title, self._place = ElidedLabel("", "title"), label("", "hint")
        self._present = button("Present  F5", toggle_presenting, "primary", "Presenter mode")
        self._leave = button("Esc", toggle_presenting, "flat", "Leave presenter mode")
        deck = (self._previous, self.title, self._place, self._next)
        parts = (
            self.menus,
            self._undo,
            self._redo,
            STRETCH,
            *deck,
            STRETCH,
            self._present,
            self._leave,
        )
        fill(QHBoxLayout(self), *parts, margins=(6, 4, 10, 4))
        document.sync_due.connect(self.sync)
        context.restyled.connect(self.sync)
        self.sync()

    def sync(self) -> None:
        document, presenting = self._document, self._context.presenting
        count = len(document.scenes)
        self.title.setText(" ".join(document.scene.title.split()))
        self._place.setText(f"{document.index + 1} of {count}")
        for part in (self._previous, self._place, self._next):
            part.setVisible(count > 1)
        self._previous.setEnabled(document.index > 0)
        self._next.setEnabled(document.index < count - 1)
        self._undo.setEnabled(bool(document.history.past))
        self._redo.setEnabled(bool(document.history.future))
        for control in (self._undo, self._redo, self._present):
            control.setVisible(not presenting)
        if not self.menus.isNativeMenuBar():
            self.menus.setVisible(not presenting)
        self._leave.setVisible(presenting)
