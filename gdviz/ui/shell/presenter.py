"""Presenter mode, and the window's look: theme, text size, blanking and the spotlight."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QCursor,
    QGuiApplication,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QScreen,
)
from PySide6.QtWidgets import QMenu, QWidget

from gdviz.ui.context import Context
from gdviz.ui.documents import folders
from gdviz.ui.faults import reporting_faults
from gdviz.ui.style.theme import DARK, LIGHT, Theme

_TEXT_SIZES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75)
SMALLEST_WINDOW = (1000, 560)  # at scale 1; text is never larger than leaves this much room
_SPOT = 90
_REST_MS = 2500


class Veil(QWidget):
    """Covers the window: wholly to blank it, or but for a circle around the pointer."""

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName("Veil")
        self._context, self._window = context, window
        self.blank = self.spotlight = False
        self._spot = QPoint()
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._follow)
        self.hide()

    def cover(self, *, blank: bool, spotlight: bool) -> None:
        self.blank, self.spotlight = blank, spotlight
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not blank)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setGeometry(self._window.rect())
        self.setVisible(blank or spotlight)
        self.raise_()
        self.update()
        self._timer.start() if spotlight else self._timer.stop()

    def _around(self, centre: QPoint) -> QRect:
        radius = self._context.theme.px(_SPOT)
        return QRect(centre - QPoint(radius, radius), centre + QPoint(radius, radius))

    def _follow(self) -> None:
        spot = self.mapFromGlobal(QCursor.pos())
        if spot != self._spot:
            self.update(self._around(spot).united(self._around(self._spot)).adjusted(-2, -2, 2, 2))
            self._spot = spot

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        shade = QPainterPath()
        shade.addRect(self.rect())
        if not self.blank:
            shade.addEllipse(self._around(self._spot))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(shade, QColor(0, 0, 0, 255 if self.blank else 130))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.cover(blank=False, spotlight=self.spotlight)


class Presenter(QObject):
    """It is `active` from F5 to Esc, and shows the stage unless every control is `summoned`."""

    switched = Signal()  # `active` has changed
    stirred = Signal()  # `pointer_moving` has

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(window)
        self._context, self._window = context, window
        self.veil = Veil(context, window)
        self.active = self.summoned = self.pointer_moving = False
        self._pointer = QCursor.pos()
        self._watch = QTimer(self, interval=100)
        self._watch.timeout.connect(self._look_at_pointer)
        self._rest = QTimer(self, interval=_REST_MS, singleShot=True)
        self._rest.timeout.connect(partial(self._set_moving, False))
        self._before = window.saveGeometry()
        stored = folders.settings()
        self.dark = stored.value("dark", False, bool)
        self._size = min(max(int(str(stored.value("text_size", 1, int))), 0), len(_TEXT_SIZES) - 1)
        self._screen_name = str(stored.value("screen", ""))
        self._styled: tuple[Theme, bool] | None = None
        self.restyle()

    def toggle(self) -> None:
        self.active, self.summoned, self.pointer_moving = not self.active, False, False
        self._pointer = QCursor.pos()
        self._watch.start() if self.active else self._watch.stop()
        self.switched.emit()
        if self.active:
            self._before, screen = self._window.saveGeometry(), self._screen()
            self._window.setScreen(screen)
            self._window.setGeometry(screen.geometry())
            self._window.showFullScreen()
        else:
            self.veil.cover(blank=False, spotlight=False)
            self._window.showNormal()
        self.restyle()
        if not self.active:
            self._window.restoreGeometry(self._before)

    def summon(self) -> None:
        self.summoned = self.active and not self.summoned
        self.restyle()

    def escape(self) -> None:
        """Undo the innermost thing that is hiding something."""
        document = self._context.document
        if self.veil.isVisible():
            self.veil.cover(blank=False, spotlight=False)
        elif self.summoned:
            self.summon()
        elif self.active:
            self.toggle()
        else:
            document.set_view(maximized=None)

    def toggle_blank(self) -> None:
        self.veil.cover(blank=not self.veil.blank, spotlight=self.veil.spotlight)

    def toggle_spotlight(self) -> None:
        self.veil.cover(blank=False, spotlight=not self.veil.spotlight)

    def toggle_dark(self) -> None:
        self.dark = not self.dark
        folders.settings().setValue("dark", self.dark)
        self.restyle()

    def change_text_size(self, by: int) -> None:
        """By 0 goes back to the usual size."""
        self._size = min(max(self._size + by, 0), len(_TEXT_SIZES) - 1) if by else 1
        folders.settings().setValue("text_size", self._size)
        self.restyle()

    def fill_screens(self, menu: QMenu) -> None:
        menu.clear()
        for place, screen in enumerate(QGuiApplication.screens(), 1):
            size, name = screen.size(), screen.name()
            action = menu.addAction(f"{place}. {name} ({size.width()} × {size.height()})")
            action.setCheckable(True)
            action.setChecked(screen is self._screen())
            action.triggered.connect(lambda _=False, name=name: self._choose_screen(name))

    def restyle(self) -> None:
        """In presenter mode, type grows with the screen, so that it looks the same from a seat."""
        room = (self._screen() if self.active else self._window.screen()).size()
        fits = min(room.width() / SMALLEST_WINDOW[0], room.height() / SMALLEST_WINDOW[1])
        scale = _TEXT_SIZES[self._size] * (max(0.85 * fits, 1.05) if self.active else 1.0)
        theme = (DARK if self.dark else LIGHT).scaled(round(min(scale, max(fits, 1.0)), 2))
        staged = self.active and not self.summoned
        if (theme, staged) != self._styled:
            self._styled = theme, staged
            self._window.setPalette(theme.palette())
            self._window.setStyleSheet(theme.style_sheet(staged=staged))
        self._context.set_look(theme, presenting=staged)

    def _look_at_pointer(self) -> None:
        if (pointer := QCursor.pos()) != self._pointer:
            self._pointer = pointer
            self._rest.start()
            self._set_moving(True)

    def _set_moving(self, moving: bool) -> None:
        if moving != self.pointer_moving:
            self.pointer_moving = moving
            self.stirred.emit()

    def _screen(self) -> QScreen:
        chosen = (
            screen for screen in QGuiApplication.screens() if screen.name() == self._screen_name
        )
        return next(chosen, self._window.screen())

    def _choose_screen(self, name: str) -> None:
        self._screen_name = name
        folders.settings().setValue("screen", name)
