"""The scene's notes, in a strip above the cards."""

from math import ceil

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout

from gdviz.ui.context import Context
from gdviz.ui.controls.basic import fill
from gdviz.ui.panels.notes_text import NotesText

_SHARE = 0.22  # of the window's height, at most


class NotesView(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("notes")
        self._context, self._document = context, context.document
        self.text = NotesText(context, "Notes")
        self._layout = fill(QVBoxLayout(self), self.text)
        # Queued, since the text also reflows in the middle of being resized.
        self.text.reflowed.connect(self._fit, Qt.ConnectionType.QueuedConnection)
        self._document.sync_due.connect(self.sync)
        self._document.turned.connect(lambda: self.text.verticalScrollBar().setValue(0))
        self.hide()

    def sync(self) -> None:
        if (notes := self._document.scene.notes) != self.text.notes:
            following = self._document.scenes[self._document.index + 1 :]
            self.text.show_notes(notes, following[0].notes if following else "")
            self.setVisible(bool(notes.strip()))
            self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        theme = self._context.theme
        top, bottom = theme.px(4), theme.px(7)
        self._layout.setContentsMargins(theme.px(18), top, theme.px(10), bottom)
        needed = ceil(self.text.document().size().height()) + top + bottom + 1
        most = round(_SHARE * self.window().height())
        policy = Qt.ScrollBarPolicy
        self.text.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if needed > most else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(needed, most))
