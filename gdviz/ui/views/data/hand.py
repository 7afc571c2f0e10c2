"""Dragging the fitted line itself. Where it is let go becomes the start."""

import numpy as np
from PySide6.QtCore import QPointF

from gdviz.common.arrays import Array
from gdviz.pictures.by_hand import HandLine, why_not_by_hand
from gdviz.pictures.chart import Chart
from gdviz.scene.edits import with_start, with_view
from gdviz.scene.scene import Scene
from gdviz.ui.drawing.plot import Drag, Plot

_GRIP = 7  # pixels from the line
_HANDLE = 12


class Hand:
    def __init__(self, plot: Plot) -> None:
        self._plot, self._document = plot, plot.document

    @property
    def is_on(self) -> bool:
        return "by_hand" in self._document.scene.view.overlays

    def toggle(self) -> None:
        if self.is_on:
            others = (name for name in self._document.scene.view.overlays if name != "by_hand")
            self._document.set_view(overlays=tuple(others))
        elif (frame := self._plot.frame) and (line := self.line_at(0)):
            start = frame.results.traces[frame.scene.selected].w[0]
            self._start_from(start if line.exists else line.first_try())
            self._document.noted.emit("Drag the line and its handles. Then play, and compare.")

    def line(self) -> HandLine | None:
        """The line to take hold of: the user's own, or else the selected run's."""
        if not (frame := self._plot.frame):
            return None
        return self.line_at(0 if self.is_on else frame.steps[frame.scene.selected])

    def is_on_handle(self, position: QPointF) -> bool:
        line = self.line() if self.is_on else None
        ends = line.handles() if line and line.exists else ()
        return any(self._plot.is_near(position, end, _HANDLE) for end in ends)

    @np.errstate(all="ignore")
    def grab_at(self, position: QPointF) -> Drag | None:
        """Near its middle it shifts, and further out it turns."""
        line, plot = self.line(), self._plot
        if not line or not line.exists:
            return None
        near = _distance(plot.mapping.pixels(line.points()), position) <= plot.context.theme.px(
            _GRIP
        )
        if not near and not self.is_on_handle(position):
            return None
        grip = plot.mapping.data(position)
        from_handles = np.hypot(*(plot.mapping.pixels(line.handles()) - position.toTuple()).T)
        move = line.shifted if line.shifts and not from_handles.argmin() else line.turned
        return lambda to: self._start_from(move(grip, plot.mapping.data(to)))

    @np.errstate(all="ignore")
    def line_at(self, step: int) -> HandLine | None:
        frame = self._plot.frame
        if not frame or why_not_by_hand(frame.scene):
            return None
        problem, fit = frame.scene.fit, frame.results.objective.fit
        assert problem and fit
        w = frame.results.traces[frame.scene.selected].w[step]
        chart = Chart(problem, frame.view.features)
        return HandLine(chart, fit, w, self._plot.mapping.window)

    def _start_from(self, w: Array) -> None:
        def change(scene: Scene) -> Scene:
            overlays = tuple(sorted({*scene.view.overlays, "by_hand"}))
            return with_view(with_start(scene, w, scene.selected), overlays=overlays, playhead=0)

        self._document.edit(change)


def _distance(corners: Array, position: QPointF) -> float:
    """From a polyline."""
    offsets, sides = (position.x(), position.y()) - corners[:-1], np.diff(corners, axis=0)
    along = np.clip((offsets * sides).sum(axis=1) / (sides * sides).sum(axis=1), 0, 1)
    return float(np.hypot(*(offsets - along[:, None] * sides).T).min())
