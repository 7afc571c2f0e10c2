"""The real window: clicks, drags, playback, pauses, launch and memory."""

import gc
import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

import gdviz
from gdviz.scene import edits
from gdviz.scene.scene import Deck
from gdviz.ui.launch.app import open_window
from gdviz.ui.launch.startup import application
from tests.benchmarks.files import write_table
from tests.benchmarks.rows import Row, benchmark, clouds, seconds
from tests.ui.driver import Driver, wait

RACE = (
    gdviz.Run("gd", step_size=0.3),
    gdviz.Run("momentum", step_size=0.1),
    gdviz.Run("minibatch", step_size=0.3),
    gdviz.Run("adam", step_size=0.05),
)


@contextmanager
def opened(scene, size=(1600, 1000)):
    application()
    window = open_window(Deck((scene,)))
    window.resize(*size)
    window.show()
    gc.freeze()  # as a launch does
    try:
        yield Driver(window).settle()
    finally:
        window.document.load(Deck((scene,)))  # so that closing has nothing to keep
        window.close()
        window.deleteLater()
        gc.unfreeze()


def until_painted(user, act, is_shown):
    """Seconds from `act` until a frame that satisfies `is_shown` has been painted."""
    loop, scheduler = QEventLoop(), user.window.scheduler

    def check(frame):
        if is_shown(frame):
            loop.quit()

    scheduler.framed.connect(check)
    began = perf_counter()
    QTimer.singleShot(0, act)
    loop.exec()
    scheduler.framed.disconnect(check)
    for _ in range(2):  # a plot asks for its repaint in one turn, and gets it in the next
        application().processEvents()
    return perf_counter() - began


def race(n, steps, width=2, runs=RACE, **settings):
    start = np.resize([2.5, -1.5], width)
    settings = {"intercept": False, "l2": 0.01, "tolerance": 0, "start": start} | settings
    return gdviz.from_arrays(*clouds(n, width=width), runs=runs, steps=steps, **settings)


def medians(rounds):
    """A machine's speed drifts, so the rivals take turns, and each figure is its rounds' median."""
    return [
        {key: np.median([one[key] for one in rival]) for key in rival[0]}
        for rival in zip(*rounds, strict=True)
    ]


@benchmark
def click(peers):
    rounds = ((peers.orange("edit"), *peers.ours_and_released("clicks")) for _ in range(5))
    orange, ours, released = medians(rounds)
    for n, took in ours.items():
        measure = f"Click a point, n = {int(n):,}"
        yield Row(measure, took, "ms", 5, "Orange", orange.get(n))
        if released:
            yield Row(measure, took, "ms", None, "released", released[n])


@benchmark
def drag(peers):
    for what in ("a point", "λ", "the start", "α"):
        ours, released = peers.ours_and_released("drags", what)
        for hertz, found in ours.items():
            measure = (
                f"Drag {what} at {hertz} Hz ({found['processor ms']:.1f} ms of processor each)"
            )
            baseline = released[hertz]["rate"] if released else None
            yield Row(measure, found["rate"], "updates/s", 3, "released", baseline, enough=60)


def frame_times(user, first, count=120):
    user.document.seek(first)
    user.settle()

    def frame_time(step):
        return until_painted(user, lambda: user.document.seek(step), lambda f: f.time == step)

    return 1000 * np.array([frame_time(first + k) for k in range(1, count)])


@benchmark
def frame(peers):
    with opened(race(200, 100_200)) as user:
        early, late = frame_times(user, 100), frame_times(user, 100_000)
        user.document.seek(100)
        user.document.set_view(speed=300)
        shown = []
        user.window.scheduler.framed.connect(lambda frame: shown.append(frame.time))
        user.settle().player.play()
        wait(3000)
    yield Row("Playback frame at step 100, 95th percentile", np.quantile(early, 0.95), "ms", 16.7)
    yield Row("Frame at step 100,000", np.median(late), "ms", 0.8, "step 100:", np.median(early))
    yield Row("Frames shown while playing", len(set(shown)) / 3, "frames/s", 60)


def longest_pause(user, act, done=lambda: True):
    ticks = [perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(perf_counter()))
    timer.start()
    act()
    user.until(done).until(lambda: user.window.scheduler.settled, 300)
    timer.stop()
    return 1000 * np.diff(ticks).max()


@benchmark
def pause(peers):
    loads = {
        "1,000,000 steps": race(200, 1_000_000, runs=RACE[:1]),
        "1,000,000 points": race(1_000_000, 200, runs=RACE[:3]),
        "200 features": race(20_000, 200, width=200),
        "a sweep": edits.with_view(race(100, 50), surface="sweep", sweep="beta", selected=1),
    }
    for name, scene in loads.items():
        with opened(scene.replace(steps=1), (1280, 720)) as user:
            took = longest_pause(user, lambda u=user, s=scene: u.document.edit(lambda _: s))
        yield Row(f"Longest pause: {name}", took, "ms", 50)
    with opened(race(200, 5), (1280, 720)) as user:
        user.document.load(Deck((loads["1,000,000 points"],)))
        wait(500)
        took = 1000 * seconds(user.window.close, 1)
    yield Row("Longest pause: closing amid 1,000,000 points", took, "ms", 50)
    with tempfile.TemporaryDirectory() as folder, opened(race(1_000_000, 5), (1280, 720)) as user:
        file, filing = Path(folder, "big.gdviz"), user.window.filing
        took = longest_pause(user, lambda: filing.saver.save(file), file.exists)
        yield Row("Longest pause: saving 1,000,000 points", took, "ms", 50)
        table, lane = write_table(folder, 1_000_000), user.window.context.lane()
        from gdviz.files.tables import read_table

        took = longest_pause(user, lambda: lane.submit(lambda: read_table(table), id))
        yield Row("Longest pause: reading 1,000,000 rows", took, "ms", 50)


# It imports nothing of Qt's before `main` does, and steps in just before the event loop starts.
_LAUNCH = """
import gc, os, resource, time
from gdviz.cli import main

def watch(freeze=gc.freeze):
    from PySide6.QtCore import QEvent, QObject, QTimer
    from gdviz.ui.launch.app import _open_windows

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint and window.scheduler.frame and waiting:
                waiting.discard(watched)
                if not waiting:
                    watched.parent().viewportEvent(event)
                    painted()
                    return True
            return False

    def painted():
        now = time.time()
        peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        QTimer.singleShot(1500, lambda: (print([now, peak()], flush=True), os._exit(0)))

    [window], names = _open_windows, ("data_view", "surface_view", "convergence_view")
    waiting = {window.findChild(QObject, name).viewport() for name in names}
    for plot in waiting:
        plot.installEventFilter(Watch(window))
    freeze()

gc.freeze = watch
main([])
"""


def launched():
    began = time.time()
    # Through a shell, or the child would inherit this process's peak memory.
    command = ["sh", "-c", '"$0" -c "$1"; :', sys.executable, _LAUNCH]
    painted_at, memory = json.loads(subprocess.check_output(command))
    return {"launch": painted_at - began, "memory": memory}


@benchmark
def launch(peers):
    orange, ours = medians((peers.orange("launch"), launched()) for _ in range(7))
    for name, measure, unit, target in (
        ("launch", "Launch to first scene painted", "s", 2.5),
        ("memory", "Memory, first scene", "MB", 1.8),
    ):
        yield Row(measure, ours[name], unit, target, "Orange", orange.get(name))
