import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import read_deck
from gdviz.objectives.gallery import GALLERY
from gdviz.scene.edits import with_view
from gdviz.scene.first import welcome_scene
from gdviz.ui.panels import galleries
from gdviz.ui.panels.galleries import FunctionGallery, LessonGallery
from gdviz.ui.panels.thumbnails import telling_picture


def colors(pixmap):
    image = pixmap.toImage()
    return {image.pixel(x, y) for x in range(image.width()) for y in range(0, image.height(), 2)}


def test_every_lesson_gets_a_picture_and_enter_opens_one(user):
    user.window.dialogs.lessons()
    gallery = user.window.findChild(LessonGallery)
    assert gallery.size().boundedTo(gallery.screen().availableSize()) == gallery.size()
    user.until(lambda: not gallery.lane.busy)
    decks = [read_deck(path) for path in lesson_paths().values()]
    assert [(t.title, t.about) for t in gallery.tiles] == [(d.title, d.about) for d in decks]
    covers = [next((s for s in d.scenes if s.view.cover), d.scenes[0]) for d in decks]
    assert [tile.scene for tile in gallery.tiles] == covers
    assert all(len(colors(tile.picture)) > 20 for tile in gallery.tiles)
    gallery.activateWindow()
    user.until(gallery.isActiveWindow)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(gallery.focusWidget(), key)
    user.until(lambda: user.document.title == decks[1].title)


def test_a_click_chooses_a_function_and_ends_the_work(user):
    user.window.dialogs.functions()
    gallery = user.window.findChild(FunctionGallery)
    user.until(lambda: gallery.tiles[0].picture)
    assert QColor(user.window.context.theme.runs[0]).rgb() in colors(gallery.tiles[0].picture)
    spot = gallery.grid.visualItemRect(gallery.grid.item(list(GALLERY).index("beale"))).center()
    QTest.mouseClick(gallery.grid.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert user.scene.problem.formula == GALLERY["beale"].formula
    assert not gallery.isVisible() and not gallery.lane.isRunning()


def test_a_damaged_lesson_does_not_hide_the_rest(user, tmp_path, monkeypatch):
    (damaged := tmp_path / "01-bad.gdviz").write_text("{")
    paths = {"bad": damaged, "good": lesson_paths()["linear-regression"]}
    monkeypatch.setattr(galleries, "lesson_paths", lambda: paths)
    gallery = LessonGallery(user.window.context, user.window, print)
    user.until(lambda: not gallery.lane.busy)
    assert "cannot be read" in gallery.tiles[0].about
    assert gallery.tiles[1].picture


@pytest.mark.parametrize(
    ("pane", "view"),
    [("data", "data"), ("convergence", "convergence"), (None, "surface")],
)
def test_the_picture_is_of_the_maximised_view(pane, view):
    assert telling_picture(with_view(welcome_scene(), maximized=pane)) == view
