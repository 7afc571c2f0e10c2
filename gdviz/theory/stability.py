"""Which step sizes are stable on a quadratic, where each axis of the Hessian acts alone."""

from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import EPSILON, Array, norm
from gdviz.engine.plan import RunPlan
from gdviz.engine.trace import Trace
from gdviz.solvers.contract import Inertia

NEUTRAL = 1e-9  # growth this close to 1 is neither growth nor decay


def inertia(plan: RunPlan) -> Inertia | None:
    """None unless the run is full-batch gradient descent, with or without momentum."""
    if plan.solver.inertia is None or plan.stochastic:
        return None
    return plan.solver.inertia(**plan.run.parameters)


def edge(motion: Inertia) -> float:
    """The α·L above which a quadratic diverges: 2 without momentum."""
    return 2 * (1 + motion.carried) / (1 + 2 * motion.look_ahead)


def growth(motion: Inertia, steps: Array) -> Array:
    """The factor by which an error changes each step in the long run, for each α·curvature."""
    half_sum = (1 + motion.carried - steps * (1 + motion.look_ahead)) / 2
    product = motion.carried - steps * motion.look_ahead
    spread = np.sqrt((half_sum**2 - product).astype(complex))
    return np.maximum(np.abs(half_sum + spread), np.abs(half_sum - spread))


class Stability(NamedTuple):
    growth: float  # of the slowest or most unstable axis along which there is any error
    limit: float  # the largest step size that is stable from every start


def stability(trace: Trace) -> Stability | None:
    """None unless the run is a linear recurrence on a quadratic that curves upward somewhere."""
    plan, motion = trace.plan, inertia(trace.plan)
    objective = plan.target.objective
    if motion is None or plan.run.rule_name != "constant":
        return None
    if not objective.quadratic or objective.l1 or objective.constraint is not None:
        return None
    hessian = objective.hessian(plan.start)
    if not np.isfinite(hessian).all():
        return None
    curvatures, axes = np.linalg.eigh(hessian)
    # An axis that the start has no error along may still be set off by rounding, so look at both.
    excited = np.zeros(len(curvatures), dtype=bool)
    for w in trace.w[[0, -1]]:
        g = objective.gradient(w)
        noise = 64 * EPSILON * (norm(np.abs(hessian) @ np.abs(w)) + norm(g))
        excited |= ~(np.abs(g @ axes) <= noise)
    excited &= curvatures > 64 * EPSILON * curvatures[-1]
    if not excited.any():
        return None
    steps = plan.step_size * curvatures[excited]
    # Rounding near a double root must not make a stable axis look unstable.
    factors = np.minimum(growth(motion, steps), np.where(steps <= edge(motion), 1.0, np.inf))
    return Stability(float(np.nan_to_num(factors, nan=np.inf).max()), _limit(plan, motion))


def _limit(plan: RunPlan, motion: Inertia) -> float:
    """α·H + shrink·D must stay below the edge, and only the first term scales with α."""
    objective = plan.objective
    room = np.sqrt(edge(motion) - plan.run.parameters.get("shrink", 0.0) * objective.penalized)
    return float(1 / np.linalg.eigvalsh(objective.hessian(plan.start) / room / room[:, None])[-1])
