"""What a model's units put out, and which of them have stopped learning."""

import numpy as np

from gdviz.common.arrays import Array, Mask, blocks
from gdviz.models.model import Model
from gdviz.objectives.fit import FitObjective

_SATURATED = 0.05  # of the activation's steepest slope
_CELLS_AT_ONCE = 64_000


def outputs(model: Model, w: Array, x: Array) -> list[Array]:
    """The inputs, each hidden layer's outputs, then the scores. A column is a row of `x`."""
    layers = model.layers(w)
    inputs = model.inputs(layers, x)
    return [*(h[model.bias :] for h in inputs), layers[-1] @ inputs[-1]]


@np.errstate(all="ignore")
def idle_units(fit: FitObjective, w: Array) -> list[Mask]:
    """By hidden layer, those whose slope is 0 (dead) or slight (saturated) on every example."""
    model, activation = fit.model, fit.model.activation
    idle = [np.full(width, bool(fit.examples)) for width in model.widths[1:-1]]
    if not idle:
        return idle
    steepest = activation.slope(np.mean([activation.limits], axis=1)) if activation.limits else 0.0
    for some in blocks(fit.examples, _CELLS_AT_ONCE // max(model.widths)):
        if not any(layer.any() for layer in idle):
            break
        for layer, h in zip(idle, outputs(model, w, fit.train.x[some])[1:], strict=False):
            layer &= (activation.slope(h) <= _SATURATED * steepest).all(axis=1)
    return idle
