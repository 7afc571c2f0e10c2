"""The selected run at the playhead: its state, and the working of its next step."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.engine.plan import RunPlan
from gdviz.engine.replay import Replay
from gdviz.engine.trace import Trace
from gdviz.scene.view import View
from gdviz.theory.arithmetic import worked_step
from gdviz.theory.contributions import contributions


class Moment:
    def __init__(self, replay: Replay, trace: Trace, r: int, view: View) -> None:
        objective, w = trace.plan.objective, trace.w[r]
        self.plan, self.r, self.w = trace.plan, r, w
        self.is_last = bool(trace.status) and r == trace.steps
        # At the end there is no next step, so the sums are those of the step that led here.
        worked = r - 1 if self.is_last else r
        self.lines = (
            worked_step(replay.record(trace, worked)) if worked >= 0 and objective.examples else []
        )
        self.record = replay.record(trace, r) if objective.examples else None
        wants_table = self.record and view.explain == "examples"
        self.contributions = contributions(self.record) if self.record and wants_table else None
        self.hessian: Array | None = None
        self.mistakes: int | None = None
        with np.errstate(all="ignore"):
            self.loss, self.gradient = objective.value(w), objective.gradient(w)
            if "axes" in view.overlays:
                self.hessian = objective.hessian(w)
            if (fit := objective.fit) and fit.classifies:
                self.mistakes = round((1 - fit.accuracies(w[None])[0]) * fit.examples)


class Moments:
    """Keeps its place in the run, so each thread needs its own."""

    def __init__(self) -> None:
        self._plan: RunPlan | None = None

    def at(self, trace: Trace, r: int, view: View) -> Moment:
        if trace.plan is not self._plan:
            self._replay = Replay(trace.plan)
            self._plan = trace.plan
        return Moment(self._replay, trace, r, view)
