import pytest
from PySide6.QtCore import QModelIndex
from PySide6.QtTest import QTest

from gdviz.scene.first import welcome_scene
from gdviz.scene.scene import Deck
from gdviz.ui.panels.deck_editor import DeckEditor


@pytest.fixture
def user(open_scenes):
    return open_scenes(*(welcome_scene().replace(title=t, notes=t.lower()) for t in "ABC"))


@pytest.fixture
def editor(user):
    user.window.dialogs.deck()
    editor = user.window.findChild(DeckEditor)
    editor.activateWindow()
    user.until(editor.isActiveWindow)
    return editor


def press(editor, *keys):
    for key in keys:
        QTest.keySequence(editor.focusWidget(), key)


def titles(user, editor):
    listed = [editor.scenes.item(row).text().split()[-1] for row in range(editor.scenes.count())]
    assert listed == [scene.title for scene in user.document.scenes]
    assert editor.scenes.currentRow() == user.document.index
    assert editor.notes.widget.toPlainText() == user.scene.notes
    return "".join(listed)


def test_scenes_are_chosen_moved_added_and_deleted_from_the_keyboard(user, editor):
    editor.scenes.setFocus()
    press(editor, "Down")
    assert user.scene.title == "B"
    for key, order in [("Alt+Up", "BAC"), ("Alt+Up", "BAC"), ("Ctrl+M", "BBAC"), ("Del", "BAC")]:
        press(editor, key)
        assert titles(user, editor) == order
    press(editor, "Del", "Del", "Del")
    assert titles(user, editor) == "B"
    press(editor, *["Ctrl+Z"] * 5)
    assert titles(user, editor) == "ABC"


@pytest.mark.parametrize(("row", "before", "order"), [(0, 3, "BCA"), (0, 2, "BAC"), (2, 0, "CAB")])
def test_a_dropped_scene_moves_and_is_shown(user, editor, row, before, order):
    editor.scenes.model().moveRow(QModelIndex(), row, QModelIndex(), before)
    assert titles(user, editor) == order
    assert user.scene.title == "ABC"[row]


def test_typing_goes_to_its_own_scene_and_is_one_undo_entry(user, editor):
    press(editor, "End")
    QTest.keyClicks(editor.notes.widget, " is **bold**")
    assert editor.preview.toPlainText() == "a is bold"
    press(editor, "PgDown", "F2")
    QTest.keyClicks(editor.focusWidget(), "New")
    assert titles(user, editor) == "ANewC"
    assert [scene.notes for scene in user.document.scenes] == ["a is **bold**", "b", "c"]
    press(editor, "Ctrl+Z", "Ctrl+Z")
    assert (titles(user, editor), user.scene.notes) == ("ABC", "a")


def test_a_title_being_typed_survives_changes_and_closing(user, editor):
    editor.lesson_title.widget.setFocus()
    QTest.keyClicks(editor.focusWidget(), "Week")
    user.document.go_to(2)
    QTest.keyClicks(editor.focusWidget(), " 3")
    press(editor, "Ctrl+Z")
    assert editor.lesson_title.widget.text() == user.document.title == ""
    press(editor, "Ctrl+Y")
    QTest.keyClicks(editor.focusWidget(), "b")
    press(editor, "Esc")
    assert user.document.title == "Week 3b"


def test_text_past_the_limit_is_refused_and_cuts_nothing(user, editor):
    notes = editor.notes.widget
    notes.setPlainText(full := "😀\N{NO-BREAK SPACE}" + "x" * 19_997)
    notes.insertPlainText("12")
    assert user.scene.notes == notes.document().toRawText() == full
    assert "1 over the limit of 20,000" in editor.message.text()
    QTest.keyClicks(notes, "1")
    assert (user.scene.notes, editor.message.text()) == ("1" + full, "")
    editor.scene_title.widget.insert("y" * 500)
    assert editor.scene_title.widget.text() == user.scene.title == "A"


def test_it_follows_an_opened_deck_and_keeps_controls(user, editor):
    user.document.load(Deck((welcome_scene().replace(title="Z", notes="z"),), "Other"))
    assert (titles(user, editor), editor.lesson_title.widget.text()) == ("Z", "Other")
    assert not user.document.modified
    before = user.scene.view.controls
    editor.kept["degree"].click()
    assert user.scene.view.controls == (*before, "degree", "step")
    user.document.undo()
    assert not editor.kept["degree"].isChecked()
