"""What running a scene gives: the Python API's result, and the same as JSON."""

import math
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.common.limits import MAX_TRACE_CELLS, require_at_most
from gdviz.data.dataset import Dataset
from gdviz.engine.descent import Descent
from gdviz.engine.goal import standing
from gdviz.engine.iterates import ThinnedIterates
from gdviz.engine.plan import RunPlan
from gdviz.engine.scores import Scores, scores
from gdviz.engine.trace import Trace
from gdviz.scene.scene import Scene
from gdviz.theory.verdict import Verdict, judge

_ANALYSIS_FIELDS = (
    *("separation", "has_minimizer", "minimizer", "coefficients", "minimum"),
    *("L", "mu", "max_margin_direction", "infimum", "exact", "unique"),
)
_RUN_FIELDS = (
    *("solver", "status", "steps", "step_size", "w", "loss"),
    *("coefficients", "scores", "sharpness", "goal_met_at"),
)


class DataSummary:
    def __init__(self, data: Dataset) -> None:
        self.rows, self.dropped, self.target = len(data), data.omitted.rows, data.target
        self.features, self.left_out = list(data.features), list(data.omitted.columns)


class RunResult:
    """One run. `w` and `loss` hold the start and every step."""

    def __init__(self, scene: Scene, index: int, trace: Trace) -> None:
        self._scene, self._index, self.trace = scene, index, trace
        self.solver, self.status = trace.plan.run.solver, trace.status
        self.steps, self.w = trace.steps, trace.w
        chooses = trace.plan.solver.auto_step is None
        self.step_size = None if chooses else trace.plan.step_size

    @lazy
    def loss(self) -> Array:
        return self.trace.losses()

    @lazy
    def coefficients(self) -> Array:
        """The last iterate, in the data's own units."""
        fit, last = self.trace.plan.objective.fit, self.w[-1]
        with np.errstate(all="ignore"):
            return fit.coefficients(last) if fit else last

    @lazy
    def scores(self) -> Scores | None:
        """How well the last iterate predicts."""
        return scores(self.trace.plan.objective.fit, self.w[-1])

    @lazy
    def sharpness(self) -> float:
        """The Hessian's largest eigenvalue at the last iterate."""
        with np.errstate(all="ignore"):
            return float(self.trace.plan.objective.sharpnesses(self.w[-1:])[0])

    @lazy
    def goal_met_at(self) -> int | None:
        """The first step that meets the scene's goal."""
        return standing(self._scene, [self.trace]).steps[0] if self._scene.goal else None

    @lazy
    def verdict(self) -> Verdict:
        return judge(self._scene, self._index, self.trace)

    def __repr__(self) -> str:
        return f"<{self.solver}: {self.status} after {self.steps:,} steps>"

    def as_json(self) -> dict[str, Any]:
        require_at_most(
            self.w.shape[0] * self.w.shape[1], MAX_TRACE_CELLS, "numbers of `w` as JSON"
        )
        verdict = {"kind": self.verdict.kind, "text": self.verdict.full_text}
        return {name: _plain(getattr(self, name)) for name in _RUN_FIELDS} | {"verdict": verdict}


class Result:
    """The runs are made at once. The analysis, losses and verdicts wait until they are read."""

    def __init__(self, scene: Scene) -> None:
        problem = scene.problem
        self.scene, self.analysis = scene, Analysis(problem.objective())
        self.data = DataSummary(scene.fit.data) if scene.fit else None
        self.runs = [
            RunResult(scene, index, Descent(RunPlan(scene, run, self.analysis)).finish())
            for index, run in enumerate(scene.runs)
        ]

    def __repr__(self) -> str:
        return f"<Result of {self.runs}>"

    def as_json(self) -> dict[str, Any]:
        return {
            "data": self.data and vars(self.data),
            "analysis": {name: _plain(getattr(self.analysis, name)) for name in _ANALYSIS_FIELDS},
            "runs": [run.as_json() for run in self.runs],
        }


def _plain(value: Any) -> Any:
    """Strict JSON has no NaN and no infinity."""
    if isinstance(value, ThinnedIterates):
        return _plain(value[:])
    if is_dataclass(value):
        return {name: _plain(part) for name, part in vars(value).items()}
    if isinstance(value, np.ndarray | np.generic):
        finite = np.isfinite(value)
        return (value if finite.all() else np.where(finite, value, None)).tolist()  # type: ignore[call-overload]
    return None if isinstance(value, float) and not math.isfinite(value) else value
