"""What every objective offers: a loss, plus penalties and a constraint on the weights."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from gdviz.common.arrays import Array, Mask, norms
from gdviz.objectives.constraints import Constraint

if TYPE_CHECKING:
    from gdviz.objectives.fit import FitObjective


class Objective(ABC):
    """F(w) = loss(w) + (l2 / 2)‖w̃‖² + l1‖w̃‖₁, where w̃ is w with a free intercept set to zero.

    Plural methods take one point a row. Where F is undefined or too large, the answer is NaN or
    infinite and nothing raises; callers silence NumPy's warnings with `np.errstate`. Gradients
    and Hessians leave out the l1 term, which each solver treats in its own way.
    """

    names: tuple[str, ...]  # of the weights, as plain text
    examples: int = 1
    smooth: bool  # the loss has a continuous gradient
    convex: bool  # known to be convex
    quadratic: bool  # the loss has a constant Hessian

    def __init__(
        self,
        dimension: int,
        *,
        free_intercept: bool = False,
        l2: float = 0.0,
        l1: float = 0.0,
        constraint: Constraint | None = None,
    ) -> None:
        self.dimension, self.free_intercept = dimension, free_intercept
        self.l2, self.l1, self.constraint = l2, l1, constraint
        self.penalized = np.ones(dimension)  # so that w̃ = penalized * w
        self.penalized[0] = not free_intercept
        self._ridge = l2 * self.penalized

    @property
    def fit(self) -> "FitObjective | None":
        """Its model, loss and examples, if it has them."""
        return None

    @property
    def linear(self) -> "FitObjective | None":
        """The same, if each example's one score is w·x."""
        return None

    @abstractmethod
    def loss_values(self, points: Array) -> Array: ...

    @abstractmethod
    def loss_gradient(self, w: Array) -> Array: ...

    @abstractmethod
    def loss_gradients(self, points: Array) -> Array: ...

    @abstractmethod
    def loss_hessian(self, w: Array) -> Array: ...

    @abstractmethod
    def with_l2(self, l2: float) -> "Objective":
        """The same objective under another L2 penalty."""

    @abstractmethod
    def curvature_bound(self) -> Array | None:
        """A matrix that bounds the Hessian of F everywhere, or None if there is none."""

    def loss_value(self, w: Array) -> float:
        return float(self.loss_values(w[None])[0])

    def penalties(self, points: Array) -> Array | float:
        total: Array | float = 0.0
        if self.l2:
            total = total + 0.5 * (self._ridge * points * points).sum(axis=-1)
        if self.l1:
            total = total + self.l1 * (np.abs(points) @ self.penalized)
        return total

    def value(self, w: Array) -> float:
        return float(self.loss_value(w) + self.penalties(w))

    def values(self, points: Array) -> Array:
        return self.loss_values(points) + self.penalties(points)

    def gradient(self, w: Array) -> Array:
        g = self.loss_gradient(w)
        return g + self._ridge * w if self.l2 else g

    def gradients(self, points: Array) -> Array:
        return self.loss_gradients(points) + self._ridge * points

    def hessian(self, w: Array) -> Array:
        return self.loss_hessian(w) + np.diag(self._ridge)

    def finite(self, points: Array) -> Mask:
        """Which points are finite and have a finite value."""
        return np.isfinite(points).all(axis=1) & np.isfinite(self.values(points))

    def project(self, w: Array) -> Array:
        """The nearest point that the constraint allows."""
        if self.constraint is None:
            return w
        if self.free_intercept:
            return np.concatenate([w[:1], self.constraint.project(w[1:])])
        return self.constraint.project(w)

    def prox(self, w: Array, step: float) -> Array:
        """Soft-threshold for the l1 term, then project."""
        if self.l1:
            threshold = step * self.l1 * self.penalized
            w = w - np.minimum(np.maximum(w, -threshold), threshold)
        return self.project(w)

    def gradient_mappings(self, points: Array, gradients: Array) -> Array:
        """What must vanish at a minimiser: the gradient, less what l1 and the constraint absorb."""
        if not self.l1 and self.constraint is None:
            return gradients
        bound = self.curvature_bound()
        size = 0.0 if bound is None else float(np.abs(np.diag(bound)).sum())
        step = 1 / size if 0 < size < np.inf else 1.0
        moved = [self.prox(w, step) for w in points - step * gradients]
        return (points - np.reshape(moved, points.shape)) / step

    def gradient_norms(self, points: Array) -> Array:
        return norms(self.gradient_mappings(points, self.gradients(points)))
