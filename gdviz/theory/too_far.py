"""Verdicts on runs whose steps go too far: they blow up, bounce, or drown in noise."""

import math

from gdviz.common.text import number
from gdviz.objectives.formula import FormulaObjective
from gdviz.theory.case import Case, Verdict, apart, said
from gdviz.theory.growth import blows_up
from gdviz.theory.readings import Readings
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
        what = _growth(case, case.linear.growth)
    else:
        what = f"The loss has grown from {number(case.first_loss)} to {number(case.loss)}."
    why, remedies = _why_too_far(case)
    return said("diverging", headline, f"{why} {what}", *remedies)


def oscillating(case: Case) -> Verdict | None:
    if case.plan.stochastic or _calms_down(case) or not case.steps:
        return None
    if _is_at_the_limit(case):
        text = f"α = {number(case.alpha)} is exactly {_limit_name(case)}, so the steepest "
        text += "direction is overshot by the same amount at every step, for ever."
        return said("oscillating", "Oscillating.", text, case.remedies.shorter_step())
    if case.must_settle or not case.bounces or (case.closes_in and not case.worse_than_start):
        return None
    # Long steps are part of these rules' plan, so only a lack of any progress counts.
    planned = case.run.rule.full_batch and not case.worse_than_start
    if planned and case.levels[-1] < 0.99 * case.levels[0]:
        return None
    if _only_ripples(case) or _still_swings(case):
        return None
    if case.drifts_down and not case.ends_above_start:
        return None
    why, remedies = _why_too_far(case)
    what = f"It keeps bouncing, {Readings(case).span()}."
    return said("oscillating", "Oscillating.", f"{what} {why}", *remedies, case.remedies.decay())


def _is_at_the_limit(case: Case) -> bool:
    if case.linear is None or case.linear.growth < 1 - 1e3 * NEUTRAL:
        return False
    return math.isclose(case.alpha, case.linear.limit, rel_tol=100 * NEUTRAL)


def _only_ripples(case: Case) -> bool:
    """Its step is an ordinary one, and its bounces are small beside the way it has still to go."""
    if not case.objective.convex or case.floor is None or case.remedies.step_ratio > 1.3:
        return False
    if case.circles_floor or case.scatters or case.worse_than_start:
        return False
    return case.levels[-1] < case.levels[0] or bool(case.scaling and case.scaling.too_narrow)


def _still_swings(case: Case) -> bool:
    """Its step is an ordinary one, and it ends before its momentum has had time to fade."""
    young = case.steps * (1 - case.memory) < 3 and 0 < case.memory < 1
    return young and case.remedies.step_ratio <= 2 and not case.ends_above_start


def set_back(case: Case) -> Verdict | None:
    """It ends higher than it began, without blowing up or bouncing in one place."""
    if not case.ends_above_start:
        return None
    what, remedies = Readings(case).since_start(), case.remedies
    if case.must_settle:
        why = "α is within the stable range, so the swings die away in the end."
        return said("converging", "Overshot.", f"{what} {why}", remedies.more_steps())
    why, cures = _why_too_far(case)
    text = f"{what} {why}"
    if case.stalls:
        return said("stalled", "Stalled above its start.", text, *cures)
    if case.closes_in:
        return said("converging", "Recovering.", text, *cures)
    if case.plan.stochastic:
        return said("noise_floor", "Not settling.", text, *cures)
    return said("oscillating", "Overshot.", text, *cures)


def noise_floor(case: Case) -> Verdict | None:
    if not case.plan.stochastic or _calms_down(case) or case.closes_in:
        return None
    scaling, ratio = case.scaling, case.remedies.step_ratio
    if not case.circles_floor:
        # In a narrow valley the noise across it can hide a slow drift along it.
        drifts = scaling and ratio < 10 and scaling.too_narrow
        level = case.steps >= 20 and case.bounces and case.levels[-1] >= case.levels[0]
        if drifts or not (case.scatters or level):
            return None
    if case.solver.variance_reduced and ratio < 1.5:
        return None
    what = Readings(case).hover()
    too_long = ratio > 10 and (case.worse_than_start or (scaling and scaling.too_steep))
    if case.solver.variance_reduced or too_long or case.run.rule_name != "constant":
        why, remedies = _why_too_far(case)
        return said("noise_floor", "Not settling.", f"{what} {why}", *remedies)
    why = f"{_pulls(case)}, and the step size does not shrink."
    if case.shrink:
        why = f"{_pulls(case)}, and shrink aims at L2 = {number(case.objective.l2)}."
    smaller = case.remedies.shorter_step() if ratio > 10 else None
    return said(
        "noise_floor", "At its noise floor.", f"{what} {why}", case.remedies.decay(), smaller
    )


