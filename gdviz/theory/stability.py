"""What theorems say of a constant step. On a quadratic each axis of the Hessian acts alone."""

import math
from typing import NamedTuple

import numpy as np

from gdviz.analysis.curvature import excited_curvatures
from gdviz.common.arrays import Array
from gdviz.common.memo import memoized
from gdviz.common.text import number
from gdviz.engine.plan import RunPlan
from gdviz.engine.trace import Trace
from gdviz.solvers.contract import Inertia
from gdviz.theory.evidence import CLEARLY, apart

NEUTRAL = 1e-9  # growth this close to 1 is neither growth nor decay


def inertia(plan: RunPlan) -> Inertia | None:
    """None unless the run is full-batch gradient descent, with or without momentum."""
    if plan.solver.inertia is None or plan.stochastic or plan.run.clip or plan.run.warmup:
        return None
    return plan.solver.inertia(**plan.run.parameters)


def is_linear_recurrence(plan: RunPlan) -> bool:
    """For a solver with `inertia`: constant, full, unclipped steps on a free quadratic."""
    objective, run = plan.objective, plan.run
    free = objective.quadratic and not (objective.l1 or objective.constraint)
    return free and run.rule_name == "constant" and not (run.clip or plan.stochastic)


def growth(motion: Inertia, steps: Array) -> Array:
    """The factor by which an error changes each step in the long run, for each α·curvature."""
    half_sum = (1 + motion.carried - steps * (1 + motion.look_ahead)) / 2
    product = motion.carried - steps * motion.look_ahead
    spread = np.sqrt((half_sum**2 - product).astype(complex))
    return np.maximum(np.abs(half_sum + spread), np.abs(half_sum - spread))


class Stability(NamedTuple):
    growth: float  # of the slowest or most unstable axis along which there is any error
    limit: float  # the largest step size that is stable from every start


@memoized
@np.errstate(all="ignore")
def stability(trace: Trace) -> Stability | None:
    """None unless the run is a linear recurrence whose quadratic curves upward somewhere."""
    plan, motion = trace.plan, inertia(trace.plan)
    if motion is None or not is_linear_recurrence(plan):
        return None
    # An axis that the start has no error along may still be set off by rounding, so look at both.
    steps = plan.step_size * excited_curvatures(plan.target.objective, trace.w[[0, -1]])
    if not len(steps):
        return None
    # Rounding near a double root must not make a stable axis look unstable.
    factors = np.minimum(growth(motion, steps), np.where(steps <= motion.edge, 1.0, np.inf))
    return Stability(float(np.nan_to_num(factors, nan=np.inf).max()), _limit(plan, motion))


def _limit(plan: RunPlan, motion: Inertia) -> float:
    """α·H + shrink·D must stay below the edge, and only the first term scales with α."""
    objective = plan.objective
    room = np.sqrt(motion.edge - plan.run.value_for("shrink") * objective.penalized)
    return float(1 / np.linalg.eigvalsh(objective.hessian(plan.start) / room / room[:, None])[-1])


@memoized
def blows_up(trace: Trace) -> bool:
    """By theorem where there is one. Otherwise, whether the loss has kept multiplying."""
    if trace.status != "finished":
        return trace.status == "diverged"
    if linear := stability(trace):
        return linear.growth > 1 + NEUTRAL
    first, last = trace.losses([0, -1])
    if not last > CLEARLY * abs(first):
        return False
    steps = np.linspace(0, trace.steps, 12).round().astype(np.intp)
    thirds = trace.losses(trace.plan.kept(steps)).reshape(3, -1)
    early, middle, late = np.median(thirds, axis=1) - min(first, 0.0)
    return bool(early < middle and late > CLEARLY * max(middle, CLEARLY * abs(first)))


def why_unstable(trace: Trace) -> str:
    linear = stability(trace)
    if not linear or linear.growth <= 1 + NEUTRAL:
        return ""
    alpha, limit = apart(trace.plan.step_size, linear.limit)
    return f"α = {alpha} is above {_named_limit(trace.plan, limit)}."


def why_never_settles(trace: Trace) -> str:
    linear, plan = stability(trace), trace.plan
    if not trace.steps or not linear or linear.growth < 1 - 1e3 * NEUTRAL:
        return ""
    if math.isclose(plan.step_size, linear.limit, rel_tol=100 * NEUTRAL):
        return f"α is exactly {_named_limit(plan, number(linear.limit))}: the zigzag never fades."
    if inertia(plan) == (1, 0):
        return "With β = 1 nothing damps the momentum."
    return ""


def _named_limit(plan: RunPlan, limit: str) -> str:
    if plan.run.value_for("shrink"):
        return f"{limit}, the limit with this λ outside α"
    if any(inertia(plan) or ()):
        return f"{limit}, the limit with this momentum"
    return f"the limit 2/L = {limit} (smoothness L = {number(plan.analysis.L or 0.0)})"


def why_converges(trace: Trace) -> str:
    """The theorem by which this run must reach the minimum, if there is one."""
    plan, analysis, motion = trace.plan, trace.plan.analysis, inertia(trace.plan)
    objective, alpha, L, mu = plan.objective, plan.step_size, analysis.L, analysis.mu
    if motion is None or plan.run.rule_name != "constant" or plan.run.value_for("shrink"):
        return ""
    if not (L and objective.convex and analysis.has_minimizer and alpha * L < motion.edge):
        return ""
    if objective.l1 and not plan.solver.proximal:
        return ""
    if any(motion):
        if motion.carried >= 1 or not stability(trace):
            return ""
        limit = apart(motion.edge / L, alpha)[0]
        return f"On a quadratic it must converge, as α is below {_named_limit(plan, limit)}."
    if not mu:
        return f"The loss is convex, and α is below {_named_limit(plan, apart(2 / L, alpha)[0])}."
    least = 100 * min(alpha * mu, 2 - alpha * L)
    digit = 10.0 ** (math.floor(math.log10(least)) - 1) if least > 1e-300 else 1.0
    cut = number(digit * math.floor(least / digit + 1e-6), 2)  # a guarantee is rounded down
    source = "It is" if objective.quadratic else f"L2 = {number(objective.l2)} makes it"
    if cut == "100":
        return "It curves equally in every direction, so the step 1/L lands on the minimiser."
    return f"{source} strongly convex, so each step gets at least {cut}% nearer to the minimiser."


def why_slow(trace: Trace) -> str:
    """On a quadratic: no constant α could have halved the error along the valley in these steps."""
    plan, linear = trace.plan, stability(trace)
    L, mu = plan.target.L, plan.target.mu
    if not (linear and L and mu) or any(inertia(plan) or ()):
        return ""
    along = math.isclose(1 - linear.growth, plan.step_size * mu, rel_tol=0.01, abs_tol=1e-14)
    if not along or CLEARLY * max(1 - 2 * mu / L, 0.0) ** trace.steps < 1:
        return ""
    return f"The valley is narrow (κ = {number(L / mu, 2)}), so every stable α is slow along it."
