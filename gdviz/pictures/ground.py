"""What the paths run over: the loss itself, its basins, and what a constraint rules out."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array, Mask, norms
from gdviz.live.contour_map import ContourMap
from gdviz.objectives.constraints import Box, L1Ball
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import ellipse, joined
from gdviz.pictures.picture import Page
from gdviz.pictures.shapes import HEIGHTS, Area, Image, Line, Shape, faded

_PITCH = 34  # of the gradient field's arrows, in pixels


def ground_key(frame: Frame) -> object:
    return frame.results.contour_map, frame.results.objective.constraint


def ground(frame: Frame, page: Page) -> Iterator[Shape]:
    contour_map = frame.results.contour_map
    if len(contour_map.ys) == 1:
        yield page.grid()
        yield Line(np.column_stack([contour_map.xs, contour_map.values[0]]), "accent", 2.6)
    else:
        yield Image(contour_map.tones, contour_map.xs, contour_map.ys, (HEIGHTS,))
        yield Line(joined(contour_map.contours), faded("ink", 0.27), 0)
    if frame.results.objective.constraint is not None:
        allowed = _allowed_outline(frame, np.array(page.window))
        yield Area(allowed, "veil", outside=True)
        yield Line(allowed, "ink", 2.0)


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
    along = moves / sizes
    tips = 0.35 * _PITCH * np.clip(np.sqrt(sizes / steep), 0.3, 1) * along
    back, across, gap = tips - 5 * along, along[:, ::-1] * (2.75, -2.75), tips * np.nan
    strokes = np.stack([-tips, tips, gap, back - across, tips, back + across, gap], axis=1)
    return Line((feet + strokes * page.units)[usable].reshape(-1, 2), faded("ink", 0.7), 0)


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
