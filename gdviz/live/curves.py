"""A run's convergence curve, computed only at the steps that can be seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import thread_time

import numpy as np

from gdviz.common.arrays import Array, Indices, norms
from gdviz.engine.measures import MEASURES, layer_norms, measured
from gdviz.engine.plan import RunPlan
from gdviz.engine.trace import Trace
from gdviz.objectives.objective import Objective
from gdviz.scene.view import Measure
from gdviz.theory.bounds import Bound, bounds_for

MOST_SAMPLES = 1600
_QUICK_TERMS = 300_000
_LEAST_SKETCH = 24
_MOST_NUMBERS = 800_000
_SLICE_SECONDS = 0.025


@dataclass(frozen=True, eq=False)
class Curve:
    steps: Indices
    values: Array
    test_values: Array | None  # on the held-out rows
    complete: bool
    by_layer: Array | None = None  # a row for each, if that is the measure


def evaluation_cost(objective: Objective, measure: Measure = "loss") -> int:
    each = (objective.fit.model.outputs if objective.fit else 1) + objective.dimension // 16
    return (objective.examples * each or 1) * MEASURES[measure].passes


def most_iterates(plan: RunPlan, most: int = MOST_SAMPLES) -> int:
    """Fewer, where each has so many weights that holding them all would be slow."""
    return min(most, max(_MOST_NUMBERS // len(plan.start), 2 * _LEAST_SKETCH))


def affordable_steps(
    plan: RunPlan, steps: int, most: int = MOST_SAMPLES, measure: Measure = "loss"
) -> Indices:
    """Fewer samples where each costs a pass over a lot of data, or many passes."""
    least, most = (200, most) if MEASURES[measure].passes == 1 else (_LEAST_SKETCH, min(most, 320))
    affordable = 400_000_000 // evaluation_cost(plan.objective, measure)
    return plan.sampled(steps, min(max(affordable, least), most))


class CurveBuilder:
    """Where the whole curve would hold up an edit, a sketch of it comes first."""

    def __init__(self, plan: RunPlan, steps: int, measure: Measure) -> None:
        self._plan, self._measure = plan, measure
        self._steps = affordable_steps(plan, steps, measure=measure)
        objective, self._test = plan.objective, None
        if objective.fit and MEASURES[measure].on_test_rows:
            self._test = objective.fit.on_test_rows()
        self._at_once = max(_QUICK_TERMS // evaluation_cost(objective, measure), 1)
        layers = len(objective.fit.model.layout) if objective.fit and measure == "layers" else 0
        self._values = np.empty((1 + (layers or bool(self._test)), len(self._steps)))
        self._curve = self._from(self._steps[:0], self._values[:, :0])
        self._sketch: Curve | None = None

    def extend(self, trace: Trace, deadline: float) -> Curve:
        """Catch up with `trace`, or get as far as the thread's time allows."""
        available = int(np.searchsorted(self._steps, trace.steps, side="right"))
        behind = available - len(self._curve.steps)
        few = max(self._at_once, _LEAST_SKETCH)  # which is too many if each takes a whole slice
        if trace.status and not self._sketch and self._at_once > 1 and few < behind // 2:
            steps = trace.sampled(few)
            self._sketch = self._from(steps, self._measured(trace, steps))
            return self._sketch
        while (done := len(self._curve.steps)) < available:
            last = min(done + self._at_once, available)
            self._values[:, done:last] = self._measured(trace, self._steps[done:last])
            self._curve = self._from(self._steps[:last], self._values[:, :last])
            if thread_time() > deadline:
                break
        return self._curve if self._curve.complete else self._sketch or self._curve

    def _measured(self, trace: Trace, steps: Indices) -> Array:
        """A row for the training rows, then one for the test rows or for each layer."""
        if self._measure == "layers":
            by_layer = layer_norms(self._plan.objective, trace.w[steps])
            return np.vstack([norms(by_layer.T), by_layer])
        objectives = filter(None, (self._plan.objective, self._test))
        analysis, points = self._plan.analysis, trace.w[steps]
        return np.array([measured(self._measure, analysis, points, on) for on in objectives])

    def _from(self, steps: Indices, values: Array) -> Curve:
        test = values[1] if self._test else None
        by_layer = values[1:] if self._measure == "layers" else None
        return Curve(steps, values[0], test, len(steps) == len(self._steps), by_layer)


class Curves:
    """Carries each run's curves over from one update to the next."""

    def __init__(self) -> None:
        self._builders: dict[tuple[RunPlan, int, Measure], CurveBuilder] = {}

    def extend(
        self, traces: Sequence[Trace], measure: Measure | None
    ) -> tuple[tuple[Curve | None, ...], tuple[Curve, ...]]:
        """Each run's curve of `measure`, and with one weight its curve of the loss too."""
        old, used = self._builders, {}

        def curve(trace: Trace, measure: Measure) -> Curve:
            key = trace.plan, trace.steps if trace.status else trace.plan.steps, measure
            used[key] = old[key] = old.get(key) or CurveBuilder(*key)
            return used[key].extend(trace, thread_time() + _SLICE_SECONDS / len(traces))

        curves = tuple(curve(trace, measure) if measure else None for trace in traces)
        heights = tuple(curve(trace, "gap") for trace in traces if trace.w.shape[1] == 1)
        self._builders = used
        return curves, heights


def bound_curves(plan: RunPlan) -> tuple[tuple[Bound, Curve | None], ...]:
    steps = plan.sampled(plan.steps, MOST_SAMPLES // 4)

    def drawn(bound: Bound) -> Curve:
        at = bound.marked_steps(plan.steps) if bound.markers else steps
        return Curve(at, bound.at(at), None, True)

    return tuple((bound, None if bound.failure else drawn(bound)) for bound in bounds_for(plan))
