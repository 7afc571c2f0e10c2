"""Whether a convex fit's minimiser is the only one.

All minimisers share the same slopes of the loss. So a move to another one must leave some linear
forms of w unchanged (`fixed`) and may not lower others (`walls`). It is unique if no move can.
"""

import numpy as np

from gdviz.analysis.kinks import RoundedKink
from gdviz.analysis.separation import separable_rows
from gdviz.analysis.span import swallowed_span
from gdviz.analysis.whitening import Whitening, whiten, whitening_of
from gdviz.common.arrays import EPSILON, Array, Mask, norms, triangle_of
from gdviz.objectives.constraints import Ball, Box, L1Ball
from gdviz.objectives.linear_fit import LinearFit

_CLOSE = 1e-7


def is_unique(fit: LinearFit, w: Array, slopes: Array | None) -> bool | None:
    """`slopes` are the multipliers of a loss with kinks."""
    if fit.l2 and not fit.free_intercept:
        return True
    if _curves_everywhere(fit) and (fit.l2 or not whitening_of(fit.train).null.size):
        return True
    if fit.smooth and slopes is not None:  # float64 cannot resolve the curved part of the loss
        return None
    peaks, box = fit.train.column_peaks, fit.constraint
    # A weight within rounding of a corner is at it.
    for corner in (0.0, box.lower, box.upper) if isinstance(box, Box) else (0.0,):
        close = peaks * np.abs(w - corner) < 1e-13 * (peaks @ np.abs(w))
        w = np.where(close & (peaks > 0), corner, w)
    t = fit.arguments(w)
    slopes = fit.loss.slope(t) if slopes is None else slopes
    reach = 1e-9 * np.abs(t) + 1e5 * EPSILON * (peaks @ np.abs(w)) + 1e-300
    blur = np.full(len(t), _CLOSE * np.abs(slopes).max(initial=0.0))  # of each slope
    resting = not (fit.penalized * (w - fit.project(np.zeros_like(w)))).any()
    if resting or not fit.l1:  # with no l1 term to balance, every slope may be a rounded zero
        blur = (
            fit.loss.slope(t + reach) - fit.loss.slope(t - reach) if fit.smooth else blur + _CLOSE
        )
    gradient = fit.scale * (slopes @ fit.rows)
    noise = fit.scale * (blur + 1e-9 * np.abs(slopes)).sum() * peaks + _CLOSE * fit.l1
    pressed = (fit.penalized * np.abs(gradient) > fit.l1 + noise).any()  # against the constraint
    examples = _from_examples(fit, t, reach, slopes, blur)
    weights = _from_weights(fit, w, gradient, noise, bool(pressed))
    fixed, walls = map(np.vstack, zip(examples, weights, strict=True))
    if not _can_move(fit, fixed, walls):
        return True
    if (span := swallowed_span(fit.train)) is not None and span.shape[1] == fit.dimension:
        return None  # the move may be one that only rounding hides
    beyond = w * (1 + 1e-9)
    on_ball = isinstance(fit.constraint, Ball | L1Ball) and (fit.project(beyond) != beyond).any()
    # A ball that w only touches is not among the walls, and may block every move.
    return None if on_ball and not (pressed or fit.l2) else False


def _curves_everywhere(fit: LinearFit) -> bool:
    """The loss is strictly convex in the scores, so all minimisers share those."""
    return fit.examples > 0 and (fit.quadratic or fit.loss.never_zero)


def _can_move(fit: LinearFit, fixed: Array, walls: Array) -> bool:
    units = np.where(fit.train.column_peaks > 0, fit.train.column_peaks, 1.0)
    fixed, walls = _directions(fixed / units), _directions(walls / units)
    moves = whiten(fixed, fit.examples).null if len(fixed) else np.eye(fit.dimension)
    if not moves.size:
        return False
    walls = walls @ moves
    walls[np.abs(walls) < 1e-12] = 0.0
    if not len(walls):
        return True
    whitening = _whitened(walls)
    return bool(whitening.null.size or separable_rows(walls, whitening.basis).any())


def _from_examples(
    fit: LinearFit, t: Array, reach: Array, slopes: Array, blur: Array
) -> tuple[Array, Array]:
    if _curves_everywhere(fit):
        return whitening_of(fit.train).root, fit.rows[:0]
    if fit.smooth:
        held_below, held_above = (fit.loss.curvature(t + side * reach) > 0 for side in (-1, 1))
    else:
        loss = RoundedKink.of(fit.loss)
        # Where several kinks meet, each is found to fewer digits.
        at_kink = np.abs(t - loss.kink) <= reach + _CLOSE * abs(loss.kink)
        held_below = at_kink & (slopes > loss.left + blur)
        held_above = at_kink & (slopes < loss.right - blur)
    fixed = fit.rows[held_below & held_above]
    return _whitened(fixed).root if len(fixed) else fixed, _walls(fit.rows, held_below, held_above)


def _from_weights(
    fit: LinearFit, w: Array, gradient: Array, noise: Array, pressed: bool
) -> tuple[Array, Array]:
    axes, penalized, constraint = np.eye(fit.dimension), fit.penalized > 0, fit.constraint
    price = fit.l1
    fixed = []
    if fit.l2 or (isinstance(constraint, Ball) and pressed):
        return axes[penalized], axes[:0]
    if isinstance(constraint, L1Ball) and pressed:
        price = np.abs(gradient[penalized]).max()
        noise = noise + _CLOSE * price
        fixed.append(np.where(w == 0, -np.sign(gradient), np.sign(w))[None] * fit.penalized)
    held_below = gradient - np.where(w > 0, -price, price) < -noise
    held_above = gradient + np.where(w < 0, -price, price) > noise
    if isinstance(constraint, Box):
        held_below |= w <= constraint.lower
        held_above |= w >= constraint.upper
    fixed.append(axes[penalized & held_below & held_above])
    return np.vstack(fixed), _walls(axes, penalized & held_below, penalized & held_above)


def _walls(rows: Array, held_below: Mask, held_above: Mask) -> Array:
    """The forms that are held on one side only, signed so that they may rise."""
    return np.vstack([rows[held_below & ~held_above], -rows[held_above & ~held_below]])


def _directions(rows: Array) -> Array:
    """The rows that are not zero, at unit length."""
    lengths = norms(rows)
    return rows[lengths > 0] / lengths[lengths > 0, None]


def _whitened(rows: Array) -> Whitening:
    return whiten(triangle_of(len(rows), rows.shape[1], rows.__getitem__), len(rows))
