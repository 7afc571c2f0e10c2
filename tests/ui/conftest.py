"""A real window to drive, and checks that it leaves no thread behind."""

import pytest
from PySide6.QtCore import QThread

from gdviz.scene.first import welcome_scene
from gdviz.scene.scene import Deck
from gdviz.ui.launch.app import open_window
from tests.ui.driver import Driver


@pytest.fixture
def open_scenes(qtbot):
    """Opens a window on these scenes, or on the first scene, and gives its driver."""
    windows = []

    def open_scenes(*scenes, size=(1280, 720)):
        windows.append(window := open_window(Deck(scenes or (welcome_scene(),))))
        window.resize(*size)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow, timeout=60_000)
        return Driver(window).settle()

    yield open_scenes
    for window in windows:
        window.close()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def user(open_scenes):
    return open_scenes()


@pytest.fixture
def window(user):
    return user.window
