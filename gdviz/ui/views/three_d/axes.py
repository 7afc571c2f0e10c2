"""The edges of the box, with the axes' names and a few numbers."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from gdviz.common.arrays import Array, norm
from gdviz.common.text import number
from gdviz.pictures.shapes import Color, faded
from gdviz.pictures.ticks import ticks
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.views.three_d.camera import Sight
from gdviz.ui.views.three_d.terrain import LOWEST, RING, TOP, Terrain

_EDGE = faded("muted", 0.7)


def draw_box(ink: Ink, terrain: Terrain, sight: Sight, names: tuple[str, ...]) -> None:
    corners = np.column_stack([RING * terrain.half, np.zeros(5)])
    _edges(ink, sight, corners[:-1], corners[1:], _EDGE, 1.2)
    if sight.camera.tilt < 75 and not terrain.blank:
        _draw_height(ink, terrain, sight, corners, names[2])
    for axis in (0, 1):
        _draw_side(ink, terrain, sight, axis, names[axis])


def _draw_side(ink: Ink, terrain: Terrain, sight: Sight, axis: int, name: str) -> None:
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
    low, high = terrain.window[axis]
    # The numbers wait until it is still. The name goes first, so that they give way to it.
    marks = [] if ink.rough else _ticks(low, high, length / theme.scale, across=True)
    sizes = [_size(ink, text, 12) for _, text in marks]
    reach = max((float(np.abs(away) @ size) for size in sizes), default=theme.px(16))
    beyond = camera.pixels(middle) + (theme.px(8) + reach) * away
    _write(ink, beyond, away, name, "ink", 14, always=True)
    for value, text in marks:
        pixel = camera.pixels(middle + along * terrain.across(np.full(2, value))[axis])
        ink.stroke(np.array([pixel, pixel + theme.px(4) * away]), "muted", 1.2)
        _write(ink, pixel + theme.px(6) * away, away, text, "muted", 12)


def _draw_height(ink: Ink, terrain: Terrain, sight: Sight, corners: Array, name: str) -> None:
    """Up the leftmost corner, with faint level lines on the two far walls."""
    camera, theme = sight.camera, ink.theme
    foot, up = corners[camera.pixels(corners)[:, 0].argmin()], np.array([0.0, 0.0, 1.0])
    low, top = camera.pixels([foot + LOWEST * up, foot + TOP * up])
    ink.stroke(np.array([camera.pixels(foot), top]), _EDGE, 1.2)
    _write(ink, top - (0, theme.px(8)), np.array([0, -1]), name, "ink", 14, always=True)
    if ink.rough:
        return
    if terrain.flat:
        marks = [(terrain.low, number(terrain.low, 6))]
    elif terrain.log:
        marks = _log_ticks(terrain, int(np.clip(norm(top - low) / theme.px(30), 2, 5)))
    else:
        least = terrain.low - 0.1 * (terrain.high - terrain.low)  # so a minimum of 0.01 has its 0
        marks = _ticks(least, terrain.high, min(norm(top - low) / theme.scale, 170), across=False)
    far = [k for k in range(4) if (camera.eye - corners[k]) @ (corners[k] + corners[k + 1]) < 0]
    levels = terrain.height(np.array([value for value, _ in marks]))[:, None] * up
    starts, ends = (corners[np.array(far, dtype=int) + k, None] + levels for k in (0, 1))
    _edges(ink, sight, starts.reshape(-1, 3), ends.reshape(-1, 3), faded("muted", 0.22), 0)
    for pixel, (_, text) in zip(camera.pixels(foot + levels), marks, strict=True):
        ink.stroke(np.array([pixel, pixel - (theme.px(4), 0)]), "muted", 1.2)
        _write(ink, pixel - (theme.px(7), 0), np.array([-1, 0]), text, "muted", 12)


def _ticks(low: float, high: float, length: float, *, across: bool) -> list[tuple[float, str]]:
    """At least two, where there is a range at all."""
    while len((found := ticks(low, high, length, across=across)).values) < 2 and length < 1e4:
        length = 1.5 * length + 1
    return list(zip(*found, strict=True))


def _log_ticks(terrain: Terrain, count: int) -> list[tuple[float, str]]:
    """The roundest values near evenly spaced heights."""
    values = terrain.low + (terrain.high - terrain.low) * np.append(0, np.geomspace(1e-12, 1, 400))
    marks = []
    for height in np.linspace(LOWEST + 0.02, TOP - 0.05, count):
        exact = np.interp(height, terrain.height(values), values)
        roundings = [(0.0, 1), *((float(f"{exact:.{d}g}"), d) for d in range(1, 17))]
        for value, digits in roundings:
            within = terrain.low <= value <= terrain.high
            if within and abs(terrain.height(np.array(value)) - height) < 0.05:
                marks.append((value, number(value, digits)))
                break
    return marks


def _edges(ink: Ink, sight: Sight, starts: Array, ends: Array, color: Color, width: float) -> None:
    """Straight lines, where the surface leaves them in sight."""
    points = np.linspace(starts, ends, 40 if ink.rough else 120, axis=1)
    points = np.concatenate([points, points[:, :1] * np.nan], axis=1).reshape(-1, 3)
    pixels = sight.split(points, slack=0.003)[0]
    shown = np.pad(~np.isnan(pixels[:, 0]), 1)
    ink.stroke(pixels[(shown[1:-1] != shown[:-2]) | (shown[1:-1] != shown[2:])], color, width)


def _size(ink: Ink, text: str, size: int) -> tuple[float, float]:
    metrics = QFontMetricsF(ink.theme.font(size))
    return metrics.horizontalAdvance(text) + 2, 0.85 * metrics.height()


def _write(
    ink: Ink, pixel: Array, away: Array, text: str, color: str, size: int, *, always: bool = False
) -> None:
    """Just beyond `pixel` in the direction `away`, unless crowded."""
    font, room = ink.theme.font(size), ink.mapping.rect
    text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideMiddle, 0.4 * room.width())
    width, height = _size(ink, text, size)
    x, y = (pixel + ((1.6 * away).clip(-1, 1) - 1) * (width / 2, height / 2)).tolist()
    box = QRectF(
        min(max(x, 0), room.width() - width), min(max(y, 0), room.height() - height), width, height
    )
    if not always and any(map(box.intersects, ink.text.taken)):
        return
    ink.text.taken.append(box.adjusted(-4, 0, 4, 0))
    ink.painter.setFont(font)
    ink.painter.setPen(ink.theme.color(color))
    ink.painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
