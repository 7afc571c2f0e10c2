"""The loss as a curve, a contour map or a slice, with every run's path across it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from gdviz.common.arrays import Array, norm, norms
from gdviz.live.curves import most_iterates
from gdviz.live.landscape import shown_window
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import spots_on
from gdviz.pictures.ground import gradient_field, ground, ground_key, place
from gdviz.pictures.motion import row_at
from gdviz.pictures.paths import (
    NOISY_START,
    Path,
    name_spots,
    penalty_captions,
    run_labels,
    step_size_caption,
)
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

_MOST_JOINED = 120  # steps of a noisy path
_GHOST_PLACES = np.array([1.0, 0.9, 0.7, 0.5, 0.3, 0.1])


class SurfacePicture(Picture):
    """Its first still layer is the ground, which 3D makes into terrain."""

    def __init__(self, *, flat: bool = True) -> None:
        super().__init__()
        self._flat = flat

    def axes(self, frame: Frame, aspect: float) -> Axes:
        results = frame.results
        window = shown_window(frame.view, results.fitted, results.plane, aspect)
        across, up = (*results.plane.labels, frame.view.letter)[:2]
        if _is_principal(frame) and self._flat:
            return Axes(window, _slice_note(frame))
        return Axes(window) if len(results.plane.axes) == 2 else Axes(window, across, up)

    def draw(self, frame: Frame, page: Page) -> Drawing:
        results, view = frame.results, frame.view
        if not results.objective.examples:
            return Drawing(moving=[Message("The surface appears once there are points")])
        paths = [self.path(frame, index) for index in range(len(results.traces))]
        reached = [
            (trail, frame.progress[i])
            for i in frame.drawing_order
            for trail in paths[i].trails(plain=frame.dragging)
        ]
        heads = _heads(frame, paths)
        moving: list[Shape] = []
        if not frame.dragging:
            free = results.objective.constraint is None  # or it would muddy the touching contour
            whole = self._flat and not results.plane.is_slice
            if free and whole and not paths[frame.scene.selected].noisy:
                level = results.contour_map.contour_through(heads[frame.scene.selected])
                moving.append(Line(level, frame.color, 1.2, dashed=True))
            for i in frame.drawing_order:
                moving += paths[i].recent(frame.progress[i], heads[i], page, flat=self._flat)
        elif frame.partway:
            onward = (
                path.bold.onward(step) for path, step in zip(paths, frame.progress, strict=True)
            )
            moving += (
                Line(ends, color, 2.6)
                for ends, color in zip(onward, frame.colors, strict=True)
                if len(ends) > 1
            )
        moving += _other_seeds(frame)
        on_plane = results.plane.key, frame.reveals
        aims = results.facts, results.guidance, results.contour_map, frame.colors, on_plane
        # What holds still is lettered first, so that it never has to give way.
        moving += _starts(paths)
        steady = [head for head, path in zip(heads, paths, strict=True) if not path.noisy]
        moving += (_ringed(goal, steady, page) for goal in self.layer("goals", aims, _goals(frame)))
        moving += self._names(frame, page, paths, heads)
        moving += step_shapes(frame, page)
        if average := results.average:
            step, color = frame.progress[frame.scene.selected], Tint(frame.color, "ink", 0.6)
            key: object = average, results.plane.key, color
            mean = self.kept(
                "average", key, lambda: Trail(average.steps, place(frame, average.w), color)
            )
            reached.append((mean, step))
            end = mean.onward(step)[-1]
            moving += (
                Markers(end, Marker("diamond", 10, color, "card")),
                Label(end, "average", color),
            )
        lost = ~page.holds(heads) & (self._flat and not frame.dragging)
        for i in frame.drawing_order:
            size = 14 if frame.progress[i] else 9
            marker = Marker(frame.symbols[i], size, frame.colors[i], "card", 1.8)
            name = frame.scene.run_names[i] if lost[i] else ""
            moving.append(Landmark(heads[i], marker, frame.colors[i], name))
        below = self.layer("ground", (ground_key(frame), page), ground(frame, page))
        extras = id(results.path), id(results.max_margin), results.anchor
        key = below, paths, extras, view.ghosts, view.overlays, frame.color, on_plane, results.facts
        routes = self.layer(
            "routes",
            (key, frame.shows_ahead, frame.dragging),
            _routes(frame, page, paths, self._flat),
        )
        return Drawing(still=(below, routes), trails=reached, moving=moving)

    def path(self, frame: Frame, index: int) -> Path:
        results, color = frame.results, frame.colors[index]
        trace = results.traces[index]
        heights = results.heights[index] if results.heights else None

        def build() -> Path:
            plan, steps = (
                trace.plan,
                heights.steps if heights else trace.sampled(most_iterates(trace.plan)),
            )
            points = place(frame, trace.w[steps], heights.values if heights else None)
            jitters = plan.stochastic and not plan.solver.variance_reduced
            return Path(steps, points, color, noisy=jitters and plan.steps > _MOST_JOINED)

        return self.kept(index, (trace, heights, results.plane.axes.tobytes(), color), build)

    def _names(self, frame: Frame, page: Page, paths: list[Path], heads: Array) -> list[Shape]:
        """At a fixed place on each path, unless that would give away where the path goes."""

        def labels(spots: Iterable[Array]) -> Iterator[Shape]:
            texts = self.kept("names", (paths, frame.scene.runs), lambda: run_labels(frame))
            for spot, text, color in zip(spots, texts, frame.colors, strict=True):
                yield Label(spot, text, color, style="bold")

        if frame.dragging:
            return []
        if not frame.reveals or not all(len(path.points) for path in paths):
            return list(labels(heads))
        spots = self.kept("spots", (paths, page), lambda: name_spots(paths, page))
        # A cloud is not drawn ahead, so its name stays with the head until there is a cloud.
        early = (
            path.noisy and step < NOISY_START
            for path, step in zip(paths, frame.progress, strict=True)
        )
        return list(
            labels(
                head if soon else spot for head, spot, soon in zip(heads, spots, early, strict=True)
            )
        )


def _heads(frame: Frame, paths: list[Path]) -> Array:
    """Each run at the playhead. With one weight, it crosses from one height to the next."""
    heads = place(frame, frame.gliding)
    for index, step in enumerate(frame.progress if frame.results.heights else ()):
        trail = paths[index].bold
        if (last := trail.reached(step)) >= 0 and trail.steps[last] == int(step):
            heads[index] = trail.onward(step)[-1]
    return heads


def _other_seeds(frame: Frame) -> Iterator[Shape]:
    """Where each is at the playhead. Their whole paths would merge into a blob."""
    if cloud := frame.results.cloud:
        step = frame.progress[frame.scene.selected]
        moment = float(np.interp(step, cloud.steps, np.arange(len(cloud.steps))))
        points = place(frame, row_at(np.swapaxes(cloud.w, 0, 1), moment))
        yield Markers(points, Marker("circle", 6.5, "card", frame.color, 1.5))
        yield Caption(f"Rings: {len(points)} other seeds", frame.color)


def _starts(paths: list[Path]) -> Iterator[Shape]:
    starts = {path.points[0].tobytes(): path.points[0] for path in paths if len(path.points)}
    for start in starts.values():
        yield Landmark(start, Marker("square", 13, "card", "ink", 2.0), "ink", "start")


def _routes(frame: Frame, page: Page, paths: list[Path], flat: bool) -> Iterator[Shape]:
    """The lines over the ground that hold still during playback."""
    results, overlays = frame.results, frame.view.overlays
    is_map = len(results.plane.axes) == 2
    if is_map and flat and not _is_principal(frame):
        yield from _axis_names(frame)
    yield from step_size_caption(frame)
    yield from penalty_captions(frame)
    if results.plane.is_slice and not (flat and _is_principal(frame)):
        yield Caption(_slice_note(frame))
    if is_map and "field" in overlays:
        yield gradient_field(results.contour_map, page)
    for ghost in frame.view.ghosts:
        if len(ghost.w[0]) == results.objective.dimension:
            heights = np.array(dict(ghost.curves).get("loss", [None] * len(ghost.w)), dtype=float)
            points, color = place(frame, np.array(ghost.w), heights), f"run{ghost.color}"
            yield Line(points, faded(color, 0.6), 2.0, dashed=True)
            yield Markers(points[-1], Marker("circle", 9, None, color, 1.8))
            spots = Path(np.array(ghost.steps), points, color, noisy=False).at(_GHOST_PLACES)
            yield Label(spots, ghost.label, color)
    if not frame.reveals:
        return
    if results.path:
        yield Line(place(frame, results.path[2]), "ink", 2.0, dashed=True)
        yield Caption(f"Dashed: the minimiser for each {results.path[0].upper()} penalty")
    if is_map and results.max_margin and "margin" in overlays:
        direction = results.plane.coordinates(results.max_margin.direction)
        reach = 4 * np.abs(page.window).max() / (norm(direction) or 1)
        yield Line(np.outer([0, reach], direction), "ink", 1.8, dashed=True)
        ray = np.outer(np.linspace(0, reach, 200), direction)
        yield Label(spots_on(ray, page.holds), "max margin", "ink")
    if is_map and not results.plane.is_slice:
        yield from _touching(frame, page)
    if frame.shows_ahead and (flat or not frame.dragging):
        yield from (page.ahead(path.bold) for path in paths if not path.noisy)


def _is_principal(frame: Frame) -> bool:
    return frame.results.plane.weights is None


def _slice_note(frame: Frame) -> str:
    results, name = frame.results, frame.scene.run_names[frame.scene.selected]
    if results.held_motion is None or not frame.reveals:
        return f"Slice through {results.anchor}; paths are projections"
    share = int(100 * results.held_motion + 1e-9)  # never rounded up to all of it
    return f"Projected: a slice with {share}% of {name}'s motion"


def _axis_names(frame: Frame) -> Iterator[Shape]:
    for name, corner in zip(frame.results.plane.labels, ((1, 1), (0, 0)), strict=True):
        yield Caption(name, corner=corner, style="symbol" if len(name) < 4 else "plain")


def _touching(frame: Frame, page: Page) -> Iterator[Shape]:
    """The lowest contour that reaches the constraint, or the ball that a penalty stands for."""
    results, objective = frame.results, frame.results.objective
    facts, heights = results.facts, results.contour_map
    if not facts or facts.minimizer is None or facts.minimum is None or not facts.exact:
        return
    if objective.constraint is not None and (heights.values < facts.minimum).any():
        contour, text = heights.level_set(heights.values, facts.minimum), "touching contour"
    elif "level" in frame.view.overlays and (objective.l1 or objective.l2):
        penalty = float(np.sum(objective.penalties(facts.minimizer[None])))
        ball = heights.level_set(heights.values - heights.unpenalized, penalty)
        yield Line(ball, "shrink", 2.6)
        yield Label(ball[:: 1 + len(ball) // 8], "equal penalty", "shrink")
        contour = heights.level_set(heights.unpenalized, facts.minimum - penalty)
        text = "equal loss on the data"
    else:
        return
    yield Line(contour, "downhill", 2.6)
    spots = spots_on(contour, page.holds)  # well away from where it touches
    away = norms(spots - results.plane.coordinates(facts.minimizer))
    yield Label(spots[np.argsort(-away)], text, "downhill")


def _ringed(goal: Shape, heads: Iterable[Array], page: Page) -> Shape:
    """A star's points would stick out from under a run that has arrived, so it becomes a ring."""
    if isinstance(goal, Landmark):
        for head in heads:
            if norm((head - goal.point)[:2] / page.units) < 5:
                return replace(goal, marker=Marker("circle", 20, None, goal.color, 2.0))
    return goal


