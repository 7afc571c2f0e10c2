"""Verdicts on runs that are still on their way, quickly or hardly at all."""

from gdviz.common.arrays import norm
from gdviz.common.text import counted, number
from gdviz.theory.case import Case, Verdict, apart, said
from gdviz.theory.remedies import Remedy
from gdviz.theory.tuning import tuning

_SLOW = 0.01  # a gap that shrinks by less than this share a step deserves a reason


def shrunk_away(case: Case) -> Verdict | None:
    """With `shrink` and a step that varies, there is no one point that the run aims at."""
    if not case.shrink or case.run.rule_name == "constant" or not case.steps:
        return None
    text = "Shrink acts as an L2 penalty of shrink/α, and α keeps changing"
    if case.run.rule.decays:
        text = "Shrink stays the same while α decays, so it acts as an ever stronger L2 penalty"
    return said("stalled", "A moving target.", f"{text}. The loss is {number(case.loss)}.")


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
    steps, before, after = case.half
    if case.floor is not None and after > before * max(0.25, (1 - _SLOW) ** steps):
        far = after > 1e-3 * (case.first_loss - case.floor)
        if far or not case.is_noisy or _is_held_by_decay(case):
            why, remedies = _why_slow(case)
            headline = "Converging slowly." if after < before else "Not closing in yet."
            helps = more if after < before and _would_get_further(case) else None
            return said("converging", headline, f"{_pace(case)} {why}", *remedies, helps)
    if not after < before:
        return said("converging", "Still going.", _pace(case))
    return said(
        "converging", "Descending." if case.floor is None else "Converging.", _pace(case), more
    )


def _would_get_further(case: Case) -> bool:
    """With more steps. An automatic step that shrinks with the budget covers the same distance."""
    budgeted = case.run.step_size is None and case.solver.normalizes and not case.solver.anneals
    return not (budgeted or case.run.rule_name == "inverse" or _is_held_by_decay(case))


def _standstill(case: Case) -> str:
    if case.frozen:
        return "Its steps no longer change w."
    if case.floor is None:
        return f"The loss barely moves from {number(case.loss)}."
    return f"The loss barely moves, {number(case.levels[-1], 2)} above {case.goal}."


def _pace(case: Case) -> str:
    """What the run's second half achieved."""
    steps, before, after = case.half
    last = f"the last {counted(steps, 'step')}" if steps > 1 else "the last step"
    average = "average " if case.is_noisy else ""
    if case.floor is None:
        was, now = apart(before + case.losses.min(), after + case.losses.min())
        return f"The {average}loss went from {was} to {now} in {last}."
    if case.is_noisy or steps == 1 or not 0 < after < before:
        was, now = apart(before, after, 2)
        return f"The {average}gap to {case.goal} went from {was} to {now} in {last}."
    factor = (after / before) ** (1 / steps)
    rate = f"{number(100 * (1 - factor), 2)}%" if factor > 0.5 else f"{number(1 / factor, 2)}-fold"
    return (
        f"The gap to {case.goal} is {number(after, 2)}, after shrinking {rate} a step over {last}."
    )


def _why_slow(case: Case) -> tuple[str, list[Remedy | None]]:
    """The most telling cause that is certainly there, and what would remove it."""
    remedies, scaling, rule = case.remedies, case.scaling, case.run.rule
    ratio = remedies.step_ratio
    if case.solver.second_order and case.frozen and case.worse_than_start:
        why = "It overshot to where the loss has no curvature to steer by."
        return why, [remedies.shorter_step()]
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
    if _is_held_by_decay(case):
        return "Weight decay holds it away from the minimiser.", []
    if case.run.rule_name in ("backtracking", "exact") and (
        case.objective.l1 or not case.objective.smooth
    ):
        return "A line search can jam at a kink.", [remedies.proximal()]
    if rule.decays and case.course.stochastic and case.bounces and not case.stalls:
        return "The noise fades only as the step size does.", []
    if rule.decays and case.steps >= 20:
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


def _is_held_by_decay(case: Case) -> bool:
    """The gradient pulls the weights straight outward, which is what weight decay resists."""
    if not case.run.parameters.get("weight_decay") or case.floor is None:
        return False
    pulls = case.objective.gradient(case.last) * case.last
    near = case.levels[-1] < 0.01 * (case.first_loss - case.floor)
    return near and bool((pulls[case.objective.penalized > 0] < 0).all())
