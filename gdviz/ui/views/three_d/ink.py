"""Lifts the map's shapes onto the terrain. They are drawn over it, so it never swallows them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRadialGradient

from gdviz.common.arrays import Array, norm
from gdviz.pictures.geometry import clipped
from gdviz.pictures.shapes import (
    RUN_SYMBOLS,
    Area,
    Arrow,
    Caption,
    Color,
    Image,
    Label,
    Landmark,
    Line,
    Marker,
    Markers,
    Shape,
    Tint,
    Trail,
    faded,
)
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.views.three_d.axes import draw_box
from gdviz.ui.views.three_d.camera import Sight
from gdviz.ui.views.three_d.terrain import TOP, Terrain

_BEHIND = 0.6  # the opacity of what is behind the surface


@dataclass(kw_only=True)
class TerrainInk(Ink):
    """Its `mapping` is of the whole view, in pixels."""

    terrain: Terrain
    sight: Sight
    ground: Sequence[Shape]
    rendered: QImage  # the ground's colours and contours, as terrain
    names: tuple[str, ...]  # of the three axes

    @property
    def look(self) -> object:
        return super().look, self.sight, self.names

    def pixels(self, points: Array) -> Array:
        return self.sight.camera.pixels(self.terrain.over(points)).reshape(points.shape)

    def draw(self, shapes: Sequence[Shape]) -> None:
        if shapes is self.ground:
            self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self.painter.drawImage(self.mapping.rect, self.rendered)
            self.stroke(self.sight.split(self.terrain.rim)[0], Tint("height2", "ink", 0.5), 1.3)
            draw_box(self, self.terrain, self.sight, self.names)
            # The images, areas and hairline contours are in the rendering.
            bold = [s for s in shapes if not isinstance(s, Line) or s.width]
            shapes = [s for s in bold if not isinstance(s, Image | Area)]
        if self.rough:  # words wait until the picture is still
            shapes = [shape for shape in shapes if not isinstance(shape, Label)]
        # The top right is the one corner that the axes' numbers never use.
        super().draw([replace(s, corner=(1, 0)) if isinstance(s, Caption) else s for s in shapes])

    def line(self, line: Line) -> None:
        self._stroke_laid(self.terrain.laid(line.points), line.color, line.width, line.dashed)

    def trail(self, trail: Trail, first: int, last: int) -> None:
        path, width = trail.points[first : last + 1], trail.width
        if not trail.joined:
            self.stamp(self._in_sight(path[1:]), Marker("circle", 2 * trail.width + 1, trail.color))
            return
        laid = self.terrain.laid(path)
        if not self.rough:
            self.stroke(self.sight.split(laid * (1, 1, 0))[0], faded(trail.color, 0.5), 0)
        self._stroke_laid(laid, trail.color, width, trail.dashed)
        if trail.dotted and not self.rough:
            self.dots(self._in_sight(path), trail.color, 2 * width + 1)

    def markers(self, markers: Markers) -> None:
        self.stamp(self._in_sight(markers.points), markers.marker)

    def arrow_ends(self, arrow: Arrow) -> Array:
        """An arrow that leaves the box ends at its side."""
        spots = self.terrain.across(np.array([[arrow.start], [arrow.end]]))
        ends = self.terrain.lifted(np.vstack(clipped(spots[0], spots[1], self.terrain.half)))
        return self.sight.camera.pixels(np.minimum(ends, (np.inf, np.inf, TOP)))

    def landmark(self, landmark: Landmark) -> None:
        """A run's head is a ball. One beyond the box gets a pointer at the edge."""
        if np.isnan(landmark.point).any():
            return
        camera, (point, onward) = self.sight.camera, self.terrain.nearest(landmark.point)
        pixel = camera.pixels(point)
        if onward is not None:
            along, size = camera.pixels(point + onward) - pixel, self.theme.px(15)
            along /= norm(along) or 1.0
            self.arrowhead(pixel + size * along, along, size, landmark.color)
        else:
            self.painter.setOpacity(_BEHIND if self.sight.hides(point[None])[0] else 1.0)
            if landmark.marker.symbol in RUN_SYMBOLS:
                self._ball(point, pixel, landmark.color, 1.4 * landmark.marker.size)
            else:
                self.stamp(pixel[None], landmark.marker)
            self.painter.setOpacity(1.0)
        if landmark.label and not self.rough:
            self.text.beside(pixel, landmark.label, landmark.color, landmark.style)

    def _in_sight(self, points: Array) -> Array:
        lifted = self.terrain.over(points)
        return self.sight.split(lifted[~np.isnan(lifted[:, 2])])[0]

    def _stroke_laid(self, laid: Array, color: Color, width: float, dashed: bool) -> None:
        shown, behind = self.sight.split(laid)
        if not np.isnan(behind).all():
            self.stroke(behind, faded(color, _BEHIND), 0 if self.rough else width / 2, dashed)
        self.stroke(shown, color, width, dashed)

    def _ball(self, point: Array, pixel: Array, color: Color, size: float) -> None:
        if not self.rough:
            plumb = self.sight.split(np.linspace(point, point * (1, 1, 0), 48))[0][3:]
            self.stroke(plumb, faded(color, 0.8), 1.2, dashed=True)
            self.stamp(plumb[-1:], Marker("circle", 6, color))
        painter, theme, paint = self.painter, self.theme, self.theme.color(color)
        centre, radius = QPointF(*pixel), size * theme.scale / 2
        shine = QRadialGradient(centre, radius, centre - QPointF(0.35, 0.45) * radius)
        for stop, shade in enumerate((paint.lighter(230), paint, paint, paint.darker(150))):
            shine.setColorAt(stop / 3, shade)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 56))
        painter.drawEllipse(centre + QPointF(0.3, 0.7) * radius, 1.1 * radius, 0.6 * radius)
        painter.setPen(theme.pen(theme.card, 1.2))
        painter.setBrush(shine)
        painter.drawEllipse(centre, radius, radius)
