"""Turning the 3D view with the mouse. It needs an X display, such as `xvfb-run` gives.

As a script it runs under any checkout since the first release, and prints JSON.
"""

import json
import os
from time import perf_counter, process_time

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from gdviz.scene.edits import with_view
from tests.benchmarks.rows import Row, benchmark
from tests.benchmarks.window import opened, race
from tests.ui.driver import LEFT, wait

_PIXELS_A_SECOND, _REACH, _SECONDS = 200, 200, 3
_LAYOUTS = {"among the other views": None, "alone": "surface"}


class Paints(QObject):
    """Counts the paints that follow a move of the mouse."""

    def __init__(self, view):
        super().__init__()
        self.count, self._moved = 0, False
        view.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.MouseMove:
            self._moved = True
        elif event.type() == QEvent.Type.Paint:
            self.count, self._moved = self.count + self._moved, False
        return False


def turn(maximized):
    with opened(with_view(race(200, 200), surface="3d", maximized=maximized, playhead=200)) as user:
        wait(500)
        view = user.settle().view("terrain_view") or user.view("solid_view")
        paints, handle = Paints(view), user.window.windowHandle()
        grip = view.mapTo(user.window, view.rect().center())

        def place():
            travelled = round((perf_counter() - began) * _PIXELS_A_SECOND)
            return grip + QPoint(_REACH - abs(travelled % (2 * _REACH) - _REACH), 0)

        mouse = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)
        mouse.timeout.connect(lambda: QTest.mouseMove(handle, place()))
        QTest.mousePress(handle, LEFT, pos=grip)
        began, used = perf_counter(), process_time()
        mouse.start()
        wait(1000 * _SECONDS)
        mouse.stop()
        frames, took, used = paints.count, perf_counter() - began, process_time() - used
        QTest.mouseRelease(handle, LEFT, pos=place())
        assert user.scene.view.camera, "the drag did not turn the view"
    return {"rate": frames / took, "processor ms": 1000 * used / frames}


@benchmark
def orbit(peers):
    if "DISPLAY" not in os.environ:
        return
    ours, released = peers.ours_and_released(script="orbit.py")
    for layout, found in ours.items():
        measure, theirs = f"Turn the 3D view, {layout}", released.get(layout, {})
        yield Row(measure, found["rate"], "frames/s", 4, "released", theirs.get("rate"), enough=60)
        cost = found["processor ms"], "ms", 4, "released", theirs.get("processor ms")
        yield Row("The same: processor time for each frame", *cost)


if __name__ == "__main__":
    os.environ |= {"QT_QPA_PLATFORM": "xcb", "LIBGL_ALWAYS_SOFTWARE": "1"}
    print(json.dumps({layout: turn(alone) for layout, alone in _LAYOUTS.items()}), flush=True)
    os._exit(0)
