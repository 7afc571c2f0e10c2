"""Colours the terrain, and the map of it on the floor, with the ground's own shapes."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QImage, QPainter

from gdviz.common.arrays import Array
from gdviz.live.contour_map import CONTOURS
from gdviz.pictures.shapes import HEIGHTS, Area, Image, Shape
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.mapping import Mapping
from gdviz.ui.style.theme import Theme, faded
from gdviz.ui.views.three_d.renderer import Finish, Mesh
from gdviz.ui.views.three_d.terrain import Terrain

_NODES, _ROUGH_NODES = (129, 52), (38, 26)  # along a side of the surface, and of the floor


def meshes(terrain: Terrain, ground: Sequence[Shape], theme: Theme, *, rough: bool) -> list[Mesh]:
    colors = _node_colors(terrain, ground, theme)
    levels = np.minimum(np.nan_to_num(terrain.contour_map.tones) * CONTOURS, CONTOURS + 0.4)
    line, width = faded(theme.ink, 0.27 if theme.dark else 0.38), 1.15 * theme.scale
    if theme.dark:
        lit = Finish(line, width, (0.75, 0.8, 0.95), light=1.35, glow=0.1, gloss=0.12)
    else:
        lit = Finish(line, width, (0.46, 0.55, 0.70), light=1.01, gloss=0.05)
    nodes = terrain.nodes
    fine, coarse = map(terrain.spread, _ROUGH_NODES if rough else _NODES)
    pale = 0.45 * colors[coarse] + 0.55 * np.array(theme.color("card").getRgbF())[:3]
    flat = Finish(faded(theme.ink, 0.3), theme.scale)
    return [
        Mesh(nodes[fine], colors[fine], levels[fine], lit),
        Mesh(nodes[coarse] * (1, 1, 0), pale, levels[coarse], flat),
    ]


def _node_colors(terrain: Terrain, ground: Sequence[Shape], theme: Theme) -> Array:
    """The ground painted with one pixel for each node."""
    rows, columns = terrain.heights.shape
    beyond = np.ptp(terrain.window, axis=1) / (columns - 1, rows - 1) / 2
    (left, right), (bottom, top) = terrain.window + np.outer(beyond, (-1, 1))
    image = QImage(columns, rows, QImage.Format.Format_RGBX8888)
    image.fill(theme.card)
    with QPainter(image) as painter:
        ink = Ink(painter, Mapping(((left, right), (bottom, top)), (0, 0, columns, rows)), theme)
        heights = terrain.contour_map  # bands would be ragged at this size
        ink.image(Image(heights.tones, heights.xs, heights.ys, (HEIGHTS,)))
        ink.draw([s for s in ground if isinstance(s, Image) or (isinstance(s, Area) and s.outside)])
    return pg.functions.ndarray_from_qimage(image)[::-1, :, :3] / 255
