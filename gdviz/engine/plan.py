"""A run set on a problem: its step size, batches and target, and how it takes one step."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array, Indices, read_only
from gdviz.common.lazy import lazy
from gdviz.scene.pace import Pace
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.sampling import SAMPLINGS, Batches, RememberedBatches
from gdviz.solvers.scales import Scales

SolverState = tuple[Any, ...]  # the iterate, then whatever else the solver carries
Advance = Callable[[SolverState, int], SolverState]
AnyOracle = TypeVar("AnyOracle", bound=Oracle)

_MOST_KEPT = 4_000_000  # numbers in a network's trace
_SIGNIFICANT_BITS = 6


class RunPlan:
    """Everything that fixes a run's iterates. Two plans with one `key` give the same trace."""

    def __init__(self, scene: Scene, run: Run, analysis: Analysis) -> None:
        self._scene = scene
        self.run, self.solver, self.analysis = run, run.definition, analysis
        self.objective = objective = analysis.objective
        self.pace = Pace.of(run, objective.examples)
        self.steps = self.pace.steps_by(scene.steps, scene.clock)
        self.stochastic = self.pace.batch < objective.examples
        self.seed, self.tolerance = scene.seed if self.stochastic else 0, scene.tolerance
        self.start = read_only(self.feasible(scene.starting_weights(objective, run)))
        self.thinned = not objective.finds_minimum and self.steps * len(self.start) > _MOST_KEPT
        settings = run.computation, self.start.tobytes(), self.steps, self.seed, self.tolerance
        self.key = analysis, *settings

    def kept(self, steps: Any) -> Any:
        """The latest stored step at or before each of `steps`.

        A thinned run stores those whose number has few significant bits, and the one after each.
        So it has as much detail at every scale of a log axis, and a zigzag still shows.
        """
        if not self.thinned:
            return steps
        spare = np.maximum(np.frexp(steps)[1] - _SIGNIFICANT_BITS, 0)
        return np.minimum(steps, (steps >> spare << spare) + 1)

    def sampled(self, steps: int, most: int) -> Indices:
        """At most about `most` of the steps 0 to `steps`: enough for a linear or a log axis.

        They come in neighbouring pairs, because an even stride would hide a zigzag.
        """
        chosen = np.arange(steps + 1 if steps <= most else most // 4)
        if steps > most:
            span = most // 4, steps - 1
            spread = np.append(np.geomspace(*span, most // 8), np.linspace(*span, most // 4))
            firsts = spread.round().astype(np.intp)
            firsts = np.maximum(self.kept(firsts) - self.thinned, 0)
            chosen = np.concatenate([chosen, firsts, firsts + 1])
        return (
            np.unique(np.append(self.kept(chosen), steps))
            if steps > most or self.thinned
            else chosen
        )

    def feasible(self, start: Array) -> Array:
        return self.objective.project(start) if self.solver.feasible_start else start

    def varied(self, seed: int | None = None, **settings: Any) -> "RunPlan":
        """With other settings. The start and the step size stay as they are, unless given."""
        kept = {"start": self.start, "step_size": self.solver.auto_step and self.step_size}
        scene = self._scene if seed is None else self._scene.replace(seed=seed)
        return RunPlan(scene, self.run.replace(**kept | settings), self.analysis)

    @lazy
    def step_size(self) -> float:
        """α: the run's own, or else one that suits the problem."""
        if self.run.step_size or self.solver.auto_step is None:
            return self.run.step_size or 1.0
        scales = Scales(self.objective, self.start, self.pace.batch, self.steps)
        try:
            with np.errstate(all="ignore"):
                step = self.solver.automatic_step(scales, **self.run.parameters)
        except ZeroDivisionError:  # a flat problem, on which any step will do
            return 1.0
        return step if 0 < step < math.inf else 1.0

    @lazy
    def target(self) -> Analysis:
        """The problem that this run really solves: `shrink` acts as an extra L2 penalty."""
        objective, shrink = self.objective, self.run.value_for("shrink")
        if not shrink or self.run.rule_name != "constant":
            return self.analysis
        summed = objective.fit and not objective.fit.mean
        batches = max(objective.examples, 1) / self.pace.batch if summed else 1
        return Analysis(objective.replace(l2=objective.l2 + batches * shrink / self.step_size))

    def batches(self, seed: int | None = None) -> Batches | None:
        if not self.stochastic:
            return None
        draw, seed = SAMPLINGS[self.run.sampling or "random"], self.seed if seed is None else seed
        return RememberedBatches(draw, self.objective.examples, self.pace.batch, seed)

    @lazy
    def has_state(self) -> bool:
        """Its next step may depend on more than its last iterate."""
        return bool(self.solver.state_names) or self.run.rule.full_batch

    @property
    def lacks_minimum(self) -> bool:
        """Its step rule aims at a minimum that is not known. A convex fit can always aim at 0."""
        aims = self.run.rule.uses_minimum and not self.objective.fit
        return aims and self.analysis.infimum is None

    def oracle(self, kind: type[AnyOracle]) -> AnyOracle:
        run, solver = self.run, self.solver
        minimum = self.analysis.infimum if run.rule.uses_minimum else math.nan
        settings = self.step_size, self.steps, self.pace.batch, solver.proximal, minimum or 0.0
        f = kind(self.objective, run.rule.choose, *settings, run.clip, run.warmup)
        # A user's step may change a point in place, and a quadratic's gradient is cheap.
        f.known = {} if solver.built_in and not self.objective.quadratic else None
        return f

    def stepper(
        self, f: Oracle, seeds: Sequence[int] | None = None, varied: Mapping[str, Array] = {}
    ) -> Advance:
        """The function that takes the state before step r to the state after it.

        For many runs at once, each may have its own seed and its own row of `varied` parameters.
        """
        defaults = self.solver.defaults  # passing them would cost a tenth of a small step
        changed = {name: v for name, v in self.run.parameters.items() if v != defaults[name]}
        step = partial(self.solver.step, f, **{**changed, **varied})
        batches = self.batches()
        each = [] if seeds is None else list(filter(None, map(self.batches, seeds)))
        projects = self.objective.constraint is not None and not self.solver.proximal
        built_in = self.solver.built_in

        def advance(state: SolverState, r: int) -> SolverState:
            f.r = r
            if batches:
                f.batch = np.array([one.at(r) for one in each]) if each else batches.at(r)
            # A user's step may work in place, and may return a list or a number.
            after = step(*state) if built_in else step(state[0].copy(), *state[1:])
            if type(after) is not tuple:
                after = (after,)
            if built_in and not projects:
                return after
            w = np.array(after[0], dtype=float).reshape(state[0].shape)
            if projects:
                f.note(unprojected=w)
                w = self.objective.project(w)
            return w, *after[1:]

        return advance
