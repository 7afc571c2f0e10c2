"""Undo and redo, as stacks of whole decks. Scenes are immutable, so entries share their data."""

from dataclasses import dataclass
from time import monotonic

from gdviz.scene.problems import Fit
from gdviz.scene.scene import Deck, Scene

_MOST_ENTRIES = 500
_MOST_BYTES = 400_000_000  # of datasets that only the history keeps alive
_PAUSE = 1.0  # seconds, after which one more nudge of a control is a new entry


@dataclass(frozen=True)
class Snapshot:
    scenes: tuple[Scene, ...]
    written: tuple[Scene, ...]  # each scene as it was opened or last saved
    index: int
    title: str
    about: str
    revision: object  # the same object for as long as there is nothing new to save

    @property
    def deck(self) -> Deck:
        return Deck(self.scenes, self.title, self.about)


@dataclass(frozen=True)
class Entry:
    label: str
    state: Snapshot  # to go back to
    keeps_views: bool  # it concerns one scene, and how that is shown should stay as it is


class History:
    def __init__(self) -> None:
        self.past: list[Entry] = []
        self.future: list[Entry] = []
        self._open: tuple[object, float] | None = None

    def record(self, entry: Entry, series: object, *, held: bool) -> None:
        """Changes of one `series` are one entry while they come quickly or the mouse is `held`."""
        before, self._open = self._open, (series, monotonic()) if series else None
        self.future.clear()
        if before and before[0] == series and (held or monotonic() - before[1] < _PAUSE):
            return
        self.past.append(entry)
        del self.past[: max(len(self.past) - _MOST_ENTRIES, self._too_heavy())]

    def close_series(self) -> None:
        self._open = None

    def _too_heavy(self) -> int:
        """How many of the oldest entries must go. The latest always stays."""
        seen, total = set(), 0
        for age, entry in enumerate(reversed(self.past)):
            problem = entry.state.scenes[entry.state.index].problem
            if isinstance(problem, Fit) and id(problem.data) not in seen:
                seen.add(id(problem.data))
                total += problem.data.x.nbytes + problem.data.y.nbytes
                if total > _MOST_BYTES and age:
                    return len(self.past) - age
        return 0
