"""Paints a frame in 3D. OpenGL works only when the surface or the camera has changed."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage, QPainter

from gdviz.common.arrays import Array, norm
from gdviz.engine.measures import sampled_steps
from gdviz.engine.trace import Trace
from gdviz.live.curves import MOST_SAMPLES
from gdviz.live.memo import Memo
from gdviz.pictures.frame import Frame
from gdviz.ui.drawing.ink import Ink, mixed
from gdviz.ui.drawing.layers import Trail, TrailLayer
from gdviz.ui.drawing.mapping import Mapping
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.style.theme import Theme, faded
from gdviz.ui.views.surface.scenery import allowed_outline, place
from gdviz.ui.views.surface.solid_axes import RING, BoxAxes
from gdviz.ui.views.surface.solid_camera import USUAL_ANGLES, Camera
from gdviz.ui.views.surface.solid_gl import renderer
from gdviz.ui.views.surface.solid_marks import Scenery
from gdviz.ui.views.surface.solid_sheets import sheets
from gdviz.ui.views.surface.solid_terrain import Terrain

_MARGINS = np.array([48, 12, 30, 26])  # left, top, right and bottom, for the axes' text


class SolidPainter:
    def __init__(self) -> None:
        self._memo, self._layer, self._axes = Memo(), TrailLayer(), BoxAxes()
        self.scenery: Scenery | None = None  # as last painted

    def paint(
        self,
        painter: QPainter,
        size: QSize,
        frame: Frame,
        theme: Theme,
        angles: tuple[float, float] | None,
        *,
        rough: bool = False,
    ) -> None:
        """A `rough` picture is quicker, to keep up with a drag."""
        width, height = size.width(), size.height()
        in_pixels = Mapping(((0, width), (height, 0)), (0, 0, width, height))
        ink, results = Ink(painter, in_pixels, theme, exact=False), frame.results
        if not results.objective.examples or len(results.plane.axes) < 2:
            self.scenery = None
            painter.fillRect(in_pixels.rect, QColor(theme.card))
            if not results.objective.examples:
                ink.message("The surface appears once there are points")
            return
        with np.errstate(all="ignore"):
            image, self.scenery = self._render(ink, frame, angles or USUAL_ANGLES, rough)
            self._draw(ink, frame, image, self.scenery)

    def _render(
        self, ink: Ink, frame: Frame, angles: tuple[float, float], rough: bool
    ) -> tuple[QImage, Scenery]:
        now, theme, contour_map = self._memo.now, ink.theme, frame.results.contour_map
        shape = {"log": frame.view.log_height, "equal_aspect": frame.view.equal_aspect}
        terrain = now("terrain", (contour_map, shape), lambda: Terrain(contour_map, **shape))
        objective = frame.results.objective
        look = terrain, objective.constraint, theme

        def render() -> tuple[QImage, Scenery]:
            meshes = now(
                ("sheets", rough),
                look,
                lambda: sheets(terrain, _allowed(frame, terrain), theme, rough=rough),
            )
            camera = Camera(angles, terrain.half, ink.mapping.box[2:], _MARGINS * theme.scale)
            image, sight = renderer().render(
                meshes, camera, ink.ratio, theme.card, smooth=not rough
            )
            return image, Scenery(terrain, sight)

        key = look, angles, ink.mapping, ink.ratio
        fine = self._memo.known(("picture", False), key)
        return fine or now(("picture", rough), key, render)

    def _draw(self, ink: Ink, frame: Frame, image: QImage, scenery: Scenery) -> None:
        results, theme, runs = frame.results, ink.theme, frame.scene.runs
        colors = [theme.run_color(run.color) for run in runs]
        trails = [
            self._memo.now(
                ("trail", i),
                (scenery, trace, colors[i]),
                partial(_trail, frame, scenery, trace, colors[i]),
            )
            for i, trace in enumerate(results.traces)
        ]
        reached = [(trails[i], frame.steps[i]) for i in frame.drawing_order]
        if average := results.average:
            color = mixed(colors[frame.scene.selected], theme.ink, 0.6)
            trail = self._memo.now(
                "average",
                (scenery, average, color),
                lambda: scenery.trail(average.steps, place(frame, average.w), color, thin=True),
            )
            reached.append((trail, frame.steps[frame.scene.selected]))
        names = (*results.plane.labels, frame.view.letter)

        def still(on: Ink) -> None:
            on.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            on.painter.drawImage(on.mapping.rect, image)
            _draw_captions(on, frame)
            self._axes.draw(on, scenery.terrain, scenery.sight, names)
            _draw_scenery(on, frame, scenery)
            for trail in trails if frame.reveals else ():
                on.pixel_line(trail.points, faded(trail.color, 0.75), 0)

        extras = results.cloud, id(results.path), id(results.max_margin), frame.view.ghosts
        words = names, results.anchor, frame.view.overlays
        self._layer.draw(ink, (scenery, trails, extras, words, frame.reveals), still, reached)

        start, square = results.selected.w[0], Marker("square", 13, theme.card, theme.ink, 2.0)
        pixel = scenery.landmark(ink, place(frame, start)[0], square, theme.muted)
        for i in frame.drawing_order:
            head = place(frame, results.traces[i].w[frame.steps[i]])[0]
            scenery.ball(ink, head, colors[i], 19 if frame.steps[i] else 12)
        _draw_goals(ink, frame, scenery)
        ink.pixel_label(pixel, "start", theme.ink, 13)


def _allowed(frame: Frame, terrain: Terrain) -> Array | None:
    constrained = frame.results.objective.constraint is not None
    return allowed_outline(frame, terrain.window) if constrained else None


def _trail(frame: Frame, scenery: Scenery, trace: Trace, color: str) -> Trail:
    steps = sampled_steps(trace.steps, MOST_SAMPLES)
    long = len(steps) <= trace.steps and trace.plan.stochastic
    return scenery.trail(steps, place(frame, trace.w[steps]), color, thin=long)


def _draw_captions(ink: Ink, frame: Frame) -> None:
    ink.caption("Log height" if frame.view.log_height else "Linear height", (1, 0))
    if frame.results.plane.is_slice:
        ink.caption(f"Slice through {frame.results.anchor}; paths are projections")


def _draw_scenery(ink: Ink, frame: Frame, scenery: Scenery) -> None:
    results, theme, terrain = frame.results, ink.theme, scenery.terrain
    if terrain.blank:
        ink.caption(f"{frame.view.letter} is undefined or infinite everywhere in view")
    rim = scenery.sight.split(terrain.laid(RING * terrain.half).points)[0]
    ink.pixel_line(rim, mixed(theme.heights[2], theme.ink, 0.5), 1.3)
    if (allowed := _allowed(frame, terrain)) is not None:
        scenery.line(ink, allowed, theme.ink, 2.0)
    for ghost in frame.view.ghosts:
        if len(ghost.w[0]) == results.objective.dimension:
            path, color = place(frame, np.array(ghost.w)), theme.run_color(ghost.color)
            scenery.line(ink, path, faded(color, 0.7), 2.2, dashed=True)
            scenery.marks(ink, path[-1:], Marker("circle", 10, None, color, 1.8))
    if not frame.reveals:
        return
    for w in results.cloud.w if results.cloud else ():
        color = theme.run_color(frame.scene.runs[frame.scene.selected].color)
        scenery.line(ink, place(frame, w), faded(color, 0.3), 0)
    if results.path:
        scenery.line(ink, place(frame, results.path[2]), theme.ink, 2.0, dashed=True)
        ink.caption(f"Dashed: the minimiser for each {results.path[0].upper()} penalty")
    if results.max_margin and "margin" in frame.view.overlays:
        direction = results.plane.coordinates(results.max_margin.direction)
        ray = np.outer([0, 4 * np.abs(terrain.window).max() / (norm(direction) or 1)], direction)
        scenery.line(ink, ray, theme.ink, 1.8, dashed=True)
        ink.caption("Dashed: the direction of the max margin")


def _draw_goals(ink: Ink, frame: Frame, scenery: Scenery) -> None:
    results, facts, theme = frame.results, frame.results.facts, ink.theme
    if not facts or not frame.reveals:
        return

    def goal(w: Array, color: str, name: str) -> None:
        star = Marker("star", 14, color, theme.card, 1.0)
        ink.pixel_label(scenery.landmark(ink, place(frame, w)[0], star, color), name, color, 14)

    others = facts.local_minima[facts.minimizer is not None :][:64]
    if len(others) and not facts.exact:
        scenery.marks(ink, place(frame, others), Marker("star", 9, theme.muted))
    for run, guidance in zip(frame.scene.runs, results.guidance, strict=True):
        if guidance and guidance.aim is not None:
            goal(guidance.aim, theme.run_color(run.color), "aim of shrink")
    if facts.minimizer is not None:
        name = "best found" if not facts.exact else "w*" if facts.unique else "a minimiser"
        goal(facts.minimizer, theme.ink, name)
