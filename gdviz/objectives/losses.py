"""The loss of one example, with its first and second derivatives.

A classifier's loss is a function of the margin z = y·s, a regression's of the error e = s − y,
where s is the example's score. Softmax has a score for each class. None knows of the model.
Scores come with a row for each output and a column for each example.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gdviz.common.arrays import Array, Mask


@dataclass(frozen=True)
class Loss(ABC):
    delta: float = 1.0  # read by Huber alone

    label: ClassVar[str]
    latex: ClassVar[str]  # in terms of <z> or <e>
    on_margin: ClassVar[bool] = True
    multiclass: ClassVar[bool] = False  # it takes a score for each class
    smooth: ClassVar[bool] = True
    convex: ClassVar[bool] = True
    quadratic: ClassVar[bool] = False
    uses_delta: ClassVar[bool] = False
    never_zero: ClassVar[bool] = False  # it falls for ever as the margin grows
    max_curvature: ClassVar[float | None] = None

    @abstractmethod
    def value(self, t: Array, /) -> Array: ...

    @abstractmethod
    def slope(self, t: Array, /) -> Array: ...

    def curvature(self, t: Array, /) -> Array:
        return np.zeros_like(t)

    def totals(self, t: Array, /) -> Array:
        """The sum of the values along each row."""
        return self.value(t).sum(axis=1)

    def argument(self, scores: Array, y: Array) -> Array:
        """Each example's margin, or its error."""
        return y * scores[..., 0, :] if self.on_margin else scores[..., 0, :] - y

    def score_values(self, scores: Array, y: Array) -> Array:
        """Each example's loss."""
        return self.value(self.argument(scores, y))

    def score_totals(self, scores: Array, y: Array) -> Array:
        return self.totals(self.argument(scores, y))

    def score_slopes(self, scores: Array, y: Array) -> Array:
        """The derivative of each example's loss in its score."""
        slopes = self.slope(self.argument(scores, y))
        return (y * slopes if self.on_margin else slopes)[..., None, :]

    def bend(self, scores: Array, y: Array, rates: Array) -> Array:
        """How fast `score_slopes` change as the scores change at `rates`."""
        return self.curvature(self.argument(scores, y))[..., None, :] * rates

    def class_scores(self, scores: Array) -> Array:
        """A row for each class. The highest is the prediction."""
        return np.concatenate([-scores, scores], axis=-2) / 2


class Squared(Loss):
    label = "Squared"
    latex = r"\tfrac{1}{2}(<e>)^2"
    on_margin = False
    quadratic = True
    max_curvature = 1.0

    def value(self, e: Array) -> Array:
        return 0.5 * e * e

    def slope(self, e: Array) -> Array:
        return e

    def curvature(self, e: Array) -> Array:
        return np.ones_like(e)


class Absolute(Loss):
    label = "Absolute"
    latex = r"|<e>|"
    on_margin = False
    smooth = False

    def value(self, e: Array) -> Array:
        return np.abs(e)

    def slope(self, e: Array) -> Array:
        return np.sign(e)


class Huber(Loss):
    label = "Huber"
    latex = r"\mathrm{huber}_\delta(<e>)"
    on_margin = False
    uses_delta = True
    max_curvature = 1.0

    def value(self, e: Array) -> Array:
        inner = np.minimum(np.abs(e), self.delta)
        return inner * (np.abs(e) - 0.5 * inner)

    def slope(self, e: Array) -> Array:
        return np.minimum(np.maximum(e, -self.delta), self.delta)

    def curvature(self, e: Array) -> Array:
        return np.where(np.abs(e) <= self.delta, 1.0, 0.0)


