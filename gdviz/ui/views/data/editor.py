"""What the mouse and keys do to the points."""

from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.common.arrays import Array, Indices
from gdviz.data.dataset import Dataset
from gdviz.pictures.chart import Chart
from gdviz.scene.edits import with_points
from gdviz.ui.drawing.plot import Drag, Plot

Tool = Literal["place", "spray", "erase"]

BRUSH = 26  # the radius of the spray and the eraser, in pixels
_GRIP = 11
_SPRAYED = 2


class Editor:
    """It reads the document, not the frame on show, so that quick edits never undo each other."""

    def __init__(self, plot: Plot) -> None:
        self._plot, self._document = plot, plot.document
        self.tool: Tool = "place"
        self.label = 1.0  # +1 or −1
        self._random = np.random.default_rng()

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
        """The left button places the chosen class. The right one deletes, or places the other."""
        row = self.row_at(position)
        if button == Qt.MouseButton.RightButton and row is not None:
            self.delete(row)
        elif button in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            label = self.label if button == Qt.MouseButton.LeftButton else -self.label
            self._add("Place point", [position], label)

    def delete(self, row: int) -> None:
        if (chart := self._chart()) and row < len(chart.data):
            self._apply("Delete point", chart.data.without([row]))

    def flip(self, row: int) -> None:
        if (chart := self._chart()) and chart.fit.classifies and row < len(chart.data):
            data, y = chart.data, chart.target(int(chart.data.labels[row]) + 1)
            self._apply("Flip label", data.with_example(row, data.x[row], y))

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

    def _add(self, action: str, positions: list[QPointF], label: float) -> None:
        if not (chart := self._chart()):
            return
        if not chart.shows_all_features:
            self._document.noted.emit(
                "A click cannot give all of this data's features. Add a row in the table instead."
            )
            return
        examples = [
            chart.example_at(self._plot.mapping.rounded(at), int(label > 0)) for at in positions
        ]
        x, y = zip(*examples, strict=True)
        self._document.edit(action, lambda scene: with_points(scene, chart.data.with_added(x, y)))

    def _move(self, row: int, to: QPointF) -> None:
        if not (chart := self._chart()) or row >= len(chart.data):
            return
        data, point = chart.data, self._plot.mapping.rounded(to)
        x: Array = data.x[row].copy()
        x[chart.columns] = point[: len(chart.columns)]
        y = data.y[row] if chart.is_pair else chart.example_at(point, 0)[1]
        self._document.edit("Move point", lambda s: with_points(s, data.with_example(row, x, y)))

    def _spray(self, position: QPointF) -> None:
        offsets = self._random.normal(0, self._plot.context.theme.px(BRUSH) / 2, (_SPRAYED, 2))
        self._add("Spray points", [position + QPointF(*offset) for offset in offsets], self.label)

    def _erase(self, position: QPointF) -> None:
        rows, chart = self._rows_near(position, BRUSH), self._chart()
        if chart and len(rows):
            self._apply("Erase points", chart.data.without(rows))

    def _apply(self, action: str, data: Dataset) -> None:
        self._document.edit(action, lambda scene: with_points(scene, data))
