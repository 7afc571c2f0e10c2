"""The smoothness L and the strong convexity μ."""

import numpy as np

from gdviz.analysis.span import swallowed_span
from gdviz.analysis.whitening import whiten
from gdviz.common.arrays import EPSILON, Array, norm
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
    """μ: no curvature is below it. None unless F is known to be convex, or if rounding hides μ."""
    if not objective.convex:
        return None
    if not objective.quadratic:
        return 0.0 if objective.free_intercept else objective.l2
    if not (fit := objective.fit):
        curvatures = np.linalg.eigvalsh(objective.hessian(np.zeros(objective.dimension)))
        return float(curvatures[0]) if curvatures[0] > 4 * EPSILON * curvatures[-1] else 0.0
    # Singular values of a square root of the Hessian keep twice the digits of its eigenvalues.
    ridge = np.diag(np.sqrt(fit.ridge))
    root = np.vstack([np.sqrt(fit.scale) * fit.train.triangle[:, :-1], ridge])
    peaks = np.abs(root).max(axis=0)
    if not peaks.all():
        return 0.0
    if whiten(root, fit.examples).null.size:
        span = swallowed_span(fit.train)
        return None if objective.l2 or (span is not None and span.shape[1] == len(peaks)) else 0.0
    # In mixed units an SVD keeps only its large values, so take the largest of the inverse.
    inverse = np.linalg.inv(np.linalg.qr(root / peaks, mode="r")) / peaks[:, None]
    return float(np.linalg.norm(inverse, 2) ** -2) if np.isfinite(inverse).all() else None


def excited_curvatures(objective: Objective, points: Array) -> Array:
    """A quadratic's upward curvatures along the axes on which any of `points` is off its rest."""
    hessian = objective.hessian(points[0])
    if not np.isfinite(hessian).all():
        return np.zeros(0)
    curvatures, axes = np.linalg.eigh(hessian)
    excited = np.zeros(len(curvatures), dtype=bool)
    for w in points:
        g = objective.gradient(w)
        noise = 64 * EPSILON * (norm(np.abs(hessian) @ np.abs(w)) + norm(g))
        excited |= ~(np.abs(g @ axes) <= noise)
    return curvatures[excited & (curvatures > 64 * EPSILON * curvatures[-1])]
