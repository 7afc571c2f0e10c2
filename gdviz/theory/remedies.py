"""One-click changes to a scene. Each is None where it would not help the run at hand."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from gdviz.common import limits
from gdviz.common.errors import InputError
from gdviz.common.lazy import lazy
from gdviz.engine.plan import RunPlan
from gdviz.objectives.fit import FitObjective
from gdviz.scene.edits import with_problem, with_run, with_view
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.solvers.scales import Scales
from gdviz.theory.scaling import Scaling
from gdviz.theory.stability import inertia
from gdviz.theory.tuning import tuning


@dataclass(frozen=True)
class Remedy:
    label: str
    apply: Callable[[Scene], Scene]


class Remedies:
    def __init__(self, scene: Scene, index: int, plan: RunPlan) -> None:
        self._scene, self._index, self._plan, self._run = scene, index, plan, plan.run

    def _setting(self, label: str, **changes: object) -> Remedy:
        return Remedy(label, lambda scene: with_run(scene, self._index, None, **changes))

    @lazy
    def automatic_step(self) -> float:
        run = self._run.replace(step_size=None)
        return RunPlan(self._scene, run, self._plan.analysis).step_size

    @property
    def step_ratio(self) -> float:
        """α over the automatic step, or 1 where a search makes α unimportant."""
        own = self._run.step_size
        follows_alpha = not self._run.rule.full_batch or self._run.rule_name == "silver"
        can_grow = self._run.rule_name == "backtracking" and own and own < self.automatic_step
        return own / self.automatic_step if own and (follows_alpha or can_grow) else 1.0

    def usual_step(self) -> Remedy | None:
        """1/L where that is safe for this method, and otherwise the automatic step."""
        if self._run.parameters.get("shrink"):  # another α would aim at another point
            return (
                None if self.step_ratio < 1.3 else self._setting("Automatic step", step_size=None)
            )
        label = "Use 1/L" if self.usual_is_inverse_L else "Automatic step"
        return self._setting(label, step_size=None) if self._run.step_size else None

    @property
    def usual_is_inverse_L(self) -> bool:
        L = tuning(self._plan.analysis).L
        return bool(L and inertia(self._plan) and math.isclose(self.automatic_step * L, 1))

    def shorter_step(self) -> Remedy | None:
        objective, solver = self._plan.objective, self._plan.solver
        # Without an L no fixed step is sure to be safe, but a search along a way down is.
        motion = inertia(self._plan)
        descends = objective.convex if solver.second_order else motion == (0, 0)
        unsure = solver.second_order or self._plan.analysis.L is None
        searches = self._run.rule_name in ("backtracking", "exact")
        if unsure and descends and objective.smooth and not searches:
            return self._setting("Backtrack", step_rule="backtracking")
        return self.usual_step() if self.step_ratio > 1.3 else None

    def standardize(self, scaling: Scaling) -> Remedy:
        """The run's own α is kept if it suits the new scale. Otherwise it becomes automatic."""
        L = scaling.standardized_smoothness
        suits = inertia(self._plan) is not None and L and 0.005 <= self._plan.step_size * L < 1.3

        def apply(scene: Scene) -> Scene:
            scene = with_problem(scene, standardize=True)
            scene = with_view(scene, surface_x=None, surface_y=None)
            return scene if suits else with_run(scene, self._index, step_size=None)

        return Remedy("Standardise", apply)

    def add_l2(self) -> Remedy | None:
        """Enough to bring the minimiser into view, and too little to make α unstable."""
        fit, plan = self._plan.objective, self._plan
        if not isinstance(fit, FitObjective):
            return None
        curvature = Scales(fit, plan.start, fit.examples, plan.steps).smoothness
        l2 = float(f"{min(curvature / 30, 0.3 / plan.step_size):.1g}")
        if not 0 < l2 < 1e300:
            return None
        if fit.free_intercept and not np.ptp(fit.train.y):
            everywhere = partial(with_problem, l2=fit.l2 or l2, penalize_intercept=True)
            return Remedy("Add L2, intercept too", everywhere)
        return Remedy("Add L2", partial(with_problem, l2=l2))

    def decay(self) -> Remedy | None:
        run = self._run
        if run.rule_name != "constant" or run.parameters.get("shrink"):
            return None
        if "cosine" not in run.definition.step_rules:
            return None
        return self._setting("Decay the step", step_rule="cosine")

    def proximal(self) -> Remedy | None:
        """The prox settles at the l1 penalty's kinks, which a subgradient keeps crossing."""
        objective = self._plan.objective
        if not objective.l1 or not objective.smooth or self._plan.solver.proximal:
            return None
        ista = Run("ista", color=self._run.color)
        return Remedy("Use ISTA", lambda scene: with_run(scene, self._index, ista))

    def more_steps(self) -> Remedy | None:
        pace, clock = self._plan.pace, self._scene.clock
        steps = max(5 * self._scene.steps, pace.time_of(100, clock))
        if clock == "steps":
            steps = min(steps, limits.MAX_STEPS)
        try:
            self._scene.replace(steps=steps)
        except InputError:  # past a limit
            return None
        more = Remedy("More steps", lambda scene: scene.replace(steps=steps))
        return more if steps > self._scene.steps else None
