"""Whether a scene's runs meet its goal, and the sentences that say so."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.common.interrupt import checkpoint
from gdviz.common.text import counted, number
from gdviz.engine.measures import MEASURES, measured
from gdviz.engine.trace import Trace
from gdviz.objectives.objective import Objective
from gdviz.scene.goal import Goal
from gdviz.scene.scene import Scene

_TERMS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Standing:
    """How the runs stand against the goal."""

    steps: tuple[int | None, ...]  # the first at which each run meets it
    time: int | None = None  # the earliest of those, on the scene's clock
    text: str = ""  # for when the playhead has reached `time`, or else the end

    def met_by(self, time: int) -> bool:
        return self.time is not None and self.time <= time

    def said_at(self, time: int, *, reveals: bool) -> str:
        """Nothing, while the outcome is hidden and the playhead has not reached it."""
        return self.text if reveals or self.met_by(time) else ""


def goal_sentence(scene: Scene) -> str:
    """Such as "Get the loss below 0.05 within 20 steps." Empty if there is no goal."""
    if not (goal := scene.goal):
        return ""
    value, side = number(goal.value, 6), "above" if goal.below is None else "below"
    quantity = "test " * goal.test + MEASURES[goal.measure].label
    unit = "°" * (goal.measure == "angle")
    aim = f"the {quantity} {side} {value}{unit}".replace("the ‖", "‖")
    if goal.measure == "gap" and side == "below":
        aim = f"the loss to within {value} of its best"
    budget = counted(scene.steps, "step" if scene.clock == "steps" else "example")
    return f"Get {aim} in at most {budget}."


def standing(scene: Scene, traces: Sequence[Trace]) -> Standing:
    """For finished runs of a scene with a goal."""
    goal = scene.goal
    assert goal
    nobody = (None,) * len(traces)
    if changed := goal.foul(scene):
        return Standing(nobody, text=f"This does not count, since {changed} has changed.")
    analysis = traces[0].plan.analysis
    if goal.measure == "gap" and analysis.infimum is None:
        return Standing(nobody, text="This cannot be judged, since the best loss is not known.")
    fit = analysis.objective.fit
    held_out = fit.on_test_rows() if fit and goal.test else None
    if goal.test and not held_out:
        return Standing(nobody, text="This cannot be judged, since no rows are held out.")
    steps = tuple(_met_at(goal, trace, held_out) for trace in traces)
    met = [
        (int(trace.plan.pace.time_of(step, scene.clock)), index, step)
        for index, (trace, step) in enumerate(zip(traces, steps, strict=True))
        if step is not None
    ]
    if not met:
        return Standing(nobody, text="Not met yet.")
    time, index, step = min(met)
    return Standing(steps, time, f"Met by {scene.run_names[index]} at step {step:,}.")


def _met_at(goal: Goal, trace: Trace, held_out: Objective | None) -> int | None:
    """Every step is looked at, since a curve need not be monotone."""
    analysis, objective = trace.plan.analysis, trace.plan.objective
    best = analysis.infimum if goal.measure == "gap" else None
    most = max(_TERMS_AT_ONCE // max(objective.examples * objective.dimension, 500), 1)
    first = 0
    for points in trace.in_order(most):
        checkpoint()
        values = measured(goal.measure, analysis, points, held_out) - (best or 0.0)
        if len(found := np.flatnonzero(goal.holds(values))):
            return first + int(found[0])
        first += len(points)
    return None
