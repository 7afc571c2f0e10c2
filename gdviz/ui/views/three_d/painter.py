"""Paints a frame in 3D. OpenGL works only when the surface or the camera has changed."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from gdviz.pictures.frame import Frame
from gdviz.pictures.ground import place
from gdviz.pictures.picture import Page
from gdviz.pictures.shapes import Caption
from gdviz.pictures.surface import SurfacePicture
from gdviz.scene.view import Angles
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.layers import Layers
from gdviz.ui.drawing.mapping import Mapping
from gdviz.ui.style.theme import Theme
from gdviz.ui.views.three_d.camera import USUAL_ANGLES, Camera, Sight, facing
from gdviz.ui.views.three_d.ink import TerrainInk
from gdviz.ui.views.three_d.meshes import meshes
from gdviz.ui.views.three_d.renderer import renderer
from gdviz.ui.views.three_d.terrain import Terrain

_MARGINS = np.array([48, 12, 30, 26])  # left, top, right and bottom, for the axes' text


class TerrainPainter:
    def __init__(self) -> None:
        self._picture, self._layers = SurfacePicture(flat=False), Layers()
        self.seen: tuple[Terrain, Sight] | None = None  # as last painted
        self.usual_angles: Angles = USUAL_ANGLES

    @np.errstate(all="ignore")
    def paint(
        self,
        painter: QPainter,
        size: QSize,
        frame: Frame,
        theme: Theme,
        angles: Angles | None,
        *,
        rough: bool = False,
    ) -> None:
        """A `rough` picture is quicker, to keep up with a drag."""
        sides, results, view = (size.width(), size.height()), frame.results, frame.view
        mapping = Mapping(((0, sides[0]), (sides[1], 0)), (0, 0, *sides))
        if not results.objective.examples or len(results.plane.axes) < 2:
            self.seen = None
            painter.fillRect(mapping.rect, theme.card)
            page = Page(mapping.window, sides)
            if not results.objective.examples:
                Ink(painter, mapping, theme).draw(self._picture.draw(frame, page).moving)
            return
        kept, ratio = self._picture.kept, painter.device().devicePixelRatioF()
        start, bowl = place(frame, results.selected.w[0])[0], results.objective.convex
        shape = {"log": view.log_height, "equal_aspect": view.equal_aspect}
        terrain = kept(
            "terrain",
            (results.contour_map, shape, bowl and start.tolist()),
            lambda: Terrain(results.contour_map, start if bowl else None, **shape),
        )
        framing = results.request.framing, results.plane.axes.tobytes()
        self.usual_angles = kept(
            "angles", (framing, results.fitted), lambda: facing(terrain, start)
        )
        angles = angles or self.usual_angles
        floor = (terrain.half * min(sides) / 2).astype(int).tolist()  # about as large as it looks
        x, y = map(tuple, terrain.window.tolist())
        page = Page((x, y), tuple(floor), theme.scale, ratio)
        drawing = kept(
            "drawing",
            (frame, page, rough),
            lambda: self._picture.draw(replace(frame, dragging=rough), page),
        )
        ground = drawing.still[0]

        def render() -> tuple[QImage, Sight, bool]:
            parts = kept(
                ("meshes", rough),
                (terrain, ground, theme),
                lambda: meshes(terrain, ground, theme, rough=rough),
            )
            camera = Camera(angles, terrain.half, sides, _MARGINS * theme.scale)
            return *renderer().render(parts, camera, ratio, theme.card, rough=rough), rough

        key = terrain, ground, theme, angles, sides, ratio
        image, sight, was_rough = kept("rendering", key, render)
        if was_rough and not rough:
            image, sight, _ = kept("rendering", key, render, renew=True)
        self.seen = terrain, sight
        notes = [Caption("Log height", corner=(1, 0))] if view.log_height else []
        if terrain.blank:
            notes.append(Caption(f"{view.letter} is undefined or infinite everywhere in view"))
        ink = TerrainInk(
            *(painter, mapping, theme),
            rough=rough,
            terrain=terrain,
            sight=sight,
            ground=ground,
            rendered=image,
            names=(*results.plane.labels, view.letter),
        )
        self._layers.paint(ink, replace(drawing, moving=[*notes, *drawing.moving]))
