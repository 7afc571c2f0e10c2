"""What the paths run over: the loss itself, its basins, and what a constraint rules out."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array, Indices, Mask, norms
from gdviz.common.text import counted
from gdviz.live.contour_map import CONTOURS, ContourMap
from gdviz.objectives.constraints import Box, L1Ball
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import ellipse, joined
from gdviz.pictures.picture import Page
from gdviz.pictures.shapes import (
    HEIGHTS,
    Area,
    Caption,
    Image,
    Line,
    Marker,
    Markers,
    Shape,
    Tint,
    along,
    faded,
)
from gdviz.theory.basins import LEAVES, UNSETTLED, Basins

_PITCH = 34  # of the gradient field's arrows, in pixels
_GREYS = "card", Tint("card", "muted", 0.3)  # of the heights under basins
_BANDS = [along(HEIGHTS, k / CONTOURS) for k in range(CONTOURS + 1)]
_BASINS = tuple(f"class{k}" for k in (1, 0, 3, 7, 6, 5))  # none is red


def place(frame: Frame, w: Array, values: Array | None = None) -> Array:
    """Where weights are drawn. With one weight that is on the curve, at `values` if given."""
    contour_map = frame.results.contour_map
    coordinates = frame.results.plane.coordinates(np.atleast_2d(w))
    if coordinates.shape[1] == 2:
        return coordinates
    if values is None:
        values = np.interp(coordinates[:, 0], contour_map.xs, contour_map.values[0])
    return np.column_stack([coordinates, values])


def ground_key(frame: Frame) -> object:
    results, name = frame.results, frame.scene.run_names[frame.scene.selected]
    basins = frame.reveals and results.basins
    return results.contour_map, results.objective.constraint, basins and (basins, name)


def ground(frame: Frame, page: Page) -> Iterator[Shape]:
    contour_map, basins = frame.results.contour_map, frame.reveals and frame.results.basins
    xs, ys = contour_map.xs, contour_map.ys
    if len(ys) == 1:
        yield page.grid()
    elif basins or not (bands := contour_map.bands(hurry=frame.dragging or page.interactive)):
        yield Image(contour_map.tones, xs, ys, (_GREYS if basins else HEIGHTS,))
    else:
        for band, color in zip(bands, _BANDS, strict=True):
            if band is not None:
                yield Area(band, color)
    if basins:
        yield from _basins(frame, basins, page)
    if len(ys) == 1:
        yield Line(np.column_stack([xs, contour_map.values[0]]), "accent", 2.6)
    else:
        lines = faded("ink", 0.27) if basins else faded("card", 0.75)
        yield Line(joined(contour_map.contours), lines, 0)
        if frame.results.plane.weights:
            yield page.zero_axes()
    if frame.results.objective.constraint is not None:
        allowed = _allowed_outline(frame, np.array(page.window))
        yield Area(allowed, "veil", outside=True)
        yield Line(allowed, "ink", 2.0)


def _basins(frame: Frame, basins: Basins, page: Page) -> Iterator[Shape]:
    """Each start in the colour of the place where the selected run comes to rest from it."""
    ends, ys, opacity = basins.ends, basins.ys, 0.42
    if len(ys) == 1:
        ends, ys, opacity = ends.repeat(2, axis=0), np.array(page.window[1]), 0.25
    ramps = tuple((faded(color, opacity),) for color in (*_BASINS, "error"))
    # The few starts that linger at a saddle get no marker, and do not shift the others' colours.
    slight = np.bincount(ends[ends >= 0], minlength=len(basins.points)) < ends.size / 200
    hues = _hues(ends, np.argsort(slight, kind="stable"))
    which = np.append(hues, [len(_BASINS)] * 2)[ends]  # the negative ends count from the back
    yield Image(np.where(ends == UNSETTLED, np.nan, 0.0), basins.xs, ys, ramps, which)
    for rest, hue in zip(place(frame, basins.points)[~slight], hues[~slight], strict=True):
        yield Markers(rest, Marker("circle", 22, _BASINS[hue], "card", 2.0))
    if (ends == LEAVES).any():
        yield Caption("Red: it blows up", "error")
    if (ends == UNSETTLED).any():
        yield Caption(f"No colour: not at rest after {counted(basins.steps, 'step')}")
    yield Caption(
        f"Colour: where {frame.scene.run_names[frame.scene.selected]} ends from each start"
    )


def _hues(ends: Indices, order: Indices) -> Indices:
    """In turn, each basin takes the colour that it borders least, and then the least used."""
    borders = np.zeros((len(order), len(order)))
    for one, other in ((ends[:-1], ends[1:]), (ends[:, :-1], ends[:, 1:])):
        meet = (one != other) & (one >= 0) & (other >= 0)
        np.add.at(borders, (one[meet], other[meet]), 1)
    taken = np.zeros((len(order), len(_BASINS)))
    for basin in order:
        clashes = (borders[basin] + borders[:, basin]) @ taken
        taken[basin, np.lexsort((taken.sum(axis=0), clashes))[0]] = 1
    return np.asarray(taken.argmax(axis=1))


def gradient_field(contour_map: ContourMap, page: Page) -> Line:
    """Arrows straight downhill, longer where it is steeper."""
    counts = np.maximum(np.array(page.size[::-1]) // (_PITCH * page.scale), 2)
    rows, columns = (
        ((np.arange(count) + 0.5) * size / count).astype(int)
        for count, size in zip(counts, contour_map.values.shape, strict=True)
    )
    spacings = np.diff(contour_map.ys).mean(), np.diff(contour_map.xs).mean()
    slopes = np.array(np.gradient(contour_map.values, *spacings))[::-1].transpose(1, 2, 0)
    moves = -slopes[np.ix_(rows, columns)].reshape(-1, 2) / page.units
    feet = np.dstack(np.meshgrid(contour_map.xs[columns], contour_map.ys[rows])).reshape(-1, 1, 2)
    sizes = norms(moves)[:, None]
    usable = (np.isfinite(sizes) & (sizes > 0))[:, 0]
    steep = np.quantile(sizes[usable], 0.8) if usable.any() else 1.0
    unit = moves / sizes
    tips = 0.35 * _PITCH * np.clip(np.sqrt(sizes / steep), 0.3, 1) * unit
    back, across, gap = tips - 5 * unit, unit[:, ::-1] * (2.75, -2.75), tips * np.nan
    strokes = np.stack([-tips, tips, gap, back - across, tips, back + across, gap], axis=1)
    arrows = (feet + strokes * page.units)[usable].reshape(-1, 2)
    return Line(arrows, faded("ink", 0.7), 0.9 if page.scale > 1.2 else 0)


def _allowed_outline(frame: Frame, window: Array) -> Array:
    """Where the plane cuts the constraint. Rays from an allowed point find the edge of any set."""
    objective, plane = frame.results.objective, frame.results.plane
    constraint = objective.constraint
    assert constraint is not None

    def allows(coordinates: Array) -> Mask:
        w = plane.points(coordinates[:, : len(plane.axes)])[:, objective.penalized > 0]
        if isinstance(constraint, Box):
            return np.asarray(((constraint.lower <= w) & (w <= constraint.upper)).all(axis=1))
        size = np.abs(w).sum(axis=1) if isinstance(constraint, L1Ball) else norms(w)
        return size <= constraint.radius

    middle = (constraint.lower + constraint.upper) / 2 if isinstance(constraint, Box) else 0.0
    centre = np.resize(plane.coordinates(np.full(objective.dimension, middle)), 2)
    free = [j for j, weight in enumerate(plane.weights or ()) if not objective.penalized[weight]]
    free += [1] * (len(plane.axes) == 1)
    centre[free] = window.mean(axis=1)[free]
    if not allows(centre[None])[0]:
        return np.empty((0, 2))
    reach = 8 * np.abs(window - centre[:, None]).max(axis=1)
    rays = ellipse(np.zeros(2), np.diag(reach if free else [reach.max()] * 2))
    inside, outside = np.zeros(len(rays)), np.ones(len(rays))
    for _ in range(18):
        share = (inside + outside) / 2
        fits = allows(centre + share[:, None] * rays)
        inside, outside = np.where(fits, share, inside), np.where(fits, outside, share)
    return centre + inside[:, None] * rays
