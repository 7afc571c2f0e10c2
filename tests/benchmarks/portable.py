"""Measures that run unchanged under any checkout since the first release. It prints JSON.

What it imports from `gdviz` and `tests` is that checkout's own.
"""

import gc
import json
import os
import sys
from time import perf_counter, process_time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

import gdviz
from gdviz.analysis.facts import Analysis
from gdviz.theory.sweep import sweep
from tests.benchmarks.rows import clouds, seconds
from tests.benchmarks.window import RACE, opened, race
from tests.ui.driver import LEFT, wait

PLOTS = ("data_view", "surface_view", "convergence_view")
_PIXELS_A_SECOND, _REACH = 500, 50
_DRAG_SECONDS = 1.5


class Screen(QObject):
    """Notes each scene once every plot has painted it, with its runs and curves drawn whole."""

    def __init__(self, user, plots=PLOTS):
        super().__init__()
        gc.freeze()  # as a launch does, but the first release's `opened` does not
        self._user, self._painted, self._plots = user, {}, plots
        self.scenes, self.on_shown = [user.scene], lambda: None
        for name in plots:
            user.view(name).viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and _is_whole(results := self._user.frame.results):
            self._painted[watched] = scene = results.scene
            everywhere = sum(other is scene for other in self._painted.values()) == len(self._plots)
            if everywhere and scene is not self.scenes[-1]:
                self.scenes.append(scene)
                self.on_shown()
        return False


def _is_whole(results):
    pairs = zip(results.curves, results.traces, strict=True)
    return results.ended and all(c and c.steps[-1:].tolist() == [t.steps] for c, t in pairs)


def _in_window(user, widget, spot):
    """Events go to the system's window, so that they take the same way as a real mouse's."""
    return widget.mapTo(user.window, spot)


def _grip(user, what):
    if slider := {"λ": "Penalty L2 slider", "α": "Step size of run 1 slider"}.get(what):
        control = user.control(slider)
        return _in_window(user, control, QPoint(control.width() // 2 - _REACH // 2, 12))
    view, point = "surface_view", user.scene.start
    if what == "a point":
        view, point = "data_view", user.scene.problem.data.x[0]
    return _in_window(user, user.view(view).viewport(), user.spot(view, point))


def drag(what, hertz, scene=None, plots=PLOTS):
    """To and fro at a steady speed. Moves that a busy window misses are merged, as Qt does."""
    with opened(scene or race(200, 200)) as user:
        user.document.seek(user.scene.steps)
        screen = Screen(user.settle(), plots)
        handle, grip = user.window.windowHandle(), _grip(user, what)

        def place():
            travelled = round((perf_counter() - began) * _PIXELS_A_SECOND)
            return grip + QPoint(_REACH - abs(travelled % (2 * _REACH) - _REACH), 0)

        mouse = QTimer(interval=1000 // hertz, timerType=Qt.TimerType.PreciseTimer)
        mouse.timeout.connect(lambda: QTest.mouseMove(handle, place()))
        QTest.mousePress(handle, LEFT, pos=grip)
        began, used = perf_counter(), process_time()
        mouse.start()
        wait(round(1000 * _DRAG_SECONDS))
        mouse.stop()
        updates, took, used = len(screen.scenes) - 1, perf_counter() - began, process_time() - used
        QTest.mouseRelease(handle, LEFT, pos=place())
        assert user.document.modified, f"the drag missed {what}"
    return {"rate": updates / took, "processor ms": 1000 * used / max(updates, 1)}


def click(n):
    """Milliseconds from letting go of the button, which places a point, until all is painted."""
    with opened(race(n, 200, runs=RACE[:1]), (1280, 720)) as user:
        user.document.seek(200)
        screen, plot, loop = Screen(user.settle()), user.view("data_view"), QEventLoop()
        screen.on_shown, times, handle = loop.quit, [], user.window.windowHandle()
        for k in range(15):
            spot = plot.mapping.rect.bottomLeft().toPoint() + QPoint(20 + 22 * k, -4)
            spot = _in_window(user, plot.viewport(), spot)
            QTest.mouseMove(handle, spot)
            QTest.mousePress(handle, LEFT, pos=spot)
            user.settle()
            wait(20)
            began = perf_counter()
            QTest.mouseRelease(handle, LEFT, pos=spot)
            assert len(user.scene.problem.data) == n + k + 1, "the click placed no point"
            if len(screen.scenes) < k + 2:  # the release itself attends to events
                loop.exec()
            times.append(perf_counter() - began)
            user.settle()
    return 1000 * np.median(times)


def finished_sweep(scene):
    def work():
        *_, last = sweep(scene, 0, Analysis(scene.problem.objective()), "beta")
        assert last.losses.shape == (64, 64)

    first = seconds(work, 1)
    return 1000 * (first if first > 1 else seconds(work, 3))


def drags(what):
    return {hertz: drag(what, hertz) for hertz in (125, 500)}


def clicks():
    return {n: click(n) for n in (100, 1000, 10_000)}


def sweeps():
    runs = (gdviz.Run("momentum"),)
    bowl = gdviz.Scene(gdviz.Function("(x^2 + 20y^2) / 2"), start=(3, 1), steps=100, runs=runs)
    logistic = gdviz.from_arrays(*clouds(200), runs=runs, steps=100)
    return {"a quadratic": finished_sweep(bowl), "logistic, n = 200": finished_sweep(logistic)}


if __name__ == "__main__":
    measure = {"drags": drags, "clicks": clicks, "sweeps": sweeps}[sys.argv[1]]
    print(json.dumps(measure(*sys.argv[2:])), flush=True)
    os._exit(0)
