"""Least squares under an l1 penalty and a constraint, solved exactly, one face at a time."""

import numpy as np

from gdviz.common.arrays import EPSILON, Array, Mask, norm, norms
from gdviz.common.interrupt import checkpoint
from gdviz.objectives.constraints import Ball, Box, L1Ball
from gdviz.objectives.objective import Objective


def constrained_least_squares(matrix: Array, target: Array, w: Array, rules: Objective) -> Array:
    """Minimise ½‖matrix @ w − target‖² under the l1 term and constraint of `rules`.

    `matrix` has full column rank, and the start `w` is feasible. A weight is either pinned, at
    zero or at a side of the box, or moves within a range where the l1 term is linear.
    """
    penalized, box = rules.penalized > 0, rules.constraint
    lower = np.where(penalized, box.lower if isinstance(box, Box) else -np.inf, -np.inf)
    upper = np.where(penalized, box.upper if isinstance(box, Box) else np.inf, np.inf)
    kinked = penalized & bool(rules.l1 or isinstance(rules.constraint, L1Ball))
    signs = np.sign(w) * kinked
    moving = (lower < w) & (w < upper) & ~(kinked & (w == 0))
    units = norms(matrix.T)
    for _ in range(20 + 10 * len(w)):
        checkpoint()
        goal, price = _best_on_face(matrix, target, w, moving, signs, rules)
        floor = np.where(signs > 0, np.maximum(lower, 0.0), lower)
        ceiling = np.where(signs < 0, np.minimum(upper, 0.0), upper)
        stop = np.minimum(np.maximum(goal, floor), ceiling)
        if (blocked := moving & (stop != goal)).any():
            shares = np.where(blocked, (stop - w) / (goal - w), np.inf)
            first = shares == shares.min()
            w = np.minimum(np.maximum(w + shares.min() * (goal - w), floor), ceiling)
            w[first], moving[first] = stop[first], False
            continue
        w = goal
        if moving.all():
            break
        gradient = (matrix @ w - target) @ matrix
        up = np.where(w < upper, -gradient - np.where(w < 0, -price, price), 0.0)
        down = np.where(w > lower, gradient + np.where(w > 0, price, -price), 0.0)
        gains = np.where(moving, 0.0, np.maximum(up, down))
        gains -= 16 * EPSILON * ((np.abs(matrix) @ np.abs(w) + np.abs(target)) @ np.abs(matrix))
        # Freeing several at once saves faces. Any that would go the wrong way are pinned again.
        freed = np.argsort(-gains / units)[: 1 + moving.sum() // 2]
        if not len(freed := freed[gains[freed] > 0]):
            break
        moving[freed], signs[freed] = True, (kinked * np.sign(np.where(w, w, up - down)))[freed]
    if isinstance(box, L1Ball) and (size := np.abs(w[penalized]).sum()) > box.radius:
        # Only by rounding. Projecting would wipe out the tiny weights of huge columns.
        w = np.where(penalized, w * (box.radius / size * (1 - 4 * EPSILON)), w)
    return w


def _best_on_face(
    matrix: Array, target: Array, w: Array, moving: Mask, signs: Array, rules: Objective
) -> tuple[Array, float]:
    """The best point with the pinned weights held, and the price there of a unit of ‖w̃‖₁."""
    goal, price, constraint = w.copy(), rules.l1, rules.constraint
    if not moving.any():
        return goal, price
    system = np.column_stack([matrix[:, moving], target - matrix @ np.where(moving, 0.0, w)])
    signs, penalized = signs[moving], rules.penalized[moving]
    best, inverse = _solve(system, price * signs)
    if isinstance(constraint, L1Ball) and (excess := float(signs @ best) - constraint.radius) > 0:
        pull = signs @ inverse
        size = norm(pull)
        price += excess / size / size
        # Solving afresh, then mending what is left, avoids cancelling a point that was far away.
        best = _solve(system, price * signs)[0]
        best = best - inverse @ (pull / size) * ((signs @ best - constraint.radius) / size)
    if isinstance(constraint, Ball):
        # Newton's method on 1/‖w̃‖, which rises to the multiplier (Moré and Sorensen 1983).
        ridge, multiplier = np.eye(len(best), len(best) + 1) * penalized[:, None], 0.0
        for _ in range(60):
            length = norm(penalized * best)
            if not length > constraint.radius * (1 + 1e-14):
                break
            sensitivity = norm((penalized * best / length) @ inverse)
            multiplier += (length / constraint.radius - 1) / sensitivity / sensitivity
            best, inverse = _solve(np.vstack([system, np.sqrt(multiplier) * ridge]), price * signs)
    goal[moving] = best
    return goal, price


def _solve(system: Array, tilt: Array) -> tuple[Array, Array]:
    """For system = [A b], the minimiser of ½‖Aw − b‖² + tilt·w, and R⁻¹ from the QR of A."""
    # Householder's QR keeps the digits of light rows only if the heavy ones come first.
    heavy_first = np.argsort(-np.abs(system[:, :-1]).max(axis=1))
    triangle = np.asarray(np.linalg.qr(system[heavy_first], mode="r"))[: len(tilt)]
    inverse = np.linalg.inv(triangle[:, :-1])
    return inverse @ (triangle[:, -1] - tilt @ inverse), inverse
