"""Saving, opening and drafts: no work is ever lost."""

import os
import signal
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QLabel, QMenu

import gdviz
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import read_deck
from gdviz.scene.first import welcome_scene
from gdviz.ui.documents.drafts import abandoned_drafts
from gdviz.ui.panels.import_dialog import ImportDialog


def choose_file(user, path):
    dialog = next(d for d in user.window.findChildren(QFileDialog) if d.isVisible())
    dialog.fileSelected.emit(str(path))
    dialog.reject()
    user.window.activateWindow()
    return user.settle()


def edited(user):
    user.click("data_view", (3, 2))
    return user.scene.problem


def test_save_asks_for_a_name_once_and_keeps_the_playhead(user, tmp_path):
    problem = edited(user)
    user.press("Right", "Ctrl+S")
    choose_file(user, tmp_path / "step 0.5")
    [saved] = gdviz.load(tmp_path / "step 0.5.gdviz")
    assert saved.problem == problem and saved.view.playhead == 1
    assert not user.window.isWindowModified()
    user.window.filing.fill_recent(menu := QMenu(user.window))
    assert [action.text() for action in menu.actions()] == ["step 0.5.gdviz"]
    user.press("R", "Ctrl+S")
    assert user.settle() and gdviz.load(user.document.path)[0].seed == 1


def test_a_failed_save_says_so_and_harms_nothing(user, tmp_path, monkeypatch):
    path = tmp_path / "kept.gdviz"
    gdviz.save(welcome_scene(), path)
    before = path.read_bytes()
    edited(user)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        user.window.filing.saver.save(path)
        assert "No space left" in user.settle().message and user.document.modified
        assert not user.window.close() and "could not be kept" in user.message
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_a_damaged_file_leaves_the_scene_alone(user, tmp_path):
    problem, path = edited(user), tmp_path / "cut.gdviz"
    path.write_text('{"format": 1, "scenes": [{"prob')
    user.window.filing.open(path)
    assert "cut.gdviz" in user.settle().message and user.scene.problem == problem


def test_closing_with_unsaved_work_brings_it_back_next_time(open_scenes):
    first = open_scenes()
    problem = edited(first)
    first.window.close()
    second = open_scenes()
    second.window.filing.resume(at_once=True)
    assert second.settle().scene.problem == problem and second.document.modified


def test_a_save_that_is_still_under_way_finishes_before_the_window_closes(user, tmp_path):
    problem = edited(user)
    for name in "ab":
        user.window.filing.saver.save(tmp_path / f"{name}.gdviz")
    user.window.close()
    assert [gdviz.load(tmp_path / f"{name}.gdviz")[0].problem for name in "ab"] == [problem] * 2
    assert abandoned_drafts() == []


def test_work_that_makes_way_for_other_work_can_be_recovered(user):
    problem = edited(user)
    user.press("Ctrl+N")
    assert not len(user.settle().scene.problem.data)
    [draft] = abandoned_drafts()
    user.window.filing.recover(draft)
    assert user.settle().scene.problem == problem


def test_two_windows_keep_separate_drafts(open_scenes):
    users = [open_scenes(), open_scenes()]
    for seed, user in enumerate(users, 1):
        user.document.edit(lambda scene, seed=seed: scene.replace(seed=seed))
    for user in users:
        user.until(user.window.filing.saver.draft.file.exists)
    assert abandoned_drafts() == []
    for user in users:
        user.window.close()
    assert sorted(read_deck(draft.file).scenes[0].seed for draft in abandoned_drafts()) == [1, 2]


def test_a_lesson_opens_as_a_copy_and_a_scene_can_be_reset(user):
    user.window.filing.open(lesson_paths()["logistic-regression"])
    written = user.settle().scene
    assert user.document.path is None and len(user.document.scenes) > 3
    user.type_into("Step size of run 1", "2")
    user.press("PgDown", "PgUp")
    assert user.scene.runs[0].step_size == 2
    user.press("Shift+R")
    assert user.scene == written


def test_a_dropped_table_is_imported_and_can_be_undone(user, tmp_path):
    before, path = user.scene, tmp_path / "marks.csv"
    path.write_text("hours;mark\n1;2,5\n2;4,5\n3;\n4;8,5\n")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path)])
    no_keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *no_keys))
    dialog = user.window.findChild(ImportDialog)
    user.until(lambda: any("3 rows used" in label.text() for label in dialog.findChildren(QLabel)))
    dialog.accept()
    user.until(lambda: user.scene.problem != before.problem).settle()
    assert user.frame.results.facts.coefficients == pytest.approx([0.5, 2])
    assert "3 rows used; 1 dropped" in user.message
    user.document.undo()
    assert user.scene == before


_EDIT_AND_SAVE_FOR_EVER = """
import sys, numpy as np, gdviz
from pathlib import Path
from PySide6.QtCore import QTimer
from gdviz.scene.scene import Deck
from gdviz.ui.documents import saver
from gdviz.ui.launch.app import application, open_window

app, saver._AUTOSAVE_MS = application(), 1
window = open_window(Deck((gdviz.from_arrays(np.arange(20_000), np.arange(20_000), steps=1),)))
edit = lambda: window.document.edit(lambda scene: scene.replace(seed=scene.seed + 1))
if sys.argv[1] == "save":
    window.filing.saver.saved.connect(lambda path: (edit(), window.filing.saver.save(path)))
    window.filing.saver.save(Path(sys.argv[2]))
else:
    timer = QTimer(interval=1, timeout=edit)
    timer.start()
app.exec()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it uses SIGKILL")
@pytest.mark.parametrize("during", ["save", "autosave"])
def test_being_killed_in_the_middle_of_writing_corrupts_nothing(during, tmp_path, user_folder):
    folder, path = tmp_path if during == "save" else user_folder / "drafts", tmp_path / "work.gdviz"
    with subprocess.Popen([sys.executable, "-c", _EDIT_AND_SAVE_FOR_EVER, during, path]) as child:
        deadline = time.monotonic() + 60
        try:
            while not (any(folder.glob("[!.]*.gdviz")) and any(folder.glob(".*.gdviz"))):
                assert time.monotonic() < deadline and child.poll() is None
        finally:
            child.send_signal(signal.SIGKILL)
    survivor = path if during == "save" else abandoned_drafts()[0].file
    assert len(read_deck(survivor).scenes[0].problem.data) == 20_000
