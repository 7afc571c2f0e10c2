"""What can be measured of one ended run. Nothing here guesses at a cause."""

import math

import numpy as np

from gdviz.analysis.optimum import TIE
from gdviz.common.arrays import EPSILON, Array, Indices, norm, norms
from gdviz.common.lazy import lazy
from gdviz.common.text import counted, number
from gdviz.engine.scores import RegressionScores, scores
from gdviz.engine.stopping import Stopping, is_held_back
from gdviz.engine.trace import Trace

CLEARLY = 2.0  # the one standard of comparison: "clearly" means by this factor
LONGER = 10  # how many times the steps a run is given to show where it is going
_USUAL_TOLERANCE = 1e-10  # for a scene whose tolerance of 0 never lets a run stop


def apart(a: float, b: float, least: int = 3) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    digits = next((n for n in range(least, 12) if number(a, n) != number(b, n)), least)
    return number(a, digits), number(b, digits)


class Evidence:
    """The run is measured on the problem that it really solves, which `shrink` changes."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.plan, self.analysis = trace, trace.plan, trace.plan.target
        self.run, self.solver = self.plan.run, self.plan.solver
        self.objective, self.steps, self.last = self.analysis.objective, trace.steps, trace.w[-1]
        self.tolerance = self.plan.tolerance or _USUAL_TOLERANCE

    def sampled(self, first: int) -> Indices:
        """Steps from `first` to the last, in pairs, because an even stride would hide a zigzag."""
        cells = self.objective.examples * self.objective.dimension
        pairs = min(max(50_000 // cells, 8), 256)
        if self.steps - first < 2 * pairs:
            return np.arange(first, self.steps + 1)
        starts = np.linspace(first, self.steps - 1, pairs).astype(np.intp)
        if self.plan.thinned:  # any other step would have to be computed again
            starts[:-1] = self.plan.kept(starts[:-1]) // 2 * 2
            return np.union1d(starts, starts + 1)
        return (starts[:, None] + np.arange(2)).ravel()

    @lazy
    def late_steps(self) -> Indices:
        """From the run's second half."""
        return self.sampled(self.steps // 2)

    @lazy
    def late_losses(self) -> Array:
        return self.objective.values(self.trace.w[self.late_steps])

    @lazy
    def loss(self) -> float:
        return float(self.late_losses[-1])

    @lazy
    def first_loss(self) -> float:
        return self.objective.value(self.trace.w[0])

    @lazy
    def level(self) -> float:
        """The loss that it ends at: the mean over its last tenth, if that goes up and down."""
        if self.trace.status != "finished":
            return self.loss if self.trace.status == "converged" else math.inf
        tail = self.late_losses[self.late_steps >= self.steps - self.steps // 10]
        return self.loss if (np.diff(tail) <= 0).all() else float(tail.mean())

    @lazy
    def best(self) -> float | None:
        """The lowest value that the analysis knows of, unless the run has gone lower."""
        best = self.analysis.infimum
        beaten = best is not None and self.late_losses.min() < best - self._tie(best)
        return None if beaten else best

    @lazy
    def floor(self) -> float:
        """What progress is measured toward. Only `best` is ever quoted."""
        if self.best is not None or self.objective.fit:
            return self.best or 0.0
        lowest = float(self.late_losses.min())
        dips = self.objective.values(self.analysis.local_minima)
        below = dips[dips <= lowest + self._tie(lowest)]
        return float(below.max()) if len(below) else lowest - abs(self.first_loss - lowest)

    def is_clearly_lower(self, value: float, than: float) -> bool:
        return bool(value < than and CLEARLY * (value - self.floor) < than - self.floor)

    def is_best(self, value: float) -> bool:
        return self.best is not None and value <= self.best + self._tie(self.best)

    def _tie(self, value: float) -> float:
        return TIE * max(abs(value), min(abs(self.first_loss), 1e-3)) + self.rounding

    @lazy
    def rounding(self) -> float:
        """A difference below this is lost in the rounding of the loss."""
        # A run that was thrown far away has huge rounding errors, but is not near for that.
        near = self.analysis.minimizer
        slip = 16 * EPSILON * np.abs(self.plan.start if near is None else near)
        if self.objective.fit and not self.objective.linear:
            bound: Array | None = np.array([[self.analysis.L or 0.0]])
            slip = norms(slip[None])
        else:  # weight by weight, since their units may differ
            bound = self.objective.curvature_bound()
        bowl = 0.0 if bound is None else float(slip @ np.abs(bound) @ slip)
        size = abs(self.analysis.infimum or 0.0)
        error = 16 * EPSILON * size + bowl + 2 * math.sqrt(bowl * size)
        return error if math.isfinite(error) else 0.0

    @lazy
    def at_rest(self) -> bool:
        """The run has passed the stopping test, whether or not the scene let it stop."""
        if self.trace.status != "finished":
            return self.trace.status == "converged"
        # A run that only passes through a flat point, as momentum may, was elsewhere just before.
        if norm(self.last - self.trace.w[max(self.steps - 1, 0)]) > 1e-6 * (1 + norm(self.last)):
            return False
        stopping = Stopping(self.plan, self.tolerance)
        return stopping.first_converged(self.last[None], None) is not None

    @lazy
    def on_boundary(self) -> bool:
        return is_held_back(self.objective, self.last, self.objective.gradient(self.last))

    @lazy
    def ends_above_start(self) -> bool:
        """A start outside the constraint may be lower than any point allowed, so it is moved."""
        objective, start = self.objective, self.first_loss
        if objective.constraint:
            start = max(objective.value(objective.project(self.trace.w[0])), start)
        return self.loss > start + self._tie(start)

    @lazy
    def gains(self) -> bool:
        """At the pace of its second half, a longer run would get clearly lower."""
        heights = np.maximum(self.late_losses - self.floor, 0.0)
        if len(heights) < 2:
            return False
        half = (len(heights) + 1) // 2
        earlier, later = heights[:half].mean(), heights[half:].mean()
        return bool(CLEARLY * (later / earlier) ** (4 * (LONGER - 1)) < 1)

    @lazy
    def bounces(self) -> bool:
        """Its loss goes up about as much as down, or it doubles back and gains nothing."""
        if self.steps < 4:
            return False
        if self.run.rule.decays and self.is_clearly_lower(self.level, self.late_losses.mean()):
            return False
        changes = np.diff(self.late_losses)
        less, more = sorted([changes[changes > 0].sum(), -changes[changes < 0].sum()])
        if CLEARLY * less > more > len(changes) * (self.rounding + 16 * EPSILON * abs(self.loss)):
            return True
        recent = self.trace.w[-1 - min(self.steps // 4, 4 if self.plan.thinned else 128) * 2 :]
        travelled = norms(np.diff(recent, axis=0)).sum()
        moves = travelled > math.sqrt(EPSILON) * norm(self.last)
        return bool(moves and travelled > CLEARLY * norm(recent[-1] - recent[0]) and not self.gains)

    @property
    def average_is_lower(self) -> bool:
        """The mean of its late iterates is clearly better than they are."""
        centre = self.trace.w[self.late_steps].mean(axis=0)
        return self.is_clearly_lower(self.objective.value(centre), self.late_losses.mean())

    @lazy
    def mistakes(self) -> int:
        fit = self.objective.fit
        assert fit
        return round(fit.examples * (1 - fit.accuracies(self.last[None])[0]))

    @lazy
    def r2(self) -> float:
        """Of a regression, on the training rows. NaN where it has none."""
        scored = scores(self.objective.fit, self.last)
        r2 = scored.train.r2 if scored and isinstance(scored.train, RegressionScores) else None
        return math.nan if r2 is None else r2

    @lazy
    def test_losses(self) -> tuple[Indices, Array] | None:
        """Steps of the whole run, and the held-out rows' loss at each."""
        test = self.objective.fit and self.objective.fit.on_test_rows()
        if not test:
            return None
        early = np.geomspace(1, self.steps + 1, 32).astype(np.intp) - 1
        steps = np.union1d(self.plan.kept(early), self.sampled(0))
        return steps, test.values(self.trace.w[steps])

    # The same in words. Every number can be read off the convergence plot.

    @property
    def score(self) -> str:
        """Of a fit, as the scores view has it."""
        fit = self.objective.fit
        assert fit
        if not fit.classifies:
            r2 = apart(self.r2 * (abs(self.r2) > 5e-4), 1.0)[0]
            return self.ending() if math.isnan(self.r2) else f"R² is {r2}."
        if self.mistakes and not np.ptp(fit.predict(self.last, fit.train.data.x), axis=0).any():
            return "Every point is a tie."
        right = f"{fit.examples - self.mistakes:,} of" if self.mistakes else "all"
        points = counted(fit.examples, "training point" if fit.train.test_count else "point")
        return f"It gets {right} {points} right."

    @property
    def subject(self) -> str:
        if self.analysis is self.plan.analysis:
            return "The loss"
        return f"λ outside α acts as L2 = {number(self.objective.l2)}, and that loss"

    @property
    def goal(self) -> str:
        if self.analysis.minimizer is None:
            return f"its limit of {number(self.floor)}"
        if self.analysis is not self.plan.analysis and self.analysis.exact:
            return "its minimum"
        return "the minimum" if self.analysis.exact else "the lowest value known"

    def height(self, value: float) -> str:
        return number(value) if self.best is None else number(max(value - self.best, 0.0), 2)

    def placed(self, value: float) -> str:
        """As in: 0.4 above the minimum."""
        height = self.height(value)
        return f"at {height}" if self.best is None else f"{height} above {self.goal}"

    def ending(self) -> str:
        """Where the loss ends, with a rate if one rate held through the second half."""
        ends, losses = f"{self.subject} ends {self.placed(self.loss)}", self.late_losses
        steps = self.late_steps
        rates = -np.diff(np.log(losses - self.floor)) / np.diff(steps)
        if self.best is not None and len(rates) > 1 and 0 < rates.max() < CLEARLY * rates.min():
            span = int(steps[-1] - steps[0])
            factor = ((self.loss - self.best) / (losses[0] - self.best)) ** (1 / span)
            rate = f"{number(100 - 100 * factor, 2)}%" if factor < 1 - 1e-5 else "less than 0.001%"
            rate = rate if factor > 0.1 else f"{number(1 / factor, 2)}-fold"
            return f"{ends}, shrinking {rate} a step over the last {counted(span, 'step')}."
        late = self.steps > 1 and not self.ends_above_start
        before, when = (losses[0], "at halfway") if late else (self.first_loss, "at the start")
        if self.height(before) == self.height(self.loss) or before < self.floor:
            return f"{ends}."
        way = "up" if self.loss > before else "down"
        return f"{ends}, {way} from {self.height(before)} {when}."

    def bouncing(self) -> str:
        losses = self.late_losses
        if self.plan.stochastic:
            above = "" if self.best is None else f" above {self.goal}"
            return f"{self.subject} hovers about {self.height(losses.mean())}{above}."
        low, high = self.height(losses.min()), self.placed(losses.max())
        if low == self.height(losses.max()):
            return f"It keeps bouncing. {self.subject} stays {high}."
        return f"{self.subject} keeps bouncing, from {low} to {high.removeprefix('at ')}."
