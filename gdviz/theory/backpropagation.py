"""One example taken forward through a model, and the chain rule taken back to one weight."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.common.text import subscript
from gdviz.engine.units import outputs
from gdviz.models import activations
from gdviz.models.model import Model
from gdviz.objectives import losses
from gdviz.objectives.fit import FitObjective
from gdviz.theory.expression import parsed, shown

_MOST_TERMS = 8  # of a sum; a longer one shows its largest few, and the rest as one number
_LARGEST_TERMS = 3
_SAFE_SCORE = 30.0  # above this, a calculator is given the scores less the highest

# h from z, and then the slope from h.
_ACTIVATIONS: dict[type[activations.Activation], tuple[str, str]] = {
    activations.Tanh: ("tanh(z)", "(1 - h**2)"),
    activations.Relu: ("max(0, z)", "slope"),
    activations.LeakyRelu: ("max(0.01 * z, z)", "slope"),
    activations.Sigmoid: ("1 / (1 + exp(-z))", "h * (1 - h)"),
    activations.Identity: ("z", "slope"),
}
# The loss of the score s, and then its slope in s.
_LOSSES: dict[type[losses.Loss], tuple[str, str]] = {
    losses.Squared: ("(s - y)**2 / 2", "s - y"),
    losses.Absolute: ("abs(s - y)", "sign(s - y)"),
    losses.Huber: (
        "min(abs(s - y), d) * (abs(s - y) - min(abs(s - y), d) / 2)",
        "max(-d, min(s - y, d))",
    ),
    losses.Logistic: ("log(1 + exp(minus_y * s))", "minus_y / (1 + exp(y * s))"),
    losses.Hinge: ("max(0, 1 - y * s)", "minus_y * sign(max(0, 1 - y * s))"),
    losses.SquaredHinge: ("max(0, 1 - y * s)**2", "-2 * y * max(0, 1 - y * s)"),
    losses.Exponential: ("exp(minus_y * s)", "minus_y * exp(minus_y * s)"),
    losses.Perceptron: ("max(0, minus_y * s)", "minus_y * (1 - sign(max(0, y * s)))"),
    losses.SigmoidSquared: (
        "(1 / (1 + exp(y * s)))**2 / 2",
        "minus_y * exp(y * s) / (1 + exp(y * s))**3",
    ),
}


class Edge(NamedTuple):
    """Where a weight is. Layer 0 is the inputs."""

    layer: int
    unit: int
    source: int | None  # in the layer before; None for the unit's bias

    @classmethod
    def of(cls, model: Model, index: int | None) -> "Edge":
        """That of the weight at `index` in w, or with no such weight the first from an input."""
        index = index if index is not None and index < model.dimension else int(model.bias)
        depth, block = next((d, b) for d, b in enumerate(model.layout, 1) if index < b.span.stop)
        unit, column = divmod(index - block.first, block.bias + block.inputs)
        return cls(depth, unit, column - block.bias if column >= block.bias else None)

    def place(self, model: Model) -> int:
        """In w."""
        block = model.layout[self.layer - 1]
        column = 0 if self.source is None else block.bias + self.source
        return block.first + self.unit * (block.bias + block.inputs) + column


@dataclass(frozen=True, eq=False)
class Sum:
    """One line of working: `name = rule = numbers = result`."""

    name: str
    rule: str
    expression: str
    operands: dict[str, Any]
    value: Any
    key: bool = True  # it is on the shortest way to the chosen weight

    @lazy
    def result(self) -> str:
        return shown(self.value)

    @lazy
    def numbers(self) -> str:
        """With enough digits to give the result on a calculator. Empty where there is no sum."""
        if not self.expression:
            return ""
        with np.errstate(all="ignore"):
            numbers = parsed(f"result = {self.expression}").written(self.operands, self.value)
        return "" if numbers == self.result else numbers


class Backpropagation:
    """`values[l]` are layer l's outputs, and `deltas[l]` the loss's slopes in its weighted sums."""

    @np.errstate(all="ignore")
    def __init__(self, fit: FitObjective, w: Array, row: int) -> None:
        self.fit, self.row, self._model, data = fit, row, fit.model, fit.train.data
        model, y = fit.model, data.y[row : row + 1]
        self._layers, self._y = model.layers(w), float(y[0])
        columns = outputs(model, w, fit.train.features(data.x[row : row + 1]))
        self.values = [column[:, 0] for column in columns]
        self.loss = float(fit.loss.score_values(columns[-1], y)[0])
        self.deltas = [fit.loss.score_slopes(columns[-1], y)[:, 0]]
        for layer, h in zip(self._layers[::-1], self.values[-2::-1], strict=True):
            back = self.deltas[0] @ layer[:, model.bias :]
            self.deltas.insert(0, back if h is self.values[0] else back * model.activation.slope(h))
        inputs = (np.append([1.0] * model.bias, h) for h in self.values)
        self.gradient = np.concatenate(list(map(np.outer, self.deltas[1:], inputs)), axis=None)

    def forward(self, edge: Edge) -> Iterator[Sum]:
        last, bias = len(self._layers), self._model.bias
        yield Sum("x", "", "", {}, self.values[0])
        for layer, weights in enumerate(self._layers, 1):
            before = self.values[layer - 1]
            for unit, row in enumerate(weights):
                key = (layer, unit) == edge[:2] or len(weights) == 1
                terms, operands = _dot(row[bias:], before)
                z, total = float(row[bias:] @ before + row[0] * bias), "b + " * bias + terms
                rule = f"{'b + ' * bias}w·{'x' if layer == 1 else 'h'}"
                name = self.name(layer, unit, "z" if layer < last else "s")
                yield Sum(name, rule, total, operands | {"b": row[0]}, z, key)
                if layer < last:
                    expression, h = self._activation[0], self.values[layer][unit]
                    yield Sum(self.name(layer, unit), "", expression, {"z": z}, h, key)
            if len(weights) > 1 and layer >= edge.layer:
                name = f"h{subscript(layer)}" if layer < last else "s"
                yield Sum(name, "", "", {}, self.values[layer])
        yield from self._of_loss()

    def back(self, edge: Edge) -> Iterator[Sum]:
        last, bias, activation = len(self._layers), self._model.bias, self._model.activation
        for layer in range(last, edge.layer - 1, -1):
            deltas = self.deltas[layer]
            for unit in [edge.unit] if layer == edge.layer else range(len(deltas)):
                if layer == last:
                    rule, expression, operands = self._slope_of_loss(unit)
                else:
                    onward, h = self._layers[layer][:, bias + unit], self.values[layer][unit]
                    terms, operands = _dot(onward, self.deltas[layer + 1])
                    operands |= {"h": h, "slope": activation.slope(np.array([h]))[0]}
                    rule, expression = "slope · Σ w·δ", f"{self._activation[1]} * ({terms})"
                key = layer == edge.layer or len(deltas) == 1
                name = self.name(layer, unit, "δ")
                yield Sum(name, rule, expression, operands, deltas[unit], key)
            if len(deltas) > 1 and layer > edge.layer:
                yield Sum(f"δ{subscript(layer) * (layer < last)}", "", "", {}, deltas)
        index, rule = edge.place(self._model), self.name(*edge[:2], "δ")
        operands = {"delta": self.deltas[edge.layer][edge.unit]}
        if edge.source is not None:
            operands["h"] = self.values[edge.layer - 1][edge.source]
            rule += f" · {self.name(edge.layer - 1, edge.source)}"
        name = f"∂ℓ/∂{self._model.names[index]}"
        yield Sum(name, rule, " * ".join(operands), operands, self.gradient[index])

    def name(self, layer: int, unit: int, letter: str = "h") -> str:
        """As in h₁,₂, for the output of unit 2 of layer 1."""
        if 0 < layer < len(self._layers):
            return f"{letter}{subscript(layer)},{subscript(unit + 1)}"
        alone = len(self.values[layer]) == 1
        numbered = layer and not alone and self.fit.train.data.classes[unit] == str(unit)
        return (letter if layer else "x") + ("" if alone else subscript(unit + (not numbered)))

    @property
    def _activation(self) -> tuple[str, str]:
        return _ACTIVATIONS[type(self._model.activation)]

    @lazy
    def _probabilities(self) -> Array:
        with np.errstate(all="ignore"):
            return losses.Softmax().probabilities(self.values[-1][:, None])[:, 0]

    @property
    def _score(self) -> dict[str, Any]:
        y = int(self._y) if self.fit.classifies else self._y
        return {"s": self.values[-1][0], "y": y, "minus_y": -y, "d": self.fit.loss.delta}

    def _of_loss(self) -> Iterator[Sum]:
        if not self.fit.loss.multiclass:
            expression = _LOSSES[type(self.fit.loss)][0]
            rule = expression.replace("minus_", "-").replace(" * ", "·").replace("**2", "²")
            rule = "huber(s − y)" if self.fit.loss.uses_delta else rule.replace("-", "−")
            yield Sum("ℓ", rule, expression, self._score, self.loss)
            return
        scores, own, last = self.values[-1], int(self._y), len(self._layers)
        operands = {f"s{k}": score for k, score in enumerate(scores)} | {"top": scores.max()}
        shifted = bool(abs(scores.max()) > _SAFE_SCORE)
        odds = [f"exp(s{k}{' - top' * shifted})" for k in range(len(scores))]
        with np.errstate(all="ignore"):
            operands["total"] = total = np.exp(scores - scores.max() * shifted).sum()
        yield Sum("Z", "", " + ".join(odds), operands, total, key=False)
        for k, p in enumerate(self._probabilities):
            yield Sum(self.name(last, k, "p"), "", f"{odds[k]} / total", operands, p, key=False)
        yield Sum("p", "softmax(s)", "", {}, self._probabilities)
        rule, p = f"−log {self.name(last, own, 'p')}", self._probabilities[own]
        if p > 1e-99:
            yield Sum("ℓ", rule, "-log(p)", {"p": p}, self.loss)
        else:  # no calculator holds it
            yield Sum("ℓ", rule, f"log(total){' + top' * shifted} - s{own}", operands, self.loss)

    def _slope_of_loss(self, unit: int) -> tuple[str, str, dict[str, Any]]:
        if not self.fit.loss.multiclass:
            return "∂ℓ/∂s", _LOSSES[type(self.fit.loss)][1], self._score
        own, p = int(unit == self._y), self.name(len(self._layers), unit, "p")
        return f"{p} − {own}", f"p - {own}", {"p": self._probabilities[unit]}


def _dot(weights: Array, values: Array) -> tuple[str, dict[str, Any]]:
    """Σ weight · value as an expression, and its operands."""
    written: Sequence[int] = range(len(weights))
    with np.errstate(all="ignore"):
        terms = weights * values
        if len(terms) > _MOST_TERMS:
            written = sorted(np.argsort(-np.abs(terms))[:_LARGEST_TERMS].tolist())
        operands = {"rest": np.delete(terms, written).sum()}
    for j in written:
        operands |= {f"w{j}": weights[j], f"v{j}": values[j]}
    rest = " + rest" * (len(written) < len(terms))
    return " + ".join(f"w{j} * v{j}" for j in written) + rest, operands
