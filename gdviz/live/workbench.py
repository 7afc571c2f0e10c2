"""Turns a scene into results, redoing only what an edit has changed."""

from collections.abc import Callable, Iterator, Sequence
from time import thread_time
from typing import Any, Literal, TypeVar

from gdviz.analysis.facts import Analysis
from gdviz.analysis.path import regularization_path
from gdviz.common.interrupt import checkpoint, given_up_after
from gdviz.data.examples import Examples
from gdviz.engine.descent import Descent
from gdviz.engine.measures import MEASURES, sampled_steps
from gdviz.engine.plan import RunPlan
from gdviz.engine.trace import Trace
from gdviz.live import companions
from gdviz.live.curves import MOST_SAMPLES, Curve, CurveBuilder
from gdviz.live.landscape import landscape
from gdviz.live.memo import Memo
from gdviz.live.moment import Moment, Moments
from gdviz.live.results import Curvature, Facts, Guidance, Request, Results
from gdviz.scene.problems import Fit, Problem
from gdviz.scene.scene import Scene
from gdviz.scene.view import Measure
from gdviz.theory.bounds import Bound, bounds_for
from gdviz.theory.sweep import has_sweep, sweep, sweep_key, sweepable
from gdviz.theory.verdict import judge

T = TypeVar("T")

_FIRST_LOOK = 0.008  # seconds of stepping, after which a long run is shown unfinished
_WORTH_WAITING = 0.05  # unless all of it would take no longer than this
_SMALL_CELLS = 100_000  # of a problem whose analysis may be quick enough to wait for
_TINY_CELLS = 10_000  # of one whose verdict and arithmetic are not worth putting off


