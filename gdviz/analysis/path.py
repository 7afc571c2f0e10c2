"""How the minimiser moves as a penalty fades."""

from typing import Literal

import numpy as np

from gdviz.analysis.design import design_of
from gdviz.analysis.fit_minimum import descend, has_minimizer, minimize_fit
from gdviz.common.arrays import Array
from gdviz.common.interrupt import checkpoint
from gdviz.objectives.constraints import Box
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective

Penalty = Literal["l2", "l1"]


def regularization_path(
    objective: Objective, penalty: Penalty, count: int = 48
) -> tuple[Array, Array]:
    """Descending values of λ that span the objective's own, and w*(λ) for each, one a row.

    Both are empty where there is no path: for a formula, with nothing to fit, or where no penalty
    restores a minimiser. For a loss that is not convex the path follows one local minimum.
    """
    fit = objective.fit if objective.finds_minimum else None
    if not (fit and fit.train.column_peaks.any() and has_minimizer(fit.replace(**{penalty: 1.0}))):
        return np.zeros(0), np.zeros((0, objective.dimension))
    with np.errstate(all="ignore"):
        high, low = _l2_range(fit) if penalty == "l2" else _l1_range(fit)
        if not 0 < low <= high:  # the data leave the penalised weights alone
            high, low = 1.0, 1e-4
        own = getattr(objective, penalty) or high
        high, low = np.clip([max(high, own), min(low, own)], 1e-305, 1e305)
        strengths = np.geomspace(high, low, count)
        design, points = design_of(fit.train, fit.loss), np.empty((count, objective.dimension))
        w = objective.project(np.zeros(objective.dimension))
        for index, strength in enumerate(strengths):
            checkpoint(index / count)
            penalized = fit.replace(**{penalty: float(strength)})
            w = points[index] = penalized.centred(descend(penalized, design, w).points[0])
    return strengths, points


def _l2_range(fit: FitObjective) -> tuple[float, float]:
    """From well above the loss's largest curvature to well below its smallest."""
    first = int(fit.free_intercept)  # without its row and column, R is that of the centred data
    singular = np.linalg.svd(fit.train.triangle[first:, first:-1], compute_uv=False)
    if not singular.any():
        return 0.0, 0.0
    bends = fit.scale * singular[singular > 1e-10 * singular[0]] ** 2
    if fit.loss.on_margin:  # as the margins grow the loss flattens, so the path runs on for longer
        return 100 * bends[0], 1e-4 * bends[-1]
    # A loss with straight sides acts like a parabola as wide as the errors.
    errors = fit.train.y - first * np.median(fit.train.y)
    size = np.abs(errors).mean(keepdims=True)
    bends = bends * (fit.loss.slope(size)[0] / size[0] if size[0] else 1.0)
    return 100 * bends[0], 1e-3 * bends[-1]


def _l1_range(fit: FitObjective) -> tuple[float, float]:
    """From where the first weight leaves zero to well below where the last one would."""
    rest = float(fit.project(np.zeros(fit.dimension))[-1])
    optimum = minimize_fit(fit.replace(constraint=Box(rest, rest)))
    if not len(optimum.points):
        return 0.0, 0.0
    if fit.linear and optimum.slopes is not None:
        gradient = fit.scale * optimum.slopes @ fit.linear.rows
    else:
        gradient = fit.loss_gradient(optimum.points[0])
    high, peaks = np.abs(fit.penalized * gradient).max(), fit.train.column_peaks
    peaks = peaks[fit.penalized[: len(peaks)] * peaks > 0]
    return (high, 1e-4 * high * max(peaks.min() / peaks.max(), 1e-8)) if len(peaks) else (0.0, 0.0)
