"""Uses a window as a person would, with the mouse and the keys."""

import sys
import threading
import traceback
from time import monotonic, process_time

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def wait(milliseconds):
    """QTest.qWait holds the GIL, which would starve the workers."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def type_in(control, text):
    control.setFocus()
    control.selectAll()
    QTest.keyClicks(control, text)
    QTest.keyClick(control, Qt.Key.Key_Return)


class Driver:
    def __init__(self, window):
        self.window, self.document = window, window.document
        self.player = window.scheduler.player

    @property
    def scene(self):
        return self.document.scene

    @property
    def frame(self):
        return self.window.scheduler.frame

    def until(self, condition, seconds=60):
        deadline, began = monotonic() + seconds, process_time()
        while not condition():
            assert monotonic() < deadline, self.still_running(process_time() - began)
            wait(2)
        return self

    def still_running(self, seconds):
        """Slow work shows in a worker's stack, and a deadlock as a lack of processor time."""
        awaited = [work.name for work in self.frame.results.deferred] if self.frame else "a frame"
        lines = [f"gave up after {seconds:.0f} s of processor time, awaiting {awaited}\n"]
        for thread, frame in sys._current_frames().items():
            stack = traceback.extract_stack(frame)
            if thread != threading.get_ident() and all(c.name != "_next_job" for c in stack):
                lines += ["A worker is at\n", *stack.format()]
        return "".join([*lines, f"The scene is {self.scene!r:.3000}"])

    def settle(self):
        wait(1)
        return self.until(lambda: self.window.scheduler.settled)

    def view(self, name):
        return self.window.findChild(QWidget, name)

    def control(self, name):
        """The visible control with this accessible name."""
        widgets = self.window.findChildren(QWidget)
        return next(w for w in widgets if w.accessibleName() == name and w.isVisible())

    def spot(self, view, point):
        return QPoint(*np.rint(self.view(view).mapping.pixels(point)).astype(int).tolist())

    def click(self, view, point, button=LEFT):
        QTest.mouseClick(self.view(view).viewport(), button, pos=self.spot(view, point))

    def point_at(self, view, point):
        viewport, spot = self.view(view).viewport(), self.spot(view, point)
        for position in (spot + QPoint(1, 0), spot):
            QTest.mouseMove(viewport, position)

    def drag(self, view, *points):
        self.drag_pixels(self.view(view).viewport(), *(self.spot(view, p) for p in points))

    def drag_pixels(self, widget, *spots):
        QTest.mousePress(widget, LEFT, pos=spots[0])
        for spot in spots[1:]:
            QTest.mouseMove(widget, spot)
            wait(1)
            if not isValid(widget):  # a file has finished opening under the hand
                return
        QTest.mouseRelease(widget, LEFT, pos=spots[-1])

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(key))

    def push(self, name):
        QTest.mouseClick(self.control(name), LEFT)

    def type_into(self, name, text):
        type_in(self.control(name), text)

    @property
    def message(self):
        return self.window.status.message.text()
