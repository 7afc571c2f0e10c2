"""Verdicts on runs that are still on their way, quickly or hardly at all."""

import numpy as np

from gdviz.common.arrays import norm
from gdviz.common.text import number
from gdviz.theory.case import Case, Verdict, said
from gdviz.theory.readings import Readings
from gdviz.theory.remedies import Remedy
from gdviz.theory.tuning import tuning

_SLOW = 0.01  # a gap that shrinks by less than this share a step deserves a reason
_TELLING = 20  # fewer steps than this do not show a trend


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
    readings = Readings(case)
    if case.stalls:
        why, remedies = _why_slow(case)
        what = "Its steps no longer change w" if case.frozen else "The loss barely moves"
        return said("stalled", "Stalled.", f"{what}, {readings.level()}. {why}", *remedies)
    steps, before, after = case.half
    if not after < before:
        return _not_closing_in(case, readings)
    helps = more if _would_get_further(case) else None
    if case.floor is not None and after > before * max(0.25, (1 - _SLOW) ** steps):
        far = after > 1e-3 * (case.first_loss - case.floor)
        if far or not case.is_noisy or _is_held_by_decay(case):
            why, remedies = _why_slow(case)
            text = f"{readings.pace()} {why}"
            return said("converging", "Converging slowly.", text, *remedies, helps)
    headline = "Descending." if case.floor is None else "Converging."
    return said("converging", headline, readings.pace(), helps)


def _not_closing_in(case: Case, readings: Readings) -> Verdict:
    """It is below its start, but its second half gained nothing."""
    what = readings.since_start()
    if case.memory and (case.must_settle or case.steps < _TELLING):
        why = "Momentum has carried it past the low point for now."
        return said("converging", "Swinging.", f"{what} {why}", case.remedies.more_steps())
    if case.steps < _TELLING:
        return said("converging", "Too early to tell.", f"{what} The last steps gained nothing.")
    why, remedies = _why_slow(case)
    text = f"The second half gained nothing, and it ends {readings.level()}. {why}"
    return said("stalled", "Not closing in.", text, *remedies)


def _would_get_further(case: Case) -> bool:
    """Five times the steps would clearly lower the gap."""
    run, solver = case.run, case.solver
    # An automatic step that shrinks with the budget covers the same distance.
    budgeted = run.step_size is None and solver.normalizes and not solver.anneals
    if budgeted or run.rule_name == "inverse" or _is_held_by_decay(case):
        return False
    if case.floor is None:
        return True
    _, before, after = case.half
    fades = run.rule.decays or solver.anneals
    if (after / before) ** (3 if fades else 8) > 0.75:
        return False
    noisy = case.plan.stochastic and not solver.variance_reduced
    kinked = not case.objective.smooth or (case.objective.l1 and not solver.proximal)
    if fades or not (noisy or kinked or solver.normalizes):
        return True
    # Such a run ends on a floor, which may be just below unless it still has far to go.
    return case.falls_steadily and after > 0.01 * (case.first_loss - case.floor)


def _why_slow(case: Case) -> tuple[str, list[Remedy | None]]:
    """The most telling cause that is certainly there, and what would remove it."""
    remedies, scaling, rule = case.remedies, case.scaling, case.run.rule
    ratio = remedies.step_ratio
    if _is_out_of_reach(case):
        return "This far from the data the loss is straight, and its slope is small.", []
    narrow = scaling and scaling.too_narrow and not case.solver.second_order
    if scaling and narrow and not (ratio < 0.1 and not scaling.too_steep):
        return f"The data is unscaled: {scaling.culprit}.", [remedies.standardize(scaling)]
    if ratio < 0.1:
        name = "1/L =" if remedies.usual_is_inverse_L else "the automatic"
        usual = f"{name} {number(remedies.automatic_step)}"
        return f"α = {number(case.alpha)} is far below {usual}.", [remedies.usual_step()]
    if case.linear and case.alpha > 0.98 * case.linear.limit and case.bounces:
        return "α is so near its limit that the zigzag hardly fades.", [remedies.shorter_step()]
    if _on_plateau(case):
        slope = number(case.gradient_norm, 2)
        return f"It is on a plateau, where the gradient norm is only {slope}.", []
    if _is_held_by_decay(case):
        return "Weight decay holds it away from the minimiser.", []
    if case.run.rule_name in ("backtracking", "exact") and (
        case.objective.l1 or not case.objective.smooth
    ):
        return "A line search can jam at a kink.", [remedies.proximal()]
    if rule.decays and case.plan.stochastic and case.bounces and not case.stalls:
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


def _is_out_of_reach(case: Case) -> bool:
    """Steps of 1/L shift a prediction by about the loss's slope, which Huber's loss caps."""
    fit = case.fit
    if fit is None or fit.loss.on_margin or fit.quadratic or not fit.smooth:
        return False
    if case.solver.normalizes or case.remedies.step_ratio > 2 or case.run.rule_name == "exact":
        return False
    errors = np.abs(fit.arguments(case.last))
    return bool(np.median(errors) > 10 * case.steps * fit.loss.slope(errors).max())


def _is_held_by_decay(case: Case) -> bool:
    """The gradient pulls the weights straight outward, which is what weight decay resists."""
    decay = case.run.parameters.get("weight_decay")
    if not decay or case.floor is None:
        return False
    if case.stride > 0.3 * case.alpha * decay * norm(case.objective.penalized * case.last):
        return False  # it still moves faster than the decay pulls
    pulls = case.objective.gradient(case.last) * case.last
    near = case.levels[-1] < 0.01 * (case.first_loss - case.floor)
    return near and bool((pulls[case.objective.penalized > 0] < 0).all())
