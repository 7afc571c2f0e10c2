"""What every objective offers: a loss, plus penalties and a constraint on the weights."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from gdviz.common.arrays import Array, Mask, norms, read_only
from gdviz.common.lazy import lazy
from gdviz.objectives.constraints import Constraint

if TYPE_CHECKING:
    from gdviz.objectives.fit import FitObjective
    from gdviz.objectives.linear_fit import LinearFit


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Objective(ABC):
    """F(w) = loss(w) + (l2 / 2)‖w̃‖² + l1‖w̃‖₁, where w̃ is w with free intercepts set to zero.

    Weights are the last axis. Plural methods take any number of points, one a row, and work in
    blocks. Where F is undefined or too large, the answer is NaN or infinite and nothing raises;
    callers silence NumPy's warnings with `np.errstate`. Gradients and Hessians leave out the l1
    term, which each solver treats in its own way.
    """

    l2: float = 0.0
    l1: float = 0.0
    constraint: Constraint | None = None

    # What each kind of objective says of itself, through `_describe`.
    dimension: int = field(init=False)
    examples: int = field(init=False, default=1)
    smooth: bool = field(init=False)  # the loss has a continuous gradient
    convex: bool = field(init=False)  # known to be convex
    quadratic: bool = field(init=False)  # the loss has a constant Hessian
    free_intercept: bool = field(init=False, default=False)
    finds_minimum: bool = field(init=False, default=True)  # its lowest point can be looked for

    def _describe(self, **traits: Any) -> None:
        vars(self).update(traits)

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def fit(self) -> "FitObjective | None":
        """Its model, loss and examples, if it has them."""
        return None

    @property
    def linear(self) -> "LinearFit | None":
        """The same, if each example's one score is w·x."""
        return None

    @property
    def plain(self) -> bool:
        """It has no penalty and no constraint."""
        return not (self.l2 or self.l1) and self.constraint is None

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """Of the weights, as plain text."""

    @abstractmethod
    def loss_values(self, points: Array) -> Array: ...

    @abstractmethod
    def loss_gradient(self, w: Array) -> Array:
        """At one point, or at a few at once."""

    @abstractmethod
    def loss_gradients(self, points: Array) -> Array: ...

    @abstractmethod
    def loss_hessian(self, w: Array) -> Array: ...

    @abstractmethod
    def curvature_bound(self) -> Array | None:
        """A matrix that bounds the Hessian of F everywhere, or None if there is none.

        With several scores it is the one block that repeats down the diagonal.
        """

    @lazy
    def penalized(self) -> Array:
        """w̃ = penalized * w."""
        fit = self.fit
        free = fit.model.biases if fit and self.free_intercept else np.zeros(self.dimension)
        return read_only(np.where(free, 0.0, 1.0))

    @lazy
    def ridge(self) -> Array:
        """The L2 penalty's gradient is ridge * w."""
        return self.l2 * self.penalized

    @lazy
    def weight_curvatures(self) -> Array | None:
        """For each weight, the most that F curves along it."""
        bound = self.curvature_bound()
        return None if bound is None else read_only(np.resize(np.diag(bound), self.dimension))

    def default_start(self, seed: int) -> Array:
        return self.fit.model.start(seed) if self.fit else np.zeros(self.dimension)

    def why_undefined(self, w: Array) -> str | None:
        """What fails at `w` in the value or the gradient; None if all is well or only too large."""
        return None

    def loss_value(self, w: Array) -> float:
        return float(self.loss_values(w[None])[0])

    def penalties(self, points: Array) -> Array | float:
        total: Array | float = 0.0
        if self.l2:
            total = total + 0.5 * (self.ridge * points * points).sum(axis=-1)
        if self.l1:
            total = total + self.l1 * (np.abs(points) @ self.penalized)
        return total

    def value(self, w: Array) -> float:
        return float(self.loss_value(w) + self.penalties(w))

    def values(self, points: Array) -> Array:
        return self.loss_values(points) + self.penalties(points)

    def gradient(self, w: Array) -> Array:
        g = self.loss_gradient(w)
        return g + self.ridge * w if self.l2 else g

    def gradients(self, points: Array) -> Array:
        return self.loss_gradients(points) + self.ridge * points

    def hessian(self, w: Array) -> Array:
        return self.loss_hessian(w) + np.diag(self.ridge)

    def sharpnesses(self, points: Array) -> Array:
        """The Hessian's largest eigenvalue at each point."""
        hessians = map(self.hessian, points)
        return np.array(
            [np.linalg.eigvalsh(h)[-1] if np.isfinite(h).all() else np.nan for h in hessians]
        )

    def finite(self, points: Array) -> Mask:
        """Which points are finite and have a finite value."""
        return np.isfinite(points).all(axis=1) & np.isfinite(self.values(points))

    def project(self, w: Array) -> Array:
        """The nearest point that the constraint allows."""
        if self.constraint is None:
            return w
        if not self.free_intercept:
            return self.constraint.project(w)
        w, held = w.copy(), self.penalized > 0
        w[..., held] = self.constraint.project(w[..., held])
        return w

    def prox(self, w: Array, step: Array | float) -> Array:
        """Soft-threshold for the l1 term, then project."""
        if self.l1:
            threshold = step * self.l1 * self.penalized
            w = w - np.minimum(np.maximum(w, -threshold), threshold)
        return self.project(w)

    def gradient_mappings(self, points: Array, gradients: Array) -> Array:
        """What must vanish at a minimiser: the gradient, less what l1 and the constraint absorb."""
        if not self.l1 and self.constraint is None:
            return gradients
        size = 0.0 if self.weight_curvatures is None else np.abs(self.weight_curvatures).sum()
        step = 1 / size if 0 < size < np.inf else 1.0
        return (points - self.prox(points - step * gradients, step)) / step

    def gradient_norms(self, points: Array) -> Array:
        return norms(self.gradient_mappings(points, self.gradients(points)))
