"""Step sizes for a network, from its shape and the size of its data.

No theorem gives them. The forms follow how a step changes the scores, and the constants are a
few times inside the values at which training began to fail on the built-in data.
"""

import math
from typing import cast

import numpy as np

from gdviz.models.network import NetworkModel
from gdviz.objectives.fit import FitObjective


class NetworkScales:
    def __init__(self, fit: FitObjective) -> None:
        model, train, count = cast(NetworkModel, fit.model), fit.train, max(fit.examples, 1)
        self._fit, self._hidden, self._depth = fit, model.widths[1:-1], len(model.widths) - 2
        at_rest = np.full(1, 1e-9)
        model.activation.apply(at_rest)
        self._rest, self._slope = float(at_rest[0]), float(model.activation.slope(at_rest)[0])
        # The mean square of the rows along their main direction, or a little more.
        self._inputs = float(np.linalg.norm(train.gram / count))
        self._targets = 1.0 if fit.classifies else max(float(train.y @ train.y) / count, 1.0)
        self._saturates = model.activation.limits is not None
        self._init_scale = max(model.init_scale, 1.0)

    @property
    def curvature(self) -> float:
        """Of the mean loss. Training sharpens it, the more so the further the weights must grow."""
        model, depth, inputs = self._fit.model, self._depth, max(self._inputs, 1.0)
        growth = max(self._targets / inputs, 1.0) ** (depth / (depth + 1))
        growth *= max(depth / 2, 1.0) * self._init_scale ** (2 * depth)
        if self._saturates:  # of large inputs, only those near a unit's threshold get through
            inputs = min(inputs, math.sqrt(2 * inputs))
        elif not self._fit.classifies:  # nothing bounds the errors, so leave room for a bad draw
            growth *= min(1.5 * inputs**0.25, 5.0)
        hidden = (1 + inputs) * math.sqrt(sum(model.widths[1:])) * growth
        # Sigmoids pass little back, but all rest at ½, and the last layer sums them.
        last = 1 + self._hidden[-1] * self._rest**2
        # Softmax curves by about 1/K among K classes, well below its bound.
        steepest = 0.9 / model.outputs if model.outputs > 1 else self._fit.loss.max_curvature or 1.0
        return float(steepest * max(0.4 * self._slope * hidden, 0.6 * last))

    @property
    def layer_step(self) -> float:
        """A change to each layer's matrix, in spectral norm, that moves the scores a little."""
        growth = self._targets ** (0.5 / (self._depth + 1))
        inputs = max(self._inputs / 4, 1.0) ** 0.28
        return float(0.1 * growth / (self._depth * math.sqrt(self._slope) * inputs))

    @property
    def weight_step(self) -> float:
        """The same, when every weight moves by this much."""
        width = max(*self._hidden, self._fit.model.widths[0] / 4, 8)
        return 2.6 * self.layer_step / math.sqrt(width)
