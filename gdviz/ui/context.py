"""What every view and panel is built with."""

from PySide6.QtCore import QObject, Signal

from gdviz.ui.documents.document import Document
from gdviz.ui.playback.lanes import Lane
from gdviz.ui.playback.pointer import Pointer
from gdviz.ui.style.theme import Theme
from gdviz.ui.style.typeset import Typesetter


class Context(QObject):
    restyled = Signal()
    hovered = Signal(object)  # the dataset's row under the pointer, or None
    hovered_unit = Signal(object)  # as `Frame.unit`

    def __init__(self, document: Document, theme: Theme, *, live: bool = True) -> None:
        """One that is not `live` serves an export, and typesets on the spot."""
        super().__init__(document)
        self.document, self.theme = document, theme
        self.presenting = False
        self.pointer = Pointer(self)  # an event filter for whatever can be dragged
        self._lanes: list[Lane] = []
        self.typesetter = Typesetter(self.lane() if live else None, self)

    def lane(self) -> Lane:
        """A worker that `close` will end. Its thread starts with its first job."""
        self._lanes.append(Lane(self))
        return self._lanes[-1]

    def close(self) -> None:
        for lane in self._lanes:
            lane.cancel()
        for lane in self._lanes:
            lane.close()

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._lanes)

    def set_look(self, theme: Theme, *, presenting: bool) -> None:
        if (theme, presenting) != (self.theme, self.presenting):
            self.theme, self.presenting = theme, presenting
            self.restyled.emit()
