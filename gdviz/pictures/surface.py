"""The loss as a curve, a contour map or a slice, with every run's path across it."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import norm
from gdviz.live.curves import MOST_SAMPLES
from gdviz.live.landscape import shown_window
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import joined
from gdviz.pictures.ground import gradient_field, ground, ground_key, place
from gdviz.pictures.picture import Axes, Drawing, Page, Picture
from gdviz.pictures.shapes import (
    Caption,
    Label,
    Landmark,
    Line,
    Marker,
    Markers,
    Message,
    Shape,
    Tint,
    Trail,
    faded,
)
from gdviz.pictures.step import step_shapes

_MOST_BOLD = 250  # steps of a noisy path; more would merge into a blob


class SurfacePicture(Picture):
    """Its first still layer is the ground, which 3D makes into terrain."""

    def axes(self, frame: Frame, aspect: float) -> Axes:
        results = frame.results
        window = shown_window(frame.view, results.fitted, results.plane, aspect)
        across, up = (*results.plane.labels, frame.view.letter)[:2]
        return Axes(window, across, up)

    def draw(self, frame: Frame, page: Page) -> Drawing:
        results, view = frame.results, frame.view
        if not results.objective.examples:
            return Drawing(moving=[Message("The surface appears once there are points")])
        trails = [self.trail(frame, index) for index in range(len(results.traces))]
        reached = [(trails[i], frame.steps[i]) for i in frame.drawing_order]
        moving = [*step_shapes(frame, page), *_heads(frame, page, trails)]
        if average := results.average:
            step, color = frame.steps[frame.scene.selected], Tint(frame.color, "ink", 0.6)
            key: object = average, results.plane.key, color
            mean = self.kept(
                "average", key, lambda: Trail(average.steps, place(frame, average.w), color)
            )
            reached.append((mean, step))
            end = mean.points[mean.reached(step)]
            moving += (
                Markers(end, Marker("diamond", 10, color, "card")),
                Label(end, "average", color),
            )
        on_plane = results.plane.key, frame.reveals
        aims = results.facts, results.guidance, results.contour_map, frame.colors, on_plane
        moving += self.layer("goals", aims, _goals(frame))  # over the runs that reach them
        below = self.layer("ground", (ground_key(frame), page), ground(frame, page))
        extras = results.cloud, id(results.path), id(results.max_margin), results.anchor
        key = below, trails, extras, view.ghosts, view.overlays, frame.color, on_plane
        routes = self.layer("routes", (key, frame.shows_ahead), _routes(frame, page, trails))
        return Drawing(still=(below, routes), trails=reached, moving=moving)

    def trail(self, frame: Frame, index: int) -> Trail:
        results, color = frame.results, frame.colors[index]
        trace = results.traces[index]
        heights = results.heights[index] if results.heights else None

        def build() -> Trail:
            steps = heights.steps if heights else trace.sampled(MOST_SAMPLES)
            points = place(frame, trace.w[steps], heights.values if heights else None)
            blob = trace.plan.stochastic and trace.plan.steps > _MOST_BOLD
            return Trail(steps, points, color, 1.1 if blob else 2.6, dotted=not blob)

        return self.kept(index, (trace, heights, results.plane.axes.tobytes(), color), build)


def _heads(frame: Frame, page: Page, trails: list[Trail]) -> Iterator[Shape]:
    """The starts, and each run at the playhead."""
    starts = {trail.points[0].tobytes(): trail.points[0] for trail in trails if len(trail.points)}
    for start in starts.values():
        draggable = page.interactive and page.holds(start) and frame.scene.start
        name = "start (drag)" if draggable and len(starts) == 1 else "start"
        yield Landmark(start, Marker("square", 13, "card", "ink", 2.0), "ink", name)
    heads = place(frame, frame.weights)
    for index in frame.drawing_order:
        trail, step = trails[index], frame.steps[index]
        last = trail.reached(step)
        head = trail.points[last] if last >= 0 and trail.steps[last] == step else heads[index]
        marker = Marker("circle", 13 if step else 9, trail.color, "card", 1.6)
        yield Landmark(head, marker, trail.color)


def _routes(frame: Frame, page: Page, trails: list[Trail]) -> Iterator[Shape]:
    """The lines over the ground that hold still during playback."""
    results, overlays = frame.results, frame.view.overlays
    is_map = len(results.plane.axes) == 2
    if results.plane.is_slice:
        yield Caption(f"Slice through {results.anchor}; paths are projections")
    if is_map and "field" in overlays:
        yield gradient_field(results.contour_map, page)
    for ghost in frame.view.ghosts:
        if len(ghost.w[0]) == results.objective.dimension:
            heights = np.array(dict(ghost.curves).get("loss", [None] * len(ghost.w)), dtype=float)
            points, color = place(frame, np.array(ghost.w), heights), f"run{ghost.color}"
            yield Line(points, faded(color, 0.6), 2.0, dashed=True)
            yield Markers(points[-1], Marker("circle", 9, None, color, 1.8))
    if not frame.reveals:
        return
    if results.cloud:
        yield Line(joined([place(frame, w) for w in results.cloud.w]), faded(frame.color, 0.3), 0)
    if results.path:
        yield Line(place(frame, results.path[2]), "ink", 2.0, dashed=True)
        yield Caption(f"Dashed: the minimiser for each {results.path[0].upper()} penalty")
    if is_map and results.max_margin and "margin" in overlays:
        direction = results.plane.coordinates(results.max_margin.direction)
        reach = 4 * np.abs(page.window).max() / (norm(direction) or 1)
        yield Line(np.outer([0, reach], direction), "ink", 1.8, dashed=True)
        yield Caption("Dashed: the direction of the max margin")
    yield from map(page.ahead, trails if frame.shows_ahead else ())


def _goals(frame: Frame) -> Iterator[Shape]:
    """The minimiser, other local minima, and where a run that shrinks its weights aims instead."""
    facts = frame.results.facts
    if not facts or not frame.reveals:
        return

    def star(color: str) -> Marker:
        return Marker("star", 15, color, "card", 1.0)

    if not facts.exact:
        yield Markers(place(frame, facts.local_minima[facts.tied : 64]), Marker("star", 9, "muted"))
    if facts.tied > 1:
        yield Markers(place(frame, facts.local_minima[: facts.tied]), star("ink"))
        yield Caption(f"Stars: {facts.tied} equally low minima, the lowest known")
    for color, guidance in zip(frame.colors, frame.results.guidance, strict=True):
        if guidance and guidance.aim is not None:
            yield Landmark(place(frame, guidance.aim)[0], star(color), color, "aim of shrink")
    if facts.minimizer is not None and facts.tied == 1:
        name = "lowest known" if not facts.exact else "w*" if facts.unique else "a minimiser"
        point = place(frame, facts.minimizer, np.array([facts.minimum]))[0]
        yield Landmark(point, star("ink"), "ink", name)
