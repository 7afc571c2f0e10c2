"""What may be wrong with a fit however well its run went. Each amends a verdict, or gives None."""

from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from gdviz.analysis.whitening import whitening_of
from gdviz.common.errors import InputError
from gdviz.common.text import counted, number
from gdviz.scene.edits import with_problem
from gdviz.theory import causes
from gdviz.theory.evidence import Evidence
from gdviz.theory.networks import why_network_fails
from gdviz.theory.outcomes import Verdict
from gdviz.theory.trials import Change, Trials

_MOST_NAMES = 4


def collinear(verdict: Verdict, run: Evidence, trials: Trials) -> Verdict | None:
    fit = run.objective.fit
    if not fit or fit.l2 or run.solver.mistake_driven or run.analysis.unique is not False:
        return None
    train = fit.train
    if fit.examples < train.dimension:
        why = f"{counted(fit.examples, 'point')} cannot fix {counted(fit.dimension, 'weight')}."
    elif (null := whitening_of(train).null).size:
        names = [causes.quoted(name) for name in train.features.names(train.data.features)]
        names[: train.intercept] = ["the intercept"] * train.intercept
        *rest, last = (names[j] for j in np.roll(np.flatnonzero(null[:, 0]), -int(null[0, 0] != 0)))
        if len(rest) >= _MOST_NAMES:
            rest, last = rest[: _MOST_NAMES - 1], f"{len(rest) + 2 - _MOST_NAMES} more"
        which = f"{', '.join(rest)} and {last} are collinear" if rest else f"{last} is all zeros"
        why = f"{which}, so the minimiser is not unique."
    else:
        return None
    return replace(verdict, reason=why if verdict.healthy else f"{verdict.reason} {why}".strip())


def no_intercept(verdict: Verdict, run: Evidence, trials: Trials) -> Verdict | None:
    fit = run.objective.fit
    if not (trials.budget and fit and fit.classifies) or fit.train.intercept:
        return None
    if run.analysis.separation in (None, "complete"):
        return None
    change = Change("Add intercept", partial(with_problem, intercept=True))
    try:
        if trials.analysis(change.apply(trials.scene)).separation != "complete":
            return None
    except InputError:  # one more weight is past a limit
        return None
    _, remedy = trials.confirmed([change], lambda trial: trial.mistakes < run.mistakes)
    if fit.dimension == 1 and not remedy:  # one weight is seldom an oversight
        return None
    why = "The classes are separable, but not through the origin: the intercept is off."
    if verdict.healthy:
        return Verdict(verdict.kind, "Needs an intercept.", verdict.measured, why, remedy)
    return replace(verdict, reason=why, remedies=(remedy + verdict.remedies)[:2])


def overfitting(verdict: Verdict, run: Evidence, trials: Trials) -> Verdict | None:
    """Since the test loss was lowest, it has risen by more than the training loss has fallen."""
    if run.test_losses is None or verdict.kind in ("oscillating", "noise_floor"):
        return None
    steps, losses = run.test_losses
    step, low, now = int(steps[losses.argmin()]), float(losses.min()), float(losses[-1])
    fall = run.objective.value(run.trace.w[step]) - run.loss
    if not 0 < fall < now - low or number(low, 2) == number(now, 2):
        return None
    time = run.plan.pace.time_of(step, trials.scene.clock)
    stop = Change("Stop early", lambda scene: scene.replace(steps=time)) if step else None

    def tests_better(trial: Evidence) -> bool:
        """It wins back most of the rise."""
        return trial.test_losses is not None and trial.test_losses[1][-1] < (low + now) / 2

    _, remedies = trials.confirmed(chain([stop], causes.add_l2(trials)), tests_better)
    rise = f"test loss has risen from {number(low, 2)} at step {step:,} to {number(now, 2)}"
    if verdict.kind in ("converging", "stalled"):
        text = f"The {rise}, while the training loss fell to {number(run.loss, 2)}."
        return Verdict("overfitting", "Overfitting.", text, "", remedies)
    remedies = remedies or verdict.remedies
    return replace(verdict, reason=f"The {rise}.", remedies=remedies, healthy=False)


CAVEATS = (collinear, no_intercept, why_network_fails, overfitting)
