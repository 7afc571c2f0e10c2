"""The ways in which a run can end. Each rule gives a verdict, or None to pass to the next."""

import math
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np

from gdviz.analysis.local_search import downward_curvatures, is_strict_minimum
from gdviz.common.arrays import norm, norms
from gdviz.common.text import counted, number, vector
from gdviz.engine.replay import Replay
from gdviz.theory import causes, stability
from gdviz.theory.evidence import CLEARLY, Evidence, apart
from gdviz.theory.trials import Remedy, Trials

_GOOD_R2 = 0.99
_AFFORDABLE = 100_000_000  # steps × examples × weights, to look at every step

Kind = Literal[
    "diverging",
    "saddle",
    "converged",
    "no_minimizer",
    "oscillating",
    "noise_floor",
    "stalled",
    "overfitting",
    "converging",
]


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    headline: str
    measured: str
    reason: str = ""  # from a theorem or a trial
    remedies: tuple[Remedy, ...] = ()  # each has been tried
    healthy: bool = False

    @property
    def tone(self) -> str:
        """The role of the colour that it is shown on."""
        return "good" if self.healthy else "bad" if self.kind == "diverging" else "warning"

    @property
    def text(self) -> str:
        return f"{self.measured} {self.reason}".strip()

    @property
    def full_text(self) -> str:
        return f"{self.headline} {self.text}"


def diverged(run: Evidence, trials: Trials) -> Verdict | None:
    if run.trace.status != "diverged":
        return None
    if failure := run.trace.failure:
        text = str(failure)
        return Verdict("diverging", "Cannot take a step.", f"{text[0].upper()}{text[1:]}.")
    step, objective = f"{run.steps + 1:,}", run.objective
    if not run.steps and (why := objective.why_undefined(run.last)):
        text = f"No step can be taken from this start: {why}. Move the start."
        return Verdict("diverging", "Undefined at the start.", text)
    if not objective.finite(run.trace.w[:1])[0]:
        return Verdict("diverging", "Cannot start.", "The loss at the start is not finite.")
    if why := run.trace.undefined or _why_undefined_ahead(run):
        text = f"Step {step} runs into a place where the formula fails: {why}."
        return _blown_up(run, trials, "Left the domain.", text)
    went = f"from {number(run.first_loss)} to {number(run.loss)}"
    falls = run.steps and run.loss < min(run.first_loss, run.late_losses[:-1].min())
    if falls and not objective.fit and run.analysis.minimizer is None:
        text = f"The loss kept falling, {went}, until step {step} gave no finite number."
        return Verdict("diverging", "Fell without end.", text)
    text = f"The loss went {went}, and step" if run.steps else "Step"
    return _blown_up(run, trials, "Diverged.", f"{text} {step} gave no finite number.")


def _why_undefined_ahead(run: Evidence) -> str | None:
    """Where the failed step took its gradient, which may be ahead of the run."""
    if run.objective.fit:
        return None
    at = Replay(run.plan).record(run.trace, run.steps).quantities.get("at")
    return None if at is None else run.objective.why_undefined(at)


def diverging(run: Evidence, trials: Trials) -> Verdict | None:
    if not stability.blows_up(run.trace):
        return None
    if linear := stability.stability(run.trace):
        each = "In the long run each" if any(stability.inertia(run.plan) or ()) else "Each"
        text = f"{each} step multiplies part of the error by {apart(linear.growth, 1.0)[0]}."
        return _blown_up(run, trials, "Diverging.", text)
    longer = trials.longer
    if longer and not run.is_clearly_lower(run.level, longer.level):
        return None
    text = f"The loss has grown from {number(run.first_loss)} to {number(run.loss)}."
    overflows = longer and longer.trace.status == "diverged"
    return _blown_up(run, trials, "Diverging." if overflows else "Growing.", text)


def _blown_up(run: Evidence, trials: Trials, headline: str, text: str) -> Verdict:
    def descends(trial: Evidence) -> bool:
        return not stability.blows_up(trial.trace) and trial.level < trial.first_loss

    cause, remedies = trials.confirmed(causes.of_overshooting(trials), descends)
    if not trials.scene.goal and (theorem := stability.why_unstable(run.trace)):
        scaled = remedies and remedies[0].label == causes.STANDARDIZE
        text, cause = theorem, cause if scaled else text
    return Verdict("diverging", headline, text, cause, remedies)


