"""The run loop. The window, the command line and the API all drive this one."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint, uninterrupted
from gdviz.engine.iterates import Store
from gdviz.engine.plan import RunPlan, SolverState
from gdviz.engine.stopping import Stopping
from gdviz.engine.trace import Status, Trace
from gdviz.solvers.oracle import Oracle

_SLICE_SECONDS = 0.003
_EARLY_BOOKMARKS = frozenset(range(32, 1024, 32))  # so that an edit need not replay a short run


class Descent:
    """A run in progress. It steps in short slices and judges each slice's iterates in bulk.

    Whatever follows the first iterate that ends the run is thrown away, so the trace does not
    depend on how the work was sliced.
    """

    def __init__(self, plan: RunPlan) -> None:
        self.plan = plan
        self._f = plan.oracle(Oracle)
        self._advance, self._stopping = plan.stepper(self._f), Stopping(plan)
        self._state: SolverState = (plan.start.copy(),)
        self._store = Store(plan)
        self._store.put(0, plan.start[None])
        self._unjudged = [self._state[0]]
        self._judged = 0
        self._failure: Exception | None = None
        self.trace = Trace(plan, self._store.first(1), None, self._store.bookmarks)
        if not plan.objective.examples:
            self._publish(1, "finished")
        elif plan.lacks_minimum:
            rule = plan.run.rule_name
            self._fail(1, f"the step rule `{rule}` needs a minimum, and none was found")

    def finish(self) -> Trace:
        """The whole run. A failure is raised here, where `extend` only ends the trace with it."""
        while self.trace.status is None:
            checkpoint(self.trace.steps / max(self.plan.steps, 1))
            self.extend()
        if self.trace.failure:
            raise self.trace.failure from self._failure
        return self.trace

    def extend(self) -> None:
        """Do one slice of work. If it is cancelled, the next call picks up where it stopped."""
        with np.errstate(all="ignore"):
            if len(self._unjudged) <= 1:
                with uninterrupted():
                    self._take_steps()
            self._judge()

    def _take_steps(self) -> None:
        advance, state, points = self._advance, self._state, self._unjudged
        done = self._judged + len(points) - 1
        # A slice is no longer than the run so far, so that little is wasted past an early end.
        last = min(self.plan.steps, 2 * done + 256)
        bookmarked = _EARLY_BOOKMARKS if self.plan.has_state else frozenset()
        deadline = perf_counter() + _SLICE_SECONDS
        try:
            for r in range(done, done if self._failure else last):
                if r in bookmarked:
                    self._store.bookmarks.offer(r, state, self._f.memory)
                state = advance(state, r)
                points.append(state[0])
                if perf_counter() > deadline:
                    break
        except Exception as error:  # it matters only if the run has not ended by then
            self._failure = error
        self._state = state

    def _judge(self) -> None:
        plan, first = self.plan, self._judged
        count = first + len(self._unjudged)
        points = np.concatenate(self._unjudged).reshape(count - first, -1)
        self._store.put(first, points)
        finite = plan.objective.finite(points)
        usable = len(points) if finite.all() else int(finite.argmin())
        if (converged := self._first_converged(points[:usable])) is not None:
            self._publish(converged + 1, "converged")
        elif usable < len(points):
            self._publish(max(first + usable, 1), "diverged", self._why_undefined(first + usable))
        elif self._failure:
            solver = plan.run.solver
            self._fail(count, f"solver `{solver}` failed at step {count - 1}: {self._failure!r}")
        else:
            if plan.has_state or plan.thinned:
                self._store.bookmarks.offer(count - 1, self._state, self._f.memory)
            self._publish(count, "finished" if count > plan.steps else None)

    def _first_converged(self, points: Array) -> int | None:
        plan, first = self.plan, self._judged
        period = plan.pace.steps_per_epoch
        skipped = -first % period
        tested = points[skipped::period]
        if not plan.tolerance or not len(tested) or not self._stopping.can_rest:
            return None
        found = self._stopping.first_converged(tested, self._known_gradients(len(points)))
        return None if found is None else first + skipped + period * int(found)

    def _known_gradients(self, count: int) -> Array | None:
        """The gradients at the first unjudged iterates, if the solver has computed them anyway."""
        f, points = self._f, self._unjudged
        if self.plan.stochastic or f.known is None or count < len(points):
            return None
        f.full_gradient(self._state[0])  # the next step will want it too
        try:
            return np.concatenate([f.known[id(point)][1] for point in points]).reshape(count, -1)
        except KeyError:
            return None

    def _why_undefined(self, r: int) -> str | None:
        w = self._store.first(r + 1)
        return self.plan.objective.why_undefined(w[r if np.isfinite(w[r]).all() else r - 1])

    def _fail(self, count: int, why: str) -> None:
        self._publish(count, "diverged", why)
        self.trace = replace(self.trace, failure=InputError(why))

    def _publish(self, count: int, status: Status | None, undefined: str | None = None) -> None:
        if known := self._f.known:
            latest = id(self._state[0])
            self._f.known = {latest: known[latest]} if latest in known else {}
        self._judged, self._unjudged = count, []
        w = self._store.first(count)
        self.trace = Trace(self.plan, w, status, self._store.bookmarks, undefined)
