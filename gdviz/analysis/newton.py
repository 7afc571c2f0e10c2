"""A safeguarded Newton's method for a smooth loss, with any penalty and constraint."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from gdviz.analysis.active_set import constrained_least_squares
from gdviz.analysis.design import AnyDesign
from gdviz.common.arrays import EPSILON, Array
from gdviz.common.interrupt import checkpoint
from gdviz.objectives.fit import FitObjective

_FLAT = 1e-14  # a curvature this far below the largest is rounding


class SmoothLoss(Protocol):
    """A function of the margins or errors that is never below zero."""

    def value(self, t: Array, /) -> Array: ...
    def slope(self, t: Array, /) -> Array: ...
    def curvature(self, t: Array, /) -> Array: ...


def newton(
    fit: FitObjective, design: AnyDesign, loss: SmoothLoss, w: Array, steps: int = 1000
) -> tuple[Array, bool]:
    """Descend from the feasible `w`, with `loss` for the fit's own. True if it converged."""

    def evaluate(point: Array) -> tuple[float, Array, Array]:
        checkpoint()
        t = design.arguments(point)
        return float((fit.scale * loss.value(t)).sum() + fit.penalties(point)), point, t

    value, w, t = evaluate(w)
    record, idle = value, 0
    for _ in range(steps):
        if not 0 < value < np.inf:
            return w, value == 0
        slopes = fit.scale * loss.slope(t)
        goal = _model_minimizer(fit, design, w, loss, t, value, slopes)
        slope = _slope_along(fit, loss, w, goal, t, design.rows @ (goal - w))
        decrement = -slope(0.0, slopes)
        noise = 16 * EPSILON * value + np.abs(slopes).sum() * design.rounding(w)
        trial = evaluate(goal)
        if not decrement > noise:
            # The value can show no more progress, but a last step still doubles the digits of w.
            return (goal if trial[0] <= value + noise else w), bool(np.isfinite(decrement))
        if not value - trial[0] >= 0.25 * decrement:
            share = _turning_point(slope, -decrement)
            trial = evaluate(w + share * (goal - w))
            while not trial[0] <= value + noise and share > 0:  # a hump lies in between
                share /= 4
                trial = evaluate(w + share * (goal - w))
            if np.array_equal(trial[2], t):
                return w, True
        elif value - trial[0] > 0.6 * decrement:  # an exponential tail, where steps fall short
            while (further := evaluate(fit.project(2 * trial[1] - w)))[0] < trial[0] - noise:
                trial = further
        value, w, t = trial
        record, idle = (value, 0) if value < record - noise else (record, idle + 1)
        if idle > 10 + fit.dimension:  # rounding sends the steps round in a circle
            return w, decrement <= 1e-9 * value + 1e3 * noise
    return w, False


def _slope_along(
    fit: FitObjective, loss: SmoothLoss, w: Array, goal: Array, t: Array, change: Array
) -> Callable[..., float]:
    """The objective's slope at a share of the way to `goal`, with the l1 term's chord for it."""
    pull = fit.ridge * (goal - w)
    tilt, bend = pull @ w, pull @ (goal - w)
    if fit.l1:
        tilt += fit.l1 * fit.penalized @ (np.abs(goal) - np.abs(w))

    def slope(share: float, slopes: Array | None = None) -> float:
        checkpoint()
        if slopes is None:
            slopes = fit.scale * loss.slope(t + share * change)
        return float(slopes @ change + tilt + share * bend)

    return slope


def _turning_point(slope: Callable[[float], float], first: float) -> float:
    """Where in (0, 1] a slope that starts at `first`, below zero, has all but vanished."""
    high, above = 1.0, slope(1.0)
    if above <= 0:
        return high
    while high > 1e-300 and not (below := slope(high / 8)) <= 0:
        high, above = high / 8, below
    low = high / 8
    for attempt in range(80):
        secant = attempt % 2 and np.isfinite(above) and below < 0
        share = low + (high - low) * (below / (below - above) if secant else 0.5)
        if abs(middle := slope(share)) <= -1e-3 * first:
            return share
        if middle < 0:
            low, below = share, middle
        else:
            high, above = share, middle
    return high


def _safely_solved(hessian: Array, gradient: Array) -> Array | None:
    """Newton's step, or None if solving for it this way would lose more than half the digits."""
    units = hessian.diagonal() ** -0.5
    # How far the inverse stretches an arbitrary vector tells the condition number.
    sides = np.array([units * gradient, np.sin(np.arange(1, len(units) + 1) ** 2)]).T
    try:
        step, stretched = np.linalg.solve(units[:, None] * hessian * units, sides).T
    except np.linalg.LinAlgError:
        return None
    return units * step if np.abs(stretched).max() < 1e7 else None


def _model_minimizer(
    fit: FitObjective,
    design: AnyDesign,
    w: Array,
    loss: SmoothLoss,
    t: Array,
    value: float,
    slopes: Array,
) -> Array:
    """The minimiser of the loss's quadratic model at `w`, with the true penalty and constraint."""
    whitening, pull, curvatures = design.whitening, design.pull(slopes), loss.curvature(t)
    shifts = fit.model.outputs > 1 and fit.free_intercept  # all intercepts can rise at no cost
    if fit.l2 and fit.convex and not (fit.l1 or fit.constraint):
        hessian = fit.scale * design.hessian(curvatures)
        hessian.flat[:: len(w) + 1] += fit.ridge
        hessian[0, 0] *= 1 + shifts  # which holds the first of them still
        if (step := _safely_solved(hessian, pull @ whitening.root + fit.ridge * w)) is not None:
            return w - step
    bends, axes = np.linalg.eigh(fit.scale * design.gram(curvatures))
    bends = np.abs(bends)
    floor = max(_FLAT * bends.max(), 1e-300)
    if not bends.min() > floor:
        # Along a straight stretch the model has no minimiser, so bend it slightly.
        reach = np.sqrt(len(t)) * (np.abs(t).max() + fit.loss.on_margin) or 1.0
        bends = np.where(bends > floor, bends, max(floor, 1e-8 * value / reach / reach))
    gradient = pull @ axes
    if fit.plain:
        return w - whitening.basis @ (axes @ (gradient / bends))
    roots = np.sqrt(bends)
    matrix = roots[:, None] * (axes.T @ whitening.root)
    target = matrix @ w - gradient / roots
    # A light tether to w in the directions that the data cannot see.
    tether = (1e-12 * roots.max() if fit.l2 else 1e-6 * roots.min()) * whitening.unseen
    if shifts:
        tether = np.vstack([tether, roots.max() * (1 - fit.penalized)])
    ridge = np.sqrt(fit.l2) * np.eye(len(w))[fit.ridge > 0]
    matrix = np.vstack([matrix, tether, ridge])
    target = np.concatenate([target, tether @ w, np.zeros(len(ridge))])
    return fit.project(constrained_least_squares(matrix, target, w, fit))
