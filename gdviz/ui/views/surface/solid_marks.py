"""Draws trails, balls and marks over the rendered surface, so that it never swallows them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QRadialGradient

from gdviz.common.arrays import Array, Indices, Mask, norm
from gdviz.ui.drawing.ink import Ink, mixed
from gdviz.ui.drawing.layers import Trail
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.style.theme import faded
from gdviz.ui.views.surface.solid_camera import Sight
from gdviz.ui.views.surface.solid_terrain import TOP, Terrain

_BEHIND = 0.6  # the opacity of what is behind the surface


@dataclass(frozen=True, eq=False, kw_only=True)
class SolidTrail(Trail):
    """`points` are the pixels that are in sight."""

    behind: Array
    on_floor: Array
    dots: Mask

    def draw(self, ink: Ink, first: int, last: int) -> None:
        some = slice(first, last + 1)
        ink.pixel_line(self.on_floor[some], mixed(ink.theme.card, self.color, 0.5), self.width / 2)
        ink.pixel_line(self.behind[some], faded(self.color, _BEHIND), self.width / 2)
        ink.pixel_line(self.points[some], self.color, self.width)
        dot = Marker("circle", 1.9 * self.width, self.color)
        ink.pixel_marks(self.points[some][self.dots[some]], dot)


@dataclass(frozen=True, eq=False)
class Scenery:
    """The surface as a camera sees it. Its methods take the plane's coordinates."""

    terrain: Terrain
    sight: Sight

    def trail(self, steps: Indices, path: Array, color: str, *, thin: bool) -> SolidTrail:
        laid = self.terrain.laid(self.terrain.across(path))
        shown, behind = self.sight.split(laid.points)
        dots = laid.corners & (not thin)
        moves = np.abs(np.diff(shown[dots], axis=0, prepend=np.inf)).max(axis=1)
        dots[dots] = ~(moves < 5)
        on_floor = self.sight.split(laid.points * (1, 1, 0))[0]
        width = 1.8 if thin else 3.6
        return SolidTrail(
            steps[laid.toward], shown, color, width, behind=behind, on_floor=on_floor, dots=dots
        )

    def line(
        self, ink: Ink, path: Array, color: str | QColor, width: float, *, dashed: bool = False
    ) -> None:
        shown, behind = self.sight.split(self.terrain.laid(self.terrain.across(path)).points)
        faint = QColor(color)
        faint.setAlphaF(_BEHIND * faint.alphaF())
        ink.pixel_line(behind, faint, width / 2, dashed=dashed)
        ink.pixel_line(shown, color, width, dashed=dashed)

    def marks(self, ink: Ink, coordinates: Array, mark: Marker) -> None:
        """Those that are in sight."""
        points = self.terrain.lifted(self.terrain.across(coordinates))
        ink.pixel_marks(self.sight.split(points[points[:, 2] <= TOP])[0], mark)

    def landmark(self, ink: Ink, coordinates: Array, mark: Marker, color: str) -> Array:
        """Draws it, or points to it. Gives its pixel."""
        point, pixel = self._locate(ink, coordinates, color)
        if point is not None:
            self._fade_if_hidden(ink, point)
            ink.pixel_marks(pixel[None], mark)
            ink.painter.setOpacity(1.0)
        return pixel

    def ball(self, ink: Ink, coordinates: Array, color: str, size: float) -> None:
        point, pixel = self._locate(ink, coordinates, color)
        if point is None:
            return
        painter, theme = ink.painter, ink.theme
        foot = point * (1, 1, 0)
        plumb = self.sight.split(np.linspace(point, foot, 48))[0][3:]
        ink.pixel_line(plumb, faded(color, 0.8), 1.2, dashed=True)
        ink.pixel_marks(plumb[-1:], Marker("circle", 6, color))
        centre, radius = QPointF(*pixel), size * theme.scale / 2
        shine = QRadialGradient(centre, radius, centre - QPointF(0.35, 0.45) * radius)
        for stop, toward, share in ((0, "white", 0.75), (0.4, color, 0), (0.7, color, 0)):
            shine.setColorAt(stop, QColor(mixed(color, toward, share)))
        shine.setColorAt(1, QColor(mixed(color, "black", 0.35)))
        self._fade_if_hidden(ink, point)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded("black", 0.22))
        painter.drawEllipse(centre + QPointF(0.3, 0.7) * radius, 1.1 * radius, 0.6 * radius)
        painter.setPen(theme.pen(theme.card, 1.2))
        painter.setBrush(shine)
        painter.drawEllipse(centre, radius, radius)
        painter.setOpacity(1.0)

    def _fade_if_hidden(self, ink: Ink, point: Array) -> None:
        ink.painter.setOpacity(_BEHIND if self.sight.hides(point[None])[0] else 1.0)

    def _locate(self, ink: Ink, coordinates: Array, color: str) -> tuple[Array | None, Array]:
        """The point in the box and its pixel. One beyond the box gets an arrow at the edge."""
        terrain, camera = self.terrain, self.sight.camera
        spot = terrain.across(coordinates)
        if np.isnan(spot).any():
            return None, spot
        edge = spot / max(np.abs(spot / terrain.half).max(), 1.0)
        point = np.nan_to_num(terrain.lifted(edge[None])[0])  # on the floor, where it is blank
        too_high, point[2] = point[2] > TOP + 1e-6, min(point[2], TOP)
        pixel = camera.pixels(point)
        ink.reserve(pixel, 18)
        if terrain.holds(spot) and not too_high:
            return point, pixel
        onward = (0, 0, 0.1) if terrain.holds(spot) else np.append(0.1 * edge, 0)
        along = camera.pixels(point + onward) - pixel
        along /= norm(along) or 1.0
        ink.arrowhead(pixel + ink.theme.px(15) * along, along, ink.theme.px(15), color)
        return None, pixel
