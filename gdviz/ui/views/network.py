"""The network's diagram. Its buttons resize it, and a click follows the chain rule to an edge."""

from PySide6.QtCore import QPointF, Qt

from gdviz.common.arrays import Array
from gdviz.live.moment import followed_row
from gdviz.pictures.diagram import Sheet
from gdviz.pictures.network.diagram import NetworkPicture
from gdviz.pictures.network.layout import Layout
from gdviz.pictures.picture import Page
from gdviz.scene.network_edits import with_depth, with_units
from gdviz.ui.drawing.plot import Plot


class NetworkView(Plot):
    picture: NetworkPicture

    @property
    def sheet(self) -> Sheet:
        return Sheet(self._page)

    @property
    def places(self) -> Layout | None:
        return self.picture.layout(self.frame, self._page) if self.frame else None

    def hover(self, position: QPointF | None) -> None:
        unit, pointed = None, None
        if position is not None and (layout := self.places):
            point = self._point(position)
            unit = None if layout.image else layout.unit_at(point)
            pointed = layout.button_at(point) or layout.edge_at(point)
        cursors = Qt.CursorShape
        self.viewport().setCursor(cursors.PointingHandCursor if pointed else cursors.ArrowCursor)
        if pointed != self.picture.pointed:
            self.picture.pointed = pointed
            self.refresh()
        self.context.hovered_unit.emit(unit)

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        fit, layout = self.frame and self.frame.results.objective.fit, self.places
        if not (fit and layout and button == Qt.MouseButton.LeftButton):
            return
        point, scene = self._point(position), self.document.scene
        if pressed := layout.button_at(point):
            network = scene.fit and scene.fit.network
            if pressed.layer is None:
                self.document.edit(with_depth, pressed.more)
            elif network and pressed.layer <= len(network.hidden):
                self.document.edit(with_units, pressed.layer - 1, pressed.more)
        elif (edge := layout.edge_at(point)) and fit.examples:
            row = followed_row(scene.view, fit)
            row = int(fit.train.data_rows[0]) if row is None else row
            self.document.set_view(example=row, edge=edge.place(fit.model), explain=None)
        else:
            self.document.set_view(example=None)

    def hideEvent(self, event: object) -> None:
        self.context.hovered_unit.emit(None)
        super().hideEvent(event)  # type: ignore[arg-type]

    @property
    def _page(self) -> Page:
        return Page(self.mapping.window, self.mapping.box[2:], self.context.theme.scale)

    def _point(self, position: QPointF) -> Array:
        return self.sheet.pixels(self.mapping.data(position))
