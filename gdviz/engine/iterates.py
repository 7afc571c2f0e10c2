"""Where a run's iterates are kept: all of them, or for a long run of a big network only some."""

import copy
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from gdviz.common.arrays import Array, read_only
from gdviz.common.interrupt import checkpoint, uninterrupted
from gdviz.engine.plan import RunPlan, SolverState
from gdviz.solvers.oracle import Oracle

_MOST_CELLS = 4_000_000
_OVERHEAD_CELLS = 500  # counted for each bookmark, which also caps how many there are


class Bookmark(NamedTuple):
    r: int
    state: SolverState
    memory: Any = None  # the step rule's


class Bookmarks:
    """Copies of a run's state, thinned as they grow to stay within a fixed amount of memory."""

    def __init__(self, start: Array) -> None:
        self._kept = [Bookmark(0, (start,))]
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


class Rerun:
    """Takes a run's steps again. It remembers its place, so going forward costs one step a step."""

    def __init__(self, plan: RunPlan, f: Oracle) -> None:
        self._f, self._advance, f.known = f, plan.stepper(f), None
        self.r, self.state = -1, SolverState()

    def go_to(self, r: int, bookmark: Bookmark) -> None:
        """From where it is, or from `bookmark` if that is nearer."""
        if not bookmark.r <= self.r <= r:
            self.r, self.state, self._f.memory = copy.deepcopy(bookmark)
        while self.r < r:
            checkpoint()
            self.step()

    def step(self) -> None:
        with uninterrupted(), np.errstate(all="ignore"):
            self.state = self._advance(self.state, self.r)
        self.r += 1


class ThinnedIterates:
    """Reads like the array of every iterate. One that was not kept is computed again, exactly."""

    def __init__(
        self, plan: RunPlan, bookmarks: Bookmarks, kept: dict[int, Array], count: int
    ) -> None:
        self._plan, self._bookmarks, self._kept = plan, bookmarks, kept
        self.shape = count, len(plan.start)

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return self[:]

    def __getitem__(self, chosen: Any) -> Array:
        rows, *columns = chosen if isinstance(chosen, tuple) else (chosen,)
        every = range(len(self))
        steps = np.array(every[rows] if isinstance(rows, slice) else rows, dtype=np.intp)
        wanted = [every[r] for r in steps.ravel().tolist()]
        replayed = dict(self.replayed(sorted(set(wanted) - self._kept.keys())))
        found = np.array([replayed[r] if r in replayed else self._kept[r] for r in wanted])
        return found.reshape(*steps.shape, self.shape[1])[..., *columns]

    def replayed(self, steps: Iterable[int]) -> Iterator[tuple[int, Array]]:
        """Each of some rising steps with its iterate. No step is taken twice."""
        rerun = Rerun(self._plan, self._plan.oracle(Oracle))
        for step in steps:
            rerun.go_to(step, self._bookmarks.before(step))
            yield step, rerun.state[0]


class Store:
    """Takes a run's iterates in order."""

    def __init__(self, plan: RunPlan) -> None:
        self._plan, self.bookmarks = plan, Bookmarks(plan.start)
        self._all = np.empty((0 if plan.thinned else plan.steps + 1, len(plan.start)))
        self._kept: dict[int, Array] = {}
        self._recent: dict[int, Array] = {}

    def put(self, first: int, points: Array) -> None:
        if not self._plan.thinned:
            self._all[first : first + len(points)] = points
            return
        steps = np.arange(first, first + len(points))
        self._kept |= {
            r: points[r - first].copy() for r in steps[self._plan.kept(steps) == steps].tolist()
        }
        self._recent = dict([*self._recent.items(), *enumerate(points, first)][-len(points) - 8 :])

    def first(self, count: int) -> Array:
        if not self._plan.thinned:
            return read_only(self._all[:count])
        return ThinnedIterates(self._plan, self.bookmarks, self._kept | self._recent, count)  # type: ignore[return-value]
