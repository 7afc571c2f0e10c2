"""Ways in which a lecturer might lose work, and does not."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QThread
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QMenu

import gdviz
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import encode_deck, read_deck
from gdviz.scene.first import welcome_scene
from gdviz.ui.documents import saver
from gdviz.ui.documents.drafts import abandoned_drafts
from tests.files.test_scene_file import holds
from tests.ui.test_filing import choose_file

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="Linux names and signals")


@pytest.fixture
def lecture(tmp_path):
    gdviz.save(welcome_scene(), path := tmp_path / "lecture.gdviz")
    return path


def opened(user, path):
    user.window.filing.open(path)
    return user.settle()


def relaunched(open_scenes):
    user = open_scenes()
    user.window.filing.resume(at_once=True)
    return user.settle()


def half_type(user, name, text):
    box = user.control(name)
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    return box


def test_an_old_draft_never_replaces_a_newer_file(open_scenes, lecture):
    opened(open_scenes(), lecture).press("Ctrl+R", "Ctrl+Q")
    opened(open_scenes(), lecture).press("Ctrl+M", "Ctrl+M", "Ctrl+S", "Ctrl+Q")
    user = relaunched(open_scenes)
    assert user.document.path is None and "before it was last saved" in user.message
    user.push("Act on the message")
    user.settle().press("Ctrl+S")
    assert len(user.scene.runs) == 4 and "has not seen" in user.settle().message
    assert len(gdviz.load(lecture)) == 3


def test_a_draft_of_an_unchanged_file_saves_to_it(open_scenes, lecture):
    opened(open_scenes(), lecture).press("R", "Ctrl+S", "R", "Ctrl+S", "Ctrl+R", "Ctrl+Q")
    user = relaunched(open_scenes)
    user.press("Ctrl+S")
    assert not user.settle().document.modified
    assert (gdviz.load(lecture)[0].seed, len(gdviz.load(lecture)[0].runs)) == (2, 4)


def test_a_file_changed_on_disk_is_replaced_only_on_request_and_then_kept(user, lecture):
    opened(user, lecture).press("R")
    gdviz.save(theirs := welcome_scene().replace(title="Theirs"), lecture)
    user.press("Ctrl+S")
    assert "Not saved" in user.settle().message and gdviz.load(lecture) == [theirs]
    user.push("Act on the message")
    assert user.window.findChild(QFileDialog).selectedFiles()[0].endswith("lecture (2).gdviz")
    choose_file(user, lecture)
    assert gdviz.load(lecture)[0].seed == 1
    assert [gdviz.load(draft.file) for draft in abandoned_drafts()] == [[theirs]]


def test_a_save_that_fails_during_a_quit_is_seen(user, lecture):
    opened(user, lecture)
    lecture.chmod(0o444)
    user.press("R", "Ctrl+S", "Ctrl+Q")
    assert user.window.isVisible() and "read-only" in user.message
    assert user.window.close() and gdviz.load(lecture)[0].seed == 0


def test_opening_waits_for_a_save(user, lecture):
    opened(user, lecture).press("R", "Ctrl+S")
    assert opened(user, lecture).scene.seed == 1 and not abandoned_drafts()
    user.window.filing.open(lecture)
    user.press("R", "Ctrl+S")
    assert user.settle().scene.seed == 2


def test_an_export_does_not_replace_the_imported_table(user, tmp_path):
    (table := tmp_path / "marks.csv").write_text(text := "hours,mark\n1,2\n2,4\n3,7\n")
    user.window.filing.open(table)
    user.window.findChild(QDialog).accept()
    user.until(lambda: len(user.scene.fit.data) == 3)
    user.window.dialogs.exporter.trace()
    assert "came from" in choose_file(user, table).message and table.read_text() == text


def test_save_as_suggests_a_name_that_any_system_takes(open_scenes):
    user = open_scenes(welcome_scene().replace(title="Week 3: is α < 2/L?"))
    user.press("Ctrl+S")
    [name] = user.window.findChild(QFileDialog).selectedFiles()
    assert Path(name).name == "Week 3 is α 2 L.gdviz"


def test_views_are_work_and_playing_is_not(open_scenes):
    user = open_scenes()
    user.press("Right", "H", "H")
    assert not user.settle().document.modified
    user.press("H", "A", "2")
    user.document.set_view(surface_x=(-1, 1), surface_y=(-2, 2))
    view = user.document.state.scenes[0].view
    user.window.close()
    assert relaunched(open_scenes).scene.view == view


@pytest.mark.parametrize("edit", ["R", "Ctrl+R", "Shift+R", "P"])
def test_undo_leaves_later_views_alone(open_scenes, edit):
    user = open_scenes(welcome_scene(), welcome_scene())
    user.press("R")
    user.settle().press(edit)
    user.settle().press("L", "PgDown", "H", "Ctrl+Z")
    first, second = user.document.scenes
    assert second.view.hide_future and not first.view.log_y
    assert (first.seed, len(first.runs), first.view.ghosts) == (1, 3, ())


@pytest.mark.parametrize("keys", [["Ctrl+S", "Ctrl+N"], []])
def test_a_number_half_typed_is_kept(user, lecture, keys):
    half_type(opened(user, lecture), "Step size of run 1", "0.25")
    user.press(*keys)
    user.window.close()
    [scene] = gdviz.load(lecture if keys else abandoned_drafts()[0].file)
    assert scene.runs[0].step_size == 0.25


def test_a_title_half_typed_is_kept(user):
    user.press("Ctrl+K")
    half_type(user, "Lesson title", "Week 3")
    user.window.close()
    assert read_deck(abandoned_drafts()[0].file).title == "Week 3"


def test_a_start_that_is_typed_but_not_confirmed_is_kept(user):
    user.press("Ctrl+G")
    half_type(user, "Start", "1, 2")
    user.window.close()
    assert gdviz.load(abandoned_drafts()[0].file)[0].start == (1, 2)


def test_restored_work_offers_the_saved_file(open_scenes, lecture):
    opened(open_scenes(), lecture).press("R", "Ctrl+Q")
    user = relaunched(open_scenes)
    user.push("Act on the message")
    assert user.settle().scene.seed == 0 and not user.document.modified
    assert gdviz.load(abandoned_drafts()[0].file)[0].seed == 1


@pytest.mark.parametrize(("age", "saved_seed"), [(60, 1), (-60, 0)])
def test_the_first_release_s_draft_saves_over_an_older_file(open_scenes, lecture, age, saved_seed):
    opened(open_scenes(), lecture).press("R", "Ctrl+Q")
    [draft] = abandoned_drafts()
    draft.file.with_suffix(".json").write_text(json.dumps({"origin": str(lecture)}))
    os.utime(lecture, (0, draft.written_at() - age))
    user = open_scenes()
    user.window.filing.recover(draft)
    user.settle().press("Ctrl+S")
    assert user.settle() and gdviz.load(lecture)[0].seed == saved_seed


def test_a_large_draft_is_not_written_again_for_its_playhead(user, monkeypatch):
    monkeypatch.setattr(saver, "_LARGE_BYTES", 100)
    user.press("R")
    user.window.keep_work()
    monkeypatch.setattr(saver, "checked_content", pytest.fail)
    user.press("Right")
    assert user.window.close() and gdviz.load(abandoned_drafts()[0].file)[0].seed == 1


def test_keys_in_boxes_and_on_sliders_type(user):
    user.press("R")
    box = half_type(user, "Step size of run 1", "77")
    user.press("Ctrl+Backspace")
    assert user.scene.seed == 1 and box.text() == ""
    user.press("Esc")
    user.control("Step size of run 1 slider").setFocus()
    user.press("0", ".", "1", "Return")
    assert user.scene.runs[0].step_size == 0.1
    assert not user.window.presenter.veil.blank and user.scene.view.maximized is None


def test_every_set_of_own_points_is_kept(user, tmp_path):
    user.press("Ctrl+N")
    for point in ((1, 1), (0, 1), (-1, -1)):
        user.settle().click("data_view", point)
    three, source = user.scene.fit.data, user.control("Data or function")
    source.choose(("generator", "overlapping"))
    user.document.edit(lambda s: s.replace(problem=s.fit.replace(generator=None)))
    edited = user.scene.fit.data
    source.choose(("function", "rosenbrock"))
    gdviz.save(user.scene, tmp_path / "kept.gdviz")
    assert gdviz.load(tmp_path / "kept.gdviz") == [user.scene]
    source.choose(("shelved", "1"))
    assert len(three) == 3 and (user.scene.fit.data, user.scene.shelved.data) == (three, edited)


def test_no_fault_escapes_closing(user, monkeypatch):
    monkeypatch.setattr(saver, "checked_content", lambda deck: 1 / 0)
    user.press("R")
    assert not user.window.close() and "could not be kept" in user.message
    user.push("Act on the message")
    assert not any(thread.isRunning() for thread in user.window.findChildren(QThread))


@posix_only
def test_a_file_with_a_latin_1_name_is_drafted_and_saved(open_scenes, tmp_path):
    gdviz.save(welcome_scene(), path := tmp_path / os.fsdecode(b"caf\xe9.gdviz"))
    opened(open_scenes(), path).press("R", "Ctrl+Q")
    user = relaunched(open_scenes)
    user.press("Ctrl+S")
    assert user.settle() and gdviz.load(path)[0].seed == 1


def test_play_with_a_lesson_is_kept_out_of_the_way(open_scenes):
    opened(open_scenes(), lesson_paths()["momentum"]).press("R", "Ctrl+Q")
    user = relaunched(open_scenes)
    assert user.scene == welcome_scene() and not user.message
    user.window.filing.fill_drafts(menu := QMenu(user.window))
    [entry] = menu.findChild(QMenu).actions()
    entry.trigger()
    assert user.settle().document.title == read_deck(lesson_paths()["momentum"]).title


def test_own_work_with_a_lesson_s_title_comes_back(open_scenes):
    user, title = open_scenes(), read_deck(lesson_paths()["momentum"]).title
    user.document.retitle(title)
    user.press("Ctrl+Q")
    assert relaunched(open_scenes).document.title == title


def test_a_draft_that_needs_a_missing_solver_is_mentioned_once(open_scenes):
    open_scenes().press("R", "Ctrl+Q")
    [draft] = abandoned_drafts()
    draft.file.write_bytes(draft.file.read_bytes().replace(b'"gd"', b'"mine"'))
    assert "`mine`" in relaunched(open_scenes).message
    assert not relaunched(open_scenes).message and draft.file.exists()


def test_the_first_release_s_draft_and_settings_open_whole(open_scenes, user_folder):
    shutil.copytree(Path(__file__).with_name("released_home"), user_folder, dirs_exist_ok=True)
    written = json.loads(next(user_folder.glob("drafts/*.gdviz")).read_bytes())
    user = relaunched(open_scenes)
    document, theme = user.document, user.window.context.theme
    assert holds(json.loads(encode_deck(document.state.deck)), written)
    assert (document.path.name, document.index, document.scene.seed) == ("week 3.gdviz", 1, 41)
    assert user.window.presenter.dark and theme.dark
    user.window.filing.fill_recent(menu := QMenu(user.window))
    assert [action.text() for action in menu.actions()] == ["week 3.gdviz"]


_EDIT_THEN_WAIT = """
import gdviz
from PySide6.QtCore import QTimer
from gdviz.ui.launch import app

