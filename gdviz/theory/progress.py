"""How a run was doing toward its end, from its loss at a few dozen steps."""

import math

import numpy as np

from gdviz.common.arrays import EPSILON, Array, Indices, norm, norms
from gdviz.common.lazy import lazy
from gdviz.engine.stopping import Stopping, is_held_back
from gdviz.engine.trace import Trace
from gdviz.solvers.second_order import pseudo_solve

_USUAL_TOLERANCE = 1e-10  # for a scene whose tolerance of 0 never lets a run stop
_LAST_MOVES = 256


class Progress:
    """It is judged on the problem that the run really solves, which `shrink` changes."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.plan, self.target = trace, trace.plan, trace.plan.target
        self.objective, self.steps, self.last = self.target.objective, trace.steps, trace.w[-1]

    @lazy
    def sampled(self) -> Indices:
        """Steps of the run's second, third and last quarter, a row each, in neighbouring pairs."""
        small = self.objective.examples * self.objective.dimension <= 100_000
        pairs = 12 if small and self.plan.stochastic else 4 if small else 2
        ends = np.ceil(self.steps * (0.25 + 0.75 * np.arange(1, 3 * pairs + 1) / (3 * pairs)))
        return np.maximum(ends[:, None] - [1, 0], 0).astype(np.intp).reshape(3, -1)

    @lazy
    def losses(self) -> Array:
        return self.objective.values(self.trace.w[self.sampled.ravel()]).reshape(3, -1)

    @property
    def loss(self) -> float:
        return float(self.losses[-1, -1])

    @lazy
    def gradient_norm(self) -> float:
        return float(self.objective.gradient_norms(self.last[None])[0])

    @lazy
    def curvatures(self) -> Array | None:
        """At the last iterate, least first. None where a kink or a constraint has a say."""
        objective = self.objective
        if not objective.smooth or objective.l1 or self.on_boundary:
            return None
        if not np.isfinite(self._hessian).all():
            return None
        curvatures = np.linalg.eigvalsh(self._hessian)
        return np.where(np.abs(curvatures) > 1e-12 * np.abs(curvatures).max(), curvatures, 0.0)

    @lazy
    def newton_step(self) -> Array:
        """From the last iterate back to where its quadratic model is flat."""
        return pseudo_solve(self._hessian, self.objective.gradient(self.last))

    @lazy
    def _hessian(self) -> Array:
        return self.objective.hessian(self.last)

    def is_within(self, distance: float, share: float) -> bool:
        return distance <= share * (1 + norm(self.last))

    @lazy
    def on_boundary(self) -> bool:
        return is_held_back(self.objective, self.last, self.objective.gradient(self.last))

    @lazy
    def floor(self) -> float | None:
        """The value that the run is heading for: the minimum, or else that of its own basin."""
        if self.objective.convex:
            return self.target.infimum
        minima = self.target.local_minima
        values, distances = self.objective.values(minima), norms(minima - self.last)
        lowest = self.losses.min()
        distances[~(values <= lowest + 1e-9 * abs(lowest))] = np.inf
        if self.curvatures is not None and self.curvatures[0] > 0:
            ahead = norm(self.newton_step)
            unlisted = not self.is_within(distances.min(initial=np.inf) - 10 * ahead, 1e-6)
            bottom = self.last - self.newton_step
            # Toward an inflection, as on x³, the curvature fades and there is no bottom.
            bends = [
                self.newton_step @ h @ self.newton_step
                for h in (self._hessian, self.objective.hessian(bottom))
            ]
            if unlisted and self.is_within(ahead, 0.01) and bends[1] >= 0.9 * bends[0]:
                return self.objective.value(bottom)
        return float(values[distances.argmin()]) if np.isfinite(distances).any() else None

    @lazy
    def gaps(self) -> Array:
        """The sampled losses above the floor; without one, above the lowest of them."""
        return np.maximum(
            self.losses - (self.losses.min() if self.floor is None else self.floor), 0
        )

    @lazy
    def levels(self) -> list[float]:
        """The mean gap in each sampled quarter."""
        return self.gaps.mean(axis=1).tolist()

    @lazy
    def rounding(self) -> float:
        """A gap below this is lost in the rounding of the loss."""
        # A run that was thrown far away has huge rounding errors, but is not near for that.
        near = self.target.minimizer if self.target.unique else None
        slip = 16 * EPSILON * np.abs(self.last if near is None else near)
        bound = self.objective.curvature_bound()
        bowl = 0.0 if bound is None else float(slip @ np.abs(bound) @ slip)
        return 16 * EPSILON * abs(self.loss) + bowl + 2 * math.sqrt(bowl * abs(self.loss))

    @property
    def at_rounding_floor(self) -> bool:
        return self.floor is not None and self.gaps[-1, -2:].max() <= self.rounding < math.inf

    @property
    def tolerance(self) -> float:
        return self.plan.tolerance or _USUAL_TOLERANCE

    @lazy
    def at_rest(self) -> bool:
        """The run has converged, whether or not the scene's tolerance let it stop."""
        if self.trace.status != "finished":
            return self.trace.status == "converged"
        stopping = Stopping(self.plan, self.tolerance)
        if stopping.first_converged(self.last[None], None) is None:
            return False
        # A run that only passes through the minimiser, as momentum may, was elsewhere just before.
        return self.plan.solver.mistake_driven or self.is_within(self._moves[-1:].sum(), 1e-6)

    @lazy
    def _recent(self) -> Array:
        return self.trace.w[-1 - min(max(self.steps // 4, 2), _LAST_MOVES) :]

    @lazy
    def _moves(self) -> Array:
        return norms(np.diff(self._recent, axis=0))

    @property
    def frozen(self) -> bool:
        """Its latest steps have not changed w at all, and not just by the luck of the draw."""
        enough = min(self.plan.pace.steps_per_epoch, _LAST_MOVES)
        return len(self._moves) >= enough and not self._moves.any()

    @property
    def stride(self) -> float:
        """How far its latest steps have taken it, a step."""
        return norm(self._recent[-1] - self._recent[0]) / max(len(self._moves), 1)

    @lazy
    def _late(self) -> Array:
        """The gaps of the second half, in order of time."""
        return self.gaps.ravel()[np.argsort(self.sampled, axis=None)][self.gaps.shape[1] - 1 :]

    @property
    def falls_steadily(self) -> bool:
        return bool((np.diff(self._late) <= 0).all() and self._late[-1] < self._late[0])

    @lazy
    def bounces(self) -> bool:
        """It keeps doubling back, or its loss goes up as well as down."""
        doubles_back = norm(self._recent[-1] - self._recent[0]) < 0.3 * self._moves.sum()
        late = self._late[1:]
        changes, least = np.diff(late), max(1e-3 * late.max(), self.rounding)
        return self.steps >= 4 and bool(doubles_back or min(changes.max(), -changes.min()) > least)

    @property
    def closes_in(self) -> bool:
        """The gap is clearly shrinking, even if it bounces."""
        early, middle, late = self.levels
        if self.plan.stochastic:  # ask for more, which noise alone seldom gives
            return late < middle / 2 < early / 4 or late < min(middle, early / 8)
        new_low = self.gaps[-1, -2:].min() < self.gaps[:2].min() / 2 and late < middle < early
        return new_low or (late < 0.75 * early and late < 0.95 * middle)

    @property
    def drifts_down(self) -> bool:
        """Its bounces ride on a steady fall."""
        early, middle, late = self.levels
        lows = self.gaps.min(axis=1)
        falls = late < 0.97 * middle < 0.97**2 * early and lows[2] < lows[1] < lows[0]
        return bool(falls) and not self.circles_floor

    @lazy
    def circles_floor(self) -> bool:
        """The average of its late iterates is much better than they are."""
        if self.floor is None or self.steps < 8:
            return False
        half = self.trace.w[self.steps // 2 :]
        centre = half[:: len(half) // 1000 + 1].mean(axis=0)
        return bool(self.objective.value(centre) - self.floor < 0.6 * self.gaps[1:].mean())

    @property
    def scatters(self) -> bool:
        """The loss varies more than any trend in it explains."""
        early, middle, late = self.levels
        spread = self.gaps[1:].std() / self.gaps[1:].mean()
        no_trend = (late > 0.9 * early and spread > 0.1) or (late > 0.6 * middle and spread > 0.3)
        return self.bounces and bool(no_trend)

    @lazy
    def first_loss(self) -> float:
        return self.objective.value(self.trace.w[0])

    @lazy
    def ends_above_start(self) -> bool:
        """A start outside the constraint may be lower than any point allowed, so it is moved."""
        allowed = self.objective.value(self.objective.project(self.trace.w[0]))
        return self.loss > max(allowed, self.first_loss) + 1e-9 * abs(allowed)

    @property
    def worse_than_start(self) -> bool:
        return bool(self.losses[-1].mean() > self.first_loss + abs(self.first_loss))

    @lazy
    def half(self) -> tuple[int, float, float]:
        """About half the run's steps, and the gap before and after them: means, if noisy."""
        if self.is_noisy:
            return self.steps // 2, self.levels[0], self.levels[-1]
        if self.steps == 1:
            return 1, self.gaps[-1, -1] + self.first_loss - self.loss, self.gaps[-1, -1]
        return self.steps - int(self.sampled[0, -1]), self.gaps[0, -1], self.gaps[-1, -1]

    @property
    def is_noisy(self) -> bool:
        """The loss at a single step says little."""
        wobbles = self.plan.stochastic or self.bounces
        return self.steps >= 8 and wobbles and not self.falls_steadily

    @property
    def stalls(self) -> bool:
        """At this pace it would need a hundred times the steps, and over ten thousand."""
        steps, before, after = self.half
        if self.floor is None:
            before, after = before + abs(self.loss), after + abs(self.loss)
        return self.frozen or (
            steps > 0 and abs(before - after) <= min(0.01, 1e-4 * steps) * before
        )