class Workbench:
    """One thread calls `results`. Others may run the chores that come with them."""

    def __init__(self) -> None:
        self._memo, self._moments = Memo(), Moments()
        self._descents: dict[Any, Descent] = {}
        self._builders: dict[Any, CurveBuilder] = {}

    def results(self, request: Request) -> Iterator[Results]:
        """Results at once, then fuller ones until every run has ended."""
        scene = request.scene
        analysis = self._analysis(scene.problem)
        plans = [RunPlan(scene, run, analysis) for run in scene.runs]
        self._descents = {c.key: self._descents.get(c.key) or Descent(c) for c in plans}
        descents = [self._descents[plan.key] for plan in plans]
        patience = _FIRST_LOOK
        while True:
            _step(descents, patience)
            results = self._assemble(request, tuple(descent.trace for descent in descents))
            yield results
            if results.complete:
                return
            checkpoint()
            patience = _WORTH_WAITING

    def finished(self, request: Request) -> Results:
        """Everything, chores included, on this thread."""
        while True:
            for results in self.results(request):  # noqa: B007
                pass
            if not results.chores:
                return results
            list(results.chores[0].work())

    def _analysis(self, problem: Problem) -> Analysis:
        if not isinstance(problem, Fit):
            return self._memo.now("analysis", problem, lambda: Analysis(problem.objective()))
        preparation = problem.preparation
        train = self._memo.now("examples", preparation, lambda: Examples(*preparation))
        train.features, train.held_out, train.data_rows  # noqa: B018  (the views read these)
        return self._memo.now("analysis", problem, lambda: Analysis(problem.objective(train)))

    def _assemble(self, request: Request, traces: tuple[Trace, ...]) -> Results:
        memo, scene, view = self._memo, request.scene, request.scene.view
        memo.chores = []
        index, trace = scene.selected, traces[scene.selected]
        plan, analysis = trace.plan, trace.plan.analysis
        objective = analysis.objective
        cells = objective.examples * objective.dimension

        def soon(
            wanted: object, slot: Any, key: Any, compute: Callable[[], T], most: int = _SMALL_CELLS
        ) -> T | None:
            return memo.soon(slot, key, compute, small=cells <= most) if wanted else None

        def later(wanted: object, slot: str, key: Any, work: Callable[[], Iterator[T]]) -> T | None:
            return memo.later(slot, key, work) if wanted else None

        facts = soon(True, "facts", analysis, lambda: Facts(analysis))
        by_margin = facts and ("margin" in view.overlays or view.measure == "angle")
        margin = soon(by_margin, "margin", analysis, lambda: [analysis.max_margin])
        known = margin if view.measure == "angle" else facts
        measurable = known or not MEASURES[view.measure].uses_analysis
        curves, heights = self._curves(traces, view.measure if measurable else None)
        plane, anchor, fitted, contour_map = landscape(memo, request, traces, facts)

        judged = trace, scene.runs, scene.clock, scene.steps
        shown = plan, view.measure
        stochastic = plan.stochastic and trace.status and measurable
        random = stochastic and plan.run.sampling != "cyclic"
        against = view.sweep if view.sweep and view.sweep in sweepable(scene, index) else ""
        return Results(
            request=request,
            objective=objective,
            traces=traces,
            curves=curves,
            heights=heights,
            facts=facts,
            plane=plane,
            anchor=anchor,
            fitted=fitted,
            contour_map=contour_map,
            verdict=soon(
                facts and trace.status,
                "verdict",
                judged,
                lambda: judge(scene, index, trace),
                _TINY_CELLS,
            ),
            guidance=tuple(
                soon(facts, ("guidance", i), t.plan, lambda t=t: Guidance(t.plan))  # type: ignore[misc]
                for i, t in enumerate(traces)
            ),
            moment=self._moment(request, trace) if cells <= _TINY_CELLS else None,
            bounds=soon(facts and "bounds" in view.overlays, "bounds", plan, lambda: _bounds(plan)),
            curvature=soon(
                facts and view.explain == "curvature",
                "curvature",
                analysis,
                lambda: Curvature(analysis),
            ),
            max_margin=margin[0] if margin else None,
            average=soon(
                stochastic and "average" in view.overlays,
                "average",
                shown,
                lambda: companions.average(trace, view.measure),
            ),
            cloud=later(
                random and "cloud" in view.overlays,
                "cloud",
                shown,
                lambda: companions.clouds(scene, plan, view.measure),
            ),
            path=self._path(scene, analysis) if "path" in view.overlays else None,
            sweep=later(
                view.surface == "sweep" and has_sweep(plan.run) and objective.examples,
                "sweep",
                (analysis, sweep_key(scene, index, against), against),
                lambda: sweep(scene, index, analysis, against),
            ),
            chores=tuple(memo.chores),
        )

    def _curves(
        self, traces: Sequence[Trace], measure: Measure | None
    ) -> tuple[tuple[Curve | None, ...], tuple[Curve, ...]]:
        """Each run's curve of `measure`, and with one weight its curve of the loss too."""
        old, used = self._builders, dict[Any, CurveBuilder]()

        def curve(trace: Trace, measure: Measure) -> Curve:
            steps = trace.steps if trace.status else trace.plan.steps
            key = trace.plan, steps, measure
            used[key] = old[key] = old.get(key) or CurveBuilder(*key)
            return used[key].extend(trace, thread_time() + _WORTH_WAITING / 2 / len(traces))

        curves = tuple(curve(trace, measure) if measure else None for trace in traces)
        heights = tuple(curve(trace, "gap") for trace in traces if trace.w.shape[1] == 1)
        self._builders = used
        return curves, heights

    def _moment(self, request: Request, trace: Trace) -> Moment | None:
        with given_up_after(_FIRST_LOOK):
            scene = request.scene
            return self._moments.at(trace, trace.step_at(request.time, scene.clock), scene.view)
        return None

    def _path(self, scene: Scene, analysis: Analysis) -> Any:
        fit = scene.problem
        if not isinstance(fit, Fit) or not len(fit.data) or not analysis.objective.convex:
            return None
        penalty: Literal["l1", "l2"] = "l1" if fit.l1 else "l2"

        def work() -> Iterator[Any]:
            yield penalty, *regularization_path(analysis.objective, penalty)

        return self._memo.later("path", (penalty, fit.replace(**{penalty: 0.0})), work)


def _step(descents: Sequence[Descent], patience: float) -> None:
    """Extend whichever run is furthest behind, so that the race stays level."""

    def share_done(descent: Descent) -> float:
        return 1.0 if descent.trace.status else descent.trace.steps / (descent.plan.steps + 1)

    began, before = thread_time(), sum(map(share_done, descents))
    while not (behind := min(descents, key=share_done)).trace.status:
        checkpoint()
        behind.extend()
        spent, gained = thread_time() - began, sum(map(share_done, descents)) - before
        if spent > patience and spent * (len(descents) - before) > _WORTH_WAITING * gained:
            return


def _bounds(plan: RunPlan) -> tuple[tuple[Bound, Curve | None], ...]:
    steps = sampled_steps(plan.steps, MOST_SAMPLES // 4)

    def drawn(bound: Bound) -> Curve:
        at = bound.marked_steps(plan.steps) if bound.markers else steps
        return Curve(at, bound.at(at), None, True)

    return tuple((bound, None if bound.failure else drawn(bound)) for bound in bounds_for(plan))
