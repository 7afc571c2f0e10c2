"""A run so far."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import numpy as np

from gdviz.common.arrays import Array, Indices, blocks
from gdviz.common.errors import InputError
from gdviz.engine.iterates import Bookmarks
from gdviz.engine.plan import RunPlan
from gdviz.scene.pace import Clock

Status = Literal["converged", "diverged", "finished"]


@dataclass(frozen=True, eq=False)
class Trace:
    plan: RunPlan
    w: Array  # the start, then every step; `plan.kept` says which are quick to read
    status: Status | None  # None while there is more to come
    bookmarks: Bookmarks
    undefined: str | None = None  # why the formula had no value where the run went next
    failure: InputError | None = None  # the solver or its step rule could not take the next step

    @property
    def steps(self) -> int:
        return len(self.w) - 1

    def step_at(self, time: int, clock: Clock) -> int:
        """The iterate that is showing when the scene's clock reads `time`."""
        step = self.plan.pace.steps_by(time, clock)
        return self.steps if step >= self.steps else int(self.plan.kept(step))

    def sampled(self, most: int) -> Indices:
        """At most about `most` of its steps, all quick to read."""
        return self.plan.sampled(self.steps, most)

    def in_order(self, most: int) -> Iterator[Array]:
        """Every iterate, in blocks that grow to `most`. A thinned run is replayed just once."""
        w: Any = self.w
        replayed, first = w.replayed(range(len(w))) if self.plan.thinned else None, 0
        while first < len(w):
            count = min(first + 256, most)
            if replayed:
                yield np.array([point for _, point in islice(replayed, count)])
            else:
                yield w[first : first + count]
            first += count

    def losses(self, steps: Any = slice(None)) -> Array:
        with np.errstate(all="ignore"):
            if self.plan.thinned and isinstance(steps, slice):
                wanted = np.arange(len(self.w))[steps]
                return np.concatenate(
                    [self.losses(wanted[some]) for some in blocks(len(wanted), 1000)]
                )
            return self.plan.objective.values(self.w[steps])
