"""Whether a run has converged."""

import math

import numpy as np

from gdviz.common.arrays import EPSILON, Array, Mask, norm, norms
from gdviz.common.lazy import lazy
from gdviz.engine.plan import RunPlan
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective
from gdviz.solvers.second_order import pseudo_solve

_STANDSTILL = 1e-10


class Stopping:
    def __init__(self, plan: RunPlan, tolerance: float | None = None) -> None:
        self._plan, self._tolerance = plan, tolerance or plan.tolerance
        self._objective = plan.target.objective

    @lazy
    def can_rest(self) -> bool:
        """False for a network under a loss that falls for ever: it may have no minimiser."""
        fit = self._objective.fit
        endless = fit and fit.loss.never_zero and fit.plain
        return self._objective.finds_minimum or not endless

    def first_converged(self, points: Array, gradients: Array | None) -> int | None:
        """The first of `points` at which to stop. `gradients` are the scene's own, if known."""
        if self._plan.solver.mistake_driven and (fit := self._objective.fit):
            return next(iter(np.flatnonzero(fit.accuracies(points) == 1).tolist()), None)
        gradients = self._gradients(points, gradients)
        flat = np.flatnonzero(self._is_small(points, gradients)).tolist()
        # One at a time, since each may cost a Hessian and the first is usually the one.
        return next((i for i in flat if self._is_near_rest(points[[i]], gradients[[i]])[0]), None)

    def converged(self, points: Array, gradients: Array | None, after: Array) -> Mask:
        """The same test, of one point from each of many runs, whose next steps go to `after`."""
        if self._plan.solver.mistake_driven and (fit := self._objective.fit):
            return fit.accuracies(points) == 1
        gradients = self._gradients(points, gradients)
        flat = self._is_small(points, gradients)
        # A run that has all but stopped ends where it is either way, and is spared a Hessian.
        if (moving := flat & ~(np.abs(after - points).max(axis=1) <= _STANDSTILL)).any():
            flat[moving] = self._is_near_rest(points[moving], gradients[moving])
        return flat

    def _gradients(self, points: Array, known: Array | None) -> Array:
        same = self._objective is self._plan.objective
        return known if same and known is not None else self._objective.gradients(points)

    def _is_small(self, points: Array, gradients: Array) -> Mask:
        objective = self._objective
        slack = np.abs(objective.gradient_mappings(points, gradients)) - self._rounding(points)
        slack = np.maximum(slack, 0.0) / self._units
        small = slack.max(axis=1, initial=0.0) <= self._tolerance  # far cheaper than the norms
        small[small] = norms(slack[small]) <= self._tolerance
        endless = small.any() and objective.fit and self._plan.target.has_minimizer is False
        return small & (self.can_rest and not endless)

    @lazy
    def _units(self) -> Array | float:
        """A gradient's ordinary size, where the problem's units make that less than 1."""
        objective, start = self._objective, self._plan.start
        if fit := objective.fit:
            sizes = self._column_sizes * self._slope_size(fit)
            return np.where(sizes > 0, np.minimum(sizes, 1.0), 1.0)
        axes = max(norm(start), 1.0) * np.eye(len(start))
        slopes = norms(objective.gradients(np.vstack([start, start + axes, start - axes])))
        return min(slopes[np.isfinite(slopes)].max(initial=0.0), 1.0) or 1.0

    @lazy
    def _column_sizes(self) -> Array:
        """The root mean square of what each weight multiplies. A hidden unit's counts as 1."""
        fit = self._objective.fit
        assert fit
        sizes, train = np.ones(fit.dimension), fit.train
        columns = np.minimum(np.sqrt(np.diag(train.gram) / train.count), train.column_peaks)
        fit.model.layout[0].matrix(sizes)[:] = columns
        return sizes

    def _slope_size(self, fit: FitObjective) -> float:
        """The slope of one example's loss when it is fitted badly."""
        if fit.loss.on_margin:
            return 1.0
        error = self._target_size or self._column_sizes @ np.abs(self._plan.start) or 1.0
        return float(fit.loss.slope(np.array(error)))

    @lazy
    def _target_size(self) -> float:
        assert self._objective.fit
        return float(np.abs(self._objective.fit.train.y).mean())

    def _rounding(self, points: Array) -> Array | float:
        """The noise in a computed gradient. In large units it is above any tolerance."""
        fit = self._objective.fit
        if not fit or fit.loss.max_curvature is None or not fit.model.linear:
            return 0.0
        scores = np.abs(points) @ self._column_sizes + self._target_size
        slopes = np.minimum(scores, np.abs(fit.loss.slope(-np.maximum(scores, 1.0))))
        return 4 * EPSILON * fit.scale * fit.examples * np.outer(slopes, self._column_sizes)

    def _is_near_rest(self, points: Array, gradients: Array) -> Mask:
        """On a plateau the gradient is tiny too, but Newton's step is still long."""
        objective, near = self._objective, np.ones(len(points), dtype=bool)
        if objective.l1 or objective.constraint is not None:
            near = ~self._can_still_fall(points, gradients)
        settled = objective.fit and (objective.convex or not objective.linear)
        if settled or not objective.smooth or objective.l1:
            return near
        if (free := near & ~held_back(objective, points, gradients)).any():
            distances = norms(pseudo_solve(objective.hessian(points[free]), gradients[free]))
            limits = max(1e-3, math.sqrt(self._tolerance)) * (1 + norms(points[free]))
            near[free] = ~(distances > limits)
        return near

    def _can_still_fall(self, points: Array, gradients: Array) -> Mask:
        """In mixed units the gradient mapping's one step is lost in rounding for some weights."""
        objective = self._objective
        if objective.weight_curvatures is None:
            return np.zeros(len(points), dtype=bool)
        curvatures = objective.dimension * np.abs(objective.weight_curvatures)
        steps = 1 / np.where(curvatures > 0, curvatures, np.inf)
        here = objective.values(points)
        there = objective.values(objective.prox(points - steps * gradients, steps))
        size = abs(objective.value(self._plan.start)) + np.abs(here)
        return here - there > max(self._tolerance, 1e-12) * size


def held_back(objective: Objective, points: Array, gradients: Array) -> Mask:
    """Where the constraint blocks the way down."""
    if objective.constraint is None:
        return np.zeros(len(points), dtype=bool)
    sizes, slopes = (np.where(n > 0, n, 1.0)[:, None] for n in map(norms, (points, gradients)))
    nudged = points - 1e-6 * sizes * gradients / slopes
    return (objective.project(nudged) != nudged).any(axis=1)


def is_held_back(objective: Objective, w: Array, g: Array) -> bool:
    return bool(held_back(objective, w[None], g[None])[0])
