"""The oracle that an exported script holds: gdviz's own, without its shortcuts.

This module is printed, not run. The script gives values to the names that are only declared here,
and leaves out each branch that its scene cannot take.
"""

import math
from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.models.model import Model, Pull
from gdviz.objectives.constraints import Constraint
from gdviz.objectives.losses import Loss
from gdviz.solvers.sampling import Batches

x: Array
y: Array
model: Model
loss: Loss
mean: bool
l2: float
l1: float
penalized: Array
constraint: Constraint
weight_curvatures: Array
layer_shapes: list[tuple[int, int]]


def monomials(x: Array, degree: int) -> Array:
    """x₁, x₂, x₁², x₁x₂, x₂², and so on up to that degree."""
    columns = range(x.shape[1])
    terms = (combinations_with_replacement(columns, order) for order in range(1, degree + 1))
    return np.column_stack([x[:, factors].prod(axis=1) for some in terms for factors in some])


def loss_value(w: Array) -> float:
    scores, _ = model.forward(w, x)
    total = loss.score_values(scores, y).sum()
    return total / max(len(y), 1) if mean else total


def loss_gradient(w: Array, rows: Any = slice(None)) -> Array:
    scores, pull = model.forward(w, x[rows])
    total = pull(loss.score_slopes(scores, y[rows]))
    return total / len(y[rows]) if mean else total


def loss_hessian(w: Array) -> Array:
    """Each row is the rate at which the gradient changes along one weight."""
    scores, _ = model.forward(w, x)
    rates, pull_rate = model.along(w, np.eye(len(w)), x)
    hessian = pull_rate(loss.score_slopes(scores, y), loss.bend(scores, y, rates))
    return hessian / len(y) if mean else hessian


def objective(w: Array) -> float:
    return loss_value(w) + penalty(w) if l2 or l1 else loss_value(w)


def penalty(w: Array) -> float:
    return penalized.dot(l2 / 2 * w**2 + l1 * np.abs(w))


def accuracy(w: Array, x: Array, y: Array) -> float:
    """The share of the examples whose own class strictly wins."""
    scores = loss.class_scores(model.forward(w, x)[0])
    own = scores[np.maximum(y, 0).astype(int), np.arange(len(y))]
    return np.mean((scores < own).sum(axis=0) == len(scores) - 1)


def project(w: Array) -> Array:
    """The nearest point that the constraint allows."""
    w = w.copy()
    w[penalized > 0] = constraint.project(w[penalized > 0])
    return w


class Oracle:
    """The `f` of a solver's step: all that it may ask about the problem."""

    r = 0  # steps taken so far
    batch: Indices | None = None  # this step's examples; None is all of them
    batches: Batches | None = None
    proximal = False  # the solver deals with the L1 penalty and the constraint itself
    clip: float | None = None
    warmup: int | None = None
    memory: Any = None  # the step rule's own state
    alpha: float
    steps: int
    minimum: float
    rule: Callable[["Oracle", Array, Array], float]

    def __init__(self, **settings: Any) -> None:
        vars(self).update(settings)

    def gradient(self, w: Array) -> Array:
        """The gradient on this step's batch."""
        if self.clip:
            g = self.batch_gradient(w) if self.batches else self.full_gradient(w)
            return g * self.clip / max(math.hypot(*g), self.clip)
        return self.batch_gradient(w) if self.batches else self.full_gradient(w)

    def batch_gradient(self, w: Array) -> Array:
        if l2 or l1:
            return loss_gradient(w, self.batch) + self.share() * self.penalty_gradient(w)
        return loss_gradient(w, self.batch)

    def full_gradient(self, w: Array) -> Array:
        return loss_gradient(w) + self.penalty_gradient(w) if l2 or l1 else loss_gradient(w)

    def penalty_gradient(self, w: Array) -> Array:
        return penalized * (l2 * w + (0 if self.proximal else l1 * np.sign(w)))

    def share(self) -> float:
        """The fraction of the full gradient that the batch's gradient estimates."""
        return 1 if self.batch is None or mean else len(self.batch) / len(y)

    def step_size(self, w: Array, direction: Array) -> float:
        self.last_step = self.rule(self, w, direction)
        if self.warmup:
            self.last_step *= min(1, (self.r + 1) / self.warmup)
        return self.last_step

    def value(self, w: Array) -> float:
        return objective(w)

    def hessian(self, w: Array) -> Array:
        return loss_hessian(w) + np.diag(l2 * penalized) if l2 or l1 else loss_hessian(w)

    def note(self, **quantities: Any) -> None:
        """gdviz draws what a step notes."""

    def prox(self, w: Array, step: float) -> Array:
        """Move each penalised weight toward 0 for the L1 penalty, then project."""
        threshold = step * self.share() * l1 * penalized
        w = w - np.clip(w, -threshold, threshold)
        return project(w) if constraint else w

    def landing(self, w: Array, step: float) -> Array:
        """Where a step of this size that reaches w really ends."""
        return self.prox(w, step if self.proximal else 0)

    def promised_fall(self, w: Array, g: Array, trial: Array) -> float:
        """How much the objective would fall from w to `trial` if its smooth part were linear."""
        by_prox = self.proximal * l1 * penalized @ (np.abs(w) - np.abs(trial))
        return max(g @ (w - trial) + by_prox, 0)

    def vertex(self, g: Array) -> Array:
        """The constraint's extreme point that lies furthest along −g."""
        vertex = np.zeros_like(g)
        vertex[penalized > 0] = constraint.vertex(g[penalized > 0])
        return vertex

    def layers(self, w: Array) -> list[Array]:
        """Views of w as a matrix for each layer."""
        parts = np.split(w, np.cumsum([rows * columns for rows, columns in layer_shapes])[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, layer_shapes, strict=True)]

    def examples(self) -> Indices:
        return np.arange(len(y)) if self.batch is None else self.batch

    def example(self) -> tuple[Array, float]:
        return x[self.examples()[0]], y[self.examples()[0]]

    def example_weight(self) -> float:
        return 1 / len(self.examples()) if mean else 1

    def slopes(self, w: Array) -> tuple[Array, Pull]:
        scores, pull = model.forward(w, x[self.examples()])
        return loss.score_slopes(scores, y[self.examples()]), pull

    def starts_epoch(self) -> bool:
        return not self.batches or self.r % math.ceil(len(y) / self.batches.m) == 0

    @property
    def count(self) -> int:
        return len(y)

    @property
    def penalized(self) -> Array:
        return penalized

    @property
    def coordinate_smoothness(self) -> Array:
        """The most that the objective curves along each weight."""
        return np.where(weight_curvatures > 0, weight_curvatures, np.inf)


def descend(
    step: Callable[..., Any], w: Array, f: Oracle, taken: int, **parameters: float
) -> Array:
    """The start and each of the steps taken, one a row."""
    path = [w]
    state: list[Any] = []
    for r in range(taken):
        f.r = r
        if f.batches:
            f.batch = f.batches.at(r)
        after = step(f, w.copy(), *state, **parameters)
        w, *state = after if isinstance(after, tuple) else [after]
        w = np.array(w, dtype=float).reshape(path[0].shape)
        if constraint and not f.proximal:
            w = project(w)
        path.append(w)
    return np.array(path)
