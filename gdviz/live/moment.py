"""The selected run at the playhead: its state, and the working of its next step."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.engine.plan import RunPlan
from gdviz.engine.replay import Replay, StepRecord
from gdviz.engine.scores import scores
from gdviz.engine.trace import Trace
from gdviz.engine.units import idle_units
from gdviz.objectives.objective import Objective
from gdviz.scene.view import Explanation, View
from gdviz.theory.arithmetic import WorkedLine, worked_step
from gdviz.theory.contributions import contributions


def shown_explanation(view: View, objective: Objective) -> Explanation:
    """The view's own. Else a network shows its scores, unless an example is being followed."""
    if view.explain == "scores" and not objective.fit:
        return "step"
    plain = objective.finds_minimum or followed_row(view, objective) is not None
    return view.explain or ("step" if plain else "scores")


def followed_row(view: View, objective: Objective) -> int | None:
    """The dataset's row that is followed forward and back. With one score w·x, none is."""
    fit = None if objective.linear else objective.fit
    return view.example if fit and (view.example or 0) < len(fit.train.data) else None


class Moment:
    def __init__(self, replay: Replay, trace: Trace, r: int, view: View, wordless: bool) -> None:
        objective, w = trace.plan.objective, trace.w[r]
        self.plan, self.r, self.w = trace.plan, r, w
        self.is_last = bool(trace.status) and r == trace.steps
        # At the end there is no next step, so the sums are those of the step that led here.
        worked = r - 1 if self.is_last else r
        self._trace, self._worked = trace, worked if objective.examples else -1
        explains = None if wordless else shown_explanation(view, objective)
        self.record: StepRecord | None = None
        if explains == "step":
            self.lines = self._lines(replay)
        can_step = objective.examples and not (self.is_last and trace.failure)
        self.record = replay.record(trace, r) if can_step else None
        wants_table = self.record and explains == "examples"
        self.contributions = contributions(self.record) if self.record and wants_table else None
        self.hessian: Array | None = None
        self.mistakes: int | None = None
        self.scores = scores(objective.fit, w) if explains == "scores" else None
        self.idle = idle_units(objective.fit, w) if objective.fit else []
        with np.errstate(all="ignore"):
            self.loss, self.gradient = objective.value(w), objective.gradient(w)
            if "axes" in view.overlays:
                self.hessian = objective.hessian(w)
            if (fit := objective.fit) and fit.classifies:
                self.mistakes = round((1 - fit.accuracies(w[None])[0]) * fit.examples)

    @lazy
    def lines(self) -> list[WorkedLine]:
        """While another explanation shows, they wait until they are asked for."""
        return self._lines(Replay(self.plan))

    def _lines(self, replay: Replay) -> list[WorkedLine]:
        if self.record and self._worked == self.r:
            return worked_step(self.record)
        return worked_step(replay.record(self._trace, self._worked)) if self._worked >= 0 else []


class Moments:
    """Keeps its place in the run, so each thread needs its own."""

    def __init__(self) -> None:
        self._plan: RunPlan | None = None

    def at(self, trace: Trace, r: int, view: View, *, wordless: bool = False) -> Moment:
        if trace.plan is not self._plan:
            self._replay = Replay(trace.plan)
            self._plan = trace.plan
        return Moment(self._replay, trace, r, view, wordless)
