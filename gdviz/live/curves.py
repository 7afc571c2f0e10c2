"""A run's convergence curve, computed only at the steps that can be seen."""

from dataclasses import dataclass
from time import thread_time

import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.engine.course import Course
from gdviz.engine.measures import MEASURES, measured, sampled_steps
from gdviz.engine.trace import Trace
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective
from gdviz.scene.view import Measure

MOST_SAMPLES = 1600


@dataclass(frozen=True, eq=False)
class Curve:
    steps: Indices
    values: Array
    test_values: Array | None  # on the held-out rows
    complete: bool


def evaluation_cost(objective: Objective) -> int:
    return objective.examples * (1 + objective.dimension // 16) or 1


def affordable_steps(course: Course, steps: int, most: int = MOST_SAMPLES) -> Indices:
    """Fewer samples where each costs a pass over a lot of data."""
    return sampled_steps(
        steps, min(max(400_000_000 // evaluation_cost(course.objective), 200), most)
    )


class CurveBuilder:
    def __init__(self, course: Course, steps: int, measure: Measure) -> None:
        self._course, self._measure = course, measure
        self._steps = affordable_steps(course, steps)
        objective = course.objective
        tested = isinstance(objective, FitObjective) and MEASURES[measure].on_test_rows
        self._test = (
            objective.on_test_rows() if isinstance(objective, FitObjective) and tested else None
        )
        self._values = np.empty((2, len(self._steps)))
        self.curve = self._first(0)

    def extend(self, trace: Trace, deadline: float) -> Curve:
        """Catch up with `trace`, or get as far as the thread's time allows."""
        available = int(np.searchsorted(self._steps, trace.steps, side="right"))
        at_once = max(1_000_000 // evaluation_cost(self._course.objective), 1)
        while (done := len(self.curve.steps)) < available:
            some = slice(done, min(done + at_once, available))
            points, analysis = trace.w[self._steps[some]], self._course.analysis
            self._values[0, some] = measured(self._measure, analysis, points)
            if self._test:
                self._values[1, some] = measured(self._measure, analysis, points, self._test)
            self.curve = self._first(some.stop)
            if thread_time() > deadline:
                break
        return self.curve

    def _first(self, count: int) -> Curve:
        values, test_values = self._values[:, :count]
        complete = count == len(self._steps)
        return Curve(self._steps[:count], values, test_values if self._test else None, complete)
