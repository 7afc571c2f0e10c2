"""Turns a scene into results, redoing only what an edit has changed."""

from collections.abc import Iterator, Sequence
from time import perf_counter, thread_time
from typing import Any

from gdviz.analysis.facts import Analysis
from gdviz.common.interrupt import checkpoint, given_up_after
from gdviz.data.examples import Examples
from gdviz.engine.descent import Descent
from gdviz.engine.plan import RunPlan
from gdviz.engine.trace import Trace
from gdviz.live.curves import Curves
from gdviz.live.landscape import Framer
from gdviz.live.moment import Moment, Moments
from gdviz.live.results import Request, Results
from gdviz.live.table import Cache
from gdviz.scene.scene import Scene

_FIRST_LOOK = 0.008  # seconds of stepping, after which a long run is shown unfinished
_WORTH_WAITING = 0.05  # unless all of it would take no longer than this
_SMALL_CELLS = 100_000  # of a problem whose arithmetic is not worth putting off


class Workbench:
    """One thread calls `results`. Others may do the deferred work that comes with them."""

    def __init__(self) -> None:
        self._cache, self._curves, self._framer = Cache(), Curves(), Framer()
        self._moments = Moments()
        self._last: tuple[Scene, Analysis] | None = None
        self._descents: dict[Any, Descent] = {}

    def results(self, request: Request) -> Iterator[Results]:
        """Results at once, then fuller ones until every run has ended."""
        scene = request.scene
        analysis = self._analysis(scene)
        self._last = scene, analysis
        plans = [RunPlan(scene, run, analysis) for run in scene.runs]
        self._descents = {p.key: self._descents.get(p.key) or Descent(p) for p in plans}
        descents = [self._descents[plan.key] for plan in plans]
        patience = _FIRST_LOOK
        while True:
            _step(descents, patience)
            traces = tuple(descent.trace for descent in descents)
            moment = self._moment(request, traces[scene.selected])
            results = Results(request, traces, self._cache, self._curves, self._framer, moment)
            yield results
            if results.complete:
                return
            checkpoint()
            patience = _WORTH_WAITING

    def finished(self, request: Request, spared: Sequence[str] = ()) -> Results:
        """Everything, deferred work included, on this thread, except the `spared` results."""
        while True:
            for results in self.results(request):  # noqa: B007
                pass
            if not (wanted := [work for work in results.deferred if work.name not in spared]):
                return results
            list(wanted[0].work())

    def _analysis(self, scene: Scene) -> Analysis:
        """The last one if the problem is the same, or else one that keeps what it can of it."""
        before, analysis = self._last or (None, None)
        if before and analysis and before.problem == scene.problem:
            return analysis
        if not (fit := scene.fit):
            return Analysis(scene.problem.objective())
        same_examples = before and before.fit and before.fit.preparation == fit.preparation
        last = analysis.objective.fit if analysis and same_examples else None
        train = last.train if last else Examples(*fit.preparation)
        train.features, train.held_out, train.data_rows  # noqa: B018  (the views read these)
        return Analysis(fit.objective(train))

    def _moment(self, request: Request, trace: Trace) -> Moment | None:
        scene, objective = request.scene, trace.plan.objective
        if objective.examples * objective.dimension <= _SMALL_CELLS:
            with given_up_after(_FIRST_LOOK):
                r = trace.step_at(request.time, scene.clock)
                return self._moments.at(trace, r, scene.view, wordless=request.wordless)
        return None


def _step(descents: Sequence[Descent], patience: float) -> None:
    """Extend whichever run is furthest behind, so that the race stays level."""

    def share_done(descent: Descent) -> float:
        return 1.0 if descent.trace.status else descent.trace.steps / (descent.plan.steps + 1)

    began, began_at, before = thread_time(), perf_counter(), sum(map(share_done, descents))
    while not (behind := min(descents, key=share_done)).trace.status:
        checkpoint()
        behind.extend()
        # On Windows a thread's time jumps by 16 ms, which would cut short a run that is quick.
        spent = min(thread_time() - began, perf_counter() - began_at)
        gained = sum(map(share_done, descents)) - before
        if spent > patience and spent * (len(descents) - before) > _WORTH_WAITING * gained:
            return
