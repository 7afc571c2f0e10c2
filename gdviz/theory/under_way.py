"""Verdicts on runs that are still on their way, quickly or hardly at all."""

from gdviz.common.arrays import norm
from gdviz.common.text import counted, number
from gdviz.theory.case import Case, Verdict, apart, said
from gdviz.theory.remedies import Remedy
from gdviz.theory.tuning import tuning

_SLOW = 0.01  # a gap that shrinks by less than this share a step deserves a reason


def under_way(case: Case) -> Verdict:
    more = case.remedies.more_steps()
    if not case.steps:
        return said("stalled", "No steps taken.", "The budget does not cover one step.", more)
    if case.at_rounding_floor and not case.frozen and case.objective.convex:
        text = f"The loss is as near {case.goal} as rounding can tell, but the gradient norm, "
        text += f"{number(case.gradient_norm, 2)}, is still above the tolerance."
        return said("converging", "Almost there.", text, more)
    if case.stalls:
        why, remedies = _why_slow(case)
        return said("stalled", "Stalled.", f"{_standstill(case)} {why}", *remedies)
    what, rate = _pace(case)
    if rate is not None and rate <= 0:
        return said("converging", "Still going.", what, more)
    first = case.objective.value(case.trace.w[0]) - (case.floor or 0.0)
    nearly = case.floor is not None and case.levels[-1] < 1e-3 * first
    slow = rate is not None and rate < _SLOW and case.levels[-1] > case.levels[0] / 4
    if case.shrink or not slow or (nearly and not (case.scaling and case.scaling.too_narrow)):
        return said("converging", "Converging." if rate else "Descending.", what, more)
    why, remedies = _why_slow(case)
    return said("converging", "Converging slowly.", f"{what} {why}", *remedies, more)


def _standstill(case: Case) -> str:
    if case.frozen:
        return "Its steps no longer change w."
    if case.floor is None:
        return f"The loss barely moves from {number(case.loss)}."
    return f"The loss barely moves, {number(case.levels[-1], 2)} above {case.goal}."


def _pace(case: Case) -> tuple[str, float | None]:
    """A sentence on the run's second half, and the share by which the gap shrank a step."""
    steps, before, after = case.half
    if not steps:
        steps, before = case.steps, case.objective.value(case.trace.w[0]) - (case.loss - after)
    last = f"the last {counted(steps, 'step')}" if steps > 1 else "the last step"
    if case.floor is None:
        was, now = apart(case.loss - after + before, case.loss)
        return f"The loss went from {was} to {now} in {last}.", None if after < before else 0.0
    gap = f"The gap to {case.goal} is {number(after, 2)}"
    if not 0 < after < before:
        return f"{gap}; it was {number(before, 2)} before {last}.", float(after < before)
    rate = 1 - (after / before) ** (1 / steps)
    return f"{gap}, after shrinking {number(100 * rate, 2)}% a step over {last}.", rate


def _why_slow(case: Case) -> tuple[str, list[Remedy | None]]:
    """The most telling cause that is certainly there, and what would remove it."""
    remedies, scaling, rule = case.remedies, case.scaling, case.run.rule
    ratio = remedies.step_ratio
    if case.shrink and case.target is case.course.analysis:
        return "Shrink keeps pulling w toward 0, whatever the step size.", []
    narrow = scaling and scaling.too_narrow and not case.solver.second_order
    if scaling and narrow and not (ratio < 0.1 and not scaling.too_steep):
        return f"The data is unscaled: {scaling.culprit}.", [remedies.standardize(scaling)]
    if ratio < 0.1:
        product = case.step_times_L
        usual = f"1/L = {number(case.alpha / product)}" if product else ""
        usual = usual or f"the automatic {number(remedies.automatic_step)}"
        return f"α = {number(case.alpha)} is far below {usual}.", [remedies.usual_step()]
    if case.linear and case.alpha > 0.98 * case.linear.limit and case.bounces:
        return "α is so near its limit that the zigzag hardly fades.", [remedies.shorter_step()]
    if _on_plateau(case):
        return (
            f"It is on a plateau, where the gradient norm is only {number(case.gradient_norm, 2)}.",
            [],
        )
    if case.run.parameters.get("weight_decay") and not case.closes_in and _decay_balances(case):
        return "Weight decay holds it away from the minimiser.", []
    if case.run.rule_name in ("backtracking", "exact") and (
        case.objective.l1 or not case.objective.smooth
    ):
        return "A line search can jam at a kink.", [remedies.proximal()]
    if rule.decays:
        return "The step size has decayed, so late steps do little.", []
    if not case.objective.smooth:
        return "Subgradient steps are slow on a loss with kinks.", []
    condition = _condition(case)
    if condition and condition > 30 and case.solver.inertia:
        local = "" if case.objective.quadratic else "local "
        return f"The valley is narrow ({local}κ = {number(condition, 2)}).", []
    return "", []


def _condition(case: Case) -> float | None:
    if case.objective.quadratic:
        return tuning(case.target).kappa
    curvatures = case.curvatures
    return curvatures[-1] / curvatures[0] if curvatures is not None and curvatures[0] > 0 else None


def _on_plateau(case: Case) -> bool:
    """At this slope and curvature, the fall that remains would take a very long way."""
    if case.curvatures is None or case.floor is None or case.objective.convex:
        return False
    reach = 1 + norm(case.last)
    change = case.gradient_norm * reach + abs(case.curvatures).max() * reach**2 / 2
    return bool(change < 0.5 * case.levels[-1])


def _decay_balances(case: Case) -> bool:
    """The gradient pulls the weights outward, which is the way that decay resists."""
    return bool(case.objective.gradient(case.last) @ (case.objective.penalized * case.last) < 0)
