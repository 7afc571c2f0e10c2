"""Whether a run has converged."""

import math

import numpy as np

from gdviz.common.arrays import EPSILON, Array, norm, norms
from gdviz.common.lazy import lazy
from gdviz.engine.plan import RunPlan
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective
from gdviz.solvers.second_order import pseudo_solve


class Stopping:
    def __init__(self, plan: RunPlan, tolerance: float | None = None) -> None:
        self._plan, self._tolerance = plan, tolerance or plan.tolerance
        self._objective = plan.target.objective

    def first_converged(self, points: Array, gradients: Array | None) -> int | None:
        """The first of `points` at which to stop. `gradients` are the scene's own, if known."""
        objective = self._objective
        if self._plan.solver.mistake_driven and isinstance(objective, FitObjective):
            return next(iter(np.flatnonzero(objective.accuracies(points) == 1).tolist()), None)
        if gradients is None or objective is not self._plan.objective:
            gradients = objective.gradients(points)
        slack = np.abs(objective.gradient_mappings(points, gradients)) - self._rounding(points)
        small = np.flatnonzero(norms(np.maximum(slack, 0.0) / self._units) <= self._tolerance)
        on_data = isinstance(objective, FitObjective)
        if not len(small) or (on_data and self._plan.target.has_minimizer is False):
            return None
        return next(
            (i for i in small.tolist() if self._is_near_rest(points[i], gradients[i])), None
        )

    @lazy
    def _units(self) -> Array | float:
        """A gradient's ordinary size, where the problem's units make that less than 1."""
        objective, start = self._objective, self._plan.start
        if isinstance(objective, FitObjective):
            sizes = self._column_sizes * self._slope_size(objective)
            return np.where(sizes > 0, np.minimum(sizes, 1.0), 1.0)
        axes = max(norm(start), 1.0) * np.eye(len(start))
        slopes = norms(objective.gradients(np.vstack([start, start + axes, start - axes])))
        return min(slopes[np.isfinite(slopes)].max(initial=0.0), 1.0) or 1.0

    @lazy
    def _column_sizes(self) -> Array:
        """Each column's root mean square."""
        assert isinstance(self._objective, FitObjective)
        train = self._objective.train
        return np.minimum(np.sqrt(np.diag(train.gram) / train.count), train.column_peaks)

    def _slope_size(self, objective: FitObjective) -> float:
        """The slope of one example's loss when it is fitted badly."""
        if objective.loss.on_margin:
            return 1.0
        error = self._target_size or self._column_sizes @ np.abs(self._plan.start) or 1.0
        return float(objective.loss.slope(np.array(error)))

    @lazy
    def _target_size(self) -> float:
        assert isinstance(self._objective, FitObjective)
        y = self._objective.train.y
        return float(np.abs(y).mean())

    def _rounding(self, points: Array) -> Array | float:
        """The noise in a computed gradient. In large units it is above any tolerance."""
        objective = self._objective
        if not isinstance(objective, FitObjective) or objective.loss.max_curvature is None:
            return 0.0
        scores = np.abs(points) @ self._column_sizes + self._target_size
        slopes = np.minimum(scores, np.abs(objective.loss.slope(-np.maximum(scores, 1.0))))
        weight = objective.scale * objective.examples
        return 4 * EPSILON * weight * np.outer(slopes, self._column_sizes)

    def _is_near_rest(self, w: Array, g: Array) -> bool:
        """On a plateau the gradient is tiny too, but Newton's step is still long."""
        objective = self._objective
        if (objective.l1 or objective.constraint is not None) and self._can_still_fall(w, g):
            return False
        convex_fit = objective.convex and isinstance(objective, FitObjective)
        if convex_fit or not objective.smooth or objective.l1 or is_held_back(objective, w, g):
            return True
        distance = norm(pseudo_solve(objective.hessian(w), g))
        return not distance > max(1e-3, math.sqrt(self._tolerance)) * (1 + norm(w))

    def _can_still_fall(self, w: Array, g: Array) -> bool:
        """In mixed units the gradient mapping's one step is lost in rounding for some weights."""
        objective, bound = self._objective, self._objective.curvature_bound()
        if bound is None:
            return False
        curvatures = len(w) * np.abs(np.diag(bound))
        steps = 1 / np.where(curvatures > 0, curvatures, np.inf)
        trial = objective.prox(w - steps * g, steps)  # type: ignore[arg-type]
        start, here, there = objective.values(np.array([self._plan.start, w, trial]))
        return bool(here - there > max(self._tolerance, 1e-12) * (abs(start) + abs(here)))


def is_held_back(objective: Objective, w: Array, g: Array) -> bool:
    """The constraint blocks the way down from w, where the gradient is g."""
    if objective.constraint is None:
        return False
    nudged = w - 1e-6 * (norm(w) or 1.0) * g / (norm(g) or 1.0)
    return not np.array_equal(objective.project(nudged), nudged)
