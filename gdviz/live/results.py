"""The table of results: all that the window shows of a scene, and how each part is computed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.analysis.max_margin import MaxMargin
from gdviz.analysis.path import regularization_path
from gdviz.common.arrays import Array
from gdviz.engine.goal import Standing, standing
from gdviz.engine.measures import MEASURES, shown_measure
from gdviz.engine.plan import RunPlan
from gdviz.engine.plane import Plane
from gdviz.engine.surface import Extent, Grid
from gdviz.engine.trace import Trace
from gdviz.live.averaging import Average, average
from gdviz.live.between import Between, between, compared_runs, finely_between
from gdviz.live.cloud import Cloud, clouds
from gdviz.live.contour_map import ContourMap
from gdviz.live.curves import Curve, Curves, bound_curves
from gdviz.live.facts import Curvature, Facts, Guidance
from gdviz.live.landscape import Framer, held_motion, shown_window
from gdviz.live.moment import Moment
from gdviz.live.surface import Sampled, Surface
from gdviz.live.table import Cache, Table, Task, at_once, at_rest, if_quick, in_stages
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective
from gdviz.scene.layout import shown_panes
from gdviz.scene.scene import Scene
from gdviz.scene.view import Measure, Pane
from gdviz.theory.basins import Basins, basins
from gdviz.theory.bounds import Bound
from gdviz.theory.capacity import Errors, capacities, errors, errors_key
from gdviz.theory.stability import blows_up
from gdviz.theory.sweep import Sweep, sweep, sweep_key, sweepable
from gdviz.theory.verdict import Verdict, judge

Penalty = Literal["l1", "l2"]
Path = tuple[str, Array, Array]  # the penalty, its values, and the minimiser at each


@dataclass(frozen=True)
class Request:
    scene: Scene
    time: int = 0  # the playhead, on the scene's clock
    aspect: float = 4 / 3  # the surface view's width over its height
    framing: int = 0  # a new number asks for ranges to be fitted afresh
    data_framing: int = 0  # the same, for the data view
    holding: bool = False  # the user is dragging or playing, so nothing may jump
    dragging: bool = False  # another request is about to replace this one
    wordless: bool = False  # only the plots are wanted: words cannot be read as fast as a drag goes


class Results(Table):
    """All that is known about one scene so far. What is None is still to come, or not wanted.

    To add a result, add a decorated method. It names the function and its inputs, and the
    decorator names the thread. The worker fills in the table, so reading it computes nothing.
    """

    def __init__(
        self,
        request: Request,
        traces: tuple[Trace, ...],
        cache: Cache,
        curves: Curves,
        framer: Framer,
        moment: Moment | None,
    ) -> None:
        self.request, self.traces, self.moment = request, traces, moment
        self.scene = scene = request.scene
        self.selected = traces[scene.selected]
        self._view, self._plan = scene.view, self.selected.plan
        self._analysis, self.objective = self._plan.analysis, self._plan.objective
        super().__init__(cache, self.objective.examples * self.objective.dimension)
        self.measure = shown_measure(scene.view, self.objective)
        # Of that measure; and of the loss, where there is one weight.
        self.curves, self.heights = curves.extend(
            traces, self._measure if self._shows("convergence") else None
        )
        # `anchor` names what a slice passes through. `fitted` serves a view with no ranges.
        self.plane, self.anchor, self.fitted = framer.frame(
            scene, traces, self.facts, request.framing, holding=request.holding
        )
        self._window = window = shown_window(scene.view, self.fitted, self.plane, request.aspect)
        self._mapped = scene.view.surface != "sweep" and not compared_runs(scene)
        mapped = self._shows("surface") and (self._mapped or not request.dragging)
        self._surface = Surface(scene, self.objective, self.plane, window, hidden=not mapped)
        self.fill()

    # The problem

    @if_quick
    def facts(self) -> Task[Facts]:
        return Task(Facts, self._analysis)

    @if_quick
    def curvature(self) -> Task[Curvature] | None:
        wanted = self.facts and self._view.explain == "curvature"
        return Task(Curvature, self._analysis) if wanted else None

    @if_quick
    def max_margin(self) -> Task[MaxMargin | None] | None:
        wanted = self.facts and ("margin" in self._view.overlays or self.measure == "angle")
        return Task(_max_margin, self._analysis) if wanted else None

    @in_stages
    def path(self) -> Task[Iterator[Path]] | None:
        fit = self.scene.fit if "path" in self._view.overlays else None
        linear = self.objective.linear
        if not (fit and len(fit.data) and linear and linear.convex):
            return None
        penalty: Penalty = "l1" if fit.l1 else "l2"
        return Task(_path, linear, penalty).keyed_on(penalty, fit.replace(**{penalty: 0.0}))

    # The surface

    @at_once
    def _rough_grid(self) -> Task[Sampled]:
        surface = self._surface
        return Task(surface.roughly, self.last("_fine_grid")).keyed_on(surface.key)

    @in_stages
    def _fine_grid(self) -> Task[Iterator[Sampled]] | None:
        surface = self._surface
        wanted = not self._rough_grid.grid.final and self._mapped
        return Task(surface.finely).keyed_on(surface.key) if wanted else None

    @at_once
    def _rough_map(self) -> Task[ContourMap]:
        grid = (self._fine_grid or self._rough_grid).grid
        task = Task(ContourMap, self.objective, self.plane, grid.thinned())
        return task.keyed_on(grid, *self._penalties)

    @in_stages
    def _fine_map(self) -> Task[Iterator[ContourMap]] | None:
        if not self._fine_grid or not (grid := self._fine_grid.grid).is_fine:
            return None
        return Task(_mapped, self.objective, self.plane, grid).keyed_on(grid, *self._penalties)

    @if_quick
    def _rough_between(self) -> Task[Between] | None:
        return Task(between, *self._compared, 4) if self._compared else None

    @in_stages
    def _fine_between(self) -> Task[Iterator[Between]] | None:
        return Task(finely_between, *self._compared) if self._compared else None

    @at_once
    def held_motion(self) -> Task[float | None]:
        """The share of the selected run's motion that a principal plane holds."""
        return Task(held_motion, self.plane, self.selected).keyed_on(self.plane.key, self.selected)

    # The runs

    @if_quick
    def _guidance(self) -> Task[tuple[Guidance, ...]] | None:
        return Task(_guidance, [trace.plan for trace in self.traces]) if self.facts else None

    @at_once
    def diverging(self) -> Task[tuple[bool, ...]]:
        return Task(_diverging, self.traces)

    @if_quick
    def standing(self) -> Task[Standing] | None:
        scene = self.scene
        if not (scene.goal and self.ended and self.facts):
            return None
        key = scene.goal, scene.goal.foul(scene), scene.run_names, scene.clock
        return Task(standing, scene, self.traces).keyed_on(self.traces, key)

    @property
    def verdict(self) -> Verdict | None:
        return self._full_verdict or self._quick_verdict

    @if_quick
    def _quick_verdict(self) -> Task[Verdict] | None:
        return self._judged(partial(judge, trials=False))

    @at_rest
    def _full_verdict(self) -> Task[Verdict] | None:
        return self._judged(judge)

    def _judged(self, by: Callable[..., Verdict]) -> Task[Verdict] | None:
        scene, trace = self.scene, self.selected
        task = Task(by, scene, scene.selected, trace)
        wanted = self.facts and trace.status and not self.request.wordless
        read = scene.runs, scene.clock, scene.steps, bool(scene.goal), scene.view.letter
        return task.keyed_on(trace, read) if wanted else None

    @if_quick
    def bounds(self) -> Task[tuple[tuple[Bound, Curve | None], ...]] | None:
        wanted = self.facts and "bounds" in self._view.overlays
        return Task(bound_curves, self._plan) if wanted else None

    @if_quick
    def average(self) -> Task[Average] | None:
        wanted = self._noisy and "average" in self._view.overlays
        return Task(average, self.selected, self.measure) if wanted else None

    @in_stages
    def cloud(self) -> Task[Iterator[Cloud]] | None:
        plan, measure = self._plan, self.measure
        wanted = self._noisy and plan.run.sampling != "cyclic" and "cloud" in self._view.overlays
        return Task(clouds, self.scene, plan, measure).keyed_on(plan, measure) if wanted else None

    @in_stages
    def sweep(self) -> Task[Iterator[Sweep]] | None:
        scene, view, index = self.scene, self._view, self.scene.selected
        if not (
            view.surface == "sweep" and self._plan.run.has_step_size and self.objective.examples
        ):
            return None
        if view.sweep in capacities(scene):
            return None
        against = view.sweep if view.sweep in sweepable(scene, index) else ""
        task = Task(sweep, scene, index, self._analysis, against)
        return task.keyed_on(self._analysis, sweep_key(scene, index, against))

    @in_stages
    def errors(self) -> Task[Iterator[Errors]] | None:
        scene, setting = self.scene, self._view.sweep
        swept = self._view.surface == "sweep" and setting in capacities(scene)
        if not (swept and self.objective.examples):
            return None
        return Task(errors, scene, setting).keyed_on(errors_key(scene, setting))

    @if_quick
    def _rough_basins(self) -> Task[Basins] | None:
        task, key = Task(_first_basins, self._plan, self.plane, self._window), self._basins_key
        return task.keyed_on(key) if key else None

    @in_stages
    def _fine_basins(self) -> Task[Iterator[Basins]] | None:
        task, key = Task(basins, self._plan, self.plane, self._window), self._basins_key
        return task.keyed_on(key) if key else None

    # What follows from the table

    @property
    def basins(self) -> Basins | None:
        return self._fine_basins or self._rough_basins

    @property
    def between(self) -> Between | None:
        return self._fine_between or self._rough_between

    @property
    def contour_map(self) -> ContourMap:
        return self._fine_map or self._rough_map

    @property
    def guidance(self) -> Sequence[Guidance | None]:
        return self._guidance or [None] * len(self.traces)

    @property
    def ended(self) -> bool:
        return all(trace.status for trace in self.traces)

    @property
    def complete(self) -> bool:
        """Whether the runs and their curves are all there. Deferred work may remain."""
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

    @property
    def _measure(self) -> Measure | None:
        """The view's, once the analysis that it needs is in."""
        measure, facts = self.measure, self.facts
        if measure == "angle" and facts and facts.separation == "complete":
            self.max_margin  # noqa: B018  (this computes it, or defers it)
            return None if self.awaits("max_margin") else measure
        return measure if facts or not MEASURES[measure].uses_analysis else None

    @property
    def _compared(self) -> tuple[Trace, Trace] | None:
        pair = compared_runs(self.scene) if self.ended and self.objective.examples else None
        return (self.traces[pair[0]], self.traces[pair[1]]) if pair else None

    @property
    def _noisy(self) -> bool:
        return bool(self._plan.stochastic and self.selected.status and self._measure)

    def _shows(self, pane: Pane) -> bool:
        """A drag skips a hidden pane. Its release fills that in, ready to be shown again."""
        return not self.request.dragging or pane in shown_panes(self.scene)

    @property
    def _basins_key(self) -> tuple[object, ...] | None:
        """None if they are not wanted. The start counts only through the step and the slice."""
        plan, view = self._plan, self._view
        shown = "basins" in view.overlays and view.surface != "sweep" and self._shows("surface")
        if not (shown and self.objective.examples):
            return None
        run = plan.run.computation, plan.step_size, plan.steps, plan.seed, plan.tolerance
        return self._analysis, run, self.plane.through(plan.start).key, self._window

    @property
    def _penalties(self) -> tuple[object, ...]:
        return self.objective.l2, self.objective.l1, self.objective.free_intercept


def _max_margin(analysis: Analysis) -> MaxMargin | None:
    return analysis.max_margin


def _path(fit: FitObjective, penalty: Penalty) -> Iterator[Path]:
    yield penalty, *regularization_path(fit, penalty)


def _mapped(objective: Objective, plane: Plane, grid: Grid) -> Iterator[ContourMap]:
    yield ContourMap(objective, plane, grid)


def _diverging(traces: Sequence[Trace]) -> tuple[bool, ...]:
    return tuple(bool(trace.status) and blows_up(trace) for trace in traces)


def _first_basins(plan: RunPlan, plane: Plane, window: Extent) -> Basins:
    return next(basins(plan, plane, window))


def _guidance(plans: Sequence[RunPlan]) -> tuple[Guidance, ...]:
    return tuple(map(Guidance, plans))
