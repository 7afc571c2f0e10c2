"""Verdicts on runs that have come to rest, and on problems with nowhere to rest."""

import math

import numpy as np

from gdviz.common.arrays import norm
from gdviz.common.text import counted, number, vector
from gdviz.theory.case import Case, Kind, Verdict, apart, said
from gdviz.theory.readings import Readings
from gdviz.theory.tuning import tuning


def saddle(case: Case) -> Verdict | None:
    if case.objective.convex or case.curvatures is None or not case.curvatures[0] < 0:
        return None
    if not case.at_rest:
        before = case.objective.gradient_norms(case.trace.w[-2:])[0]
        closing = case.gradient_norm < before and case.is_within(norm(case.newton_step), 1e-4)
        if not closing or not case.is_within(case.gradient_norm / -case.curvatures[0], 1e-2):
            return None
    peak = case.curvatures[-1] < 0
    ways = "every direction" if peak else "one direction"
    text = f"The gradient {'vanishes' if case.at_rest else 'all but vanishes'} here, but the "
    text += f"surface curves down in {ways} (curvature {number(case.curvatures[0])})."
    if case.solver.second_order:
        text += " Newton's step seeks any flat point, not only minima."
    else:
        text += " A nudge that way would let it fall further."
    return said("saddle", "Stuck on a peak." if peak else "Stuck at a saddle.", text)


def converged(case: Case) -> Verdict | None:
    if case.at_rest:
        return _at_minimum(case) if case.objective.convex else _in_a_dip(case)
    if case.steps and case.at_rounding_floor and _is_at_a_low_point(case):
        text = f"The loss, {number(_tidy(case), 4)}, is as near {case.goal} as rounding can tell."
        if case.plan.tolerance and case.objective.smooth:
            text += f" The gradient norm is down to {number(case.gradient_norm, 2)}."
        return said("converged", "Converged, to rounding.", text)
    return None


def _when(case: Case) -> str:
    return f"{'in' if case.trace.status == 'converged' else 'within'} {counted(case.steps, 'step')}"


def _reached(case: Case, where: str) -> str:
    return f"It reached {where} {_when(case)}" if case.steps else f"It starts at {where}"


def _is_at_a_low_point(case: Case) -> bool:
    if case.objective.convex:
        return bool(case.target.has_minimizer)
    return case.curvatures is not None and case.is_within(norm(case.newton_step), 1e-6)


def _at_minimum(case: Case) -> Verdict:
    if case.target.has_minimizer is False:  # a formula, whose slope has faded out
        return _flat(case)
    if short := _stopped_short(case):
        return short
    if case.target is not case.plan.analysis:
        text = _reached(case, f"the minimiser for L2 = {number(case.objective.l2)}")
        text += (
            f". That is where shrink = {number(case.shrink)} aims with α = {number(case.alpha)}."
        )
        return said("converged", "Converged.", text)
    where = "a minimiser" if case.target.unique is False else "the minimiser"
    text = f"{_reached(case, where)}, with loss {number(_tidy(case), 4)}."
    if case.target.unique is False:
        text += " Others are just as good, so the start and the method decide which is found."
    elif case.on_boundary:
        text += " It lies on the edge of the constraint."
    elif case.objective.l1 and (zeros := int(((case.last == 0) * case.objective.penalized).sum())):
        text += f" L1 holds {counted(zeros, 'weight')} at exactly zero."
    elif rate := _shrinkage(case):
        text += f" Toward the end each step multiplied the gradient norm by {rate}."
    return said("converged", "Converged.", text)


def _stopped_short(case: Case) -> Verdict | None:
    """A gradient can be within the tolerance far from the minimiser, if the way there is flat."""
    best, gap = case.target.minimizer, case.gaps[-1, -1]
    if best is None or case.floor is None or gap <= case.rounding:
        return None
    size = abs(case.first_loss) + abs(case.floor)
    astray = case.target.unique and not case.is_within(norm(case.last - best), 1e-3)
    if not astray and gap <= 1e-5 * abs(case.floor) + 1e-9 * min(size, 1.0):
        return None
    text = f"The gradient is within the tolerance, with the loss {Readings(case).level()}."
    if gap <= math.sqrt(case.tolerance) * size:
        return said("converged", "Converged, to the tolerance.", text)
    if case.scaling and case.scaling.too_narrow:
        why = f"The data is unscaled: {case.scaling.culprit}."
        remedy = case.remedies.standardize(case.scaling)
        return said("stalled", "Stopped short.", f"{text} {why}", remedy)
    kappa = tuning(case.target).kappa if case.objective.quadratic else None
    why = "The way on is too flat for the gradient to show"
    why += f" (κ = {number(kappa, 2)})." if kappa else "."
    return said("stalled", "Stopped short.", f"{text} {why}")


def _tidy(case: Case) -> float:
    """The last loss, or 0 where that is only rounding's distance from a minimum of 0."""
    return 0.0 if abs(case.loss) < 1e-16 * abs(case.first_loss) else case.loss


