"""The 3D view on X11 with Mesa, and the window where there is no usable OpenGL."""

import os
import shutil
import subprocess
import sys

import pytest

from gdviz.scene.edits import with_view
from gdviz.scene.first import welcome_scene

needs_xvfb = pytest.mark.skipif(not shutil.which("xvfb-run"), reason="xvfb-run is not installed")


@pytest.fixture
def on_display(pytestconfig):
    def on_display(check, **environment):
        display = ["xvfb-run", "-a", "-s", "-screen 0 1920x1280x24"]
        python = [sys.executable, "-W", "error::RuntimeWarning"]
        done = subprocess.run(
            [*display, *python, "-m", "tests.ui.views.three_d.on_display", check],
            env=os.environ | {"QT_QPA_PLATFORM": "xcb", "LIBGL_ALWAYS_SOFTWARE": "1"} | environment,
            cwd=pytestconfig.rootpath,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return on_display


@needs_xvfb
def test_the_surface_is_drawn_and_answers_the_user(on_display):
    on_display("with_opengl", QT_SCALE_FACTOR="1.5")


@needs_xvfb
@pytest.mark.parametrize(
    ("check", "environment", "reason"),
    [
        ("without_opengl", {"QT_XCB_GL_INTEGRATION": "none"}, "this display does not offer"),
        ("without_opengl", {"MESA_GL_VERSION_OVERRIDE": "2.0"}, "this display offers OpenGL 2.0"),
        ("without_library", {}, "could not be started"),
    ],
)
def test_a_scene_saved_in_3d_falls_back_on_the_map(on_display, check, environment, reason):
    assert reason in on_display(check, **environment)


def test_without_opengl_the_key_gives_the_reason_and_the_scene_keeps_its_camera(
    open_scenes, monkeypatch
):
    monkeypatch.setattr("PySide6.QtGui.QGuiApplication.platformName", lambda: "offscreen")
    user = open_scenes(with_view(welcome_scene(), surface="3d", camera=(40, 10)))
    assert user.view("surface_view").isVisible()
    assert not user.window.card_grid.surface.modes.buttons["3d"].isEnabled()
    user.press("M", "D", "Right")
    assert "3D needs OpenGL" in user.message
    assert user.settle().frame.time == 1
    assert (user.scene.view.surface, user.scene.view.camera) == ("map", (40, 10))
