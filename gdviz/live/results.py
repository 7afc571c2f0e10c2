"""What the worker hands to the window. Reading any of it computes nothing."""

from dataclasses import dataclass

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.analysis.max_margin import MaxMargin
from gdviz.analysis.optimum import TIE
from gdviz.common.arrays import Array
from gdviz.engine.plan import RunPlan
from gdviz.engine.plane import Plane
from gdviz.engine.surface import Extent
from gdviz.engine.trace import Trace
from gdviz.live.companions import Average, Cloud
from gdviz.live.contour_map import ContourMap
from gdviz.live.curves import Curve
from gdviz.live.memo import Chore
from gdviz.live.moment import Moment
from gdviz.objectives.objective import Objective
from gdviz.scene.scene import Scene
from gdviz.theory.bounds import Bound
from gdviz.theory.sweep import Sweep
from gdviz.theory.tuning import describe_curvature, parameter_marks, step_marks
from gdviz.theory.verdict import Verdict

Marks = list[tuple[str, float]]


@dataclass(frozen=True)
class Request:
    scene: Scene
    time: int = 0  # the playhead, on the scene's clock
    aspect: float = 4 / 3  # the surface view's width over its height
    framing: int = 0  # a new number asks for ranges to be fitted afresh
    data_framing: int = 0  # the same, for the data view
    holding: bool = False  # the user is dragging or playing, so nothing may jump


class Facts:
    """The analysis, read out in full."""

    def __init__(self, analysis: Analysis) -> None:
        self.separation, self.has_minimizer = analysis.separation, analysis.has_minimizer
        self.minimizer, self.coefficients = analysis.minimizer, analysis.coefficients
        self.minimum, self.infimum = analysis.minimum, analysis.infimum
        self.exact, self.unique = analysis.exact, analysis.unique
        self.local_minima, self.L = analysis.local_minima, analysis.L
        self.tied = int(self.minimizer is not None)  # how many of the local minima are the best
        if self.minimum is not None and not self.exact:
            slack = TIE * max(abs(self.minimum), 1e-3)
            with np.errstate(all="ignore"):
                values = analysis.objective.values(self.local_minima)
            self.tied = max(int(np.count_nonzero(values <= self.minimum + slack)), 1)


class Guidance:
    """For one run: where its sliders have marks, and where it aims if not at the minimiser."""

    def __init__(self, plan: RunPlan) -> None:
        self.marks: dict[str, Marks] = {"step_size": step_marks(plan)}
        self.marks |= {name: parameter_marks(plan, name) for name in plan.run.parameters}
        edges = (step for name, step in self.marks["step_size"] if name in ("2/L", "limit"))
        self.safe_step = next(edges, None)
        self.aim = None if plan.target is plan.analysis else plan.target.minimizer


class Curvature:
    def __init__(self, analysis: Analysis) -> None:
        self.rows = describe_curvature(analysis)


@dataclass(frozen=True, eq=False, kw_only=True)
class Results:
    """All that is known about one scene so far. What is None is still to come, or not wanted."""

    request: Request
    objective: Objective
    traces: tuple[Trace, ...]
    curves: tuple[Curve | None, ...]  # of the view's measure
    heights: tuple[Curve, ...]  # of the loss, where there is one weight
    facts: Facts | None
    guidance: tuple[Guidance | None, ...]
    plane: Plane
    anchor: str  # what a slice passes through
    fitted: Extent  # the surface's ranges, for a view that has none of its own
    contour_map: ContourMap
    # These concern the selected run.
    verdict: Verdict | None
    moment: Moment | None
    bounds: tuple[tuple[Bound, Curve | None], ...] | None
    cloud: Cloud | None
    average: Average | None
    sweep: Sweep | None
    # These concern the problem.
    curvature: Curvature | None
    max_margin: MaxMargin | None
    path: tuple[str, Array, Array] | None  # the penalty, its values, and the minimiser at each
    chores: tuple[Chore, ...]  # slow work that would fill in what is missing

    @property
    def scene(self) -> Scene:
        return self.request.scene

    @property
    def selected(self) -> Trace:
        return self.traces[self.scene.selected]

    @property
    def ended(self) -> bool:
        return all(trace.status for trace in self.traces)

    @property
    def complete(self) -> bool:
        """Whether the runs and their curves are all there. Chores may remain."""
        curves = (*self.curves, *self.heights)
        return self.ended and all(curve is None or curve.complete for curve in curves)

    @property
    def frontier(self) -> int:
        """The latest time at which every run is known."""
        going = [self._time_reached(trace) for trace in self.traces if not trace.status]
        return min(going, default=self.scene.steps)

    @property
    def end(self) -> int:
        """The time after which nothing more happens."""
        if not all(trace.status in ("converged", "diverged") for trace in self.traces):
            return self.scene.steps
        return max(self._time_reached(trace) for trace in self.traces)

    @property
    def best(self) -> float | None:
        """What "loss − best" subtracts: the infimum, or else the lowest loss that was found."""
        if self.facts is None:
            return None
        found = [
            np.nanmin(c.values, initial=np.inf) for c in self.curves if c and not self.facts.exact
        ]
        known = self.facts.minimum if self.facts.infimum is None else self.facts.infimum
        lowest = min([np.inf if known is None else known, *found])
        return float(lowest) if np.isfinite(lowest) else None

    def _time_reached(self, trace: Trace) -> int:
        return trace.plan.pace.time_of(trace.steps, self.scene.clock)
