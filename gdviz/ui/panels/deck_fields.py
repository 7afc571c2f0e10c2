"""Text fields that mirror one text of the document."""

from collections.abc import Callable
from os.path import commonprefix

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit


class Field(QObject):
    """An insertion that would pass the limit is refused whole, so nothing is ever cut short."""

    objected = Signal(str)  # empty once there is nothing to object to

    def __init__(
        self,
        widget: QLineEdit | QPlainTextEdit,
        name: str,
        limit: int,
        changed: Callable[[str], object] | None = None,
    ) -> None:
        super().__init__(widget)
        self.widget, self._limit, self._changed = widget, limit, changed
        self.text = ""  # as typed
        self._stored = ""  # as the document last had it
        widget.setAccessibleName(name)
        widget.textChanged.connect(self._take_typing)

    def show_text(self, stored: str) -> None:
        if stored != self._stored:
            self._stored = stored
            if stored != self.text:
                self._put(stored)

    def _typed(self) -> str:
        if isinstance(self.widget, QLineEdit):
            return self.widget.text()
        # toPlainText would turn non-breaking spaces into plain ones.
        return self.widget.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def _take_typing(self) -> None:
        typed = self._typed()
        if len(typed) > self._limit:
            self._put(self.text)
            name, over = self.widget.accessibleName(), len(typed) - self._limit
            self.objected.emit(
                f"{name}: that was not added, as it is {over:,} over the limit of "
                f"{self._limit:,} characters."
            )
            return
        self.text = typed
        self.objected.emit("")
        if self._changed:
            self._changed(typed)

    def _put(self, text: str) -> None:
        """The cursor goes to where the text changed."""
        old, self.text = self._typed(), text
        head = len(commonprefix([old, text]))  # noqa: RUF071  (these are not paths)
        tail = len(commonprefix([old[head:][::-1], text[head:][::-1]]))  # noqa: RUF071
        place = len(text[: len(text) - tail].encode("utf-16-le", "surrogatepass")) // 2
        with QSignalBlocker(self.widget):
            if isinstance(self.widget, QLineEdit):
                self.widget.setText(text)
                self.widget.setCursorPosition(place if self.widget.hasFocus() else 0)
                return
            self.widget.setPlainText(text)
            if self.widget.hasFocus():
                cursor = QTextCursor(self.widget.document())
                cursor.setPosition(min(place, self.widget.document().characterCount() - 1))
                self.widget.setTextCursor(cursor)
