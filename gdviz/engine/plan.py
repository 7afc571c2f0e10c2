"""A run set on a problem: its step size, batches and target, and how it takes one step."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.objectives.fit import FitObjective
from gdviz.scene.pace import Pace
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.sampling import SAMPLINGS, Batches
from gdviz.solvers.scales import Scales

SolverState = tuple[Any, ...]  # the iterate, then whatever else the solver carries
Advance = Callable[[SolverState, int], SolverState]
AnyOracle = TypeVar("AnyOracle", bound=Oracle)


class RunPlan:
    """Everything that fixes a run's iterates. Two plans with one `key` give the same trace."""

    def __init__(self, scene: Scene, run: Run, analysis: Analysis) -> None:
        self.run, self.solver, self.analysis = run, run.definition, analysis
        self.objective = objective = analysis.objective
        self.pace = Pace.of(run, objective.examples)
        self.steps = self.pace.steps_by(scene.steps, scene.clock)
        self.stochastic = self.pace.batch < objective.examples
        self.seed, self.tolerance = scene.seed if self.stochastic else 0, scene.tolerance
        start = np.array(scene.start, dtype=float)
        self.start: Array = objective.project(start) if self.solver.feasible_start else start
        self.start.setflags(write=False)
        self.key = analysis, run.computation, scene.start, self.steps, self.seed, self.tolerance

    @lazy
    def step_size(self) -> float:
        """α: the run's own, or else one that suits the problem."""
        if self.run.step_size or self.solver.auto_step is None:
            return self.run.step_size or 1.0
        scales = Scales(self.objective, self.start, self.pace.batch, self.steps)
        try:
            with np.errstate(all="ignore"):
                step = float(self.solver.auto_step(scales, **self.run.parameters))
        except ZeroDivisionError:  # a flat problem, on which any step will do
            return 1.0
        return step if 0 < step < math.inf else 1.0

    @lazy
    def target(self) -> Analysis:
        """The problem that this run really solves: `shrink` acts as an extra L2 penalty."""
        objective, shrink = self.objective, self.run.value_for("shrink")
        if not shrink or self.run.rule_name != "constant":
            return self.analysis
        summed = isinstance(objective, FitObjective) and not objective.mean
        batches = max(objective.examples, 1) / self.pace.batch if summed else 1
        return Analysis(objective.with_l2(objective.l2 + batches * shrink / self.step_size))

    def batches(self) -> Batches | None:
        if not self.stochastic:
            return None
        draw = SAMPLINGS[self.run.sampling or "random"]
        return Batches(draw, self.objective.examples, self.pace.batch, self.seed)

    def oracle(self, kind: type[AnyOracle]) -> AnyOracle:
        rule, proximal = self.run.rule, self.solver.proximal
        minimum = (self.analysis.infimum or 0.0) if rule.uses_minimum else math.nan
        settings = self.step_size, self.steps, self.pace.batch
        return kind(self.objective, rule.choose, *settings, proximal, minimum)

    def stepper(self, f: Oracle) -> Advance:
        """The function that takes the state before step r to the state after it."""
        step, batches = partial(self.solver.step, f, **self.run.parameters), self.batches()
        projects = self.objective.constraint is not None and not self.solver.proximal
        settles = projects or not self.solver.built_in

        def advance(state: SolverState, r: int) -> SolverState:
            f.r = r
            if batches:
                f.batch = batches.at(r)
            after = step(*state)
            if type(after) is not tuple:
                after = (after,)
            if not settles:
                return after
            w = np.array(after[0], dtype=float).reshape(self.start.shape)
            if projects:
                f.note(unprojected=w)
                w = self.objective.project(w)
            return w, *after[1:]

        return advance
