"""Says in words what a run did, and why."""

import numpy as np

from gdviz.engine.trace import Trace
from gdviz.scene.scene import Scene
from gdviz.theory.arrived import converged, no_minimizer, perceptron, saddle
from gdviz.theory.case import Case, Kind, Verdict
from gdviz.theory.remedies import Remedy
from gdviz.theory.too_far import diverging, noise_floor, oscillating, set_back
from gdviz.theory.under_way import shrunk_away, under_way

__all__ = ["Kind", "Remedy", "Verdict", "judge"]

_IN_ORDER = (
    diverging,
    saddle,
    converged,
    shrunk_away,
    no_minimizer,
    oscillating,
    noise_floor,
    set_back,
)


@np.errstate(all="ignore")
def judge(scene: Scene, index: int, trace: Trace) -> Verdict:
    """The verdict on `scene.runs[index]`, whose ended trace this is. The first that fits wins."""
    if not trace.plan.objective.examples:
        return Verdict("stalled", "No points yet.", "There is nothing to fit until some are added.")
    case = Case(scene, index, trace)
    if case.solver.mistake_driven and trace.status != "diverged":
        return perceptron(case)
    return next(filter(None, (verdict(case) for verdict in _IN_ORDER)), None) or under_way(case)