def _shrinkage(case: Case) -> str | None:
    """The mean factor over the second half of a run that stopped by itself."""
    if case.trace.status != "converged" or case.steps < 10 or not case.gradient_norm:
        return None
    middle = case.steps // 2
    before = case.objective.gradient_norms(case.trace.w[middle : middle + 1])[0]
    factor = (case.gradient_norm / before) ** (1 / (case.steps - middle))
    return f"about {apart(factor, 1.0)[0]}" if 0 < factor < 1 else None


def _in_a_dip(case: Case) -> Verdict:
    best, loss = case.target.minimum, _tidy(case)
    if case.is_best(case.loss):
        text = f"{_reached(case, 'a low point')}, with loss {number(loss, 4)}."
        if case.target.unique is False:
            return said("converged", "Converged.", f"{text} Other minima are just as low.")
        return said("converged", "Converged.", f"{text} A search found nothing lower.")
    near_one = any(case.is_within(norm(case.last - w), 1e-4) for w in case.target.local_minima)
    if not near_one and (case.curvatures is None or not _curves_up(case)):
        return _flat(case)
    text = f"{_reached(case, 'the bottom of its own dip')}, with loss"
    if best is None or case.target.minimizer is None:
        lower = " The function goes lower elsewhere." if near_one else ""
        return said("converged", "In a local minimum.", f"{text} {number(loss, 4)}.{lower}")
    here, there = apart(loss, best)
    text += f" {here}. The best found is {there}, at {vector(case.target.minimizer, most=3)}."
    return said("converged", "In a local minimum.", text)


def _curves_up(case: Case) -> bool:
    """Close by, nothing is lower. A vanishing curvature, as of x³, does not show that."""
    reach = 1e-3 * (1 + norm(case.last)) * np.eye(len(case.last))
    around = case.objective.values(np.vstack([case.last + reach, case.last - reach]))
    return case.curvatures is not None and case.curvatures[0] > 0 and bool(around.min() > case.loss)


def _flat(case: Case) -> Verdict:
    best = case.target.minimum
    text = f"No way down shows in the gradient here, at {number(case.loss, 4)}"
    if best is not None:
        text += f", but the best found is {apart(best, case.loss)[0]}."
    else:
        text += ", but that does not make it a minimum."
    return said(
        "converged" if case.trace.status == "converged" else "stalled", "On flat ground.", text
    )


def no_minimizer(case: Case) -> Verdict | None:
    if case.fit is None:
        return _bottomless(case)
    if case.target.has_minimizer is not False:
        return None
    add_l2, length = case.remedies.add_l2(), norm(case.last)
    growing = length > norm(case.trace.w[case.steps // 2]) and not case.frozen
    growing = growing and length > norm(case.trace.w[case.sampled[-1, 0]])
    size = f" ‖w‖ ends at {number(length)}, still growing." if growing else ""
    if not np.ptp(case.fit.train.y):
        text = "Every point is of one class, so more confidence always lowers the loss."
        return said("no_minimizer", "One class: no minimiser.", text + size, add_l2)
    if case.target.separation == "complete":
        text = "Scaling up any w that separates the classes lowers the loss toward 0, "
        text += "which it never reaches."
        return said("no_minimizer", "Separable: no minimiser.", text + size, add_l2)
    limit = case.target.infimum
    toward = "" if limit is None else f" toward {number(limit)}"
    text = "A boundary separates all points but those that lie on it, "
    text += f"so the loss can fall{toward} for ever."
    return said("no_minimizer", "Almost separable: no minimiser.", text + size, add_l2)


def _bottomless(case: Case) -> Verdict | None:
    now = f"It is at {number(case.loss)} after {counted(case.steps, 'step')}."
    if case.target.has_minimizer is False:
        text = f"Wherever the run gets to, this function is lower somewhere else. {now}"
        return said("no_minimizer", "No minimum.", text)
    if case.target.minimizer is None and case.floor is None and not case.bounces:
        text = f"A search found no lowest point of this function, and no dip ahead. {now}"
        return said("no_minimizer", "No minimum found.", text)
    return None


def perceptron(case: Case) -> Verdict:
    """It ignores the loss, so only its mistakes count."""
    assert case.fit
    examples = case.fit.examples
    wrong = round(examples * (1 - case.fit.accuracies(case.last[None])[0]))
    if not wrong:
        when = f"after {counted(case.steps, 'step')}" if case.steps else "from the start"
        text = f"Every point is on its own side {when}, so the rule changes nothing more."
        return said("converged", "No mistakes left.", text)
    now = f"It gets {wrong:,} of {counted(examples, 'point')} wrong."
    if case.target.separation != "complete":
        origin = "" if case.fit.train.intercept else " through the origin"
        text = f"No boundary{origin} separates the classes, so some point always corrects w. {now}"
        kind: Kind = "noise_floor" if case.plan.stochastic else "oscillating"
        return said(kind, "Never settles.", text)
    sure = case.run.rule_name == "constant" and case.fit.constraint is None
    text = "The classes are separable" + (", so its mistakes must come to an end." if sure else ".")
    more = case.remedies.more_steps() if sure else None
    return said("converging", "Still correcting.", f"{now} {text}", more)
