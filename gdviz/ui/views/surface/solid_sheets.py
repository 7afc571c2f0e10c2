"""Colours the surface, and the map of it on the floor."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QImage, QPainter

from gdviz.common.arrays import Array
from gdviz.live.contour_map import CONTOURS
from gdviz.ui.drawing.ink import Ink, color_table
from gdviz.ui.drawing.mapping import Mapping
from gdviz.ui.style.theme import Theme, faded
from gdviz.ui.views.surface.solid_gl import Finish, Sheet
from gdviz.ui.views.surface.solid_terrain import Terrain


def sheets(terrain: Terrain, allowed: Array | None, theme: Theme, *, rough: bool) -> list[Sheet]:
    """The surface and the floor. `allowed` outlines what a constraint allows."""
    tones = np.nan_to_num(terrain.contour_map.tones, posinf=1.0)
    table = color_table(*theme.heights)[:, None] >> np.array([16, 8, 0]) & 255
    colors = (table / 255)[(np.clip(tones, 0, 1) * 255).astype(np.uint8)]
    if allowed is not None:
        veil = (0.3 + 0.3 * theme.dark) * _ruled_out(terrain, allowed, theme)[..., None]
        colors += veil * (_rgb(theme.card if theme.dark else theme.muted) - colors)
    levels = np.minimum(tones * CONTOURS, CONTOURS + 0.4)

    def sheet(stride: int, finish: Finish, *, on_floor: bool) -> Sheet:
        points, shown = terrain.nodes(stride), colors[::stride, ::stride]
        if on_floor:
            points[..., 2] *= 0
            shown = shown + 0.55 * (_rgb(theme.card) - shown)
        return Sheet(points, shown, levels[::stride, ::stride], finish)

    line, width = faded(theme.ink, 0.27 if theme.dark else 0.38), 1.15 * theme.scale
    if theme.dark:
        lit = Finish(line, width, (0.75, 0.8, 0.95), light=1.35, glow=0.1, gloss=0.12)
    else:
        lit = Finish(line, width, (0.46, 0.55, 0.70), light=1.01, gloss=0.05)
    coarse = _stride(len(tones))
    return [
        sheet(coarse if rough else 1, lit, on_floor=False),
        sheet(coarse, Finish(faded(theme.ink, 0.3), theme.scale), on_floor=True),
    ]


def _stride(side: int) -> int:
    """Thins a fine grid, and keeps both of its edges."""
    return 3 if side > 200 and side % 3 == 1 else 1


def _rgb(color: str) -> Array:
    return np.array(QColor(color).getRgbF())[:3]


def _ruled_out(terrain: Terrain, allowed: Array, theme: Theme) -> Array:
    """The share of each of the grid's cells that is outside the outline."""
    rows, columns = terrain.heights.shape
    x, y = terrain.half * (columns / (columns - 1), rows / (rows - 1))
    image = QImage(columns, rows, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        mapping = Mapping(((-x, x), (y, -y)), (0, 0, columns, rows))
        if len(allowed):
            Ink(painter, mapping, theme, exact=False).fill(terrain.across(allowed), "black")
    return pg.functions.ndarray_from_qimage(image)[..., 1] / 255
