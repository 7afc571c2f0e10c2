"""The map's plot. The start is dragged here, and the loss under the pointer is read out."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.common.arrays import Array
from gdviz.common.text import number
from gdviz.engine.surface import Extent
from gdviz.live.results import Results
from gdviz.pictures.frame import Frame
from gdviz.pictures.shapes import Caption, Shape
from gdviz.pictures.surface import SurfacePicture
from gdviz.scene.edits import with_start
from gdviz.ui.context import Context
from gdviz.ui.drawing.plot import Drag, Plot


class MapView(Plot):
    picture: SurfacePicture

    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context, name)
        self._probe = context.lane()
        self._readout: tuple[object, str] = (None, "")  # the objective that it is true of, and it

    def navigate(self, window: Extent) -> None:
        self.document.set_view(surface_x=window[0], surface_y=window[1])

    def stretch(self, window: Extent) -> None:
        self.document.set_view(surface_x=window[0], surface_y=window[1], equal_aspect=False)

    def pointer_shapes(self, frame: Frame) -> Sequence[Shape]:
        objective, text = self._readout
        return [Caption(text, corner=(1, 0))] if objective is frame.results.objective else []

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        run = self._start_at(position) if button == Qt.MouseButton.LeftButton else None
        if run is None:
            return None
        self._drop_readout()  # the pointer is about to leave the place that it describes
        return partial(self._move_start, run)

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        if button == Qt.MouseButton.LeftButton:
            self._move_start(self.document.scene.selected, position)

    def hover(self, position: QPointF | None) -> None:
        assert self.frame
        on_start = position is not None and self._start_at(position) is not None
        self.viewport().setCursor(
            Qt.CursorShape.OpenHandCursor if on_start else Qt.CursorShape.ArrowCursor
        )
        if position is None:
            self._drop_readout()
        else:
            work = partial(_read_out, self.frame.results, self.mapping.rounded(position))
            self._probe.submit(work, self._show_readout, finishes_first_result=True)

    def _drop_readout(self) -> None:
        self._probe.cancel()
        self._show_readout((None, ""))

    def _show_readout(self, readout: tuple[object, str]) -> None:
        self._readout = readout
        self.refresh()

    def _start_at(self, position: QPointF) -> int | None:
        """The run whose start is there, the selected one first."""
        frame = self.frame
        assert frame
        for run in (frame.scene.selected, *range(len(frame.scene.runs))):
            points = self.picture.path(frame, run).points
            if len(points) and self.is_near(position, points[0], 14):
                return run
        return None

    def _move_start(self, run: int, to: QPointF) -> None:
        assert self.frame
        results, scene = self.frame.results, self.document.scene
        if run >= len(scene.runs):
            return
        plane = results.plane
        start = scene.starting_weights(scene.problem.objective(), scene.runs[run])
        if len(start) == len(plane.origin):
            moved = plane.moved(start, self.mapping.rounded(to)[: len(plane.axes)])
            self.document.edit(with_start, moved, run)


def _read_out(results: Results, coordinates: Array) -> tuple[object, str]:
    """The exact value, not the picture's."""
    plane, objective = results.plane, results.objective
    coordinates = coordinates[: len(plane.axes)]
    with np.errstate(all="ignore"):
        value = objective.value(plane.points(coordinates))
    where = ", ".join(number(coordinate, 6) for coordinate in coordinates)
    return objective, f"at ({where}): {results.scene.view.letter} = {number(value, 5)}"
