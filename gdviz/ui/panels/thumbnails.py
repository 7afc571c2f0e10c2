"""Small pictures of scenes, without their axes and words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPixmap

from gdviz.live.results import Request, Results
from gdviz.live.workbench import Workbench
from gdviz.pictures.choice import PICTURES
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Page
from gdviz.pictures.shapes import Caption, Label, Landmark, Shape
from gdviz.scene.edits import with_view
from gdviz.scene.layout import shown_panes
from gdviz.scene.scene import Scene
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.layers import Layers
from gdviz.ui.drawing.mapping import Mapping, is_drawable
from gdviz.ui.style.theme import Theme

_SCALE = 0.65  # of marks and lines


def computed(scene: Scene, aspect: float) -> Results:
    """For a worker."""
    scene = with_view(scene, surface="map", hide_future=False)
    return Workbench().finished(Request(scene, scene.steps, aspect))


def telling_picture(scene: Scene) -> str:
    """The large view; else the map if it shows the whole race, and the data if it does not."""
    panes = shown_panes(scene)
    pane = panes[0] if len(panes) == 1 else scene.view.large
    is_race = scene.problem.objective().dimension == 2 and len(scene.runs) > 1
    if pane == "convergence":
        return "convergence"
    if not scene.fit or pane == "surface" or (pane != "data" and is_race):
        return "surface"
    return scene.view.data if scene.view.data in PICTURES else "data"


class _WordlessInk(Ink):
    def draw(self, shapes: Sequence[Shape]) -> None:
        kept = [shape for shape in shapes if not isinstance(shape, Label | Caption)]
        super().draw([replace(s, label="") if isinstance(s, Landmark) else s for s in kept])


@np.errstate(all="ignore")
def thumbnail(results: Results, size: QSize, ratio: float, theme: Theme) -> QPixmap:
    theme, sides = theme.scaled(_SCALE * theme.scale), (size.width(), size.height())
    picture = PICTURES[telling_picture(results.scene)][0]()
    frame = Frame(results, results.scene.view, results.end, None)
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.card)
    if is_drawable(window := picture.axes(frame, sides[0] / sides[1]).window):
        drawing = picture.draw(frame, Page(window, sides, theme.scale, ratio))
        with QPainter(pixmap) as painter:
            Layers().paint(_WordlessInk(painter, Mapping(window, (0, 0, *sides)), theme), drawing)
    return pixmap
