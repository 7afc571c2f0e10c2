"""The widget that shows a picture: axes, pan and zoom, and one canvas for its shapes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem

from gdviz.common.errors import InputError
from gdviz.engine.surface import Extent
from gdviz.pictures.choice import PICTURES
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import UNIT, Axes, Page
from gdviz.pictures.shapes import Shape
from gdviz.pictures.ticks import ticks
from gdviz.ui.context import Context
from gdviz.ui.controls.range_box import RangeBox, typed_range
from gdviz.ui.drawing.axis import PlotAxis
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.layers import Layers
from gdviz.ui.drawing.lettering import Phase, width_of
from gdviz.ui.drawing.mapping import Mapping, is_drawable
from gdviz.ui.faults import reporting_faults
from gdviz.ui.playback.lanes import right_of_way

Drag = Callable[[QPointF], None]

_CLICK_PIXELS = 4
_AXIS_TIP = "Scroll to zoom this axis alone. Double-click to type its range."


class Plot(pg.PlotWidget):
    """A subclass may answer the mouse and `navigate`."""

    reshaped = Signal()

    def __init__(self, context: Context, name: str) -> None:
        picture, title = PICTURES[name]
        self.frame: Frame | None = None
        self.picture, self._layers = picture(), Layers()
        self._x_axis, self._y_axis = PlotAxis("bottom"), PlotAxis("left")
        super().__init__(axisItems={"bottom": self._x_axis, "left": self._y_axis}, enableMenu=False)
        self.context, self.document = context, context.document
        self.exact = False  # see Ink
        self.interactive = True  # so it may say what the mouse can do
        self.mapping = Mapping(UNIT, (0, 0, 4, 3))
        self._axes: Axes | None = None
        self._canvas = QRect()  # where the picture is: the plot and its right margin
        self._margin = 0  # on the right, for labels
        self._look: object = None
        self._laid_out: object = None
        self._drag: Drag | None = None
        self._pressed: tuple[QPointF, Mapping] | None = None
        self._panned = False
        self.setObjectName(f"{name}_view")
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(120, 90)
        self.plotItem.hideButtons()
        self.plotItem.layout.setSpacing(0)
        self.plotItem.vb.disableAutoRange()
        self.plotItem.vb.setMouseEnabled(False, False)
        # pyqtgraph would ask for its axes a turn after the picture, and so have it painted twice.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.viewport().installEventFilter(context.pointer)
        context.restyled.connect(self.restyle)
        self.restyle()

    # What a view provides

    def pointer_shapes(self, frame: Frame) -> Sequence[Shape]:
        """What the mouse adds to the picture."""
        return ()

    def navigate(self, window: Extent) -> None:
        """The user has panned or zoomed."""

    def stretch(self, window: Extent) -> None:
        """The user has changed the range of one axis alone."""
        self.navigate(window)

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        """What to call as the pointer moves, if pressing here starts a drag and not a pan."""
        return None

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        pass

    def tap(self, position: QPointF) -> None:
        """What `grab_at` took hold of was let go without being moved."""

    def hover(self, position: QPointF | None) -> None:
        pass

    # Showing a frame

    def present(self, frame: Frame) -> None:
        self.frame = frame
        if self.isVisible() or self.exact or not self.interactive:
            self._arrange(frame)
            self.viewport().update(self._canvas)

    def refresh(self) -> None:
        if self.frame:
            self.present(self.frame)

    def paint_on(self, painter: QPainter) -> None:
        """For an export. Rendering the widget instead would lose the axes in SVG."""
        for axis in () if self._bare else (self._x_axis, self._y_axis):
            axis.paint_on(painter, self.mapping, self.context.theme)
        self._paint(painter)

    def restyle(self) -> None:
        self.setBackground(self.context.theme.card)
        self.viewport().update()
        self.refresh()

    @property
    def aspect(self) -> float:
        return self.mapping.box[2] / self.mapping.box[3]

    def is_near(self, position: QPointF, point: Any, radius: float = 12) -> bool:
        offset = self.mapping.pixels(point) - (position.x(), position.y())
        return bool(np.hypot(*offset) <= self.context.theme.px(radius))

    @np.errstate(all="ignore")
    def _arrange(self, frame: Frame) -> None:
        """Margins grow in coarse steps, so that a changing number does not move the plot."""
        theme, axes = self.context.theme, self.picture.axes(frame, self.aspect)
        look = theme, self.size(), self.exact
        if (axes, look) == (self._axes, self._look):
            return
        if axes.bare:
            self._axes, self._look, self._canvas = axes, look, self.rect()
            self.mapping = Mapping(axes.window, (0, 0, self.width(), self.height()))
            return

        def room(texts: Sequence[str], spare: int, step: int) -> int:
            return theme.px(step) * int(np.ceil((width_of(texts, theme) + spare) / theme.px(step)))

        left, top = theme.px(52 if axes.y_title else 36), theme.px(7)
        foot = theme.px(38 if axes.x_title else 22)
        right = room(axes.margin_texts, theme.px(10), 24) if axes.margin_texts else theme.px(12)
        self._look, self._margin = look, min(right, self.width() * 2 // 5)
        height = max(self.height() - top - foot, 8)
        for last in (False, True):  # the numbers decide the width, and the width the numbers
            width = max(self.width() - left - self._margin, 8)
            self._axes = axes = self.picture.axes(frame, width / height)
            window = axes.window if is_drawable(axes.window) else self.mapping.window
            up = ticks(*window[1], height / theme.scale, log=axes.log_y)
            if last or (needed := room(up.texts, theme.px(25 if axes.y_title else 8), 12)) <= left:
                break
            left = needed
        scale = {"across": True, "log": axes.log_x, "whole": axes.whole_x}
        across = ticks(*window[0], width / theme.scale, **scale)
        self._x_axis.configure(theme, axes.x_title, width, across)
        self._y_axis.configure(theme, axes.y_title, height, up)
        previous, self.mapping = self.mapping, Mapping(window, (left, top, width, height))
        if (self.mapping.box, look) != self._laid_out:
            self._laid_out, modes = (self.mapping.box, look), QGraphicsItem.CacheMode
            for axis in (self._x_axis, self._y_axis):
                axis.setCacheMode(modes.NoCache if self.exact else modes.DeviceCoordinateCache)
            self._y_axis.setWidth(left)
            self._x_axis.setHeight(foot)
            self.plotItem.layout.setContentsMargins(0, top, self.width() - left - width, 0)
            self.plotItem.layout.activate()
            self._canvas = QRect(left, top, width + self._margin, height)
            self.reshaped.emit()
        if window != previous.window:
            self.plotItem.vb.setRange(xRange=window[0], yRange=window[1], padding=0)
        self.viewport().update()

    @np.errstate(all="ignore")
    def _paint(self, painter: QPainter) -> None:
        if not (frame := self.frame):
            return
        theme, mapping = self.context.theme, self.mapping
        painter.save()
        try:
            ink = Ink(
                painter, mapping, theme, self.exact, frame.dragging, self._margin, _phase(frame)
            )
            page = Page(mapping.window, mapping.box[2:], theme.scale, ink.ratio, self.interactive)
            drawing = self.picture.draw(frame, page)
            moving = [*drawing.moving, *self.pointer_shapes(frame)]
            self._layers.paint(ink, replace(drawing, moving=moving))
        finally:
            painter.restore()
        if not self._bare:
            painter.setPen(theme.color("line"))
            painter.drawRect(mapping.rect.adjusted(0, 0, -1, -1))

    @property
    def _bare(self) -> bool:
        return bool(self._axes and self._axes.bare)

    # Qt's events

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        """pyqtgraph paints the axes, and only when they need it."""
        if not (self._bare or self._canvas.contains(event.rect())):
            super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(
                self._canvas.adjusted(self.mapping.box[2], 0, 0, 0), self.context.theme.card
            )
            self._paint(painter)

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
        if (axis := self._axis_at(event.position())) is None:
            self.mousePressEvent(event)
        else:
            name, at = ("Range across", "Range up")[axis], event.position().toPoint()
            RangeBox(self, name, self.mapping.window[axis], at, partial(self._type_range, axis))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if not self._pressed:
            if self.frame:
                self.hover(position if self.mapping.rect.contains(position) else None)
                self.setToolTip("" if self._axis_at(position) is None else _AXIS_TIP)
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
        clicked, held = self._pressed and not self._panned, self._drag
        self._let_go()
        with self.document.plots_first(), right_of_way():
            if clicked and held:
                self.tap(event.position())
            elif clicked:
                self.click(event.position(), event.button())

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()
        super().hideEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        if self.frame:
            self.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Two fingers on a touchpad pan. A wheel zooms, as does a pinch that is sent as one."""
        if not self.frame or self._pressed:
            return
        fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase or (
            event.deviceType() == QInputDevice.DeviceType.TouchPad
        )
        pinched = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if fingers and not pinched and self._axis_at(event.position()) is None:
            self._navigate(
                self.mapping.panned(QPointF(event.pixelDelta() or event.angleDelta() / 4))
            )
        else:
            self._zoom(event.position(), 0.85 ** (event.angleDelta().y() / 120))

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent):
            return bool(super().viewportEvent(event))
        pinched = event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        if pinched and self.frame and not self._pressed:
            self._zoom(event.position(), 1 / max(1 + event.value(), 0.1))
        return True

    def keyPressEvent(self, event: QEvent) -> None:
        event.ignore()

    def _let_go(self) -> None:
        if self._pressed:
            self._pressed = self._drag = None
            self.document.set_dragging(False)

    def _axis_at(self, position: QPointF) -> int | None:
        """0 below the plot and 1 to its left, if its ranges can be changed."""
        rect = self.mapping.rect
        if not self.frame or type(self).navigate is Plot.navigate:
            return None
        return 0 if position.y() > rect.bottom() else 1 if position.x() < rect.left() else None

    def _zoom(self, about: QPointF, factor: float) -> None:
        window = self.mapping.zoomed(about, factor)
        if (axis := self._axis_at(about)) is None:
            self._navigate(window)
        else:
            self._stretch(axis, window[axis])

    def _type_range(self, axis: int, text: str) -> None:
        try:
            if not self._stretch(axis, typed_range(text)):
                raise InputError("that range is too narrow or too wide to draw")
        except InputError as error:
            self.document.refused.emit(str(error))

    def _stretch(self, axis: int, span: tuple[float, float]) -> bool:
        across, up = self.mapping.window
        window = (across, span) if axis else (span, up)
        if drawable := is_drawable(window):
            self.stretch(window)
        return drawable

    def _navigate(self, window: Extent) -> None:
        if is_drawable(window):
            self.navigate(window)


def _phase(frame: Frame) -> Phase:
    if frame.partway is not None:
        return "playing"
    return "passing" if frame.dragging or frame.results.deferred else "resting"
