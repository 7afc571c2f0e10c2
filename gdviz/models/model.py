"""What every model offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Mask

Pull = Callable[[Array], Array]  # from the loss's slope in each score to its gradient in w


@dataclass(frozen=True)
class Block:
    """One layer's stretch of the flat w: unit by unit, each as its bias and then its weights."""

    name: str
    first: int
    units: int
    inputs: int
    bias: bool

    @property
    def span(self) -> slice:
        return slice(self.first, self.first + self.units * (self.bias + self.inputs))

    def matrix(self, w: Array) -> Array:
        """A view of `w` with a row for each unit."""
        return w[..., self.span].reshape(*w.shape[:-1], self.units, self.bias + self.inputs)


class Model(ABC):
    """Weights are the last axis of `w`, so any axes before it hold many models at once."""

    linear = False  # the scores are linear in w

    def __init__(self, layout: tuple[Block, ...]) -> None:
        self.layout = layout
        self.dimension, self.outputs = layout[-1].span.stop, layout[-1].units

    @property
    def biases(self) -> Mask:
        """Which entries of w are intercepts."""
        biases = np.zeros(self.dimension, dtype=bool)
        for block in self.layout:
            block.matrix(biases)[:, 0] = block.bias
        return biases

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """A symbol for each weight, as plain text."""

    @abstractmethod
    def latex(self, row: str) -> str:
        """The score of the example written `row`."""

    @abstractmethod
    def start(self, seed: int) -> Array:
        """The weights that a run begins with, unless it is given others."""

    @abstractmethod
    def forward(self, w: Array, x: Array) -> tuple[Array, Pull]:
        """Scores for the rows of the design matrix `x`, and the way back to a gradient.

        The scores have a row for each output and a column for each example.
        """
