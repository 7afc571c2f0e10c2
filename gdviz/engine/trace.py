"""The iterates of a run so far, and the saved states from which any step can be replayed."""

import copy
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from gdviz.common.arrays import Array
from gdviz.engine.plan import RunPlan, SolverState
from gdviz.scene.pace import Clock

Status = Literal["converged", "diverged", "finished"]

_MOST_CELLS = 4_000_000
_OVERHEAD_CELLS = 500  # counted for each bookmark, which also caps how many there are


class Bookmark(NamedTuple):
    r: int
    state: SolverState
    memory: Any  # the step rule's


class Bookmarks:
    """Copies of a run's state, thinned as they grow to stay within a fixed amount of memory."""

    def __init__(self, start: Array) -> None:
        self._kept = [Bookmark(0, (start,), None)]
        self._spacing = 1

    def offer(self, r: int, state: SolverState, memory: Any) -> None:
        if r - self._kept[-1].r < self._spacing:
            return
        self._kept.append(Bookmark(r, *copy.deepcopy((state, memory))))
        cells = _OVERHEAD_CELLS + sum(getattr(part, "size", 1) for part in state)
        if len(self._kept) * cells > _MOST_CELLS:
            self._kept = self._kept[::2]
            self._spacing = r // len(self._kept)

    def before(self, r: int) -> Bookmark:
        """The last one at or before step r. It is shared: copy it before stepping from it."""
        kept = self._kept
        return kept[bisect_right(kept, r, key=lambda bookmark: bookmark.r) - 1]


@dataclass(frozen=True, eq=False)
class Trace:
    plan: RunPlan
    w: Array  # the start, then every step
    status: Status | None  # None while there is more to come
    bookmarks: Bookmarks
    undefined: str | None = None  # why the formula had no value where the run went next

    @property
    def steps(self) -> int:
        return len(self.w) - 1

    def step_at(self, time: int, clock: Clock) -> int:
        """The iterate that is showing when the scene's clock reads `time`."""
        return min(self.plan.pace.steps_by(time, clock), self.steps)

    def losses(self, steps: Any = slice(None)) -> Array:
        with np.errstate(all="ignore"):
            return self.plan.objective.values(self.w[steps])
