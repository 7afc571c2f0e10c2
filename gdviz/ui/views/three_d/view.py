"""The surface in three dimensions: a widget that orbits, pans and zooms it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence, QMouseEvent, QPainter, QShortcut, QWheelEvent
from PySide6.QtWidgets import QWidget

from gdviz.common.arrays import Array, norms
from gdviz.live.landscape import shown_window
from gdviz.pictures.frame import Frame
from gdviz.pictures.ground import place
from gdviz.scene.view import Angles
from gdviz.ui.context import Context
from gdviz.ui.drawing.mapping import is_drawable
from gdviz.ui.faults import reporting_faults
from gdviz.ui.style.theme import Theme
from gdviz.ui.views.three_d.painter import TerrainPainter

_SETTLE_MS = 150  # after the last turn by a key, before the fine picture
_DEGREES_A_PIXEL = 0.35
_ORBIT_KEYS = {
    "Ctrl+Left": (10, 0),
    "Ctrl+Right": (-10, 0),
    "Ctrl+Up": (0, 5),
    "Ctrl+Down": (0, -5),
}
_ZOOM_KEYS = {"+": 1, "=": 1, "-": -1}


class TerrainView(QWidget):
    """Build it only if `why_no_opengl` has no objection.

    Zooming and panning move the window that it shares with the map, so the box always fits, and
    a closer look brings more detail.
    """

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.document = context, context.document
        self.frame: Frame | None = None
        self._painter, self._exporter = TerrainPainter(), TerrainPainter()
        self._pointer: QPointF | None = None  # during a drag
        self._turning = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._turning.timeout.connect(self.update)
        # Under the mouse the camera is kept here, since no other view needs to hear of it.
        self._turned_to: Angles | None = None
        self.setObjectName("terrain_view")
        self.setAccessibleName("Loss surface in 3D")
        self.setAccessibleDescription("Ctrl and the arrow keys turn it; plus and minus zoom")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumSize(120, 90)
        # These work from anywhere in the window, but only while this view is showing.
        for keys, degrees in _ORBIT_KEYS.items():
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self.orbit, *degrees))
        for keys, notches in _ZOOM_KEYS.items():
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self.zoom, notches))
        self.installEventFilter(context.pointer)
        context.restyled.connect(self.update)

    def present(self, frame: Frame) -> None:
        self.frame = frame
        self.update()

    def picture(
        self, size: QSize, frame: Frame, ratio: float = 1.0, theme: Theme | None = None
    ) -> QImage:
        """`frame` as it would look at `size`, with `ratio` pixels to each of those."""
        theme = theme or self.context.theme
        image = QImage(size * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(theme.card)
        with QPainter(image) as painter:
            angles = frame.view.camera or self._painter.usual_angles
            self._exporter.paint(painter, size, frame, theme, angles)
        return image

    def orbit(self, turn: float, tilt: float) -> None:
        """Moves the camera by these degrees."""
        turned, tilted = self._angles or self._painter.usual_angles
        turn, tilt = (turned + turn + 180) % 360 - 180, min(max(tilted + tilt, 0), 90)
        self._turned_to = round(turn, 2), round(tilt, 2)
        if self._pointer is None:
            self._turning.start()
            self._keep_camera()
        self.update()

    @property
    def _angles(self) -> Angles | None:
        return self._turned_to or self.document.scene.view.camera

    def _keep_camera(self) -> None:
        if angles := self._turned_to:
            self._turned_to = None
            self.document.set_view(camera=angles)

    def zoom(self, notches: float, position: QPointF | None = None) -> None:
        """About the surface's point at `position`, or else about the selected run's ball."""
        if not (self.frame and self._painter.seen):
            return
        (terrain, sight), window = self._painter.seen, self._window()
        if position is None:
            about = place(self.frame, self.frame.weights)[self.frame.scene.selected]
        else:
            nodes = np.nan_to_num(terrain.nodes[terrain.spread(90)]).reshape(-1, 3)
            misses = norms(sight.camera.pixels(nodes) - (position.x(), position.y()))
            misses[sight.hides(nodes)] = np.inf
            about = terrain.coordinates(nodes[misses.argmin(), :2])
        about = np.clip(about, *window.T)[:, None]
        self._navigate(about + (window - about) * 0.85**notches)

    def _pan(self, by: QPointF) -> None:
        if not self._painter.seen:
            return
        terrain, sight = self._painter.seen
        window, camera = self._window(), sight.camera
        # A step across the picture, and one into it, as they lie on the floor.
        right = camera.view[0, :2]
        pitch = norms(np.diff(camera.pixels([np.zeros(3), np.append(right, 0)]), axis=0))[0]
        inward = np.array([-right[1], right[0]]) / max(np.sin(np.radians(camera.tilt)), 0.3)
        move = (by.x() * right - by.y() * inward) / pitch / (2 * terrain.half)
        self._navigate(window - (move * np.ptp(window, axis=1))[:, None])

    def _window(self) -> Array:
        """The newest, which the picture may not have caught up with."""
        assert self.frame
        results, view = self.frame.results, self.document.scene.view
        return np.array(shown_window(view, results.fitted, results.plane, results.request.aspect))

    def _navigate(self, window: Array) -> None:
        x, y = map(tuple, window.tolist())
        if is_drawable((x, y)):
            self.document.set_view(surface_x=x, surface_y=y)

    # Qt's events

    @reporting_faults()
    def paintEvent(self, event: QEvent) -> None:
        theme, document = self.context.theme, self.document
        with QPainter(self) as painter:
            if self.frame:
                angles = self._angles
                rough = document.dragging or self._turning.isActive()
                self._painter.paint(painter, self.size(), self.frame, theme, angles, rough=rough)
            else:
                painter.fillRect(self.rect(), theme.card)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.document.set_dragging(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is None:
            return
        by, self._pointer = event.position() - self._pointer, event.position()
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if shifted or not event.buttons() & Qt.MouseButton.LeftButton:
            self._pan(by)
        else:
            self.orbit(-_DEGREES_A_PIXEL * by.x(), _DEGREES_A_PIXEL * by.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.document.set_view(camera=None)

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(event.angleDelta().y() / 120, event.position())

    def _let_go(self) -> None:
        if self._pointer is not None:
            self._pointer = None
            self.document.set_dragging(False)
            self._keep_camera()
