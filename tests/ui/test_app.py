"""What a window does to the process around it."""

import subprocess
import sys

from gdviz.pictures.convergence import ConvergencePicture
from gdviz.pictures.picture import Drawing
from gdviz.pictures.surface import SurfacePicture

SCRIPT = """
import gc, sys
from threadpoolctl import threadpool_info
from gdviz.scene.first import welcome_scene
from gdviz.scene.scene import Deck
from gdviz.ui.launch.app import open_window
from gdviz.ui.launch.startup import application
from PySide6.QtTest import QTest

def settings():
    return gc.isenabled(), sys.getswitchinterval(), [p["num_threads"] for p in threadpool_info()]

application()
before = settings()
first, second = (open_window(Deck((welcome_scene(),))) for _ in range(2))
QTest.qWait(400)
during = settings()
assert during[1] < before[1] and during[2] == [max(n - 1, 1) for n in before[2]], during
first.close()
assert settings() == during
second.close()
assert settings() == before, settings()
"""


def test_the_last_window_to_close_puts_the_settings_back():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_fault_in_painting_is_reported_whole_and_the_other_views_go_on(user, monkeypatch):
    reported, painted = [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: reported.append(str(error)))
    monkeypatch.setattr(SurfacePicture, "draw", lambda *_: 1 / 0)
    monkeypatch.setattr(ConvergencePicture, "draw", lambda *_: painted.append(True) or Drawing())
    user.window.grab()
    monkeypatch.undo()
    assert reported == ["division by zero"] and painted
