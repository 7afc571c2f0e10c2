"""Gives a deck with two keys: forward plays, reveals and turns, and back undoes each."""

from dataclasses import dataclass

from gdviz.scene.layout import shown_panes
from gdviz.ui.documents.document import Document
from gdviz.ui.documents.history import Slot
from gdviz.ui.playback.player import Player


@dataclass
class _Visit:
    """How a scene stood when the lecture reached it."""

    playhead: int
    hidden: bool
    played: bool = False


class Clicker:
    def __init__(self, document: Document, player: Player) -> None:
        self._document, self._player = document, player
        self._visits: dict[Slot, _Visit] = {}
        self._clicked: set[Slot] = set()
        self._in_use = False
        self._document.turned.connect(self._visit)
        self._player.toggled.connect(self._note_play)

    def pick_up(self) -> None:
        self._in_use = True
        self._visit()
        self._note_play()

    def put_down(self) -> None:
        self.rewind()
        self._in_use, self._visits = False, {}

    def rewind(self) -> None:
        """What the clicker played or revealed is set up again, so a rehearsal spoils nothing."""
        visits = {slot: self._visits[slot] for slot in self._clicked}
        self._clicked = set()
        if visits:
            self._player.pause()
            self._document.set_views(
                {
                    slot: {"playhead": visit.playhead, "hide_future": visit.hidden}
                    for slot, visit in visits.items()
                }
            )

    def forward(self) -> None:
        document, visit, end = self._document, self._visit(), self._player.end
        self._clicked.add(document.state.slot)
        # A scene that opens on its last step is played once from the first.
        unseen = not visit.played and visit.playhead >= end > 0
        if self._player.playing:
            self._player.pause()
            document.seek(end)
        elif document.playhead < end or unseen:
            self._player.play()
        elif document.scene.view.hide_future and "explain" in shown_panes(document.scene):
            # The plots have told their part by now, so there is only the verdict to reveal.
            document.set_view(hide_future=False)
        else:
            document.go_to(document.index + 1)

    def back(self) -> None:
        document, visit = self._document, self._visit()
        if visit.hidden and not document.scene.view.hide_future:
            document.set_view(hide_future=True)
        elif self._player.playing or document.playhead != visit.playhead:
            self._player.pause()
            document.seek(visit.playhead)
            visit.played = False
        else:
            document.go_to(document.index - 1)

    def _visit(self) -> _Visit:
        document = self._document
        visit = _Visit(document.playhead, document.scene.view.hide_future)
        return self._visits.setdefault(document.state.slot, visit) if self._in_use else visit

    def _note_play(self) -> None:
        if self._player.playing:
            self._visit().played = True
