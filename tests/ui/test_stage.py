"""Presenter mode: the clicker, the strip, the pen, and what an audience must not see."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QPalette, QRawFont
from PySide6.QtWidgets import QAbstractButton, QDialog

from gdviz import Function, Run, Scene, View
from gdviz.pictures.update import brief
from gdviz.scene.edits import with_problem, with_run, with_view
from gdviz.scene.first import welcome_scene
from gdviz.scene.goal import Goal
from gdviz.ui.controls.basic import Steady
from gdviz.ui.controls.dial import Dial
from gdviz.ui.keys import hint, keys_on, spelled
from gdviz.ui.shell.actions import Command
from gdviz.ui.shell.commands import command_table

VALLEY = Scene(
    Function("x^2 + 5y^2"),
    title="Momentum remembers",
    notes="Gradient descent zigzags, and momentum does not.",
    start=(-4, 1),
    steps=30,
    runs=(Run("gd", step_size=0.1), Run("momentum", step_size=0.05, beta=0.5)),
    view=View(speed=1.0, selected=1),
)


def present(open_scenes, *scenes):
    user = open_scenes(*scenes)
    user.press("F5")
    return user.settle()


def place(user):
    return user.document.index, user.document.playhead, user.scene.view.hide_future


def test_forward_plays_reveals_and_turns_and_back_undoes_each(open_scenes):
    user = present(open_scenes, with_view(VALLEY, hide_future=True, playhead=2), VALLEY)
    verdict = user.window.card_grid.explain.verdict
    user.press("PgDown")
    assert user.player.playing
    user.press("PgDown")
    assert place(user.settle()) == (0, 30, True) and not verdict.isVisible()
    user.press("Down")
    assert place(user.settle()) == (0, 30, False) and verdict.isVisible()
    user.press("PgDown")
    assert place(user.settle()) == (1, 0, False)
    for expected in [(0, 30, False), (0, 30, True), (0, 2, True), (0, 2, True)]:
        user.press("PgUp")
        assert place(user.settle()) == expected


def test_a_scene_saved_at_its_end_plays_once_before_it_turns(open_scenes):
    user = present(open_scenes, with_view(VALLEY, playhead=30, speed=300.0), VALLEY)
    user.press("PgDown")
    assert user.player.playing and user.document.playhead == 0
    user.until(lambda: not user.player.playing).press("PgDown")
    assert user.document.index == 1


def test_a_rehearsal_leaves_the_deck_as_it_was(open_scenes):
    scenes = with_view(VALLEY, hide_future=True), VALLEY
    user = present(open_scenes, *scenes)
    for _ in range(6):
        user.settle().press("PgDown")
    assert place(user) == (1, 30, False)
    user.press("Esc")
    assert user.document.state.scenes == scenes and not user.document.modified


def test_the_stage_has_only_sliders_until_every_control_is_summoned(open_scenes):
    user = present(open_scenes, VALLEY)
    window = user.window
    buttons = [b for b in window.findChildren(QAbstractButton) if b.isVisible()]
    assert buttons == [window.transport.play]
    user.type_into("α of Momentum", "0.02")
    assert user.scene.runs[1].step_size == 0.02
    window.card_grid.setFocus()
    user.press("E")
    assert window.sidebar.isVisible() and window.isFullScreen()
    user.press("Esc")
    assert not window.sidebar.isVisible() and window.isFullScreen()


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
@pytest.mark.parametrize("scene", [VALLEY, welcome_scene()])
def test_plots_take_most_of_the_screen(open_scenes, size, scene):
    window = (user := present(open_scenes, scene)).window
    theme = window.context.theme.scaled(round(0.85 * size[0] / 1000, 2))
    window.showNormal()
    window.resize(*size)
    window.setStyleSheet(theme.style_sheet(staged=True))
    window.context.set_look(theme, presenting=True)
    user.settle().settle()
    plots = [c.shown for c in window.card_grid.cards if c.isVisible() and c.pane != "explain"]
    assert (window.width(), window.height()) == size
    assert sum(plot.width() * plot.height() for plot in plots) >= 0.6 * size[0] * size[1]


def test_an_audience_sees_no_dialog_and_no_word_of_drafts(open_scenes):
    user = open_scenes()
    user.window.status.note("There is unsaved work from last time.", stays=True)
    user.press("F5")
    assert not user.message
    user.window.filing.saver.not_drafted.emit("The disk is full")
    assert not user.message
    user.press("Ctrl+S", "Ctrl+O", "E", "Ctrl+K")
    user.window.filing.import_table("x,y\n1,2\n3,4")
    assert not any(dialog.isVisible() for dialog in user.window.findChildren(QDialog))
    user.press("Esc", "Esc")
    assert "The disk is full" in user.message


def test_ink_stays_with_its_scene_and_moves_nothing(open_scenes):
    user = present(open_scenes, VALLEY, VALLEY)
    pen, ink = user.window.pen, QColor(user.window.context.theme.error)

    def inked():
        spot = pen.mapTo(user.settle().window, QPoint(200, 200))
        return user.window.grab().toImage().pixelColor(spot) == ink

    user.press("I")
    user.drag_pixels(pen, QPoint(100, 200), QPoint(300, 200))
    user.press("Esc")
    assert inked() and user.scene == VALLEY and user.window.isFullScreen()
    user.press("Ctrl+]")
    assert not inked()
    user.press("Ctrl+[")
    assert inked()
    for other_layout in ("E", "2"):
        user.press(other_layout)
        assert not inked()
        user.press(other_layout)
        assert inked()
    user.press("Shift+I")
    assert not inked()


def test_the_table_of_a_step_adds_up_in_the_colours_of_the_rule(open_scenes):
    user = open_scenes(with_view(VALLEY, playhead=1))
    step = brief(user.frame.moment, "run1", "F", reveals=True)
    # From (−4, 1) the gradient is (−8, 10), so the first move is (0.4, −0.5).
    assert step.rows == [
        ("now", "(−3.6, 0.5)", "ink"),
        ("carried", "(0.2, −0.25)", "carried"),
        ("downhill", "(0.36, −0.25)", "downhill"),
        ("next", "(−3.04, 0)", "ink"),
    ]
    assert [piece.color for piece in step.rules[0]] == ["ink", "carried", "downhill"]
    assert brief(user.frame.moment, "run1", "F", reveals=False).rows[-1].value == "?"


@pytest.mark.parametrize(
    ("run", "l1", "terms"),
    [
        (Run("adam"), 0, ["step"]),
        (Run("nesterov"), 0, ["carried", "downhill"]),
        (Run("gd", shrink=0.1), 0, ["downhill", "shrink"]),
        (Run("ista"), 0.1, ["downhill", "shrink"]),
    ],
)
def test_a_step_is_split_only_into_terms_that_make_it(open_scenes, run, l1, terms):
    scene = with_problem(welcome_scene(), l1=l1).replace(runs=(run,), view=View(playhead=3))
    step = brief(open_scenes(scene).frame.moment, "run0", "F", reveals=True)
    assert [row.name for row in step.rows[1:-1]] == terms


def test_run_names_in_the_notes_take_their_colours(open_scenes):
    window = open_scenes(VALLEY.replace(notes="🙂 $x$ so *momentum* wins")).window
    style = window.notes.text.document().find("momentum").charFormat()
    assert style.foreground().color().name() == window.context.theme.run_color(1)
    assert not window.notes.text.document().find("wins").charFormat().foreground().style().value


def test_a_goal_is_shown_and_says_when_it_is_met(open_scenes):
    user = open_scenes(VALLEY.replace(goal=Goal("loss", below=1.0)))
    user.press("End")
    user.settle().until(lambda: "Met by" in user.window.notes.goal.text())
    assert user.window.notes.goal.isVisible()


def test_keys_choose_a_layout(user):
    def shown():
        return [card.pane for card in user.window.card_grid.cards if card.isVisible()]

    user.press("Ctrl+3", "Ctrl+4")
    assert shown() == ["data", "surface"]
    user.press("3")
    assert shown() == ["convergence"]
    user.press("3", "5")
    assert shown() == ["data", "surface"] and "not a network" in user.message
    user.window.commands.by_text["Enlarge the surface"].trigger()
    assert user.window.card_grid.surface.width() > 1.5 * user.window.card_grid.data.width()
    user.press("2", "0")
    assert shown() == ["data", "surface"] and user.scene.view.large == "surface"
    user.press("0")
    assert len(shown()) == 4


def test_the_shipped_typeface_has_the_symbols_in_common_use(window):
    font = QRawFont.fromFont(window.context.theme.font())
    assert font.familyName() == "Inter"
    assert [c for c in "αβλκμδεΔ₀₁₂⁰⁽⁾←→↑↓−×≤≈" if not font.supportsCharacter(ord(c))] == []


def commands(entries):
    for entry in filter(None, entries):
        if isinstance(entry, Command):
            yield entry
        elif not callable(entry.entries):
            yield from commands(entry.entries)


@pytest.mark.parametrize("platform", ["darwin", "linux", "win32"])
def test_each_platform_has_its_own_keys(window, platform):
    table = command_table(window, window.dialogs, platform)
    keys = {c.text: keys_on(c.keys, platform) for menu in table.values() for c in commands(menu)}
    used = [key for own in keys.values() for key in own]
    assert len(used) == len(set(used))
    on_mac = platform == "darwin"
    assert keys["Minimise" if on_mac else "Add this scene to the deck"] == ["Ctrl+M"]
    if on_mac:
        needs_fn = {"F1", "F5", "Home", "End", "PgUp", "PgDown", "Del"}
        assert not [own for own in keys.values() if own and own[0].split("+")[-1] in needs_fn]
        assert not [key for key in used if "Ctrl" in spelled(key, platform)]
        assert "PgDown" in used  # a clicker sends it
    assert hint("Ctrl+Shift+S", platform) == ("⇧⌘S" if on_mac else "Ctrl+Shift+S")


def test_tables_stay_light_on_a_dark_system(qapp, open_scenes):
    usual = qapp.palette()
    qapp.setPalette(QPalette(QColor("black"), QColor("black")))
    try:
        scene = with_view(welcome_scene(), data="table", explain="coefficients")
        grid = open_scenes(scene).window.card_grid
        for table in (grid.data.shown, grid.explain.shown):
            image = table.grab().toImage()
            spots = [
                (x, y) for x in range(2, image.width(), 7) for y in range(2, image.height(), 7)
            ]
            assert sum(image.pixelColor(*spot).lightness() < 60 for spot in spots) < len(spots) / 25
    finally:
        qapp.setPalette(usual)


def test_the_last_scenes_plots_never_show_under_the_next_title(open_scenes):
    user = present(open_scenes, VALLEY.replace(goal=Goal("loss", below=1)), welcome_scene())
    grid = user.window.card_grid

    def is_blank():
        picture = grid.grab().toImage().scaled(40, 30)
        return len({picture.pixel(x, y) for x in range(40) for y in range(30)}) == 1

    assert not is_blank()
    user.document.go_to(1)
    user.window.scheduler.framed.emit(user.frame)  # as a late result of the last scene would
    assert is_blank() and not user.window.notes.goal.text()
    user.settle()
    assert not is_blank()


def test_no_click_is_spent_on_a_verdict_that_is_not_shown(open_scenes):
    user = present(open_scenes, with_view(VALLEY, hide_future=True, panes=("surface",)), VALLEY)
    user.press("PgDown", "PgDown", "PgDown")
    assert user.document.index == 1


def test_a_scene_can_keep_only_beta_and_only_beta_counts(open_scenes):
    scene = with_view(VALLEY, controls=("momentum",)).replace(goal=Goal("loss", below=1e-30))
    user = present(open_scenes, scene)
    assert [dial.label.text() for dial in user.view("kept").dials] == ["β"]
    user.type_into("β of Momentum", "0.7")
    assert user.scene.runs[1].value_for("momentum") == 0.7
    assert scene.goal.foul(user.scene) is None
    assert scene.goal.foul(with_run(scene, 1, step_size=0.1)) == "a step size"
    assert scene.goal.foul(with_view(user.scene, controls=("step",))) == "a run's momentum"


@pytest.mark.parametrize("goal", [None, Goal("loss", below=1e-6)])
def test_sliders_have_marks_unless_they_would_answer_a_challenge(open_scenes, goal):
    user = open_scenes(VALLEY.replace(goal=goal))
    for _ in ("at the desk", "on the stage"):
        dials = [dial for dial in user.settle().window.findChildren(Dial) if dial.isVisible()]
        assert dials and any(dial.slider._marks for dial in dials) == (goal is None)
        user.press("F5")


def test_plots_side_by_side_start_level_under_the_formula(open_scenes):
    user = present(open_scenes, with_view(VALLEY, panes=("surface", "convergence")))
    grid = user.window.card_grid
    tops = {card.shown.mapTo(grid, QPoint()).y() for card in (grid.surface, grid.convergence)}
    assert grid.surface.formula.isVisible() and len(tops) == 1


def test_the_step_is_worded_for_the_stage_or_the_desk_at_once(user):
    def readings():
        texts = (label.text() for label in user.window.transport.findChildren(Steady))
        return [text for text in texts if text.startswith("step")]

    user.press("Home")
    user.settle().press("F5")
    assert readings() == ["step 0"]
    user.press("Escape")
    assert readings() == ["step 0 of"]
