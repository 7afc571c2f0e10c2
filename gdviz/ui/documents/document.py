"""The open deck. Every change goes through here, and so can be undone."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVarTuple

from PySide6.QtCore import QObject, QTimer, Signal

from gdviz.common.errors import InputError
from gdviz.scene.edits import with_view
from gdviz.scene.scene import Deck, Scene
from gdviz.ui.documents.history import Entry, History, Slot, Snapshot, view_differences

Values = TypeVarTuple("Values")

_DRAG_SYNC_MS = 100
_SURFACE_RANGES = frozenset({"surface_x", "surface_y", "weights"})
_TIED_TO_PROBLEM = _SURFACE_RANGES | {"data_x", "data_y", "features", "data", "playhead"}


class Document(QObject):
    changed = Signal()  # anything but the playhead
    # The same, for controls. A drag changes numbers faster than they can be read, and the plots
    # need the time, so during one this comes only now and then.
    sync_due = Signal()
    sought = Signal()  # the playhead alone
    turning = Signal()  # this scene is about to give way
    turned = Signal()  # another scene is showing
    undone = Signal()  # or redone
    refused = Signal(str)
    noted = Signal(str)

    def __init__(self, deck: Deck, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.framing = self.data_framing = 0  # a new number asks views to fit their ranges afresh
        self.dragging = self._changed_in_drag = self._plots_first = False
        self.playhead = 0
        self._state: Snapshot
        self._sync_timer = QTimer(self, singleShot=True, interval=_DRAG_SYNC_MS)
        self._sync_timer.timeout.connect(self.sync_due)
        self.changed.connect(self._pace_syncing)
        self.load(deck)

    def load(
        self,
        deck: Deck,
        path: Path | None = None,
        index: int = 0,
        *,
        seen: Iterable[str] = (),
        saved: bool = True,
        lesson: bool = False,
    ) -> None:
        self.path, self.history = path, History()
        self._lesson_title = deck.title if lesson else None
        self.seen = set(seen)  # the versions of its file that it was read from or written as
        self.tables: list[Path] = []  # those that it has taken data from
        state = Snapshot(deck.scenes, tuple(map(Slot, deck.scenes)), index, deck.title, deck.about)
        self._saved = state if saved else None
        self._turn_to(state)

    @property
    def scene(self) -> Scene:
        return self._state.scenes[self._state.index]

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._state.scenes

    @property
    def index(self) -> int:
        return self._state.index

    @property
    def title(self) -> str:
        return self._state.title

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.title or "Untitled"

    @property
    def is_lesson(self) -> bool:
        """A built-in lesson becomes the user's own work when it is saved or renamed."""
        return self.path is None and self.title == self._lesson_title

    @property
    def modified(self) -> bool:
        return not self._state.holds_same_work(self._saved)

    @property
    def state(self) -> Snapshot:
        """All there is to save, with the playhead where it is now."""
        if self.playhead != self.scene.view.playhead:
            self._state = self._state.with_scene(with_view(self.scene, playhead=self.playhead))
        return self._state

    def mark_saved(self, state: Snapshot, path: Path) -> None:
        self.path, self._saved = path, state
        for slot, scene in zip(state.slots, state.scenes, strict=True):
            slot.written = scene
        self.history.close_series()
        self.changed.emit()

    # Changes to the scene

    def edit(
        self,
        change: Callable[[Scene, *Values], Scene],
        *values: *Values,
        series: object = None,
        anew: bool = False,
    ) -> bool:
        """Apply `change(scene, *values)`, unless it raises InputError.

        `anew`: it brings in another problem. A drag is one undo entry, as are quick changes that
        name the same `series`.
        """
        before = self.state
        old = before.scenes[before.index]
        try:
            new = change(old, *values)
        except InputError as error:
            self.refused.emit(str(error))
            self.changed.emit()  # so that the control shows the scene's value again
            return False
        if new == old:
            return True
        reshaped = anew or _shape(new) != _shape(old)
        if reshaped and not anew:
            new = with_view(new, surface_x=None, surface_y=None)
        fields = view_differences(old.view, new.view)
        if reshaped:  # ranges that are chosen from now on mean nothing to the old problem
            fields |= _TIED_TO_PROBLEM if anew else _SURFACE_RANGES
        series = "drag" if self.dragging else series
        self.history.record(Entry(before, fields), series, held=self.dragging)
        self.framing += reshaped
        self.data_framing += anew
        self._show(before.with_scene(new))
        if new.problem != old.problem:
            self._note_replaced_runs(old, new)
        return True

    def set_view(self, **changes: Any) -> None:
        try:
            scene = with_view(self.scene, **changes)
        except InputError:  # zoomed further than floating point can follow
            return
        if scene.view != self.scene.view:
            self._state = self._state.with_scene(scene)
            self.changed.emit()

    def set_views(self, changes: Mapping[Slot, Mapping[str, Any]]) -> None:
        """Of any of the deck's scenes."""
        state = self.state
        pairs = zip(state.slots, state.scenes, strict=True)
        scenes = tuple(with_view(scene, **changes.get(slot, {})) for slot, scene in pairs)
        self._show(replace(state, scenes=scenes))

    def refit(self, *, data: bool = True) -> None:
        self.framing += 1
        self.data_framing += data
        ranges = ("camera", "surface_x", "surface_y", *(("data_x", "data_y") if data else ()))
        self._state = self._state.with_scene(with_view(self.scene, **dict.fromkeys(ranges)))
        self.changed.emit()

    def seek(self, time: int) -> None:
        time = min(max(time, 0), self.scene.steps)
        if time != self.playhead:
            self.playhead = time
            self.sought.emit()

    def set_dragging(self, dragging: bool) -> None:
        if dragging != self.dragging:
            self.dragging = dragging
            self.history.close_series()
            if dragging:
                self._changed_in_drag = False
            elif self._changed_in_drag:
                self.changed.emit()

    @contextmanager
    def plots_first(self) -> Iterator[None]:
        """For an edit made in a plot: the controls follow once `plots_shown` is called."""
        self._plots_first = True
        try:
            yield
        finally:
            self._plots_first = False

    def plots_shown(self) -> None:
        if self._sync_timer.isActive() and not self.dragging:
            self._pace_syncing()

    # Changes to the deck

    def go_to(self, index: int) -> None:
        if index != self.index and 0 <= index < len(self.scenes):
            self._turn_to(replace(self.state, index=index))

    def rearrange(self, order: Sequence[int | Scene], index: int) -> None:
        """Make the deck `order`: places in the present deck, or new scenes. Then show `index`."""
        before = self.state
        scenes = tuple(before.scenes[item] if isinstance(item, int) else item for item in order)
        slots = tuple(before.slots[item] if isinstance(item, int) else Slot(item) for item in order)
        self._change_deck(replace(before, scenes=scenes, slots=slots, index=index))

    def add_scene(self) -> None:
        """A copy of this scene as it stands, after it."""
        order: list[int | Scene] = [*range(len(self.scenes))]
        order.insert(self.index + 1, self.state.scenes[self.index])
        self.rearrange(order, self.index + 1)

    def retitle(self, title: str) -> None:
        self._change_deck(replace(self.state, title=title))

    def reset_scene(self) -> None:
        """Back to the scene as it was opened or last saved. Its words are kept."""
        written = self._state.slot.written.replace(title=self.scene.title, notes=self.scene.notes)
        fields = view_differences(self.state.scenes[self.index].view, written.view)
        self._change_deck(self.state.with_scene(written), fields)

    def undo(self) -> None:
        self._travel(self.history.past, self.history.future)

    def redo(self) -> None:
        self._travel(self.history.future, self.history.past)

    def _change_deck(self, state: Snapshot, view_fields: frozenset[str] = frozenset()) -> None:
        before = self.state
        try:
            state.deck  # noqa: B018  (it checks the limits)
        except InputError as error:
            self.refused.emit(str(error))
            return
        if state != before:
            self.history.record(Entry(before, view_fields), None, held=False)
            self._turn_to(state)

    def _travel(self, source: list[Entry], sink: list[Entry]) -> None:
        if not source or self.dragging:
            return
        self.undone.emit()
        entry, now = source.pop(), self.state
        self.history.close_series()
        state = entry.restored(now)
        same_places = state.slots == now.slots
        sink.append(replace(entry, state=replace(now, index=state.index) if same_places else now))
        if state.slot is now.slot and not entry.view_fields:
            self._show(state)
        else:
            self._turn_to(state)

    def _pace_syncing(self) -> None:
        self._changed_in_drag = self.dragging
        if not (self.dragging or self._plots_first):
            self._sync_timer.stop()
            self.sync_due.emit()
        elif not self._sync_timer.isActive():
            self._sync_timer.start()

    def _turn_to(self, state: Snapshot) -> None:
        self.turning.emit()
        self.framing += 1
        self.data_framing += 1
        self.history.close_series()
        self._show(state)
        if self.dragging:
            self.sync_due.emit()
        self.turned.emit()

    def _show(self, state: Snapshot) -> None:
        self._state = state
        self.playhead = min(self.scene.view.playhead, self.scene.steps)
        self.changed.emit()

    def _note_replaced_runs(self, old: Scene, new: Scene) -> None:
        objective = new.problem.objective()
        for was, now in zip(old.runs, new.runs, strict=False):
            replaced = (was.solver, was.step_rule) != (now.solver, now.step_rule)
            if replaced and was.color == now.color and (reason := was.objection(objective)):
                self.noted.emit(
                    f"{reason[0].upper()}{reason[1:]}. That run is now plain {now.name}."
                )


def _shape(scene: Scene) -> object:
    """What, if it changes, makes the old ranges of the surface meaningless."""
    dimension = scene.problem.objective().dimension
    if function := scene.function:
        return dimension, bool(function.quadratic) or function.formula
    fit = scene.fit
    assert fit
    loss_scale = fit.reduction if dimension == 1 else None
    model = fit.loss, fit.intercept, fit.degree, fit.standardize
    return model, dimension, bool(len(fit.data)), loss_scale
