"""The model whose every score is w·x."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.text import subscript
from gdviz.models.model import Block, Model, Pull


class LinearModel(Model):
    linear = True

    def __init__(self, inputs: int, outputs: int, bias: bool) -> None:
        super().__init__((Block("output", 0, outputs, inputs, bias),))

    @property
    def names(self) -> tuple[str, ...]:
        first = not self.layout[0].bias
        numbered = tuple(f"w{subscript(first + j)}" for j in range(self.dimension))
        return numbered if self.dimension > 1 else ("w",)

    def latex(self, row: str) -> str:
        return rf"w \cdot {row}"

    def start(self, seed: int) -> Array:
        return np.zeros(self.dimension)

    def forward(self, w: Array, x: Array) -> tuple[Array, Pull]:
        def pull(slopes: Array) -> Array:
            return (slopes @ x).reshape(w.shape)

        return self.layout[0].matrix(w) @ x.mT, pull
