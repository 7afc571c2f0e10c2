"""The smoothness L and the strong convexity μ."""

import numpy as np

from gdviz.common.arrays import EPSILON, Array
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective


def largest_curvature(matrix: Array) -> float:
    """The largest eigenvalue, in magnitude, of a symmetric matrix."""
    if not np.isfinite(matrix).all():
        return np.inf
    return float(np.abs(np.linalg.eigvalsh(matrix)).max())


def smoothness(objective: Objective) -> float | None:
    """L: no curvature exceeds it. None where there is no such bound."""
    bound = objective.curvature_bound()
    return None if bound is None else largest_curvature(bound)


def strong_convexity(objective: Objective) -> float | None:
    """μ: no curvature is below it. None unless the objective is known to be convex."""
    if not objective.convex:
        return None
    if not objective.quadratic:
        return 0.0 if objective.free_intercept else objective.l2
    if not isinstance(objective, FitObjective):
        curvatures = np.linalg.eigvalsh(objective.hessian(np.zeros(objective.dimension)))
        return float(curvatures[0]) if curvatures[0] > 4 * EPSILON * curvatures[-1] else 0.0
    # Singular values of a square root of the Hessian keep twice the digits of its eigenvalues.
    root = np.vstack(
        [
            np.sqrt(objective.scale) * objective.train.triangle[:, :-1],
            np.diag(np.sqrt(objective.l2 * objective.penalized)),
        ]
    )
    peaks = np.abs(root).max(axis=0)
    if not peaks.all() or np.linalg.matrix_rank(root / peaks) < objective.dimension:
        return 0.0
    return float(np.linalg.svd(root, compute_uv=False)[-1] ** 2)
