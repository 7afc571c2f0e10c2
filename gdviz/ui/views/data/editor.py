"""What the mouse and keys do to the points."""

import math
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.common.arrays import Array, Indices
from gdviz.pictures.chart import Chart
from gdviz.scene.class_edits import without_points
from gdviz.scene.edits import with_points
from gdviz.ui.drawing.plot import Drag, Plot

Tool = Literal["place", "spray", "erase"]

BRUSH = 26  # the radius of the spray and the eraser, in pixels
_GRIP = 11
_SPRAYED = 2
_GRID, _MAGNET = 2, 3  # pixels: the finest spacing of values, and the pull of a rounder one


class Editor:
    """It reads the document, not the frame on show, so that quick edits never undo each other."""

    def __init__(self, plot: Plot) -> None:
        self._plot, self._document = plot, plot.document
        self.tool: Tool = "place"
        self._label = 1
        self._random = np.random.default_rng()

    @property
    def label(self) -> int:
        """The class that a click places, as its place in the data's `classes`."""
        fit = self._document.scene.fit
        return min(self._label, len(fit.data.classes) - 1 if fit else 1)

    @label.setter
    def label(self, label: int) -> None:
        self._label = label

    def row_at(self, position: QPointF) -> int | None:
        return next(iter(self._rows_near(position, _GRIP).tolist()), None)

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        if button != Qt.MouseButton.LeftButton or not self._chart():
            return None
        if self.tool != "place":
            brush = self._spray if self.tool == "spray" else self._erase
            brush(position)
            return brush
        row = self.row_at(position)
        return None if row is None else lambda to: self._move(row, to)

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        """The left button places the chosen class. The right one deletes, or places the next."""
        row = self.row_at(position)
        if button == Qt.MouseButton.RightButton and row is not None:
            self.delete(row)
        elif button in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            label = self.label if button == Qt.MouseButton.LeftButton else self.label + 1
            self._add([self._snapped(position)], label)

    def delete(self, row: int) -> None:
        if (chart := self._chart()) and row < len(chart.data):
            self._document.edit(without_points, np.array([row]))

    def flip(self, row: int, label: int | None = None) -> None:
        """Into this class, or else into the next."""
        if (chart := self._chart()) and chart.fit.classifies and row < len(chart.data):
            y = chart.target(int(chart.data.labels[row]) + 1 if label is None else label)
            data = chart.data.with_example(row, chart.data.x[row], y)
            self._document.edit(with_points, data)

    def follow(self, row: int) -> None:
        """Have the example explained, or no longer, where there are layers to follow it through."""
        scene = self._document.scene
        if not scene.problem.objective().linear:
            self._document.set_view(example=None if scene.view.example == row else row)

    def _chart(self) -> Chart | None:
        scene = self._document.scene
        return Chart(scene.fit, scene.view.features) if scene.fit else None

    def _rows_near(self, position: QPointF, radius: float) -> Indices:
        """Nearest first."""
        if not (chart := self._chart()):
            return np.arange(0)
        offsets = self._plot.mapping.pixels(chart.points) - (position.x(), position.y())
        distances = np.hypot(*offsets.T)
        near = np.flatnonzero(distances <= self._plot.context.theme.px(radius))
        return chart.rows[near[np.argsort(distances[near])]]

    def _add(self, points: list[Array], label: int) -> None:
        if not (chart := self._chart()):
            return
        if not chart.shows_all_features:
            self._document.noted.emit(
                "A click cannot give all of this data's features. Add a row in the table instead."
            )
            return
        x, y = zip(*(chart.example_at(point, label) for point in points), strict=True)
        self._document.edit(lambda scene: with_points(scene, chart.data.with_added(x, y)))

    def _move(self, row: int, to: QPointF) -> None:
        if not (chart := self._chart()) or row >= len(chart.data):
            return
        data, point = chart.data, self._snapped(to)
        x: Array = data.x[row].copy()
        x[chart.columns] = point[: len(chart.columns)]
        y = data.y[row] if chart.is_pair else chart.example_at(point, 0)[1]
        self._document.edit(lambda scene: with_points(scene, data.with_example(row, x, y)))

    def _spray(self, position: QPointF) -> None:
        offsets = self._random.normal(0, self._plot.context.theme.px(BRUSH) / 2, (_SPRAYED, 2))
        points = [self._plot.mapping.rounded(position + QPointF(*offset)) for offset in offsets]
        self._add(points, self.label)

    def _erase(self, position: QPointF) -> None:
        if len(rows := self._rows_near(position, BRUSH)):
            self._document.edit(without_points, rows)

    def _snapped(self, position: QPointF) -> Array:
        mapping = self._plot.mapping
        return np.array(list(map(_snap, mapping.data(position), np.abs(mapping.units))))


def _snap(value: float, pixel: float) -> float:
    """The roundest number nearby, as one would choose for a blackboard."""
    decade = math.floor(math.log10(pixel))

    def step_over(pixels: int, leads: tuple[int, ...]) -> float:
        steps = (lead * 10.0 ** (decade + up) for up in range(4) for lead in leads)
        return next(step for step in steps if step >= pixels * pixel)

    step = step_over(6 * _MAGNET, (1, 5))
    if abs(math.remainder(value, step)) > _MAGNET * pixel:
        step = step_over(_GRID, (1, 2, 5))
    return round(round(value / step) * step, -decade) + 0.0
