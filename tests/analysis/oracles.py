"""Seeded fits, and what SciPy says of them."""

import numpy as np
from scipy.optimize import linprog, minimize

from gdviz.data.dataset import Dataset
from gdviz.objectives.constraints import Ball, Box, L1Ball
from gdviz.objectives.losses import LOSSES
from gdviz.scene.problems import Fit

PENALTIES = [{}, {"l2": 0.3}, {"l1": 0.1}, {"l2": 0.05, "l1": 0.2}]
CONSTRAINTS = [None, Ball(0.6), L1Ball(0.7), Box(-0.3, 0.5), Box(0.2, 0.9)]
# Each loss with a kink as the larger of two lines, (slope, intercept), in the margin or error.
LINES = {
    "absolute": [(1, 0), (-1, 0)],
    "hinge": [(0, 0), (-1, 1)],
    "perceptron": [(0, 0), (-1, 0)],
}


def fit(x, y, loss="logistic", **options):
    data = Dataset(np.array(x, dtype=float), np.array(y, dtype=float))
    return Fit(data, loss=loss, **options).objective()


def random_fit(random, loss, count=20, width=3, noise=1.5, **options):
    x = random.normal(size=(count, width)) + random.normal(size=width) / 2
    y = x @ random.normal(size=width) + noise * random.normal(size=count)
    if LOSSES[loss].multiclass:
        return fit(x, y.argsort().argsort() * 3 // count, loss, **options)
    return fit(x, np.sign(y) if LOSSES[loss].on_margin else y, loss, **options)


def separable_by_linprog(rows):
    """Maximise Σs with 0 ≤ s ≤ 1 and rows @ w ≥ s: then s is 1 on just the separable rows."""
    count, width = rows.shape
    costs = np.r_[np.zeros(width), -np.ones(count)]
    bounds = [(None, None)] * width + [(0, 1)] * count
    walls = np.hstack([-rows, np.eye(count)])
    return linprog(costs, walls, np.zeros(count), bounds=bounds).x[width:] > 0.5


def minimum_by_slsqp(objective, loss):
    """F at SciPy's minimiser. Its variables are w, bounds on |w|, and bounds on kinked losses."""
    d, free, constraint = objective.dimension, objective.penalized, objective.constraint
    lines = LINES.get(loss, [])
    n = objective.examples if lines else 0
    w_of, size_of, loss_of = np.split(np.eye(2 * d + n), [d, 2 * d])
    costs = objective.l1 * free @ size_of + objective.scale * loss_of.sum(axis=0)

    def value(v):
        w = v[:d]
        if lines:
            return (
                costs @ v + objective.l2 / 2 * free @ w**2,
                costs + objective.l2 * free * w @ w_of,
            )
        smooth = objective.loss_value(w) + objective.l2 / 2 * free @ w**2
        return costs @ v + smooth, costs + objective.gradient(w) @ w_of

    def slack(v):
        w, sizes, losses = np.split(v, [d, 2 * d])
        parts = [sizes - w, sizes + w]
        parts += [losses - slope * objective.arguments(w) - lift for slope, lift in lines]
        if isinstance(constraint, Ball):
            parts.append([constraint.radius**2 - free @ w**2])
        elif isinstance(constraint, L1Ball):
            parts.append([constraint.radius - free @ sizes])
        elif constraint:
            parts += [w[free > 0] - constraint.lower, constraint.upper - w[free > 0]]
        return np.concatenate(parts)

    start = np.r_[np.full(d, 0.1), np.ones(d + n)]
    walls = {"type": "ineq", "fun": slack}
    options = {"ftol": 1e-13, "maxiter": 300}
    found = minimize(value, start, jac=True, method="SLSQP", constraints=walls, options=options)
    return objective.value(objective.project(found.x[:d]))
