"""Takes one step of a trace again, slowly, to see its working."""

import copy
from dataclasses import dataclass
from typing import Any

from gdviz.common.arrays import Array, Indices
from gdviz.engine.iterates import Bookmark, Rerun
from gdviz.engine.plan import RunPlan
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
    """One for each run and thread, since it keeps its place."""

    def __init__(self, plan: RunPlan) -> None:
        self._plan, self._f = plan, plan.oracle(_Recorder)
        self._rerun = Rerun(plan, self._f)
        self._last: StepRecord | None = None

    def record(self, trace: Trace, r: int) -> StepRecord:
        """The step out of iterate r, which may be the trace's last."""
        plan, f, rerun = self._plan, self._f, self._rerun
        if self._last and self._last.r == r:
            return self._last
        f.notes = {}
        rerun.go_to(r, trace.bookmarks.before(r) if plan.has_state else Bookmark(r, (trace.w[r],)))
        names = ["w", *plan.solver.state_names]
        before = (*rerun.state, *(plan.solver.step.__defaults__ or ())[len(rerun.state) - 1 :])
        quantities = {"r": r, **plan.run.parameters}
        quantities |= {name: copy.copy(part) for name, part in zip(names, before, strict=False)}
        f.notes = {}
        rerun.step()
        after = zip(names, rerun.state, strict=False)
        quantities |= {f"{name}_next": copy.copy(part) for name, part in after}
        quantities |= {"alpha": f.last_step, **f.notes}
        noted = frozenset(f.notes) | {"w", "w_next", "alpha"}
        self._last = StepRecord(plan, r, f.batch, quantities, noted)
        return self._last
