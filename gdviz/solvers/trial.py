"""A short trial of an automatic step where, as on a formula, the curvature has no bound."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from gdviz.common.arrays import Array
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.scales import Scales
from gdviz.solvers.step_rules import constant

_MOST_STEPS = 120  # of one trial
_MOST_HALVINGS = 8


def tried_step(scales: Scales, step: Callable[..., Any], edge: float, alpha: float) -> float:
    """`alpha`, unless a trial of `step` shows it far too short, or too long to come to rest.

    The method is stable where α times the curvature is below `edge`.
    """
    objective = scales.objective

    def settling(alpha: float) -> tuple[float, Array] | None:
        for _ in range(_MOST_HALVINGS):
            path = _path(scales, step, alpha)
            values = objective.values(path)
            if np.isfinite(values).all() and values[-1] <= values[0]:
                lowest = path[[values.argmin()]]
                if not alpha * objective.sharpnesses(lowest)[0] > 0.85 * edge:
                    return alpha, path
            alpha /= 2
        return None

    if not (found := settling(alpha)):
        return alpha
    alpha, path = found
    # The first guess may rest on a pole or a wall that the run never comes near.
    met = np.abs(objective.sharpnesses(path[:: math.ceil(len(path) / 6)])).max()
    if objective.smooth and 0 < 10 * met < scales.smoothness:
        longer = settling(alpha * scales.smoothness / (2 * met))
        if longer and objective.value(longer[1][-1]) < objective.value(path[-1]):
            return longer[0]
    return alpha


def _path(scales: Scales, step: Callable[..., Any], alpha: float) -> Array:
    objective, steps = scales.objective, min(scales.steps, _MOST_STEPS)
    f = Oracle(objective, constant, alpha, steps, 1, False, math.nan, known=None)
    path, state = [objective.project(scales.start)], list[Any]()
    for f.r in range(steps):
        after = step(f, path[-1], *state)
        w, *state = after if isinstance(after, tuple) else (after,)
        path.append(objective.project(w))
    return np.array(path)
