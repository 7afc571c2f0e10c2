"""A problem, a start and the runs that race from it."""

from typing import Annotated

import msgspec
import numpy as np

from gdviz.common import limits
from gdviz.common.arrays import Array
from gdviz.common.errors import InputError
from gdviz.common.record import Finite, NonNegative, Record, Whole
from gdviz.common.text import number
from gdviz.objectives.objective import Objective
from gdviz.scene.goal import Goal
from gdviz.scene.pace import Clock, Pace
from gdviz.scene.problems import Fit, Function, Problem
from gdviz.scene.run import Run, start_objection
from gdviz.scene.view import View

MAX_TITLE, MAX_NOTES = 500, 20_000  # characters
Title = Annotated[str, msgspec.Meta(max_length=MAX_TITLE)]


class Scene(Record, frozen=True, omit_defaults=True):
    problem: Problem
    title: Title = ""
    notes: Annotated[str, msgspec.Meta(max_length=MAX_NOTES)] = ""
    start: tuple[Finite, ...] = ()  # when left out, zeros; a network's is drawn from `seed`
    steps: Whole = 200  # the budget, in units of `clock`
    clock: Clock = "steps"
    tolerance: NonNegative = 1e-10
    seed: Whole = 0
    runs: tuple[Run, ...] = (Run(),)
    view: View = View()
    shelved: Fit | None = None  # the user's own points, while another problem is showing
    shelved_earlier: tuple[Fit, ...] = ()  # those shelved before it, newest first
    goal: Goal | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        objective = self.problem.objective()
        if not self.start and objective.finds_minimum:
            self._settle("start", (0.0,) * objective.dimension)
        if self.start and (reason := start_objection(self.start, objective)):
            raise InputError(reason)
        if not 1 <= len(self.runs) <= limits.MAX_RUNS:
            raise InputError(f"`runs` must hold from 1 to {limits.MAX_RUNS} runs")
        for place, run in enumerate(self.runs, 1):
            if reason := run.objection(objective):
                raise InputError(f"run {place} (`{run.solver}`): {reason}")
        self._require_budget_fits(objective)
        self._settle("runs", _colored(self.runs))
        if self.goal:
            self._settle("goal", self.goal.settled(self))

    def _require_budget_fits(self, objective: Objective) -> None:
        paces = [Pace.of(run, objective.examples) for run in self.runs]
        steps = [pace.steps_by(self.steps, self.clock) for pace in paces]
        limits.require_at_most(max(steps), limits.MAX_STEPS, "`steps` in one run")
        cells = sum(steps) * objective.dimension * objective.finds_minimum  # a network's is thinned
        limits.require_at_most(cells, limits.MAX_TRACE_CELLS, "numbers (runs × `steps` × weights)")

    def starting_weights(self, objective: Objective, run: Run | None = None) -> Array:
        start = (run and run.start) or self.start
        return np.array(start, dtype=float) if start else objective.default_start(self.seed)

    @property
    def fit(self) -> Fit | None:
        """The problem, if it has data."""
        return self.problem if isinstance(self.problem, Fit) else None

    @property
    def function(self) -> Function | None:
        """The problem, if it is typed."""
        return self.problem if isinstance(self.problem, Function) else None

    @property
    def selected(self) -> int:
        return min(self.view.selected, len(self.runs) - 1)

    @property
    def run_names(self) -> list[str]:
        """Short names that tell the runs apart."""
        names = [run.name for run in self.runs]
        for setting, symbol in (("batch_size", "m"), ("step_size", "α"), ("step_rule", "")):
            for name in {name for name in names if names.count(name) > 1}:
                alike = {
                    i: getattr(self.runs[i], setting) for i, n in enumerate(names) if n == name
                }
                for i, value in alike.items() if len(set(alike.values())) > 1 else ():
                    if value and symbol:
                        names[i] += f" {symbol} = {number(value, 7 if symbol == 'm' else 3)}"
                    elif value:
                        names[i] += f", {self.runs[i].rule.label.lower()}"
        return [f"{n} ({i + 1})" if names.count(n) > 1 else n for i, n in enumerate(names)]


class Deck(Record, frozen=True, omit_defaults=True):
    """What a file holds: one scene, or a lesson of several."""

    scenes: Annotated[tuple[Scene, ...], msgspec.Meta(min_length=1, max_length=limits.MAX_SCENES)]
    title: Title = ""
    about: Title = ""  # a line for a gallery


def objection(problem: Problem, run: Run) -> str | None:
    """Why `run` makes no sense on `problem`, if it does not."""
    return run.objection(problem.objective())


def _colored(runs: tuple[Run, ...]) -> tuple[Run, ...]:
    """Give each run without a colour the first one that is free."""
    free = (c for c in range(limits.MAX_RUNS) if all(run.color != c for run in runs))
    return tuple(run if run.color is not None else run.replace(color=next(free)) for run in runs)
