"""The way down from one point of a formula, smooth or not, within its constraint."""

from dataclasses import dataclass

import numpy as np

from gdviz.analysis.active_set import constrained_least_squares
from gdviz.common.arrays import EPSILON, Array, norm
from gdviz.common.interrupt import checkpoint
from gdviz.objectives.objective import Objective

_HORIZON = 1e15  # a search that gets this far has found no bottom
_CLOSE_LOOK = 1e-3


@dataclass
class Budget:
    """Evaluations of the formula or its derivatives. A count gives one answer on every machine."""

    left: int


def local_minimum(
    objective: Objective, w: Array, radius: float, budget: Budget
) -> tuple[Array, bool]:
    """Descend from `w`, looking `radius` away at first. True if it came to rest."""
    if objective.smooth:
        w, converged = _newton(objective, w, radius, budget)
        if converged:
            return w, True
    for _ in range(40):
        value = objective.value(w)
        lost = not np.isfinite(value) or (norm(w) > _HORIZON and not objective.constraint)
        if lost or budget.left <= 0:
            break
        end = _ellipsoid(objective, w, radius, budget)
        gain, distance = value - objective.value(end), norm(end - w)
        if gain > 4 * EPSILON * abs(value) and distance > 1e-12 * norm(w):
            w, radius = end, max(8 * distance, radius / 8)
        elif objective.convex or radius <= _CLOSE_LOOK:
            return (end if gain else w), bool(np.isfinite(gain))
        else:  # a wide ellipse can miss the way along a curved valley
            radius = max(radius / 100, _CLOSE_LOOK)
    return w, False


def is_strict_minimum(objective: Objective, w: Array) -> bool:
    """It curves up every way, and as much where Newton's step lands. At x³ the curvature fades."""
    hessian = objective.hessian(w)
    if not np.isfinite(hessian).all():
        return False
    least, most = np.linalg.eigvalsh(hessian)[[0, -1]]
    if not least > 1e-12 * most:
        return False
    there = objective.hessian(w - np.linalg.solve(hessian, objective.gradient(w)))
    return bool(np.isfinite(there).all() and np.linalg.eigvalsh(there)[0] > 0.9 * least)


def downward_curvatures(objective: Objective, w: Array) -> list[float]:
    """The Hessian's negative eigenvalues along whose axes both neighbours of `w` are lower."""
    hessian = objective.hessian(w)
    if not np.isfinite(hessian).all():
        return []
    bends, axes = np.linalg.eigh(hessian)
    moves = _CLOSE_LOOK * (1 + norm(w)) * axes.T
    higher = np.maximum(objective.values(w + moves), objective.values(w - moves))
    value = objective.value(w)
    return [
        float(bend) for bend in bends[(bends < 0) & (higher < value - 16 * EPSILON * abs(value))]
    ]


def _newton(objective: Objective, w: Array, radius: float, budget: Budget) -> tuple[Array, bool]:
    """Newton's steps, turned downhill and kept within a radius that adapts."""
    value = objective.value(w)
    for _ in range(150):
        checkpoint()
        budget.left -= 4
        gradient, hessian = objective.gradient(w), objective.hessian(w)
        if not np.isfinite([*gradient, *hessian.flat]).all() or norm(w) > _HORIZON:
            break
        if not gradient.any():
            return w, True
        bends, axes = np.linalg.eigh(hessian)
        pulls = gradient @ axes
        bends = np.maximum(np.abs(bends), np.abs(pulls) / radius)
        bends = np.maximum(bends, max(1e-24 * bends.max(), 1e-300))
        goal = w - axes @ (pulls / bends)
        if objective.constraint and not np.array_equal(objective.project(goal), goal):
            matrix = np.sqrt(bends)[:, None] * axes.T
            goal = objective.project(constrained_least_squares(matrix, matrix @ goal, w, objective))
        distance, trial = norm(goal - w), objective.value(goal)
        if distance <= 1e-14 * norm(w) + 1e-30:
            return (goal if trial <= value else w), distance < radius / 2
        # Near the bottom the value is all rounding, but the gradient still shows progress.
        close = distance <= 1e-6 * norm(w) and norm(objective.gradient(goal)) < norm(gradient)
        if trial <= value + 4 * EPSILON * abs(value) or (close and np.isfinite(trial)):
            w, value, radius = goal, trial, max(radius, 2 * distance)
        else:
            radius = distance / 4
    return w, False


def _ellipsoid(objective: Objective, w: Array, radius: float, budget: Budget) -> Array:
    """Shor's method: cut away the uphill half of an ellipse, again and again. Kinks do no harm."""
    size = len(w)
    centre, shape = w, radius * np.eye(size)
    across = size / np.sqrt(size**2 - 1) if size > 1 else 1.0
    along = size / (size + 1)
    best, lowest = w, objective.value(w)
    for _ in range(90 * size**2):
        budget.left -= 2
        point = objective.project(centre)
        value = objective.value(point)
        if value <= lowest:
            best, lowest = point, value
        uphill = centre - (w if norm(centre - w) > radius else point)
        if not uphill.any():
            uphill = objective.gradient(centre) if np.isfinite(value) else centre - best
        cut = uphill @ shape
        if not 0 < (length := norm(cut)) < np.inf:
            break
        cut /= length
        reach = shape @ cut
        centre = centre - reach / (size + 1)
        shape = across * shape + (along - across) * reach[:, None] * cut
    checkpoint()
    return best
