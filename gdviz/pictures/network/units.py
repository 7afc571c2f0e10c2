"""What each unit computes across the data's window: small for the diagram, or large on the data."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array
from gdviz.engine.surface import Extent
from gdviz.engine.units import outputs
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.losses import Softmax
from gdviz.pictures.chart import Chart
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import joined
from gdviz.pictures.shapes import Caption, Image, Line, Ramp, Shape, Tint, faded

SIGNED: Ramp = ("minus", "card", "plus")


class Units:
    """Features that are not shown stand at their mean."""

    def __init__(self, chart: Chart, fit: FitObjective, window: Extent, nodes: int) -> None:
        self.chart, self.fit, self.window, self._last = chart, fit, window, len(fit.model.layout)
        self.xs = np.linspace(*window[0], nodes)
        self.ys = np.linspace(*window[1], nodes) if chart.is_pair else np.zeros(1)
        places = np.dstack(np.meshgrid(self.xs, self.ys)).reshape(-1, 2)
        x = np.zeros((len(places), chart.data.width))
        x += chart.data.x[chart.rows].mean(axis=0) if len(chart.rows) else 0.0
        x[:, chart.columns] = places[:, : len(chart.columns)]
        self._design = fit.train.features(x)

    def values(self, w: Array) -> list[Array]:
        """By layer, then by unit, then by node. Softmax's scores are made probabilities."""
        values = outputs(self.fit.model, w, self._design)
        if self.fit.loss.multiclass:
            values[-1] = Softmax().probabilities(values[-1])
        return values

    def shades(self, layer: int, values: Array) -> Array:
        """From 0 to 1. A unit whose output has no limit is shaded against its own largest."""
        if layer == self._last and self.fit.classifies:
            return values if self.fit.loss.multiclass else (1 + np.tanh(values / 2)) / 2
        bounded = 0 < layer < self._last and self.fit.model.activation.limits
        largest = 1.0 if bounded else np.abs(values).max(axis=-1, keepdims=True) + 1e-300
        return (1 + values / largest) / 2

    def ramps(self, layer: int) -> tuple[Ramp, ...]:
        if layer < self._last or not self.fit.classifies:
            return (SIGNED,)
        if self.fit.loss.multiclass:
            return tuple(("card", f"class{k}") for k in range(self.fit.model.outputs))
        return (("class0", "card", "class1"),)

    def terms(self, w: Array, values: list[Array]) -> Array:
        """What each unit of the last hidden layer adds to a regression's fit."""
        model = self.fit.model
        return np.asarray(model.layers(w)[-1][0, model.bias :, None] * values[-2])

    def large(self, w: Array, layer: int, unit: int) -> tuple[list[Shape], Caption]:
        """One unit on the data's own axes, and what that shows."""
        values, name = self.values(w), unit_name(self.fit, layer, unit)
        if self.chart.is_pair:
            shades, ramps = self.shades(layer, values[layer][unit]), self.ramps(layer)
            ramp = tuple(Tint(str(role), "card", 0.4) for role in ramps[unit % len(ramps)])
            image = Image(shades.reshape(len(self.ys), -1), self.xs, self.ys, (ramp,))
            return [image], Caption(f"Colour: {name}", corner=(0, 0))
        if self.fit.classifies or layer < max(self._last - 1, 1):
            curve = Line(np.column_stack([self.xs, values[layer][unit]]), "plus", 3.0)
            return [curve], Caption(f"The output of {name}", "plus", (0, 0))
        terms = self.terms(w, values)
        if layer == self._last:
            text = "The fit is the sum of these, and a constant"
            return list(signed_curves(self.xs, terms, 1.8)), Caption(text, corner=(0, 0))
        bold = Line(np.column_stack([self.xs, terms[unit]]), "ink", 3.2)
        shapes = [*signed_curves(self.xs, terms, 1.0), bold]
        return shapes, Caption(f"Bold: what {name} adds to the fit", corner=(0, 0))


def large_unit(
    frame: Frame, chart: Chart, fit: FitObjective, window: Extent
) -> tuple[list[Shape], list[Shape]]:
    """The unit under the pointer, if there is one, and a caption for it."""
    widths = fit.model.widths
    if not frame.unit or frame.unit[0] >= len(widths) or frame.unit[1] >= widths[frame.unit[0]]:
        return [], []
    units = Units(chart, fit, window, 72 if chart.is_pair else 240)
    shapes, caption = units.large(frame.gliding[frame.scene.selected], *frame.unit)
    return shapes, [caption]


def signed_curves(xs: Array, curves: Array, width: float) -> Iterator[Shape]:
    """Each in the colour of the side of 0 that it is mostly on."""
    above = curves.sum(axis=1) >= 0
    for color, some in (("plus", curves[above]), ("minus", curves[~above])):
        yield Line(joined([np.column_stack([xs, y]) for y in some]), faded(color, 0.85), width)


def input_names(fit: FitObjective) -> tuple[str, ...]:
    return fit.train.features.names(fit.train.data.features)[fit.model.bias :]


def unit_name(fit: FitObjective, layer: int, unit: int) -> str:
    if not layer:
        return input_names(fit)[unit]
    if layer < len(fit.model.layout):
        return f"unit {layer}.{unit + 1}"
    classes = fit.train.data.classes
    return f"the probability of {classes[unit]}" if fit.loss.multiclass else "the score"
