"""The loss as a curve, a contour map or a slice, with every run's path across it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.common.arrays import Array
from gdviz.common.text import number
from gdviz.engine.measures import sampled_steps
from gdviz.engine.surface import Extent
from gdviz.live.curves import MOST_SAMPLES
from gdviz.live.landscape import shown_window
from gdviz.live.memo import Memo
from gdviz.live.results import Results
from gdviz.pictures.frame import Frame
from gdviz.ui.context import Context
from gdviz.ui.drawing.crowd import along
from gdviz.ui.drawing.ink import Ink, mixed
from gdviz.ui.drawing.layers import Trail, TrailLayer
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.drawing.plot import Axes, Drag, Plot
from gdviz.ui.views.surface.arrows import Arrows
from gdviz.ui.views.surface.local import draw_hessian_axes, draw_tangent, draw_upper_model
from gdviz.ui.views.surface.scenery import draw_goals, draw_scenery, place

_MOST_BOLD = 250  # steps of a noisy path; more would merge into a blob


class MapView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "surface_view", "Loss surface")
        self._memo, self._layer = Memo(), TrailLayer()
        self._probe = context.lane()
        self._readout: tuple[object, str] = (None, "")  # the objective that it is true of, and it

    def axes(self, frame: Frame, aspect: float) -> Axes:
        results = frame.results
        window = shown_window(frame.view, results.fitted, results.plane, aspect)
        across, up = (*results.plane.labels, frame.view.letter)[:2]
        return Axes(window, across, up)

    def navigate(self, window: Extent) -> None:
        self.document.set_view(surface_x=window[0], surface_y=window[1])

    def draw(self, ink: Ink, frame: Frame) -> None:
        results, theme = frame.results, ink.theme
        if not results.objective.examples:
            ink.message("The surface appears once there are points")
            return
        trails = [self._trail(frame, index) for index in range(len(results.traces))]
        reached = [(trails[i], frame.steps[i]) for i in frame.drawing_order]
        if average := self._average(frame):
            reached.append((average, frame.steps[frame.scene.selected]))

        def busy() -> Array:
            contour_map, lines = results.contour_map, [trail.points for trail in trails]
            if len(contour_map.ys) == 1:
                lines.append(np.column_stack([contour_map.xs, contour_map.values[0]])[::4])
            return along([*lines, np.repeat(lines[0][:1], 8, axis=0)])

        self.keep_text_off(ink, (trails, results.contour_map), busy)

        def still(on: Ink) -> None:
            if len(results.plane.axes) == 1:
                self.grid(on)
            draw_scenery(on, frame)
            for trail in trails if frame.reveals else ():
                trail.draw_ahead(on)

        extras = results.cloud, id(results.path), id(results.max_margin), frame.view.ghosts
        key = (
            results.contour_map,
            results.objective,
            trails,
            extras,
            frame.view.overlays,
            frame.reveals,
        )
        self._layer.draw(ink, key, still, reached)
        start = trails[0].points[0] if len(trails[0].points) else np.full(2, np.nan)
        heads = self._heads(frame, trails)
        for point in (start, *heads):
            ink.reserve(point, 12)
        self._draw_captions(ink, frame)
        self._draw_moment(ink, frame)
        if not ink.pointer_to(start, theme.muted, "start"):
            ink.marks(start, Marker("square", 13, theme.card, theme.ink, 2.0))
        for index in frame.drawing_order:
            if not ink.pointer_to(heads[index], trails[index].color):
                size = 11 if frame.steps[index] else 7
                ink.marks(
                    heads[index], Marker("circle", size + 2, trails[index].color, theme.card, 1.6)
                )
        if average:
            end = average.points[average.reached(frame.steps[frame.scene.selected])]
            ink.marks(end, Marker("diamond", 10, average.color, theme.card))
            ink.label(end, "average", average.color, 12)
        draw_goals(ink, frame)
        ink.label(start, "start (drag)" if self.interactive else "start", theme.ink)

    def _trail(self, frame: Frame, index: int) -> Trail:
        results, color = frame.results, self.context.theme.run_color(frame.scene.runs[index].color)
        trace = results.traces[index]
        heights = results.heights[index] if results.heights else None

        def build() -> Trail:
            steps = heights.steps if heights else sampled_steps(trace.steps, MOST_SAMPLES)
            points = place(frame, trace.w[steps], heights.values if heights else None)
            blob = trace.plan.stochastic and trace.plan.steps > _MOST_BOLD
            return Trail(steps, points, color, 1.1 if blob else 2.6, dotted=not blob)

        key = trace, heights, results.plane.axes.tobytes(), color
        return self._memo.now(("trail", index), key, build)

    def _average(self, frame: Frame) -> Trail | None:
        if not (average := frame.results.average):
            return None
        theme = self.context.theme
        color = mixed(theme.run_color(frame.scene.runs[frame.scene.selected].color), theme.ink, 0.6)
        key = average, frame.results.plane.key, color
        return self._memo.now(
            "average", key, lambda: Trail(average.steps, place(frame, average.w), color)
        )

    def _heads(self, frame: Frame, trails: list[Trail]) -> list[Array]:
        heads = []
        for trace, trail, step in zip(frame.results.traces, trails, frame.steps, strict=True):
            last = trail.reached(step)
            sampled = last >= 0 and trail.steps[last] == step
            heads.append(trail.points[last] if sampled else place(frame, trace.w[step])[0])
        return heads

    def _draw_moment(self, ink: Ink, frame: Frame) -> None:
        moment, results, overlays = frame.moment, frame.results, frame.view.overlays
        if not moment or not moment.record:
            return
        color = ink.theme.run_color(frame.scene.runs[frame.scene.selected].color)
        if len(results.plane.axes) == 1:
            draw_tangent(ink, moment)
            if "upper_model" in overlays:
                draw_upper_model(ink, moment, results.facts, color)
        elif moment.hessian is not None:
            draw_hessian_axes(ink, moment, results.plane)
        if "arrows" in overlays and not moment.is_last:
            Arrows(ink, results.plane, moment, color).draw()

    def _draw_captions(self, ink: Ink, frame: Frame) -> None:
        results = frame.results
        if results.plane.is_slice:
            ink.caption(f"Slice through {results.anchor}; paths are projections")
        if self._readout[0] is results.objective:
            ink.caption(self._readout[1], (1, 0))

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        return (
            self._move_start
            if button == Qt.MouseButton.LeftButton and self._on_start(position)
            else None
        )

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        if button == Qt.MouseButton.LeftButton:
            self._move_start(position)

    def hover(self, position: QPointF | None) -> None:
        assert self.frame
        on_start = position is not None and self._on_start(position)
        self.viewport().setCursor(
            Qt.CursorShape.OpenHandCursor if on_start else Qt.CursorShape.ArrowCursor
        )
        if position is None:
            self._probe.cancel()
            self._show_readout((None, ""))
        else:
            work = partial(_read_out, self.frame.results, self.mapping.rounded(position))
            self._probe.submit(work, self._show_readout, finishes_first_result=True)

    def _show_readout(self, readout: tuple[object, str]) -> None:
        self._readout = readout
        self.refresh()

    def _on_start(self, position: QPointF) -> bool:
        assert self.frame
        points = self._trail(self.frame, 0).points
        return bool(len(points)) and self.is_near(position, points[0], 14)

    def _move_start(self, to: QPointF) -> None:
        assert self.frame
        plane, start = self.frame.results.plane, np.array(self.document.scene.start)
        if len(start) == len(plane.origin):
            moved = plane.moved(start, self.mapping.rounded(to)[: len(plane.axes)])
            self.document.edit("Move start", lambda scene: scene.replace(start=moved))


def _read_out(results: Results, coordinates: Array) -> tuple[object, str]:
    """The exact value, not the picture's."""
    plane, objective = results.plane, results.objective
    coordinates = coordinates[: len(plane.axes)]
    with np.errstate(all="ignore"):
        value = objective.value(plane.points(coordinates))
    where = ", ".join(number(coordinate, 6) for coordinate in coordinates)
    return objective, f"at ({where}): {results.scene.view.letter} = {number(value, 5)}"
