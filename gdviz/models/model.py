"""What every model offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gdviz.common.arrays import Array, Mask, read_only
from gdviz.common.lazy import lazy
from gdviz.common.text import subscript
from gdviz.models.activations import ACTIVATIONS, Activation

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


@dataclass(frozen=True)
class Model(ABC):
    """Weights are the last axis of `w`, so any axes before it hold many models at once."""

    widths: tuple[int, ...]  # the number of features, of units in each hidden layer, and of scores
    bias: bool
    activation: Activation = ACTIVATIONS["identity"]  # of its hidden units

    linear: ClassVar[bool] = False  # the scores are linear in w

    @lazy
    def layout(self) -> tuple[Block, ...]:
        layout: list[Block] = []
        for depth, units in enumerate(self.widths[1:], 1):
            name = "output" if depth == len(self.widths) - 1 else f"layer {depth}"
            first = layout[-1].span.stop if layout else 0
            layout.append(Block(name, first, units, self.widths[depth - 1], self.bias))
        return tuple(layout)

    @lazy
    def dimension(self) -> int:
        return self.layout[-1].span.stop

    @lazy
    def outputs(self) -> int:
        return self.widths[-1]

    @lazy
    def biases(self) -> Mask:
        """Which entries of w are intercepts."""
        biases = np.zeros(self.dimension)
        for block in self.layout:
            block.matrix(biases)[:, 0] = self.bias
        return read_only(biases > 0)

    @lazy
    def names(self) -> tuple[str, ...]:
        """A symbol for each weight, numbered by its place in w."""
        numbered = tuple(f"w{subscript(j + (not self.bias))}" for j in range(self.dimension))
        return numbered if self.dimension > 1 else ("w",)

    @property
    def smooth(self) -> bool:
        """The scores have a continuous gradient."""
        return True

    def layers(self, w: Array) -> list[Array]:
        """Each layer's weights, with a row for each unit. Any bias is the first column."""
        return [block.matrix(w) for block in self.layout]

    def inputs(self, layers: list[Array], x: Array) -> list[Array]:
        """What goes into each layer, with a column for each example. A bias multiplies a 1."""
        return [x.mT]

    @abstractmethod
    def latex(self, row: str) -> str:
        """The scores of the example written `row`."""

    @abstractmethod
    def start(self, seed: int) -> Array:
        """The weights that a run begins with, unless it is given others."""

    @abstractmethod
    def forward(self, w: Array, x: Array) -> tuple[Array, Pull]:
        """Scores for the rows of the design matrix `x`, and the way back to a gradient.

        The scores have a row for each output and a column for each example.
        """

    @abstractmethod
    def along(self, w: Array, v: Array, x: Array) -> tuple[Array, Callable[[Array, Array], Array]]:
        """How `forward` changes as w moves along v: the rates of the scores, and a function from
        the slopes and their rates to the rate of the gradient."""

    @abstractmethod
    def score_bound(self, points: Array, peaks: Array) -> Array:
        """For each point, a size that no score exceeds where no column exceeds its peak."""