def perceptron(run: Evidence, trials: Trials) -> Verdict | None:
    """It ignores the loss, so only its mistakes count."""
    fit = run.objective.fit
    if not fit or not run.solver.mistake_driven:
        return None
    if not run.mistakes:
        when = f"after {counted(run.steps, 'step')}" if run.steps else "from the start"
        text = f"Every point is on its own side {when}, so the rule changes nothing more."
        return Verdict("converged", "No mistakes left.", text, healthy=True)
    text = f"It gets {run.mistakes:,} of {counted(fit.examples, 'point')} wrong."
    if run.analysis.separation != "complete":
        origin = "" if fit.train.intercept else " through the origin"
        why = f"No boundary{origin} separates the classes, so some point is always wrong."
        kind: Kind = "noise_floor" if run.plan.stochastic else "oscillating"
        return Verdict(kind, "Never settles.", text, why)
    sure = run.run.rule_name == "constant" and fit.constraint is None
    why = "The classes are separable" + (", so its mistakes must come to an end." if sure else ".")
    _, more = trials.confirmed([trials.more_steps], lambda trial: not trial.mistakes)
    return Verdict("converging", "Still correcting.", text, why, more, healthy=sure)


def fits_the_data(run: Evidence, trials: Trials) -> Verdict | None:
    """A network has no known minimum to be measured against, but it can run out of errors."""
    fit = run.objective.fit
    if not fit or fit.model.linear or (run.mistakes if fit.classifies else not run.r2 >= _GOOD_R2):
        return None
    text = run.score
    if fit.classifies and trials.budget and run.steps * fit.examples * fit.dimension < _AFFORDABLE:
        wrong = np.flatnonzero(fit.accuracies(run.trace.w[:]) < 1)
        text = f"{text[:-1]} from step {wrong.max(initial=-1) + 1:,}."
    return Verdict("converging", "Fits the data.", f"{text} {run.ending()}", healthy=True)


def converged(run: Evidence, trials: Trials) -> Verdict | None:
    if run.best is None or run.analysis.minimizer is None or not run.is_best(run.loss):
        return None
    # A minimum of 0 is seldom computed as exactly that.
    value = number(0.0 if abs(run.best) < 1e-16 * abs(run.first_loss) else run.best, 4)
    if run.at_rest:
        within = "in" if run.trace.status == "converged" else "within"
        reached = f"reached {run.goal}, {value}, {within} {counted(run.steps, 'step')}"
        text = reached if run.steps else f"starts at {run.goal}"
        headline = "Converged."
    elif run.steps and run.late_losses[-2:].max() <= run.best + run.rounding:
        headline = "Converged, to rounding."
        text = f"is as near {run.goal}, {value}, as rounding can tell"
    else:
        return None
    zeros = int(((run.last == 0) * run.objective.penalized).sum())
    if run.analysis.unique is False:
        why = "Other points are just as low."
    elif run.on_boundary:
        why = "It lies on the edge of the constraint."
    elif run.objective.l1 and zeros:
        why = f"L1 holds {counted(zeros, 'weight')} at exactly zero."
    else:
        why = stability.why_converges(run.trace)
    return Verdict("converged", headline, f"{run.subject} {text}.", why, healthy=True)


def at_rest(run: Evidence, trials: Trials) -> Verdict | None:
    """It has stopped somewhere other than the lowest point known."""
    if not run.at_rest:
        return None
    if bends := _saddle(run):
        peak = len(bends) == run.objective.dimension
        text = "The gradient vanishes here, but the surface curves down in "
        ways = "every" if peak else "one" if len(bends) == 1 else "more than one"
        text += f"{ways} direction (curvature {number(bends[0])})."
        why = "Newton's step seeks any flat point." if run.solver.second_order else ""
        return Verdict("saddle", "Stuck on a peak." if peak else "Stuck at a saddle.", text, why)
    if _in_local_minimum(run):
        text = f"It has come to rest with loss {number(run.loss, 4)}."
        return Verdict("converged", "In a local minimum.", text, _lower_elsewhere(run))
    text = f"The gradient is within the tolerance. {run.subject} is {run.placed(run.loss)}."
    share = math.sqrt(run.tolerance)
    if run.analysis.exact and run.loss - run.floor <= share * (run.first_loss - run.floor):
        return Verdict("converged", "Converged, to the tolerance.", text, healthy=True)
    headline = "Stopped short." if run.analysis.exact else "On flat ground."
    return Verdict("stalled", headline, text, *trials.confirmed(causes.of_slowness(trials)))


