"""A box that opens over an axis, for typing its range."""

import re
from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from gdviz.common.errors import InputError
from gdviz.common.text import number
from gdviz.scene.view import Range
from gdviz.ui.controls.numbers import typed_number
from gdviz.ui.controls.text_entry import TextBox


def typed_range(text: str) -> Range:
    """Such as "−2 to 3", "-2 3", "-2, 3" or "0,5; 1,5"."""
    ends = [end for end in re.split(r"to|\.\.+|…|,?\s+|[;:()\[\]]", text) if end]
    if len(ends) == 1:
        ends = ends[0].split(",")
    if len(ends) != 2:
        raise InputError("type a range as two numbers, such as −2 to 3")
    low, high = sorted(map(typed_number, ends))
    return low, high


class RangeBox(TextBox):
    """It lasts until it loses the focus."""

    def __init__(
        self, plot: QWidget, name: str, span: Range, at: QPoint, entered: Callable[[str], object]
    ) -> None:
        super().__init__(name, entered)
        self.setParent(plot)
        self.show_text(" to ".join(number(end, 3) for end in span))
        self.resize(self.sizeHint())
        room = plot.size() - self.size()
        left, top = at.x() - self.width() // 2, at.y() - self.height() // 2
        self.move(min(max(left, 0), room.width()), min(max(top, 0), room.height()))
        self.show()
        self.setFocus()
        self.selectAll()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.hide()
        self.deleteLater()
