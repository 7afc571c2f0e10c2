"""Takes one step of a trace again, slowly, to see its working."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.common.interrupt import checkpoint, uninterrupted
from gdviz.engine.iterates import Bookmark
from gdviz.engine.plan import RunPlan, SolverState
from gdviz.engine.trace import Trace
from gdviz.solvers.oracle import Oracle


@dataclass(frozen=True, eq=False)
class StepRecord:
    """The step from iterate r to iterate r + 1."""

    plan: RunPlan
    r: int
    batch: Indices | None  # the examples it saw; None is all of them
    # By the names that a solver's `Equation`s use: `w`, `w_next`, `g`, `alpha`, `r`, the
    # parameters, each state `x` and `x_next`, and the solver's notes. `at` is where `g` was taken,
    # and `unprojected` the point before the engine projected it onto the constraint. A gradient on
    # one example adds `example_x` and `example_y`.
    quantities: dict[str, Any]
    noted: frozenset[str]  # those that are not the solver's parameters or state


_CLIPPING = "unclipped", "unclipped_norm"


class _Recorder(Oracle):
    notes: dict[str, Any]

    def gradient(self, w: Array) -> Array:
        first = {name: self.notes[name] for name in _CLIPPING if name in self.notes}
        g = super().gradient(w)
        self.notes |= first  # a line search takes more gradients
        self.notes.setdefault("g", g.copy())
        self.notes.setdefault("at", w.copy())
        if self.batch_size == 1 and self.objective.fit:
            self.notes["example_x"], self.notes["example_y"] = self.example()
        return g

    def prox(self, w: Array, step: float) -> Array:
        self.notes["threshold"] = step * self.share() * self.objective.l1 * self.penalized
        return super().prox(w, step)

    def note(self, **quantities: Any) -> None:
        self.notes.update(quantities)


class Replay:
    """Remembers where it has got to, so that playing forward costs one step a step."""

    def __init__(self, plan: RunPlan) -> None:
        self._plan, self._f = plan, plan.oracle(_Recorder)
        self._advance = plan.stepper(self._f)
        self._r = 0
        self._state: SolverState = (plan.start.copy(),)
        self._last: StepRecord | None = None

    def record(self, trace: Trace, r: int) -> StepRecord:
        """The step out of iterate r, which may be the trace's last."""
        if self._last and self._last.r == r:
            return self._last
        stateless = not self._plan.solver.state_names and not self._plan.run.rule.full_batch
        bookmark = Bookmark(r, (trace.w[r],), None) if stateless else trace.bookmarks.before(r)
        if not bookmark.r <= self._r <= r:
            self._r, self._state, self._f.memory = copy.deepcopy(bookmark)
        while self._r < r:
            checkpoint()
            self._step()
        names = ["w", *self._plan.solver.state_names]
        defaults = self._plan.solver.step.__defaults__ or ()
        before = (*self._state, *defaults[len(self._state) - 1 :])
        quantities = {"r": r, **self._plan.run.parameters}
        quantities |= {name: copy.copy(part) for name, part in zip(names, before, strict=False)}
        self._step()
        after = zip(names, self._state, strict=False)
        quantities |= {f"{name}_next": copy.copy(part) for name, part in after}
        quantities |= {"alpha": self._f.last_step, **self._f.notes}
        noted = frozenset(self._f.notes) | {"w", "w_next", "alpha"}
        self._last = StepRecord(self._plan, r, self._f.batch, quantities, noted)
        return self._last

    def _step(self) -> None:
        self._f.notes, self._f.known = {}, None
        with uninterrupted(), np.errstate(all="ignore"):
            self._state = self._advance(self._state, self._r)
        self._r += 1