def _goals(frame: Frame) -> Iterator[Shape]:
    """The minimiser, other local minima, and where a run that shrinks its weights aims instead."""
    facts = frame.results.facts
    if not facts or not frame.reveals:
        return

    def star(color: str) -> Marker:
        return Marker("star", 23, color, "card", 1.0)

    if len(saddles := frame.results.contour_map.saddles) <= 4:
        for saddle in saddles:
            yield Markers(saddle, Marker("cross", 8, None, "ink", 1.8))
            yield Label(saddle, "saddle", "ink")
    if not facts.exact:
        yield Markers(place(frame, facts.local_minima[facts.tied : 64]), Marker("star", 9, "muted"))
    if facts.tied > 1:
        yield Markers(place(frame, facts.local_minima[: facts.tied]), star("ink"))
        yield Caption(f"Stars: {facts.tied} equally low minima, the lowest known")
    for color, guidance in zip(frame.colors, frame.results.guidance, strict=True):
        if guidance and guidance.aim is not None:
            yield Landmark(place(frame, guidance.aim)[0], star(color), color, "where it aims")
    if facts.minimizer is not None and facts.tied == 1:
        best = "best fit" if frame.scene.fit else "minimum"
        name = "lowest known" if not facts.exact else best if facts.unique else f"a {best}"
        point = place(frame, facts.minimizer, np.array([facts.minimum]))[0]
        yield Landmark(point, star("ink"), "ink", name)
