"""The small picture in each unit's box."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array
from gdviz.engine.units import outputs
from gdviz.objectives.fit import FitObjective
from gdviz.pictures.diagram import Sheet
from gdviz.pictures.network.layout import Layout
from gdviz.pictures.network.units import SIGNED, Units
from gdviz.pictures.shapes import Color, Line, Marker, Markers, Shape, Tiles, faded

_MOST_IMAGES = 200  # examples, from which to see what a later unit responds to
_MOST_DOTS = 120


def fields(sheet: Sheet, layout: Layout, units: Units, w: Array) -> Iterator[Shape]:
    """Each unit's output over two features."""
    for layer, (column, values) in enumerate(zip(layout.columns, units.values(w), strict=True)):
        shades = units.shades(layer, values).reshape(len(values), len(units.ys), -1)[:, ::-1]
        yield Tiles(shades, sheet.boxes(column.boxes), units.ramps(layer))


def curves(sheet: Sheet, layout: Layout, units: Units, w: Array, color: Color) -> Iterator[Shape]:
    """Each unit's output against one feature. A regression's fit is drawn over its terms."""
    values, last = units.values(w), len(layout.columns) - 1
    across = np.linspace(0, 1, len(units.xs))

    def drawn(boxes: Array, heights: Array, color: Color, width: float) -> Line:
        """`heights` run from 0 to 1 in the box, and are cut where they leave it."""
        near = np.pad((heights >= 0) & (heights <= 1), ((0, 0), (1, 1)))
        heights = np.where(near[:, :-2] | near[:, 1:-1] | near[:, 2:], heights.clip(0, 1), np.nan)
        left, top, right, bottom = np.broadcast_to(boxes, (len(heights), 4)).T[..., None]
        points = np.full((len(heights), len(across) + 1, 2), np.nan)
        points[:, :-1, 0] = left + across * (right - left)
        points[:, :-1, 1] = bottom + heights * (top - bottom)
        return Line(sheet.at(points.reshape(-1, 2)), color, width)

    for layer, column in enumerate(layout.columns[: last + (not layout.large_output)]):
        heights = 0.08 + 0.84 * units.shades(layer, values[layer])
        if layer < last or not units.fit.loss.multiclass:
            zeros = column.boxes.copy()
            zeros[:, 1] = zeros[:, 3] = column.rows
            yield sheet.outlines(zeros, "line", 0)
        width = 1.2 + column.side / 40
        yield drawn(column.boxes, heights, color if layer == last else "plus", width)
    if layout.large_output:
        box, (low, high) = layout.columns[-1].boxes, units.window[1]
        spare = 0.5 * (high - low)  # terms that cancel reach further than the data
        low, high = min(low, 0.0) - spare, max(high, 0.0) + spare
        terms = units.terms(w, values)
        for tint, some in (("plus", terms.sum(axis=1) >= 0), ("minus", terms.sum(axis=1) < 0)):
            yield drawn(box, (terms[some] - low) / (high - low), faded(tint, 0.8), 1.6)
        points = units.chart.points[:: 1 + len(units.chart.points) // _MOST_DOTS]
        dots = places(box[0], points, (units.window[0], (low, high)))
        yield Markers(sheet.at(dots), Marker("circle", 3.5, "muted"))
        yield drawn(box, (values[-1] - low) / (high - low), color, 2.6)


def images(
    sheet: Sheet, layout: Layout, fit: FitObjective, w: Array, first: Array, row: int | None
) -> Iterator[Shape]:
    """An example or the mean, the `first` layer's weights, and each later unit's covariance with
    the pixels."""
    assert layout.image
    data, shape = fit.train.data, (-1, *layout.image)
    x = data.x[:: 1 + len(data) // _MOST_IMAGES]
    mean = x.sum(axis=0) / max(len(x), 1)
    ink = (mean if row is None else data.x[row]) / (np.abs(x).max(initial=0.0) or 1.0)
    boxes = [sheet.boxes(column.boxes) for column in layout.columns]
    yield Tiles(ink.reshape(shape), boxes[0], (("card", "ink"),), smooth=False)
    yield Tiles(signed(first).reshape(shape), boxes[1], (SIGNED,), smooth=False)
    for layer, h in enumerate(outputs(fit.model, w, fit.train.features(x))[2:], 2):
        spread = (h - h[:, :1]) @ (x - mean)
        shades = (1 + spread / (np.abs(spread).max(axis=1, keepdims=True) + 1e-300)) / 2
        yield Tiles(shades.reshape(shape), boxes[layer], (SIGNED,), smooth=False)


def signed(values: Array) -> Array:
    """Shades with 0 in the middle. A few large values do not wash out the rest."""
    reach = min(np.abs(values).max(), 3 * np.sqrt(np.mean(values * values)))
    return (1 + values / (reach or 1.0)) / 2


def places(box: Array, points: Array, window: object) -> Array:
    """Where in a box, or in each of several, those of the points fall that are in the window."""
    low, high = np.transpose(np.asarray(window))
    shares = (points - low) / (high - low)
    shares = np.where(((shares >= 0) & (shares <= 1)).all(axis=-1, keepdims=True), shares, np.nan)
    return np.asarray(box[..., [0, 3]] + shares * (box[..., [2, 1]] - box[..., [0, 3]]))
