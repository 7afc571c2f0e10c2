"""The edges of the box, with the axes' names and a few numbers."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from gdviz.common.arrays import Array, norm
from gdviz.common.text import number
from gdviz.ui.drawing.axis import PlotAxis
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.style.theme import Theme, faded
from gdviz.ui.views.surface.solid_camera import Sight
from gdviz.ui.views.surface.solid_terrain import LOWEST, TOP, Terrain

Ticks = list[tuple[float, str]]

RING = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)])


class BoxAxes:
    def __init__(self) -> None:
        self._floor_axis, self._height_axis = PlotAxis("bottom"), PlotAxis("left")

    def draw(self, ink: Ink, terrain: Terrain, sight: Sight, names: tuple[str, ...]) -> None:
        corners = np.column_stack([RING * terrain.half, np.zeros(5)])
        _edge(ink, sight, corners, faded(ink.theme.muted, 0.7), 1.2)
        if sight.camera.tilt < 75 and not terrain.blank:
            self._draw_height(ink, terrain, sight, corners, names[2])
        for axis in (0, 1):
            self._draw_side(ink, terrain, sight, axis, names[axis])

    def _draw_side(self, ink: Ink, terrain: Terrain, sight: Sight, axis: int, name: str) -> None:
        """Along whichever of its two edges of the floor is nearer."""
        camera, theme = sight.camera, ink.theme
        along, out = np.eye(3)[axis], np.eye(3)[1 - axis] * (np.sign(camera.eye[1 - axis]) or -1)
        middle, half = out * terrain.half[1 - axis], terrain.half[axis]
        first, last = camera.pixels([middle - half * along, middle + half * along])
        length = norm(last - first)
        if length < theme.px(24):
            return
        away = (last - first)[::-1] * (1, -1) / length
        away *= np.sign(away @ (camera.pixels(middle) - camera.pixels(np.zeros(3)))) or 1
        reach = 0.0
        low, high = terrain.window[axis]
        for value, text in _ticks(self._floor_axis, theme, low, high, length):
            pixel = camera.pixels(middle + along * terrain.across(np.full(2, value))[axis])
            ink.pixel_line(np.array([pixel, pixel + theme.px(4) * away]), theme.muted, 1.2)
            reach = max(reach, _write(ink, pixel + theme.px(6) * away, away, text, theme.muted, 12))
        beyond = camera.pixels(middle) + (theme.px(8) + reach) * away
        _write(ink, beyond, away, name, theme.ink, 14, always=True)

    def _draw_height(
        self, ink: Ink, terrain: Terrain, sight: Sight, corners: Array, name: str
    ) -> None:
        """Up the leftmost corner, with faint level lines on the two far walls."""
        camera, theme = sight.camera, ink.theme
        foot, up = corners[camera.pixels(corners)[:, 0].argmin()], np.array([0.0, 0.0, 1.0])
        low, top = camera.pixels([foot + LOWEST * up, foot + TOP * up])
        ink.pixel_line(np.array([camera.pixels(foot), top]), faded(theme.muted, 0.7), 1.2)
        _write(ink, top - (0, theme.px(8)), np.array([0, -1]), name, theme.ink, 14, always=True)
        if terrain.flat:
            ticks = [(terrain.low, number(terrain.low, 6))]
        elif terrain.log:
            ticks = _log_ticks(terrain, int(np.clip(norm(top - low) / theme.px(30), 2, 5)))
        else:
            length = min(norm(top - low), theme.px(170))
            least = terrain.low - 0.1 * (
                terrain.high - terrain.low
            )  # so a minimum of 0.01 has its 0
            ticks = _ticks(self._height_axis, theme, least, terrain.high, length)
        walls = [corners[k : k + 2] for k in range(4)]
        walls = [wall for wall in walls if (camera.eye - wall[0]) @ wall.mean(axis=0) < 0]
        for value, text in ticks:
            level = terrain.height(np.array(value)) * up
            for wall in walls:
                _edge(ink, sight, wall + level, faded(theme.muted, 0.22), 1.0)
            pixel = camera.pixels(foot + level)
            ink.pixel_line(np.array([pixel, pixel - (theme.px(4), 0)]), theme.muted, 1.2)
            _write(ink, pixel - (theme.px(7), 0), np.array([-1, 0]), text, theme.muted, 12)


def _ticks(axis: PlotAxis, theme: Theme, low: float, high: float, length: float) -> Ticks:
    """At least two, where there is a range at all."""
    axis.configure(theme, "", 0, log=False, whole=False)
    ticks: Ticks = []
    while len(ticks) < 2 and (found := axis.tickValues(low, high, length)):
        spacing, values = found[0]
        ticks = list(zip(values, axis.tickStrings(values, 1, spacing), strict=True))
        length *= 1.5
    return ticks


def _log_ticks(terrain: Terrain, count: int) -> Ticks:
    """The roundest values near evenly spaced heights."""
    values = terrain.low + (terrain.high - terrain.low) * np.append(0, np.geomspace(1e-12, 1, 400))
    ticks = []
    for height in np.linspace(LOWEST + 0.02, TOP - 0.05, count):
        exact = np.interp(height, terrain.height(values), values)
        roundings = [(0.0, 1), *((float(f"{exact:.{d}g}"), d) for d in range(1, 17))]
        for value, digits in roundings:
            within = terrain.low <= value <= terrain.high
            if within and abs(terrain.height(np.array(value)) - height) < 0.05:
                ticks.append((value, number(value, digits)))
                break
    return ticks


def _edge(ink: Ink, sight: Sight, corners: Array, color: QColor, width: float) -> None:
    """A polyline, where the surface leaves it in sight."""
    points = np.linspace(corners[:-1], corners[1:], 160, axis=1).reshape(-1, 3)
    pixels = sight.split(points, slack=0.003)[0]
    shown = ~np.isnan(pixels[:, 0])
    needed = np.arange(len(points)) % 160 == 0  # the ends of each straight stretch
    needed[1:-1] |= (shown[1:-1] != shown[:-2]) | (shown[1:-1] != shown[2:])
    needed[-1] = True
    ink.pixel_line(pixels[needed], color, width)


def _write(
    ink: Ink, pixel: Array, away: Array, text: str, color: str, size: int, *, always: bool = False
) -> float:
    """Just beyond `pixel` in the direction `away`, unless crowded. Gives how far it reaches."""
    font, room = ink.theme.font(size), ink.mapping.rect
    metrics = QFontMetricsF(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, 0.4 * room.width())
    sides = np.array([metrics.horizontalAdvance(text) + 2, 0.85 * metrics.height()])
    centre = pixel + np.clip(1.6 * away, -1, 1) * sides / 2
    box = QRectF(0, 0, *sides)
    box.moveCenter(QPointF(*np.clip(centre, sides / 2, (room.width(), room.height()) - sides / 2)))
    if not always and any(map(box.intersects, ink.taken)):
        return 0.0
    ink.taken.append(box.adjusted(-4, 0, 4, 0))
    ink.painter.setFont(font)
    ink.painter.setPen(QColor(color))
    ink.painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
    return float(np.abs(away) @ sides)
