"""The plots of the data card. Points are placed and dragged in the first."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from gdviz.engine.surface import Extent
from gdviz.pictures.by_hand import by_hand_shapes
from gdviz.pictures.chart import Chart
from gdviz.pictures.frame import Frame
from gdviz.pictures.predicted import PredictedPicture
from gdviz.pictures.shapes import Marker, Markers, Shape
from gdviz.ui.context import Context
from gdviz.ui.drawing.plot import Drag, Plot
from gdviz.ui.views.data.editor import BRUSH, Editor
from gdviz.ui.views.data.hand import Hand


class PointsView(Plot):
    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context, name)
        self.editor, self.hand = Editor(self), Hand(self)
        self._pointer: QPointF | None = None
        self._moving = False

    def navigate(self, window: Extent) -> None:
        if fit := self.document.scene.fit:
            points = Chart(fit, self.document.scene.view.features).points
            before, after = (
                mapping.inside(mapping.pixels(points)).sum()
                for mapping in (self.mapping, replace(self.mapping, window=window))
            )
            if after < len(points) / 2 <= before:  # as after a drag that just missed its point
                self.document.noted.emit("Most points are out of view. Press F to fit the view.")
        self.document.set_view(data_x=window[0], data_y=window[1])

    def pointer_shapes(self, frame: Frame) -> Sequence[Shape]:
        shapes: list[Shape] = []
        if "by_hand" in frame.view.overlays and (line := self.hand.line_at(0)):
            shapes += by_hand_shapes(frame, line, handles=self.interactive)
        moving = self._moving and self.document.dragging
        if self._pointer is not None and (moving or self.editor.tool != "place"):
            ring = Marker("circle", 26 if moving else 2 * BRUSH, None, "accent", 1.5)
            shapes.append(Markers(self.mapping.data(self._pointer), ring))
        return shapes

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        by_hand = button == Qt.MouseButton.LeftButton and self.editor.tool == "place"
        if by_hand and self.hand.is_on_handle(position):
            return self.hand.grab_at(position)
        if not (drag := self.editor.grab_at(position, button)):
            return self.hand.grab_at(position) if by_hand else None
        self._moving = self.editor.tool == "place"

        def follow(to: QPointF) -> None:
            self._pointer = to
            drag(to)
            if self.editor.tool == "erase":  # it may have found nothing to edit
                self.refresh()

        return follow

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        self.editor.click(position, button)

    def tap(self, position: QPointF) -> None:
        if self.editor.tool != "place" or self.hand.is_on_handle(position):
            return
        if (row := self.editor.row_at(position)) is None:  # the line was in the way
            self.editor.click(position, Qt.MouseButton.LeftButton)
        else:
            self.editor.follow(row)

    def hover(self, position: QPointF | None) -> None:
        self._pointer, self._moving = position, False
        placing = self.editor.tool == "place"
        row = self.editor.row_at(position) if position is not None and placing else None
        held = row is not None or (placing and position is not None and self.hand.grab_at(position))
        shape = Qt.CursorShape.OpenHandCursor if held else Qt.CursorShape.CrossCursor
        self.viewport().setCursor(shape)
        self.context.hovered.emit(row)
        if not placing:
            self.refresh()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self.editor.row_at(event.position())
        if (
            row is None
            or self.editor.tool != "place"
            or event.button() != Qt.MouseButton.LeftButton
        ):
            super().mouseDoubleClickEvent(event)
        else:
            self.editor.flip(row)


class PredictedView(Plot):
    picture: PredictedPicture

    @np.errstate(all="ignore")
    def hover(self, position: QPointF | None) -> None:
        row, frame = None, self.frame
        if position is not None and frame and (fit := frame.results.objective.fit) and fit.examples:
            points = self.picture.points(fit, frame.weights[frame.scene.selected])
            offsets = self.mapping.pixels(points) - (position.x(), position.y())
            if self.is_near(position, points[nearest := np.hypot(*offsets.T).argmin()]):
                row = int(self.picture.examples(fit).rows[nearest])
        self.context.hovered.emit(row)