class Logistic(Loss):
    label = "Logistic"
    latex = r"\log(1 + e^{-<z>})"
    never_zero = True
    max_curvature = 0.25

    def value(self, z: Array) -> Array:
        # Exact at any margin, and several times faster than np.logaddexp.
        return np.log1p(np.exp(-np.abs(z))) - np.minimum(z, 0.0)

    def slope(self, z: Array) -> Array:
        return -1.0 / (1.0 + np.exp(z))

    def curvature(self, z: Array) -> Array:
        return self.slope(z) * self.slope(-z)

    def totals(self, z: Array) -> Array:
        # Logarithms are the slow part, and log1p(a) + log1p(b) = log1p(a + b + ab) halves them.
        small = np.minimum(z, 0.0)
        total = -small.sum(axis=1)
        np.exp(np.negative(np.abs(z, out=small), out=small), out=small)
        while small.size > 1500 and (half := small.shape[1] // 2) >= max(z.shape[1] // 64, 12):
            if small.shape[1] % 2:
                total += np.log1p(small[:, -1])
            a, b = small[:, :half], small[:, half : 2 * half]
            small = a * b
            small += a
            small += b
        return total + np.log1p(small).sum(axis=1)


class Softmax(Logistic):
    """log Σₖ e^(sₖ) − s_y. In the margin between two classes, it is the logistic loss."""

    label = "Softmax"
    latex = r"(\log \sum_k e^{s_{ik}} - s_{i y_i})"
    multiclass = True
    max_curvature = 0.5  # Böhning 1992

    def probabilities(self, scores: Array) -> Array:
        odds = np.exp(scores - scores.max(axis=-2, keepdims=True))
        return odds / odds.sum(axis=-2, keepdims=True)

    def own_class(self, scores: Array, y: Array) -> Mask:
        return y[..., None, :] == np.arange(scores.shape[-2])[:, None]

    def argument(self, scores: Array, y: Array) -> Array:
        """The margin whose logistic loss is this one: s_y less a soft maximum of the rest."""
        own = self.own_class(scores, y)
        rivals = np.where(own, -np.inf, scores)
        top = rivals.max(axis=-2)
        excess = np.log(np.exp(rivals - top[..., None, :]).sum(axis=-2))
        return (own * scores).sum(axis=-2) - top - excess

    def score_slopes(self, scores: Array, y: Array) -> Array:
        """p − 1 for the example's own class and p for the rest. Summing those keeps its digits."""
        own = self.own_class(scores, y)
        rivals = np.where(own, 0.0, self.probabilities(scores))
        return np.where(own, -rivals.sum(axis=-2, keepdims=True), rivals)

    def bend(self, scores: Array, y: Array, rates: Array) -> Array:
        p = self.probabilities(scores)
        return p * (rates - (p * rates).sum(axis=-2, keepdims=True))

    def class_scores(self, scores: Array) -> Array:
        return scores


class Hinge(Loss):
    label = "Hinge"
    latex = r"\max(0,\, 1 - <z>)"
    smooth = False

    def value(self, z: Array) -> Array:
        return np.maximum(1.0 - z, 0.0)

    def slope(self, z: Array) -> Array:
        return np.where(z < 1.0, -1.0, 0.0)


class SquaredHinge(Loss):
    label = "Squared hinge"
    latex = r"\max(0,\, 1 - <z>)^2"
    max_curvature = 2.0

    def value(self, z: Array) -> Array:
        return np.maximum(1.0 - z, 0.0) ** 2

    def slope(self, z: Array) -> Array:
        return -2.0 * np.maximum(1.0 - z, 0.0)

    def curvature(self, z: Array) -> Array:
        return np.where(z < 1.0, 2.0, 0.0)


class Exponential(Loss):
    label = "Exponential"
    latex = r"e^{-<z>}"
    never_zero = True

    def value(self, z: Array) -> Array:
        return np.exp(-z)

    def slope(self, z: Array) -> Array:
        return -np.exp(-z)

    def curvature(self, z: Array) -> Array:
        return np.exp(-z)


class Perceptron(Loss):
    label = "Perceptron"
    latex = r"\max(0,\, -<z>)"
    smooth = False

    def value(self, z: Array) -> Array:
        return np.maximum(-z, 0.0)

    def slope(self, z: Array) -> Array:
        return np.where(z <= 0.0, -1.0, 0.0)  # active at 0, so that a run can leave w = 0


class SigmoidSquared(Loss):
    label = "Sigmoid squared"
    latex = r"\tfrac{1}{2}\sigma(-<z>)^2"
    convex = False
    never_zero = True
    max_curvature = (39 + 55 * 33**0.5) / 4608  # where σ(−z) = (15 − √33) / 24

    def value(self, z: Array) -> Array:
        return 0.5 * sigmoid(-z) ** 2

    def slope(self, z: Array) -> Array:
        return -(sigmoid(-z) ** 2) * sigmoid(z)

    def curvature(self, z: Array) -> Array:
        wrong = sigmoid(-z)
        return wrong**2 * sigmoid(z) * (2.0 - 3.0 * wrong)


def sigmoid(s: Array) -> Array:
    return 1.0 / (1.0 + np.exp(-s))


LOSSES: dict[str, type[Loss]] = {
    "squared": Squared,
    "absolute": Absolute,
    "huber": Huber,
    "logistic": Logistic,
    "softmax": Softmax,
    "hinge": Hinge,
    "squared_hinge": SquaredHinge,
    "exponential": Exponential,
    "perceptron": Perceptron,
    "sigmoid_squared": SigmoidSquared,
}
