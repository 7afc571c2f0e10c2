"""Exporting from the window."""

from xml.etree import ElementTree

import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

import gdviz
from gdviz.scene.edits import with_points
from gdviz.ui.export.options import PictureDialog
from gdviz.ui.export.slide import Slide
from tests.ui.driver import wait


@pytest.fixture
def exporter(window):
    return window.dialogs.exporter


def answer(user, **choices):
    for name, value in choices.items():
        control = user.control(name)
        control.choose(value) if hasattr(control, "choose") else control.setValue(value)
    user.push("Export")


def save_as(user, path):
    (dialog,) = [d for d in user.window.findChildren(QFileDialog) if d.isVisible()]
    dialog.fileSelected.emit(str(path))
    dialog.reject()


def test_a_figure_shows_the_playhead_and_the_ranges_on_screen(user, exporter, tmp_path):
    data = user.scene.problem.data.with_added([500.0, 500.0], 1.0)  # the view stays where it is
    user.document.edit(with_points, data)
    user.settle()
    exporter.figure()
    answer(user, View="data", Format=".svg")
    save_as(user, tmp_path / "f.svg")
    user.until(lambda: not exporter.busy)
    texts = list(ElementTree.parse(tmp_path / "f.svg").getroot().itertext())
    numbers = [int(text) for text in texts if text.isdigit()]
    assert "step 0" in texts and 1 <= max(numbers) < 20
    assert user.message == "Exported f.svg."


def test_copy(user, exporter):
    exporter.copy()
    user.until(lambda: not exporter.busy)
    assert QGuiApplication.clipboard().image().size().toTuple() == (2560, 1440)


def test_an_animation(user, exporter, tmp_path):
    exporter.animation()
    answer(user, Width=320, Height=200, **{"Most frames": 5})
    save_as(user, tmp_path / "f.gif")
    user.until(lambda: not exporter.busy)
    with Image.open(tmp_path / "f.gif") as film:
        assert (film.size, film.n_frames) == ((320, 200), 5)


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [("trace", "f.csv", "run,step"), ("dataset", "f.csv", "x₁"), ("script", "f.py", '"""')],
)
def test_text_files(user, exporter, tmp_path, command, name, start):
    getattr(exporter, command)()
    save_as(user, tmp_path / name)
    user.until(lambda: not exporter.busy)
    assert (tmp_path / name).read_text(encoding="utf-8-sig").startswith(start)


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_stopping_part_way_keeps_the_old_file(user, exporter, tmp_path, monkeypatch, how):
    painted, paint = [], Slide.paint
    monkeypatch.setattr(Slide, "paint", lambda *both: painted.append(paint(*both)))
    (path := tmp_path / "f.gif").write_text("old")
    exporter.animation()
    answer(user)
    save_as(user, path)
    user.until(lambda: len(painted) > 5)
    assert user.control("Progress").value() < 1000
    user.push("Act on the message") if how == "cancel" else user.window.close()
    count = len(painted)
    user.until(lambda: not exporter.busy)
    wait(30)
    assert len(painted) == count
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_refusals_are_explained(user, exporter, tmp_path):
    exporter.animation()
    answer(user, Scale=800)
    assert "over the limit" in user.control("Result").text()
    user.window.findChild(PictureDialog).reject()
    exporter.trace()
    save_as(user, tmp_path / "missing" / "f.csv")
    assert user.message.startswith("Nothing was exported") and not exporter.busy


@pytest.mark.parametrize(
    ("command", "name", "holds"),
    [
        ("Export deck as a web page…", "a.html", b"<section"),
        ("Export deck as a PDF handout…", "a.pdf", b"%PDF"),
        ("Export notebook…", "a.ipynb", b"## The update"),
        ("Export notebook with an exercise…", "a.ipynb", b"## Your turn"),
    ],
)
def test_material_for_students(open_scenes, tmp_path, command, name, holds):
    view = gdviz.View(controls=("nothing",))
    user = open_scenes(gdviz.Scene(gdviz.Function("x^2 + y^2"), start=(1, 2), steps=3, view=view))
    user.window.commands.by_text[command].trigger()
    save_as(user, tmp_path / name)
    user.until(lambda: not user.window.dialogs.exporter.busy)
    assert holds in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(("command", "name"), [("handout", "a.pdf"), ("page", "a.html")])
def test_a_cancelled_deck_leaves_no_file(user, exporter, tmp_path, command, name):
    (folder := tmp_path / "out").mkdir()
    getattr(exporter, command)()
    save_as(user, folder / name)
    assert exporter.busy
    exporter.cancel()
    wait(100)
    assert not list(folder.iterdir())
