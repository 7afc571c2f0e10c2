"""All on the surface that holds still during playback."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath

from gdviz.common.arrays import Array, Mask, norm, norms
from gdviz.live.contour_map import ContourMap
from gdviz.objectives.constraints import Box, L1Ball
from gdviz.pictures.frame import Frame
from gdviz.ui.drawing.geometry import ellipse, joined
from gdviz.ui.drawing.ink import Ink, color_table
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.style.theme import faded


def place(frame: Frame, w: Array, values: Array | None = None) -> Array:
    """Where weights are drawn. With one weight that is on the curve, at `values` if given."""
    contour_map = frame.results.contour_map
    coordinates = frame.results.plane.coordinates(np.atleast_2d(w))
    if coordinates.shape[1] == 2:
        return coordinates
    if values is None:
        values = np.interp(coordinates[:, 0], contour_map.xs, contour_map.values[0])
    return np.column_stack([coordinates, values])


def draw_scenery(ink: Ink, frame: Frame) -> None:
    results, contour_map, theme = frame.results, frame.results.contour_map, ink.theme
    if len(contour_map.ys) == 1:
        ink.line(np.column_stack([contour_map.xs, contour_map.values[0]]), theme.accent, 2.6)
    else:
        ink.image(contour_map.tones, color_table(*theme.heights), contour_map.xs, contour_map.ys)
        ink.line(joined(contour_map.contours), faded(theme.ink, 0.27), 0)
        if "field" in frame.view.overlays:
            _draw_field(ink, contour_map)
    _draw_constraint(ink, frame)
    for ghost in frame.view.ghosts:
        if len(ghost.w[0]) == results.objective.dimension:
            heights = np.array(dict(ghost.curves).get("loss", [None] * len(ghost.w)), dtype=float)
            points, color = place(frame, np.array(ghost.w), heights), theme.run_color(ghost.color)
            ink.line(points, faded(color, 0.6), 2.0, dashed=True)
            ink.marks(points[-1], Marker("circle", 9, None, color, 1.8))
    if not frame.reveals:
        return
    if results.cloud:
        color = theme.run_color(frame.scene.runs[frame.scene.selected].color)
        ink.line(joined([place(frame, path) for path in results.cloud.w]), faded(color, 0.3), 0)
    if results.path:
        points = place(frame, results.path[2])
        ink.line(points, theme.ink, 2.0, dashed=True)
        ink.caption(f"Dashed: the minimiser for each {results.path[0].upper()} penalty")
    if results.max_margin and "margin" in frame.view.overlays and len(contour_map.ys) > 1:
        direction = results.plane.coordinates(results.max_margin.direction)
        ray = np.outer(
            [0, 4 * np.abs(ink.mapping.window).max() / (norm(direction) or 1)], direction
        )
        ink.line(ray, theme.ink, 1.8, dashed=True)
        ink.caption("Dashed: the direction of the max margin")


def draw_goals(ink: Ink, frame: Frame) -> None:
    """The minimiser, other local minima, and where a run with `shrink` aims instead."""
    results, facts, theme = frame.results, frame.results.facts, ink.theme
    if not facts or not frame.reveals:
        return
    if not facts.exact:
        ink.marks(place(frame, facts.local_minima[facts.tied : 64]), Marker("star", 9, theme.muted))
    if facts.tied > 1:
        ink.marks(place(frame, facts.local_minima[: facts.tied]), _star(theme.ink, theme.card))
        ink.caption(f"Stars: {facts.tied} equally low minima, the best found")
    for run, guidance in zip(frame.scene.runs, results.guidance, strict=True):
        if guidance and guidance.aim is not None:
            _goal(ink, place(frame, guidance.aim)[0], theme.run_color(run.color), "aim of shrink")
    if facts.minimizer is not None and facts.tied == 1:
        name = "best found" if not facts.exact else "w*" if facts.unique else "a minimiser"
        _goal(ink, place(frame, facts.minimizer, np.array([facts.minimum]))[0], theme.ink, name)


def _star(color: str, edge: str) -> Marker:
    return Marker("star", 15, color, edge, 1.0)


def _goal(ink: Ink, point: Array, color: str, name: str) -> None:
    if not ink.pointer_to(point, color, name):
        ink.marks(point, _star(color, ink.theme.card))
        ink.reserve(point, 14)
        ink.label(point, name, color, 14)


def _draw_field(ink: Ink, contour_map: ContourMap) -> None:
    """Arrows straight downhill, longer where it is steeper."""
    pitch, rect = ink.theme.px(34), ink.mapping.rect
    counts = max(int(rect.height() // pitch), 2), max(int(rect.width() // pitch), 2)
    rows, columns = (
        ((np.arange(count) + 0.5) * size / count).astype(int)
        for count, size in zip(counts, contour_map.values.shape, strict=True)
    )
    spacings = np.diff(contour_map.ys).mean(), np.diff(contour_map.xs).mean()
    up, right = np.array(np.gradient(contour_map.values, *spacings))
    chosen = np.ix_(rows, columns)
    moves = -np.column_stack([right[chosen].ravel(), up[chosen].ravel()]) / ink.mapping.units
    feet = np.column_stack(
        [np.tile(contour_map.xs[columns], len(rows)), np.repeat(contour_map.ys[rows], len(columns))]
    )
    sizes = norms(moves)
    usable = np.isfinite(sizes) & (sizes > 0)
    if not usable.any():
        return
    lengths = (
        0.7 * pitch * np.clip(np.sqrt(sizes[usable] / np.quantile(sizes[usable], 0.8)), 0.3, 1)
    )
    along = moves[usable] / sizes[usable, None]
    centres = ink.mapping.pixels(feet[usable])
    tails, tips = (centres + side * lengths[:, None] * along for side in (-0.5, 0.5))
    barb, across = ink.theme.px(5), along[:, ::-1] * (0.55, -0.55)
    gap = np.full_like(tips, np.nan)
    strokes = [
        tails,
        tips,
        gap,
        tips - barb * (along + across),
        tips,
        tips - barb * (along - across),
        gap,
    ]
    ink.pixel_line(np.stack(strokes, axis=1).reshape(-1, 2), faded(ink.theme.ink, 0.7), 0)


def _draw_constraint(ink: Ink, frame: Frame) -> None:
    """Veils what the constraint rules out."""
    results = frame.results
    if results.objective.constraint is None:
        return
    allowed = allowed_outline(frame, np.array(ink.mapping.window))
    veil = QPainterPath()
    veil.setFillRule(Qt.FillRule.OddEvenFill)
    veil.addRect(ink.mapping.rect)
    if len(allowed):
        veil.addPath(ink.path(allowed))
    ink.painter.fillPath(
        veil,
        faded(ink.theme.card if ink.theme.dark else ink.theme.muted, 0.3 + 0.3 * ink.theme.dark),
    )
    ink.line(allowed, ink.theme.ink, 2.0)


def allowed_outline(frame: Frame, window: Array) -> Array:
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
