"""A small neural network: h ← a(b + Wh) at each hidden layer, then a linear layer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.common.streams import stream
from gdviz.models.model import Model, Pull


@dataclass(frozen=True)
class NetworkModel(Model):
    init_scale: float = 1.0

    @property
    def smooth(self) -> bool:
        return not self.activation.rectifies

    @lazy
    def spans(self) -> tuple[tuple[int, int, tuple[int, int]], ...]:
        """Where each layer starts and stops in w, and its shape."""
        return tuple((b.first, b.span.stop, (b.units, b.bias + b.inputs)) for b in self.layout)

    def latex(self, row: str) -> str:
        return f"f_w({row})"

    def start(self, seed: int) -> Array:
        w, random = np.zeros(self.dimension), stream(seed, "weights")
        for block in self.layout:
            deviation = self.init_scale * np.sqrt((1 + self.activation.rectifies) / block.inputs)
            draws = random.standard_normal((block.units, block.inputs))
            block.matrix(w)[:, self.bias :] = deviation * draws + 0.0  # never −0
        return w

    def layers(self, w: Array) -> list[Array]:
        runs = w.shape[:-1]
        return [w[..., first:stop].reshape(runs + shape) for first, stop, shape in self.spans]

    def inputs(self, layers: list[Array], x: Array) -> list[Array]:
        inputs = [x.mT]
        for layer in layers[:-1]:
            h = np.empty((*layer.shape[:-2], self.bias + layer.shape[-2], x.shape[-2]))
            h[..., 0, :] = 1.0
            self.activation.apply(np.matmul(layer, inputs[-1], out=h[..., self.bias :, :]))
            inputs.append(h)
        return inputs

    def forward(self, w: Array, x: Array) -> tuple[Array, Pull]:
        """Scores, a column an example, and the way from their slopes back to a gradient."""
        layers = self.layers(w)
        inputs = self.inputs(layers, x)

        def pull(slopes: Array) -> Array:
            """Backpropagation. `slopes` are the loss's, in the sums of the layer at hand."""
            gradient = np.empty(w.shape)
            for depth, part in reversed(list(enumerate(self.layers(gradient)))):
                np.matmul(slopes, inputs[depth].mT, out=part)
                if depth:
                    back = layers[depth][..., self.bias :].mT
                    # For one unit these are the same, and `*` is quicker.
                    slopes = back @ slopes if back.shape[-1] > 1 else back * slopes
                    slopes *= self.activation.slope(inputs[depth][..., self.bias :, :])
            return gradient

        return layers[-1] @ inputs[-1], pull

    def along(self, w: Array, v: Array, x: Array) -> tuple[Array, Callable[[Array, Array], Array]]:
        """The product rule on each line of `forward` (Pearlmutter 1994)."""
        layers, moves, activation = self.layers(w), self.layers(v), self.activation
        inputs = self.inputs(layers, x)
        weights = [layer[..., self.bias :] for layer in layers]
        outputs = [h[..., self.bias :, :] for h in inputs]
        rates, output_rates = moves[0] @ inputs[0], {}
        for depth in range(1, len(layers)):
            output_rates[depth] = activation.slope(outputs[depth]) * rates
            rates = moves[depth] @ inputs[depth] + weights[depth] @ output_rates[depth]

        def pull_rate(slopes: Array, slope_rates: Array) -> Array:
            product = np.empty(v.shape)
            for depth, part in reversed(list(enumerate(self.layers(product)))):
                part[:] = slope_rates @ inputs[depth].mT
                if depth:
                    h, h_rate = outputs[depth], output_rates[depth]
                    part[..., self.bias :] += slopes @ h_rate.mT
                    back, gate = weights[depth].mT @ slopes, activation.slope(h)
                    back_rate = moves[depth][..., self.bias :].mT @ slopes
                    back_rate += weights[depth].mT @ slope_rates
                    slopes = gate * back
                    slope_rates = gate * back_rate + activation.bend(h) * h_rate * back
            return product

        return rates, pull_rate

    def score_bound(self, points: Array, peaks: Array) -> Array:
        gain = 1.0 + np.abs(points).max(axis=1) * (max(self.widths) + 1)
        return gain ** len(self.layout) * max(peaks.max(), 1.0)
