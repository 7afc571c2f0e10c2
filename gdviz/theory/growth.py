"""Whether a run is blowing up, even though nothing has overflowed yet."""

import numpy as np

from gdviz.common.arrays import norms
from gdviz.engine.trace import Trace
from gdviz.theory.stability import NEUTRAL, stability


def blows_up(trace: Trace) -> bool:
    if trace.status != "finished":
        return trace.status == "diverged"
    if linear := stability(trace):
        return linear.growth > 1 + NEUTRAL
    if trace.plan.solver.second_order and _swings_widen(trace):
        return True
    return trace.steps >= 4 and _loss_explodes(trace)


def _swings_widen(trace: Trace) -> bool:
    """Each of its last steps turned back, went further than the one before, and ended higher."""
    if trace.steps < 2:
        return False
    moves, losses = np.diff(trace.w[-4:], axis=0), trace.losses(slice(-4, None))
    turns_back = np.einsum("ij,ij->i", moves[1:], moves[:-1]) < 0
    widens = norms(moves[1:]) > 1.01 * norms(moves[:-1])
    climbs = (np.diff(losses) > 0).all() and losses[-1] > trace.losses([0])[0]
    return bool(climbs and turns_back.all() and widens.all())


def _loss_explodes(trace: Trace) -> bool:
    """The loss is far above its start, and has kept multiplying."""
    first, last = trace.losses([0, -1])
    if not last - first > 2 * abs(first):
        return False
    steps = np.linspace(trace.steps / 4, trace.steps, 12).round().astype(np.intp)
    early, middle, late = np.median(trace.losses(steps).reshape(3, -1), axis=1) - min(first, 0.0)
    factor = 2.0 if _can_feed_back(trace) else 1e3
    return bool(early < middle < late and late > factor * max(early, abs(first)))


def _can_feed_back(trace: Trace) -> bool:
    """A longer overshoot makes a longer step. Bounded slopes or scaled steps only bounce."""
    objective, solver = trace.plan.objective, trace.plan.solver
    if solver.inertia is None and not solver.variance_reduced:
        return False
    if not objective.linear or objective.l2 * trace.plan.step_size > 1:
        return True
    near, far = np.abs(objective.linear.loss.slope(np.array([-1e100, -1e200])))
    return bool(far > near or np.isinf(far))
