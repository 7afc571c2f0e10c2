"""Turns a drag's hundreds of mouse moves a second into one a frame."""

from time import perf_counter

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from shiboken6 import isValid

FRAME_MS = 15  # a little under a sixtieth of a second, since timers run late
_PATIENCE_MS = 50  # that a move waits for the results of the one before it
_BUTTONS = {QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease}


class Pointer(QObject):
    """An event filter. It holds the latest move until the last one has had its frame.

    An edit for every move would keep the GIL from the worker, and repaint controls in between.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._held: tuple[QObject, QMouseEvent] | None = None
        self._passed_at = 0.0
        self._passing = self._unanswered = False
        self._due = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._due.timeout.connect(self._pass_on)

    def asked(self) -> None:
        """The scene has changed, and the worker is on it."""
        self._unanswered = True

    def answered(self) -> None:
        """A frame is about to be painted. The next move's controls can share that paint."""
        self._unanswered = False
        self._pass_on_when_due()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or self._passing:
            return False
        if event.type() in _BUTTONS:
            self._pass_on()  # a drag ends where the pointer did
            self._passed_at = 0.0
        elif event.type() == QEvent.Type.MouseMove and event.buttons():
            self._held = watched, QMouseEvent(event)
            self._pass_on_when_due()
            return True
        return False

    def _pass_on_when_due(self) -> None:
        wait = _PATIENCE_MS if self._unanswered else FRAME_MS
        left = round(wait - 1000 * (perf_counter() - self._passed_at))
        if left <= 0:
            self._pass_on()
        elif self._held:
            self._due.start(left)

    def _pass_on(self) -> None:
        self._due.stop()
        held, self._held = self._held, None
        if held and isValid(held[0]):
            self._passed_at, self._passing = perf_counter(), True
            try:
                QCoreApplication.sendEvent(*held)
            finally:
                self._passing = False
