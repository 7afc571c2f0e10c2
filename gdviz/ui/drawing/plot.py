"""The base of every plot: axes, pan and zoom, and one canvas that a view draws on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem

from gdviz.common.arrays import Array
from gdviz.engine.surface import Extent
from gdviz.pictures.frame import Frame
from gdviz.ui.context import Context
from gdviz.ui.drawing.axis import PlotAxis
from gdviz.ui.drawing.crowd import NO_CROWD, Crowd
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.mapping import Mapping, is_drawable
from gdviz.ui.faults import reporting_faults
from gdviz.ui.style.theme import faded

Drag = Callable[[QPointF], None]

_CLICK_PIXELS = 4


@dataclass(frozen=True)
class Axes:
    window: Extent
    x_title: str
    y_title: str
    log_x: bool = False
    log_y: bool = False
    whole_x: bool = False
    right_margin: int = 0  # in pixels, for labels


class _Canvas(QGraphicsItem):
    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint, self._rect = paint, QRectF()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def set_rect(self, rect: QRectF) -> None:
        if rect != self._rect:
            self.prepareGeometryChange()
            self._rect = rect

    def boundingRect(self) -> QRectF:
        return self._rect

    @reporting_faults()
    def paint(self, painter: QPainter, *_: Any) -> None:
        self._paint(painter)


class Plot(pg.PlotWidget):
    """A view gives its `axes` and `draw`s a frame. It may answer the mouse and `navigate`."""

    reshaped = Signal()

    def __init__(self, context: Context, name: str, title: str) -> None:
        self.frame: Frame | None = None
        self._x_axis, self._y_axis = PlotAxis("bottom"), PlotAxis("left")
        super().__init__(axisItems={"bottom": self._x_axis, "left": self._y_axis}, enableMenu=False)
        self.context, self.document = context, context.document
        self.exact = False  # see Ink
        self.interactive = True  # so it may say what the mouse can do
        self.mapping = Mapping(((0.0, 1.0), (0.0, 1.0)), (0, 0, 4, 3))
        self._axes: Axes | None = None
        self._crowd: tuple[object, Crowd] = (None, NO_CROWD)
        self._look: object = None
        self._laid_out: object = None
        self._drag: Drag | None = None
        self._pressed: tuple[QPointF, Mapping] | None = None
        self._panned = False
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(120, 90)
        self.plotItem.hideButtons()
        self.plotItem.layout.setSpacing(0)
        self.plotItem.vb.disableAutoRange()
        self.plotItem.vb.setMouseEnabled(False, False)
        self._canvas = _Canvas(self._paint)
        self.scene().addItem(self._canvas)
        context.restyled.connect(self.restyle)
        self.restyle()

    # What a view provides

    def axes(self, frame: Frame, aspect: float) -> Axes:
        raise NotImplementedError

    def draw(self, ink: Ink, frame: Frame) -> None:
        raise NotImplementedError

    def navigate(self, window: Extent) -> None:
        """The user has panned or zoomed."""

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        """What to call as the pointer moves, if pressing here starts a drag and not a pan."""
        return None

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        pass

    def hover(self, position: QPointF | None) -> None:
        pass

    # Showing a frame

    def present(self, frame: Frame) -> None:
        self.frame = frame
        if self.isVisible() or self.exact or not self.interactive:
            self._arrange(frame)
            self._canvas.update()

    def refresh(self) -> None:
        if self.frame:
            self.present(self.frame)

    def paint_on(self, painter: QPainter) -> None:
        """For an export. Rendering the widget instead would lose the axes in SVG."""
        for axis in (self._x_axis, self._y_axis):
            axis.paint_on(painter, self.mapping, self.context.theme)
        self._paint(painter)

    def restyle(self) -> None:
        self.setBackground(self.context.theme.card)
        self.refresh()

    @property
    def aspect(self) -> float:
        return self.mapping.box[2] / self.mapping.box[3]

    @property
    def right_margin(self) -> int:
        return self._axes.right_margin if self._axes else 0

    def is_near(self, position: QPointF, point: Any, radius: float = 12) -> bool:
        offset = self.mapping.pixels(point) - (position.x(), position.y())
        return bool(np.hypot(*offset) <= self.context.theme.px(radius))

    def keep_text_off(self, ink: Ink, key: object, points: Callable[[], Array]) -> None:
        """`points` is called only when `key` or the ranges have changed."""
        if (key, ink.mapping) != self._crowd[0]:
            self._crowd = (key, ink.mapping), self._crowd[1].renewed(ink.mapping, points())
        ink.crowd = self._crowd[1]

    def grid(self, ink: Ink) -> None:
        """Faint lines at the numbers of the y axis."""
        rect, heights = (
            self.mapping.rect,
            self._y_axis.ticks(*self.mapping.window[1], self.mapping.box[3]),
        )
        rows = np.rint(self.mapping.pixels(np.outer(heights, (0, 1)))[:, 1]) + 0.5
        ink.painter.setPen(ink.theme.pen(faded(ink.theme.line, 0.6), 0.9 * ink.exact))
        ink.painter.drawLines(
            [QLineF(rect.left(), row, rect.right(), row) for row in rows.tolist()]
        )

    def _arrange(self, frame: Frame) -> None:
        """Margins change only when the numbers outgrow them, so that the plot never jitters."""
        theme = self.context.theme
        look = theme, self.size(), self.exact
        if (self.axes(frame, self.aspect), look) == (self._axes, self._look):
            return
        self._look, left = look, theme.px(52)
        modes = QGraphicsItem.CacheMode
        for axis in (self._x_axis, self._y_axis):
            axis.setCacheMode(modes.NoCache if self.exact else modes.DeviceCoordinateCache)
        for _ in range(2):
            margin = self.right_margin
            box = self._box(left, margin)
            self._axes = axes = self.axes(frame, box[2] / box[3])
            window = axes.window if is_drawable(axes.window) else self.mapping.window
            self._y_axis.configure(theme, axes.y_title, box[3], log=axes.log_y, whole=False)
            needed = max(left, self._room_for_numbers(window, box[3]))
            if (needed, axes.right_margin) == (left, margin):
                break
            left = needed
        box = self._box(left, axes.right_margin)
        self._x_axis.configure(theme, axes.x_title, box[2], log=axes.log_x, whole=axes.whole_x)
        previous, self.mapping = self.mapping, Mapping(window, box)
        if (box, self.size()) != self._laid_out:
            self._laid_out = box, self.size()
            self._y_axis.setWidth(left)
            self._x_axis.setHeight(theme.px(38))
            self.plotItem.layout.setContentsMargins(0, box[1], self.width() - left - box[2], 0)
            self.plotItem.layout.activate()
            self._canvas.set_rect(self.mapping.rect.adjusted(0, 0, axes.right_margin, 0))
            self.reshaped.emit()
        if window != previous.window:
            self.plotItem.vb.setRange(xRange=window[0], yRange=window[1], padding=0)

    def _box(self, left: int, right_margin: int) -> tuple[int, int, int, int]:
        theme = self.context.theme
        top, right = theme.px(7), max(right_margin, theme.px(12))
        return (
            left,
            top,
            max(self.width() - left - right, 8),
            max(self.height() - top - theme.px(38), 8),
        )

    def _room_for_numbers(self, window: Extent, height: int) -> int:
        theme, axis = self.context.theme, self._y_axis
        metrics = QFontMetricsF(theme.font(12))
        texts = [
            t
            for gap, at in axis.tickValues(*window[1], height)
            for t in axis.tickStrings(at, 1, gap)
        ]
        widest = max(map(metrics.horizontalAdvance, texts), default=0.0)
        return theme.px(12) * int(np.ceil((widest + theme.px(25)) / theme.px(12)))

    def _paint(self, painter: QPainter) -> None:
        if not self.frame:
            return
        theme = self.context.theme
        painter.save()
        try:
            with np.errstate(all="ignore"):
                self.draw(Ink(painter, self.mapping, theme, exact=self.exact), self.frame)
        finally:
            painter.restore()
        painter.setPen(QColor(theme.line))
        painter.drawRect(self.mapping.rect.adjusted(0, 0, -1, -1))

    # Qt's events

    def resizeEvent(self, event: QEvent) -> None:
        super().resizeEvent(event)
        self.refresh()

    def showEvent(self, event: QEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if not self.frame or self._pressed or not self.mapping.rect.contains(position):
            return
        self._pressed, self._panned = (position, self.mapping), False
        self.document.set_dragging(True)
        self._drag = self.grab_at(position, event.button())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if not self._pressed:
            if self.frame:
                self.hover(position if self.mapping.rect.contains(position) else None)
            return
        origin, mapping = self._pressed
        self._panned |= (position - origin).manhattanLength() > _CLICK_PIXELS
        if self._drag and self._panned:
            rect = self.mapping.rect
            x = min(max(position.x(), rect.left()), rect.right())
            self._drag(QPointF(x, min(max(position.y(), rect.top()), rect.bottom())))
        elif self._panned:
            self._navigate(mapping.panned(position - origin))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._pressed and not self._drag and not self._panned
        self._let_go()
        if clicked:
            self.click(event.position(), event.button())

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()
        super().hideEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        if self.frame:
            self.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.frame and not self._pressed:
            self._navigate(
                self.mapping.zoomed(event.position(), 0.85 ** (event.angleDelta().y() / 120))
            )

    def keyPressEvent(self, event: QEvent) -> None:
        event.ignore()

    def _let_go(self) -> None:
        if self._pressed:
            self._pressed = self._drag = None
            self.document.set_dragging(False)

    def _navigate(self, window: Extent) -> None:
        if is_drawable(window):
            self.navigate(window)
