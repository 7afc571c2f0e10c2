"""Checks that need a process of their own on an X display. The argument names one."""

import sys
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QSurface, QWheelEvent
from PySide6.QtTest import QTest

from gdviz.scene.edits import with_formula, with_view
from gdviz.scene.problems import Function
from gdviz.scene.run import Run
from gdviz.scene.scene import Deck, Scene
from gdviz.scene.view import View
from gdviz.ui.launch.app import open_window
from gdviz.ui.launch.startup import application
from gdviz.ui.style.theme import DARK, LIGHT
from tests.ui.driver import Driver, wait

BOWL = Scene(
    Function("x^2 + 4y^2"),
    start=(2.0, 1.0),
    steps=60,
    runs=(Run("gd", step_size=0.02), Run("gd", step_size=0.1)),
    view=View(maximized="surface", hide_future=True),
)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return pg.functions.ndarray_from_qimage(image)[..., :3].astype(int)


def seen(user):
    wait(200)  # for a turn to settle
    return pixels(user.settle().window.card_grid.surface.shown.grab().toImage())


def spots(picture, color):
    """The rows and columns that have this colour."""
    return np.argwhere(np.abs(picture - QColor(color).getRgb()[:3]).max(axis=2) <= 3)


def changed(before, after):
    return (np.abs(before - after).max(axis=2) > 12).mean()


def switching_leaves_the_window_alone(user):
    window = user.window
    assert "OpenGL" not in sys.modules
    before = window.winId(), window.geometry()
    user.press("D")
    assert user.settle().view("terrain_view").isVisible()
    assert (window.winId(), window.geometry()) == before
    assert window.windowHandle().surfaceType() == QSurface.SurfaceType.RasterSurface
    assert changed(seen(user), 255) > 0.15


def runs_follow_the_playhead(user):
    user.document.seek(3)
    early = seen(user)
    user.document.seek(12)
    late = seen(user)
    for color in LIGHT.runs[:2]:
        assert 40 < len(spots(early, color)) < len(spots(late, color))
        # Descent goes down the screen.
        assert spots(late, color)[:, 0].max() > spots(early, color)[:, 0].max() + 10
    user.document.seek(3)
    assert changed(early, seen(user)) < 1e-4
    user.document.seek(12)


def the_minimiser_waits_to_be_revealed(user):
    hidden = len(spots(seen(user), LIGHT.ink))
    user.press("H")
    assert len(spots(seen(user), LIGHT.ink)) > hidden + 20


def it_orbits_zooms_and_refits(user):
    view, before = user.view("terrain_view"), seen(user)
    user.drag_pixels(view, QPoint(200, 200), QPoint(260, 210), QPoint(320, 220))
    assert changed(before, seen(user)) > 0.05
    turn, tilt = user.scene.view.camera
    user.press("Ctrl+Left", "Ctrl+Up")
    assert np.allclose(user.scene.view.camera, (turn + 10, tilt + 5))
    QTest.mouseDClick(view, Qt.MouseButton.LeftButton)
    assert changed(before, seen(user)) < 1e-4

    wide, middle = np.ptp(user.frame.results.contour_map.xs), QPointF(view.rect().center())
    held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        middle, middle, QPoint(), QPoint(0, 240), *held, Qt.ScrollPhase.NoScrollPhase, False
    )
    application().sendEvent(view, wheel)
    assert np.isclose(np.ptp(user.settle().frame.results.contour_map.xs), wide * 0.85**2)
    user.press("F")
    assert changed(before, seen(user)) < 1e-4


def pictures_match_the_screen(user):
    view, shown = user.view("terrain_view"), seen(user)
    ratio = view.devicePixelRatioF()
    assert changed(shown, pixels(view.picture(view.size(), user.frame, ratio))) < 0.01
    dark = view.picture(QSize(300, 200), user.frame, 3, DARK)
    assert (dark.size(), dark.pixelColor(0, 0)) == (QSize(900, 600), QColor(DARK.card))


def edits_change_the_picture(user):
    changes = [
        lambda scene: with_view(scene, log_height=True),
        lambda scene: with_formula(scene, "x^2 + sin(3y)"),
        lambda scene: with_formula(scene, "1e150(x^2 + y^2)"),
        lambda scene: with_formula(scene, "x + y"),
    ]
    for change in changes:
        before = seen(user)
        assert user.document.edit(change)
        assert changed(before, seen(user)) > 0.03


def it_is_blank_where_the_formula_is_undefined(user):
    covered = []
    for formula in ("x + y", "x + y + 0log(x)"):
        user.document.edit(partial(with_formula, formula=formula))
        user.document.set_view(surface_x=(-3, 3), surface_y=(-3, 3), camera=(0, 90))
        covered.append(changed(seen(user), 255))
    assert 0.45 < covered[1] / covered[0] < 0.6


def it_follows_the_theme(user):
    user.press("Ctrl+D")
    dark = seen(user)
    assert len(spots(dark, DARK.card)) > dark[..., 0].size / 2
    assert len(spots(dark, DARK.runs[0])) > 40


def with_opengl(user):
    switching_leaves_the_window_alone(user)
    runs_follow_the_playhead(user)
    the_minimiser_waits_to_be_revealed(user)
    it_orbits_zooms_and_refits(user)
    pictures_match_the_screen(user)
    edits_change_the_picture(user)
    it_is_blank_where_the_formula_is_undefined(user)
    it_follows_the_theme(user)


def without_opengl(user):
    """Prints the reason."""
    user.document.load(Deck((with_view(BOWL, surface="3d", playhead=12),)))
    assert len(spots(seen(user), LIGHT.runs[0])) > 40
    assert user.view("surface_view").isVisible()
    switch = user.window.card_grid.surface.modes.buttons["3d"]
    assert not switch.isEnabled()
    print(switch.toolTip())


def without_library(user):
    sys.modules["OpenGL"] = None
    without_opengl(user)


if __name__ == "__main__":
    faults = []
    sys.excepthook = lambda *fault: (faults.append(fault), sys.__excepthook__(*fault))
    application()
    window = open_window(Deck((BOWL,)))
    window.resize(900, 600)
    window.show()
    window.activateWindow()
    try:
        globals()[sys.argv[1]](Driver(window).until(window.isActiveWindow).settle())
    finally:
        window.close()
    sys.exit(bool(faults))