def _pulls(case: Case) -> str:
    return f"Each {'example' if case.plan.pace.batch == 1 else 'batch'} pulls its own way"


def _calms_down(case: Case) -> bool:
    """Its steps shrink, and they are already short enough for that to show."""
    shrinks = case.run.rule.decays or case.solver.anneals
    return shrinks and not (case.worse_than_start and case.remedies.step_ratio > 2)


def _undefined(case: Case, why: str) -> Verdict:
    assert isinstance(case.objective, FormulaObjective)
    if not case.steps and case.objective.why_undefined(case.last):
        text = f"No step can be taken from this start: {why}. Move the start."
        return said("diverging", "Undefined at the start.", text)
    text = f"Step {case.steps + 1:,} runs into a place where the formula fails: {why}."
    has_somewhere_to_go = len(case.target.local_minima) > 0
    remedy = case.remedies.shorter_step() if has_somewhere_to_go else None
    return said("diverging", "Left the domain.", text, remedy)


def _curves_down(case: Case) -> bool:
    return case.curvatures is not None and case.curvatures[0] < 0 and not blows_up(case.trace)


def _keeps_falling(case: Case) -> bool:
    values = case.objective.values(case.trace.w[[0, -min(2, case.steps + 1), -1]])
    return bool(values[2] < values[1] <= values[0] and values[2] < -1e6 * abs(values[0]))


def _growth(case: Case, factor: float) -> str:
    each = "In the long run each" if any(inertia(case.plan) or ()) else "Each"
    return f"{each} step multiplies part of the error by {apart(factor, 1.0)[0]}."


def _limit_name(case: Case) -> str:
    motion = inertia(case.plan)
    if case.shrink:
        return "the limit with this shrink"
    return "2/L" if motion is not None and edge(motion) == 2 else "the limit with this momentum"


def _why_too_far(case: Case) -> tuple[str, list[Remedy | None]]:
    """The most telling cause that is certainly there, and what would remove it."""
    remedies, alpha, scaling = case.remedies, number(case.alpha), case.scaling
    shorter, ratio = remedies.shorter_step(), remedies.step_ratio
    if case.solver.second_order and case.frozen:
        return "It overshot to where the loss has no curvature to steer by.", [shorter]
    if case.solver.second_order and ratio <= 1 and _curves_down(case):
        return "Newton's step seeks any flat point, uphill too.", []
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
    motion = inertia(case.plan)
    if motion and motion.carried == 1 and "beta" in case.run.parameters:
        return "With β = 1 nothing damps the momentum.", []
    if (product := case.step_times_L) and motion is not None and product > edge(motion):
        safe = number(edge(motion) * case.alpha / product)
        name = f"2/L = {safe}" if edge(motion) == 2 else f"the limit with this momentum, {safe}"
        return f"α = {alpha} is above {name}, so steps can overshoot.", [shorter]
    if not case.objective.smooth and not blows_up(case.trace):
        if ratio > 10:
            return f"α = {alpha} is far too long for this slope.", [shorter]
        return "At a kink the slope does not shrink, so steps keep overshooting.", []
    if case.objective.l1 and not case.solver.proximal and ratio < 2 and not blows_up(case.trace):
        return "The L1 subgradient keeps pushing weights across zero.", [remedies.proximal()]
    if case.solver.second_order and case.run.rule_name == "constant" and ratio <= 1:
        return "Its quadratic model is trusted too far from where it holds.", [shorter]
    if case.solver.normalizes and ratio > 10:
        return f"α = {alpha} is too long: this method's steps ignore the slope's size.", [shorter]
    if case.plan.stochastic and ratio <= 1.3:
        return f"{_pulls(case)}.", []
    if case.solver.normalizes:
        return "Dividing by the gradient's size keeps steps long even near a minimum.", []
    if ratio > 1.3 or (shorter and motion == (0, 0) and not case.run.rule.full_batch):
        return f"α = {alpha} is too long for the curvature that it meets.", [shorter]
    if motion and motion.carried:
        return "Momentum carries it past the low point each time.", []
    return "", [shorter]
