"""The model whose every score is w·x."""

from collections.abc import Callable

import numpy as np

from gdviz.common.arrays import Array
from gdviz.models.model import Model, Pull


class LinearModel(Model):
    linear = True

    def latex(self, row: str) -> str:
        return rf"w \cdot {row}" if self.outputs == 1 else f"W {row}"

    def start(self, seed: int) -> Array:
        return np.zeros(self.dimension)

    def forward(self, w: Array, x: Array) -> tuple[Array, Pull]:
        """Scores, a column an example, and the way from their slopes back to a gradient."""

        def pull(slopes: Array) -> Array:
            return (slopes @ x).reshape(w.shape)

        return w.reshape(*w.shape[:-1], self.outputs, x.shape[-1]) @ x.mT, pull

    def along(self, w: Array, v: Array, x: Array) -> tuple[Array, Callable[[Array, Array], Array]]:
        rates, pull = self.forward(v, x)
        return rates, lambda slopes, slope_rates: pull(slope_rates)

    def score_bound(self, points: Array, peaks: Array) -> Array:
        return np.abs(points) @ np.tile(peaks, self.outputs)
