"""Undo and redo, as stacks of whole decks. Scenes are immutable, so entries share their data."""

from dataclasses import dataclass, replace
from time import monotonic

from gdviz.scene.edits import with_view
from gdviz.scene.scene import Deck, Scene
from gdviz.scene.view import View

_MOST_ENTRIES = 500
_MOST_BYTES = 400_000_000  # of datasets that only the history keeps alive
_PAUSE = 1.0  # seconds, after which one more nudge of a control is a new entry


@dataclass(eq=False)
class Slot:
    """Stays with a scene through its edits and its moves in the deck."""

    written: Scene  # as it was opened or last saved


@dataclass(frozen=True)
class Snapshot:
    scenes: tuple[Scene, ...]
    slots: tuple[Slot, ...]
    index: int
    title: str
    about: str

    @property
    def deck(self) -> Deck:
        return Deck(self.scenes, self.title, self.about)

    @property
    def slot(self) -> Slot:
        return self.slots[self.index]

    def with_scene(self, scene: Scene) -> "Snapshot":
        scenes = (*self.scenes[: self.index], scene, *self.scenes[self.index + 1 :])
        return replace(self, scenes=scenes)

    def holds_same_work(self, other: "Snapshot | None") -> bool:
        """Playing and turning pages are not work. Every other change of view is."""
        return (
            other is not None
            and (self.title, self.about) == (other.title, other.about)
            and len(self.scenes) == len(other.scenes)
            and all(map(_same_but_for_playhead, self.scenes, other.scenes))
        )


@dataclass(frozen=True)
class Entry:
    state: Snapshot  # to go back to
    view_fields: frozenset[str] = frozenset()  # of the scene that was showing, which go back too

    def restored(self, now: Snapshot) -> Snapshot:
        """The deck as it was, with each scene still shown as it is `now`."""
        views = {slot: scene.view for slot, scene in zip(now.slots, now.scenes, strict=True)}
        scenes = []
        for slot, scene in zip(self.state.slots, self.state.scenes, strict=True):
            kept = view_differences(scene.view, view := views.get(slot, scene.view))
            kept -= self.view_fields if slot is self.state.slot else set()
            scenes.append(with_view(scene, **{name: getattr(view, name) for name in kept}))
        return replace(self.state, scenes=tuple(scenes))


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
            first = self.past[-1]
            self.past[-1] = replace(first, view_fields=first.view_fields | entry.view_fields)
            return
        self.past.append(entry)
        del self.past[: max(len(self.past) - _MOST_ENTRIES, self._too_heavy())]

    def close_series(self) -> None:
        self._open = None

    def _too_heavy(self) -> int:
        """How many of the oldest entries must go. The latest always stays."""
        seen, total = set(), 0
        for age, entry in enumerate(reversed(self.past)):
            fit = entry.state.scenes[entry.state.index].fit
            if fit and id(fit.data) not in seen:
                seen.add(id(fit.data))
                total += fit.data.x.nbytes + fit.data.y.nbytes
                if total > _MOST_BYTES and age:
                    return len(self.past) - age
        return 0


def view_differences(a: View, b: View) -> frozenset[str]:
    names = () if a is b else View.__struct_fields__
    return frozenset(name for name in names if getattr(a, name) != getattr(b, name))


def _same_but_for_playhead(a: Scene, b: Scene) -> bool:
    return a is b or a == with_view(b, playhead=a.view.playhead)
