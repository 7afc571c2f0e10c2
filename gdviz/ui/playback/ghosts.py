"""Pins a run as it is, to compare with what an edit makes of it."""

from functools import partial

from gdviz.common.limits import MAX_RUNS
from gdviz.live.ghost import ghost
from gdviz.scene.edits import with_view
from gdviz.scene.view import Ghost
from gdviz.ui.context import Context
from gdviz.ui.playback.scheduler import Scheduler


class Ghosts:
    def __init__(self, context: Context, scheduler: Scheduler) -> None:
        self._document, self._scheduler, self._lane = context.document, scheduler, context.lane()

    def pin(self) -> None:
        if frame := self._scheduler.frame:
            scene = frame.scene
            label, color = (
                f"{scene.run_names[scene.selected]} before",
                scene.runs[scene.selected].color,
            )
            work = partial(ghost, frame.results.selected, label, color or 0)
            self._lane.submit(work, partial(self._add, self._document.data_framing))

    def clear(self) -> None:
        self._document.edit(lambda scene: with_view(scene, ghosts=()))

    def why_no_clearing(self) -> str | None:
        return None if self._document.scene.view.ghosts else "There are no ghosts"

    def _add(self, data_framing: int, pinned: Ghost) -> None:
        if data_framing == self._document.data_framing:  # it is still the same scene
            self._document.edit(lambda s: with_view(s, ghosts=(*s.view.ghosts, pinned)[-MAX_RUNS:]))
