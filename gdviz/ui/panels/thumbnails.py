"""Small pictures of scenes, drawn by the window's own views without their axes and words."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from gdviz.live.results import Request, Results
from gdviz.live.workbench import Workbench
from gdviz.pictures.frame import Frame
from gdviz.scene.edits import with_view
from gdviz.scene.problems import Fit
from gdviz.scene.scene import Deck, Scene
from gdviz.ui.context import Context
from gdviz.ui.documents.document import Document
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.mapping import Mapping, is_drawable
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.style.theme import Theme
from gdviz.ui.views.convergence import ConvergenceView
from gdviz.ui.views.data.points import PointsView
from gdviz.ui.views.data.predicted import PredictedView
from gdviz.ui.views.data.weights import WeightsView
from gdviz.ui.views.surface.map import MapView

_SCALE = 0.65  # of marks and lines
_DATA_VIEWS: dict[str, type[Plot]] = {"predicted": PredictedView, "weights": WeightsView}


def computed(scene: Scene, aspect: float, number: int) -> Results:
    """For a worker. Each picture has its own `number`, so that no view keeps another's ranges."""
    scene = with_view(scene, surface="map", hide_future=False)
    return Workbench().finished(Request(scene, scene.steps, aspect, number, number))


def telling_view(scene: Scene) -> type[Plot]:
    """The maximised view; else the map if it shows the whole race, and the data if it does not."""
    pane, fit = scene.view.maximized, scene.problem
    if pane == "convergence":
        return ConvergenceView
    if not isinstance(fit, Fit) or pane == "surface":
        return MapView
    if pane != "data" and len(scene.start) == 2 and len(scene.runs) > 1:
        return MapView
    return _DATA_VIEWS.get(scene.view.data, PointsView)


class _WordlessInk(Ink):
    def pixel_label(self, *_: object) -> None:
        pass

    def caption(self, *_: object, **__: object) -> None:
        pass


class Thumbnailer:
    """Its views are never shown, and are freed with `owner`."""

    def __init__(self, owner: QWidget) -> None:
        self._owner = owner
        self._context: Context | None = None
        self._views: dict[type[Plot], Plot] = {}

    def picture(self, results: Results, size: QSize, theme: Theme) -> QPixmap:
        theme, ratio = theme.scaled(_SCALE * theme.scale), self._owner.devicePixelRatioF()
        view = self._view(results.scene, theme)
        frame = Frame(results, results.scene.view, results.end, None)
        pixmap = QPixmap(size * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(theme.card))
        window = view.axes(frame, size.width() / size.height()).window
        if is_drawable(window):
            view.mapping = Mapping(window, (0, 0, size.width(), size.height()))
            with QPainter(pixmap) as painter, np.errstate(all="ignore"):
                view.draw(_WordlessInk(painter, view.mapping, theme, exact=False), frame)
        return pixmap

    def _view(self, scene: Scene, theme: Theme) -> Plot:
        if not self._context:
            self._context = Context(Document(Deck((scene,)), self._owner), theme, live=False)
        self._context.set_look(theme, presenting=False)
        if (kind := telling_view(scene)) not in self._views:
            self._views[kind] = kind(self._context)  # type: ignore[call-arg]
            self._views[kind].setParent(self._owner)
            self._views[kind].hide()
        return self._views[kind]
