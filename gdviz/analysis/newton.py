"""A safeguarded Newton's method for a smooth loss, with any penalty and constraint."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from gdviz.analysis.active_set import constrained_least_squares
from gdviz.analysis.whitening import whiten
from gdviz.common.arrays import EPSILON, Array, blocks, norm
from gdviz.common.interrupt import checkpoint
from gdviz.objectives.fit import FitObjective

_FLAT = 1e-14  # a curvature this far below the largest is rounding


class SmoothLoss(Protocol):
    def value(self, t: Array, /) -> Array: ...
    def slope(self, t: Array, /) -> Array: ...
    def curvature(self, t: Array, /) -> Array: ...


class Design:
    """A fit's rows, with a whitened copy that makes Newton's steps blind to the data's units."""

    def __init__(self, fit: FitObjective) -> None:
        triangle = fit.train.triangle
        self.whitening = whiten(triangle[:, :-1], fit.examples)
        if fit.quadratic:
            self.rows, self.offsets = triangle[:, :-1], triangle[:, -1]
        else:
            self.rows = fit.rows
            self.offsets = np.zeros(fit.examples) if fit.offsets is None else fit.offsets
        self._block = 200_000 // fit.dimension
        self.white = np.empty((len(self.rows), len(self.whitening.root)), order="F")
        for some in blocks(len(self.rows), self._block):
            self.white[some] = self.rows[some] @ self.whitening.basis
        self._peaks, self._largest_offset = fit.train.column_peaks, np.abs(self.offsets).max()

    def arguments(self, w: Array) -> Array:
        """Each row's margin or error."""
        return self.rows @ w - self.offsets

    def rounding(self, w: Array) -> float:
        """How far rounding may move a margin or error."""
        return EPSILON * float(self._peaks @ np.abs(w) + self._largest_offset)

    def gram(self, weights: Array) -> Array:
        """The weighted Gram matrix of the whitened rows."""
        gram = np.zeros((self.white.shape[1],) * 2)
        for some in blocks(len(weights), self._block):
            rows, shares = self.white[some], weights[some]
            if len(rows) > 500 and 2 * np.count_nonzero(shares) < len(rows):
                rows, shares = rows[shares != 0], shares[shares != 0]
            gram += (rows.T * shares) @ rows
        return gram


def newton(
    fit: FitObjective, design: Design, loss: SmoothLoss, w: Array, steps: int = 0
) -> tuple[Array, bool]:
    """Descend from the feasible `w`, with `loss` for the fit's own. True if it converged."""

    def evaluate(point: Array) -> tuple[float, Array, Array]:
        t = design.arguments(point)
        return float(fit.scale * loss.value(t).sum() + fit.penalties(point)), point, t

    value, w, t = evaluate(w)
    for _ in range(steps or 200 + 10 * fit.dimension):
        checkpoint()
        if not 0 < value < np.inf:
            return w, value == 0
        slopes = fit.scale * loss.slope(t)
        goal = _model_minimizer(fit, design, w, t, value, slopes, fit.scale * loss.curvature(t))
        slope_at = _slope_along(fit, design, loss, w, t, goal)
        decrement = -slope_at(0.0, slopes)
        noise = 16 * EPSILON * value + np.abs(slopes).sum() * design.rounding(w)
        trial = evaluate(goal)
        if abs(decrement) <= noise or (decrement < 0 and abs(trial[0] - value) <= 1e-11 * value):
            # The value can show no more progress, but a last step still doubles the digits of w.
            return (goal if trial[0] <= value + noise else w), True
        if not decrement > 0:
            break
        if not value - trial[0] >= 0.25 * decrement:
            trial = evaluate(w + _last_descent(slope_at, -decrement) * (goal - w))
            if not trial[0] < value:
                return w, decrement <= 1e3 * noise or _is_level(slope_at, decrement, noise)
        elif value - trial[0] > 0.6 * decrement:  # an exponential tail, where steps fall short
            while (further := evaluate(fit.project(2 * trial[1] - w)))[0] < trial[0] - noise:
                trial = further
        value, w, t = trial
    return w, False


def _model_minimizer(
    fit: FitObjective,
    design: Design,
    w: Array,
    t: Array,
    value: float,
    slopes: Array,
    curvatures: Array,
) -> Array:
    """The minimiser of the loss's quadratic model at `w`, with the true penalty and constraint."""
    whitening = design.whitening
    bends, axes = np.linalg.eigh(design.gram(curvatures))
    bends = np.abs(bends)
    floor = _FLAT * bends.max()
    if not bends.min() > floor:
        # Along a straight stretch the model has no minimiser, so bend it slightly.
        slight = 0.0 if fit.loss.never_zero else 1e-4 * value / (t @ t + fit.loss.on_margin)
        bends = np.where(bends > floor, bends, max(floor, slight, 1e-300))
    gradient = slopes @ design.white @ axes
    if not (fit.l2 or fit.l1 or fit.constraint):
        return w - whitening.basis @ (axes @ (gradient / bends))
    roots = np.sqrt(bends)
    matrix = roots[:, None] * (axes.T @ whitening.root)
    target = matrix @ w - gradient / roots
    if fit.l2:
        extra, anchor = np.diag(np.sqrt(fit.l2) * fit.penalized), np.zeros_like(w)
    else:  # a light tether to w in the directions that the data cannot see
        extra, anchor = 1e-6 * roots.min() * whitening.unseen, w
    matrix, target = np.vstack([matrix, extra]), np.concatenate([target, extra @ anchor])
    return fit.project(constrained_least_squares(matrix, target, w, fit))


def _slope_along(fit, design, loss, w, t, goal):
    move = goal - w
    change = design.rows @ move

    def slope_at(share, slopes=None):
        if slopes is None:
            slopes = fit.scale * loss.slope(t + share * change)
        ridge = fit.l2 * (fit.penalized * (w + share * move)) @ move
        return float(slopes @ change + ridge + fit.l1 * fit.penalized @ (np.abs(goal) - np.abs(w)))

    return slope_at


def _last_descent(slope_at, first):
    share = 1.0
    while slope_at(share) > 0 and share > 1e-30:
        share /= 2
    return share


def _is_level(slope_at, decrement, noise):
    return False
