"""Short runs of a changed scene, which decide what is blamed and what is offered."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from gdviz.analysis.facts import Analysis
from gdviz.common.errors import InputError
from gdviz.common.lazy import lazy
from gdviz.engine.descent import Descent
from gdviz.engine.plan import RunPlan
from gdviz.scene.edits import with_run
from gdviz.scene.scene import Scene
from gdviz.theory.evidence import LONGER, Evidence
from gdviz.theory.stability import blows_up

TRIAL_STEPS = 20_000  # the most in one trial, on a small problem
_CELLS_A_STEP = 5_000  # this much data doubles what a step costs
_SEARCH_COST = 5  # of a step with a line search

Edit = Callable[[Scene], Scene]


@dataclass(frozen=True)
class Remedy:
    label: str
    apply: Edit


@dataclass(frozen=True)
class Change:
    """If its trial does clearly better, `cause` is stated and `label` offered. Either may be ""."""

    label: str
    apply: Edit
    cause: str = ""


class Trials:
    """For one run of a scene. With a budget of 0 nothing is tried, so nothing is confirmed."""

    def __init__(self, scene: Scene, index: int, run: Evidence, budget: int) -> None:
        self.scene, self.index, self.run, self.budget = scene, index, run, budget
        self._analyses = {scene.problem: run.plan.analysis} if budget else {}
        self._done: dict[Any, Evidence] = {}

    def setting(self, **changes: Any) -> Edit:
        """An edit of this run's settings."""
        index = self.index
        return lambda scene: with_run(scene, index, None, **changes)

    def same_step(self, **changes: Any) -> Edit:
        """The same, with α held even if it was automatic."""
        alpha = self.run.plan.step_size if self.run.solver.auto_step else None
        return self.setting(step_size=alpha, **changes)

    def analysis(self, scene: Scene) -> Analysis:
        if scene.problem not in self._analyses:
            self._analyses[scene.problem] = Analysis(scene.problem.objective())
        return self._analyses[scene.problem]

    def attempt(self, edit: Edit) -> Evidence | None:
        """The run in the edited scene, as far as the budget goes. None if it cannot be made."""
        if not self.budget:
            return None
        try:
            scene = edit(self.scene)
            run = scene.runs[self.index]
            plan = RunPlan(scene, run, self.analysis(scene))
            if not (most := self._affordable(plan)):
                return None
            if plan.steps > most:
                scene = scene.replace(runs=(run,), steps=most, clock="steps")
                plan = RunPlan(scene, run, plan.analysis)
            key = plan.varied().key  # the same whether α is automatic or set to that value
            if key not in self._done:
                self._done[key] = Evidence(Descent(plan).finish())
        except InputError:
            return None
        return self._done[key]

    @lazy
    def more_steps(self) -> Change | None:
        """Ten times the steps, or as many as the budget allows if that is at least twice."""
        plan = self.run.plan
        steps = min(max(LONGER * plan.steps, 100), self._affordable(plan))
        time = plan.pace.time_of(steps, self.scene.clock)
        more = Change("More steps", lambda scene: scene.replace(steps=time))
        return more if steps >= max(2 * plan.steps, 1) else None

    @lazy
    def longer(self) -> Evidence | None:
        """The same run, continued."""
        more = self.more_steps
        return self.attempt(lambda scene: more.apply(self.same_step()(scene))) if more else None

    def helps(self, trial: Evidence) -> bool:
        """It ends clearly nearer to the best than the run did."""
        run, level = self.run, trial.level
        if trial.best is not None and run.best is not None:  # the two problems may differ
            level += run.best - trial.best
        return not blows_up(trial.trace) and run.is_clearly_lower(level, run.level)

    def confirmed(
        self, changes: Iterable[Change | None], test: Callable[[Evidence], bool] | None = None
    ) -> tuple[str, tuple[Remedy, ...]]:
        """The first cause and the first two remedies whose trials pass `test`, or else help."""
        cause, remedies = "", dict[str, Remedy]()
        for change in filter(None, changes if self.budget else ()):
            offers = change.label and change.label not in remedies
            wanted = offers or (change.cause and not cause)
            if wanted and (trial := self.attempt(change.apply)) and (test or self.helps)(trial):
                cause = cause or change.cause
                if offers:
                    remedies[change.label] = Remedy(change.label, change.apply)
                if len(remedies) == 2:
                    break
        return cause, tuple(remedies.values())

    def _affordable(self, plan: RunPlan) -> int:
        """The budget is counted, never timed, so that a verdict is the same on every machine."""
        weights, function = plan.objective.dimension, self.scene.function
        cells = plan.pace.batch * weights * (weights if plan.solver.second_order else 1)
        cost = 1 + (len(function.formula) / 100 if function else cells / _CELLS_A_STEP)
        return self.budget // math.floor(cost * (1 if plan.run.rule.vectorized else _SEARCH_COST))