def edit():
    [window] = app._open_windows
    window.document.edit(lambda scene: scene.replace(seed=7))
    print(flush=True)

app.application()
QTimer.singleShot(0, edit)
try:
    gdviz.show(gdviz.from_arrays([1, 2], [1, -1]))
except KeyboardInterrupt:
    raise SystemExit(130)
"""


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGTERM", -15), ("SIGINT", 130)])
def test_a_signal_ends_the_program_and_keeps_the_last_edit(name, status):
    heeded = "import signal; signal.signal(2, signal.default_int_handler)"
    command = [sys.executable, "-c", heeded + _EDIT_THEN_WAIT]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            child.send_signal(getattr(signal, name))
            assert child.wait(30) == status
        finally:
            child.kill()
    assert gdviz.load(abandoned_drafts()[0].file)[0].seed == 7


def test_two_documents_that_arrive_at_once_both_get_their_turn(open_scenes):
    user, turns = open_scenes(), []
    user.document.edit(lambda scene: scene.replace(steps=7))
    for name in ("first", "second"):
        user.window.filing.saver.put_aside(lambda name=name: turns.append(name), pytest.fail)
    user.until(lambda: len(turns) == 2, 20)
    assert turns == ["first", "second"]
    assert 7 in [read_deck(draft.file).scenes[0].steps for draft in abandoned_drafts()]
