"""What a hidden unit does to its weighted sum z. Derivatives are in terms of its output h."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gdviz.common.arrays import Array


@dataclass(frozen=True)
class Activation(ABC):
    label: ClassVar[str]
    rectifies: ClassVar[bool] = False  # it has a kink at 0, and passes half of its inputs
    limits: ClassVar[tuple[float, float] | None] = None  # the values at which it saturates

    @abstractmethod
    def apply(self, z: Array) -> None:
        """Turn z into h, in place."""

    @abstractmethod
    def slope(self, h: Array) -> Array: ...

    def bend(self, h: Array) -> Array | float:
        """The derivative of `slope` in h."""
        return 0.0


class Tanh(Activation):
    label = "tanh"
    limits = (-1.0, 1.0)

    def apply(self, z: Array) -> None:
        np.tanh(z, out=z)

    def slope(self, h: Array) -> Array:
        square = h * h
        return np.subtract(1.0, square, out=square)

    def bend(self, h: Array) -> Array:
        return -2.0 * h


class Relu(Activation):
    label = "ReLU"
    rectifies = True

    def apply(self, z: Array) -> None:
        np.maximum(z, 0.0, out=z)

    def slope(self, h: Array) -> Array:
        return np.sign(h)


class LeakyRelu(Activation):
    label = "leaky ReLU"
    rectifies = True

    def apply(self, z: Array) -> None:
        np.maximum(z, 0.01 * z, out=z)

    def slope(self, h: Array) -> Array:
        return np.maximum(np.sign(h), 0.01)


class Sigmoid(Activation):
    label = "sigmoid"
    limits = (0.0, 1.0)

    def apply(self, z: Array) -> None:
        np.reciprocal(1.0 + np.exp(-z), out=z)

    def slope(self, h: Array) -> Array:
        return h * (1.0 - h)

    def bend(self, h: Array) -> Array:
        return 1.0 - 2.0 * h


class Identity(Activation):
    label = "identity"

    def apply(self, z: Array) -> None:
        """h = z."""

    def slope(self, h: Array) -> Array:
        return np.ones_like(h)


ACTIVATIONS: dict[str, Activation] = {
    "tanh": Tanh(),
    "relu": Relu(),
    "leaky_relu": LeakyRelu(),
    "sigmoid": Sigmoid(),
    "identity": Identity(),
}
