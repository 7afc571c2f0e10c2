"""Verdicts on runs whose steps go too far: they blow up, bounce, or drown in noise."""

import math

from gdviz.common.text import number
from gdviz.objectives.formula import FormulaObjective
from gdviz.theory.case import Case, Verdict, apart, said
from gdviz.theory.growth import blows_up
from gdviz.theory.remedies import Remedy
from gdviz.theory.stability import NEUTRAL, edge, inertia


def diverging(case: Case) -> Verdict | None:
    if case.trace.undefined:
        return _undefined(case, case.trace.undefined)
    if not blows_up(case.trace):
        return None
    ended = case.trace.status == "diverged"
    headline = "Diverged." if ended else "Diverging."
    if not case.objective.finite(case.trace.w[:1])[0]:
        return said("diverging", "Cannot start.", "The loss at the start is too large to compute.")
    unstable = case.linear is not None and case.linear.growth > 1 + NEUTRAL
    if ended and not unstable and not case.fit and _keeps_falling(case):
        text = f"The value kept falling, to {number(case.loss)}, until it overflowed at step "
        return said("diverging", "Fell without end.", f"{text}{case.steps + 1:,}.")
    if ended:
        what = f"The numbers overflowed at step {case.steps + 1:,}."
    elif case.linear:
        what = f"Each step multiplies part of the error by {_growth(case.linear.growth)}."
    else:
        first = case.objective.value(case.trace.w[0])
        what = f"The loss has grown from {number(first)} to {number(case.loss)}."
    why, remedies = _why_too_far(case)
    return said("diverging", headline, f"{why} {what}", *remedies)


def oscillating(case: Case) -> Verdict | None:
    if case.course.stochastic or _calms_down(case):
        return None
    if case.linear and case.target.has_minimizer:
        if case.linear.growth < 1 - NEUTRAL or not case.steps:
            return None
        if math.isclose(case.alpha, case.linear.limit, rel_tol=100 * NEUTRAL):
            text = f"α = {number(case.alpha)} is exactly {_limit_name(case)}, so the steepest "
            text += "direction is overshot by the same amount at every step, for ever."
            return said("oscillating", "Oscillating.", text, case.remedies.shorter_step())
    elif not case.bounces or case.closes_in:
        return None
    if not case.bounces:
        return None
    why, remedies = _why_too_far(case)
    low, high = case.losses[1:].min(), case.losses[1:].max()
    span = "about {} to {}".format(*apart(low, high)) if high - low > 1e-6 * abs(high) else ""
    what = f"It bounces without closing in, at a loss of {span or number(high)}."
    return said("oscillating", "Oscillating.", f"{what} {why}", *remedies, case.remedies.decay())


def noise_floor(case: Case) -> Verdict | None:
    if not case.course.stochastic or _calms_down(case) or case.closes_in or not case.is_noise:
        return None
    level = number(sum(case.levels[1:]) / 2, 2)
    if case.floor is None:
        what = f"The loss hovers around {number(float(case.losses[1:].mean()))}."
    else:
        what = f"The loss hovers about {level} above {case.goal}."
    large = case.remedies.step_ratio > 10
    if case.solver.variance_reduced and case.remedies.step_ratio < 1.5:
        return None
    if case.solver.variance_reduced or (large and case.scaling and case.scaling.too_steep):
        why, remedies = _why_too_far(case)
        return said("noise_floor", "Not settling.", f"{what} {why}", *remedies)
    batch = "example" if case.course.pace.batch == 1 else "batch"
    why = f"Each {batch} pulls its own way, and a constant step never averages that out."
    smaller = case.remedies.shorter_step() if large else None
    return said(
        "noise_floor", "At its noise floor.", f"{what} {why}", case.remedies.decay(), smaller
    )


def _calms_down(case: Case) -> bool:
    """Its steps shrink, and they are already short enough for that to show."""
    if case.shrink:
        return False
    return (case.run.rule.decays or case.solver.anneals) and case.remedies.step_ratio < 1e3


def _undefined(case: Case, why: str) -> Verdict:
    assert isinstance(case.objective, FormulaObjective)
    if not case.steps and case.objective.why_undefined(case.last):
        text = f"No step can be taken from this start: {why}. Move the start."
        return said("diverging", "Undefined at the start.", text)
    text = f"Step {case.steps + 1:,} runs into a place where the formula fails: {why}."
    has_somewhere_to_go = len(case.target.local_minima) > 0
    remedy = case.remedies.shorter_step() if has_somewhere_to_go else None
    return said("diverging", "Left the domain.", text, remedy)


def _keeps_falling(case: Case) -> bool:
    values = case.objective.values(case.trace.w[[0, -min(2, case.steps + 1), -1]])
    return bool(values[2] < values[1] <= values[0] and values[2] < -1e6 * abs(values[0]))


def _growth(factor: float) -> str:
    return apart(factor, 1.0)[0]


def _limit_name(case: Case) -> str:
    motion = inertia(case.course)
    if case.shrink:
        return "the limit with this shrink"
    return "2/L" if motion is not None and edge(motion) == 2 else "the limit with this momentum"


def _why_too_far(case: Case) -> tuple[str, list[Remedy | None]]:
    """The most telling cause that is certainly there, and what would remove it."""
    remedies, alpha, scaling = case.remedies, number(case.alpha), case.scaling
    shorter, ratio = remedies.shorter_step(), remedies.step_ratio
    limit = ""
    if case.linear and case.alpha > case.linear.limit:
        alpha, safe = apart(case.alpha, case.linear.limit)
        name = _limit_name(case)
        limit = f"the largest safe step, 2/L = {safe}" if name == "2/L" else f"{name}, {safe}"
    if scaling and ratio > 2 and scaling.too_steep and not case.solver.second_order:
        too_long = f"is above {limit}" if limit else "is too long"
        why = f"The data is unscaled ({scaling.culprit}), so α = {alpha} {too_long}."
        return why, [remedies.standardize(scaling), shorter]
    if limit:
        return f"α = {alpha} is above {limit}.", [shorter]
    motion = inertia(case.course)
    if motion and motion.carried == 1 and "beta" in case.run.parameters:
        return "With β = 1 nothing damps the momentum.", []
    if (product := case.step_times_L) and motion is not None and product > edge(motion):
        safe = number(edge(motion) * case.alpha / product)
        name = "2/L = " if edge(motion) == 2 else ""
        return f"α = {alpha} is above {name}{safe}, so steps can overshoot.", [shorter]
    if not case.objective.smooth:
        far = [shorter] if ratio > 10 else []
        return "At a kink the slope does not shrink, so a constant step overshoots.", far
    if case.objective.l1 and not case.solver.proximal and ratio < 2:
        return "The L1 subgradient keeps pushing weights across zero.", [remedies.proximal()]
    if case.solver.second_order and case.run.rule_name == "constant":
        return "Its quadratic model is trusted too far from where it holds.", [shorter]
    if case.solver.normalizes:
        why = "Dividing by the gradient's size keeps steps long even near a minimum."
        return why, [shorter] if ratio > 10 else []
    if ratio > 1.3 or (shorter and motion == (0, 0) and case.run.rule_name == "constant"):
        return f"α = {alpha} is too long for the curvature that it meets.", [shorter]
    if motion and motion.carried:
        return "Momentum carries it past the low point each time.", []
    return "", [shorter]