def _hessian_decides(run: Evidence) -> bool:
    """Whether its eigenvalues tell a saddle from a dip, where that is in doubt and affordable."""
    objective = run.objective
    free = objective.smooth and not objective.l1 and not run.on_boundary
    return free and not objective.convex and bool(objective.linear or not objective.fit)


def _saddle(run: Evidence) -> list[float]:
    return downward_curvatures(run.objective, run.last) if _hessian_decides(run) else []


def _in_local_minimum(run: Evidence) -> bool:
    if run.objective.convex:
        return False
    distances = norms(run.analysis.local_minima - run.last)
    listed = distances.min(initial=np.inf) <= 1e-6 * (1 + norm(run.last))
    return bool(listed) or (_hessian_decides(run) and is_strict_minimum(run.objective, run.last))


def _lower_elsewhere(run: Evidence) -> str:
    where = run.analysis.minimizer
    if where is None or run.best is None:
        return ""
    return f"The lowest value known is {apart(run.best, run.loss)[0]}, at {vector(where, most=3)}."


def trapped(run: Evidence, trials: Trials) -> Verdict | None:
    """It is closing in on a point that is not the lowest."""
    if run.objective.convex or not run.steps:
        return None
    if (end := trials.longer) and end.at_rest and not run.is_best(end.loss):
        text = f"{run.subject} ends at {number(run.loss)}, and more steps only take it to"
        if _saddle(end):
            text += f" a saddle at {vector(end.last, most=3)}."
            return Verdict("saddle", "Heading for a saddle.", text)
        if _in_local_minimum(end):
            text += f" a local minimum at {vector(end.last, most=3)}."
            return Verdict("stalled", "Trapped.", text, _lower_elsewhere(run))
    for dip in run.analysis.local_minima:
        bottom, now = run.objective.value(dip), norm(run.last - dip)
        nears = CLEARLY * now < norm(run.trace.w[run.steps // 2] - dip) and bottom <= run.loss
        stays = not end or norm(end.last - dip) <= now
        if nears and stays and not run.is_best(bottom) and not run.bounces:
            text = f"It ends {number(now, 2)} away from the one at {vector(dip, most=3)}."
            return Verdict("stalled", "Nearing a local minimum.", text, _lower_elsewhere(run))
    return None


def no_minimizer(run: Evidence, trials: Trials) -> Verdict | None:
    analysis, fit = run.analysis, run.objective.fit
    if not fit:
        text = f"The loss is {number(run.loss)} after {counted(run.steps, 'step')}."
        if analysis.has_minimizer is False:
            why = "Wherever the run gets to, this function is lower somewhere else."
            return Verdict("no_minimizer", "No minimum.", text, why)
        if analysis.minimizer is None and not run.bounces:
            why = "A search found no lowest point of this function."
            return Verdict("no_minimizer", "No minimum found.", text, why)
        return None
    if analysis.has_minimizer is not False:
        return None
    if not np.ptp(fit.train.y):
        headline = "One class"
        text = "Every point is of one class, so more confidence always lowers the loss."
    elif analysis.separation == "complete" and fit.plain:
        headline = "Separable"
        text = "Scaling up any w that separates the classes lowers the loss toward 0, never to it."
    else:
        headline = "Almost separable" if fit.linear else "Partly separable"
        text = "Some margins can grow while none shrinks, so the loss can fall for ever"
        text += "." if analysis.infimum is None else f", toward {number(analysis.infimum)}."
    lengths = norms(run.trace.w[[run.steps // 2, max(run.steps - 1, 0), -1]])
    growing = lengths[-1] > lengths[:-1].max()
    size = f"‖w‖ ends at {number(lengths[-1])}, still growing." if growing else ""

    def has_minimum(trial: Evidence) -> bool:
        return bool(trial.analysis.has_minimizer) and not stability.blows_up(trial.trace)

    _, remedies = trials.confirmed(causes.add_l2(trials), has_minimum)
    return Verdict("no_minimizer", f"{headline}: no minimiser.", text, size, remedies[:1])


def bouncing(run: Evidence, trials: Trials) -> Verdict | None:
    if theorem := stability.why_never_settles(run.trace):
        _, remedies = trials.confirmed(causes.of_overshooting(trials))
        return Verdict("oscillating", "Oscillating.", run.ending(), theorem, remedies)
    if not run.bounces or stability.why_converges(run.trace):
        return None
    longer, mean = trials.longer, run.late_losses.mean()
    if longer:
        fades = run.is_clearly_lower(longer.level, min(run.level, mean))
    else:
        earlier = run.objective.values(run.trace.w[run.plan.kept(run.late_steps // 2)])
        fades = run.is_clearly_lower(mean, earlier.mean())
    if fades:
        return None
    if not run.plan.stochastic:
        found = trials.confirmed(causes.of_bouncing(trials))
        return Verdict("oscillating", "Oscillating.", run.bouncing(), *found)
    noise, _ = trials.confirmed([causes.noise(trials)])
    if not (noise or run.best is None or run.average_is_lower):
        return None
    cause, remedies = trials.confirmed(causes.of_bouncing(trials))
    floor = noise and longer and longer.trace.status == "finished" and not run.ends_above_start
    headline, why = ("At its noise floor.", noise) if floor else ("Not settling.", cause or noise)
    return Verdict("noise_floor", headline, run.bouncing(), why, remedies)


def under_way(run: Evidence, trials: Trials) -> Verdict:
    """What is left: it is on its way, quickly or hardly at all."""
    if not run.steps:
        _, more = trials.confirmed([trials.more_steps])
        text = "The budget does not cover one step."
        return Verdict("stalled", "No steps taken.", text, "", more)
    text, longer, theorem = run.ending(), trials.longer, stability.why_converges(run.trace)
    if run.run.value_for("shrink") and run.run.rule_name != "constant":
        why = "λ outside α acts as an L2 penalty of λ/α, and α keeps changing."
        return Verdict("stalled", "A moving target.", text, why)
    arrives = trials.helps(longer) if longer else run.gains
    quick = run.is_clearly_lower(run.level, run.late_losses[0])
    if run.ends_above_start:
        changes = chain(causes.of_overshooting(trials), [trials.more_steps])
        cause, remedies = trials.confirmed(changes)
        kind: Kind = "converging" if arrives or theorem else "stalled"
        return Verdict(kind, "Above its start.", text, cause or theorem, remedies)
    if quick or (arrives and run.is_best(run.loss)):
        sure = run.best is not None and (arrives or theorem)
        _, more = trials.confirmed([trials.more_steps])
        headline = "Converging." if sure else "Descending."
        return Verdict("converging", headline, text, theorem, more, healthy=True)
    swings = bool((np.diff(run.late_losses) > 0).any())
    suspects = causes.of_overshooting if swings and arrives else causes.of_slowness
    cause, remedies = trials.confirmed(chain(suspects(trials), [trials.more_steps]))
    why = cause or stability.why_slow(run.trace)
    if arrives:
        why = why or theorem  # that it gets there in the end explains nothing about a stall
        headline = "Descending slowly." if run.best is None else "Converging slowly."
        headline = "Swinging." if run.loss > run.late_losses[0] else headline
        fine = why == theorem and run.is_clearly_lower(run.level, run.first_loss)
        return Verdict("converging", headline, text, why, remedies, healthy=fine)
    if run.plan.stochastic and longer and not (cause or stability.blows_up(longer.trace)):
        # Noise may have left it luckily low, so compare whole second halves as well.
        later = longer.late_losses.mean()
        if run.is_clearly_lower(later, run.late_losses.mean()):
            why = f"With {counted(longer.steps, 'step')} it hovers lower, {run.placed(later)}."
            return Verdict("converging", "Noisy descent.", run.bouncing(), why, healthy=True)
    if longer and not why and longer.trace.status == "finished":
        why = f"{counted(longer.steps, 'step')} would leave it {run.placed(longer.loss)}."
    return Verdict("stalled", "Not closing in." if swings else "Stalled.", text, why, remedies)


OUTCOMES = (
    diverged,
    diverging,
    perceptron,
    fits_the_data,
    converged,
    at_rest,
    trapped,
    no_minimizer,
    bouncing,
)
