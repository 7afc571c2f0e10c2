"""The transport, and the worker behind it."""

import threading

import numpy as np
import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QWidget,
)

import gdviz
from gdviz.engine.descent import Descent
from gdviz.scene.edits import with_run, with_view
from gdviz.scene.first import welcome_scene

CONTROLS = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox)


def test_space_plays_to_the_end_and_then_from_the_start(user):
    user.control("Speed").choose(1000)
    user.press("Space")
    user.until(lambda: not user.player.playing).settle()
    assert user.frame.steps == [80, 80, 80]
    user.press("Space")
    assert user.player.playing and user.document.playhead == 0


def test_space_and_the_arrows_work_whichever_control_has_the_focus(user):
    scene = user.scene
    controls = [
        w for w in user.window.findChildren(QWidget) if isinstance(w, CONTROLS) and w.isVisible()
    ]
    assert len(controls) > 30
    for control in controls:
        control.setFocus()
        user.press("Home", "Right", "Right", "Left", "Space")
        assert (user.document.playhead, user.player.playing) == (1, True), control.accessibleName()
        user.press("Space")
    assert user.scene == scene


def test_every_control_has_an_accessible_name(user):
    kinds = (*CONTROLS, QLineEdit)

    def inner(w):
        named_by_qt = w.inherits("QScrollBar") or w.objectName().startswith("qt_")
        return named_by_qt or isinstance(w.parent(), QAbstractSpinBox)

    controls = [
        w for w in user.window.findChildren(QWidget) if isinstance(w, kinds) and not inner(w)
    ]
    assert [w for w in controls if not w.accessibleName() and w.window() is user.window] == []


def test_an_edit_while_playing_keeps_playing_from_the_same_place(user):
    user.document.seek(20)
    user.press("Space")
    user.click("data_view", (3, 2))
    user.until(lambda: user.frame.scene.problem is user.scene.problem and user.frame.time > 21)
    assert user.player.playing
    user.press("Space")
    frame = user.settle().frame
    np.testing.assert_array_equal(frame.moment.w, gdviz.run(user.scene).runs[0].w[frame.time])


def test_changing_one_run_keeps_the_others_and_the_surface(user):
    before = user.frame.results
    user.type_into("Step size of run 2", "0.5")
    after = user.settle().frame.results
    assert [a is b for a, b in zip(after.traces, before.traces, strict=True)] == [True, False, True]
    assert after.contour_map is before.contour_map and after.facts is before.facts


def test_by_examples_a_step_of_sgd_is_a_fraction_of_a_batch_step(open_scenes):
    scene = welcome_scene().replace(
        runs=(gdviz.Run("gd"), gdviz.Run("sgd")), clock="examples", steps=440
    )
    user = open_scenes(scene)
    user.press("Right", "Right")
    assert user.settle().frame.steps == [2, 88]
    user.press("N")
    user.settle().press("Left")
    assert user.settle().frame.steps == [1, 87]


def test_solvers_never_run_on_the_gui_thread(open_scenes, monkeypatch):
    threads, extend = set(), Descent.extend
    monkeypatch.setattr(
        Descent, "extend", lambda d: (threads.add(threading.current_thread()), extend(d))
    )
    user = open_scenes(with_view(welcome_scene(), selected=2, overlays=("cloud",)))
    assert user.frame.results.cloud and threads and threading.main_thread() not in threads


def test_the_playhead_follows_the_frontier_of_a_long_run_and_closing_stops_it(user):
    user.document.edit(lambda scene: scene.replace(steps=1_000_000, tolerance=0))
    user.press("End")
    user.until(lambda: user.frame.time > 2000)
    assert user.frame.time == user.frame.results.frontier < 1_000_000
    assert user.window.close()


def test_hiding_the_future_hides_the_outcome_until_the_end(user):
    verdict, status = user.view("verdict"), user.window.status.outcome
    shown = user.view("surface_view").grab().toImage()
    user.press("H")
    assert user.settle().view("surface_view").grab().toImage() != shown
    assert verdict.verdict is None and "hidden" in status.text()
    assert user.view("step_view").text_lines()[0].endswith("= ?")
    user.press("End")
    assert user.settle() and verdict.verdict.kind == "converging"


def test_reseeding_changes_only_the_stochastic_run(user):
    before = user.frame.results.traces
    user.press("R")
    after = user.settle().frame.results.traces
    assert after[:2] == before[:2] and not np.array_equal(after[2].w, before[2].w)


def test_divergence_names_the_safe_step_and_one_click_mends_it(open_scenes):
    user = open_scenes(gdviz.from_arrays([1, 2], [1.0, 2.5], intercept=False, step_size=1.0))
    assert "diverging (safe below α = 0.8)" in user.window.status.outcome.text()
    user.push("Remedy 1")
    assert user.settle().frame.results.selected.status == "converged"
    user.press("Ctrl+Z")
    assert user.scene.runs[0].step_size == 1.0


def test_a_click_in_the_sweep_loads_that_setting(open_scenes):
    scene = with_view(welcome_scene().replace(steps=3), surface="sweep", sweep="beta", selected=1)
    user = open_scenes(scene)
    user.click("sweep_view", (-0.5, 0.3))
    run = user.scene.runs[1]
    assert run.step_size == pytest.approx(10**-0.5, rel=0.05)
    assert run.parameters["beta"] == pytest.approx(0.3, abs=0.03)


def test_the_convergence_plot_makes_room_for_a_ghost_that_did_better(user):
    user.document.edit(lambda scene: scene.replace(runs=scene.runs[:1]))
    plot = user.settle().window.findChild(QWidget, "convergence_view")
    bottom = plot.mapping.window[1][0]
    user.window.ghosts.pin()
    user.document.edit(lambda scene: with_run(scene, 0, step_size=0.01))
    user.settle()
    assert plot.mapping.window[1][0] == bottom < -5


def test_a_ghost_keeps_the_run_as_it_was(user):
    before = user.frame.results.selected.w
    user.press("P")
    user.settle().type_into("Step size of run 1", "0.1")
    np.testing.assert_array_equal(user.scene.view.ghosts[0].w, before)


def test_pointing_at_a_point_picks_its_row_in_the_table(open_scenes):
    user = open_scenes(with_view(welcome_scene(), explain="examples"))
    user.point_at("data_view", user.scene.problem.data.x[7])
    assert [
        index.row() for index in user.view("examples_view").selectionModel().selectedRows()
    ] == [7]


def test_presenter_mode_hides_the_sidebar_and_turns_the_pages(open_scenes):
    first = welcome_scene()
    user = open_scenes(first, with_view(first.replace(title="Two"), controls=("l2",)))
    window, loss = user.window, user.control("Loss")
    user.press("F5")
    assert window.isFullScreen() and not window.sidebar.isVisible()
    user.settle().press("Ctrl+]")
    assert user.scene.title == "Two" and user.settle().control("Penalty L2")
    assert not loss.isVisible()
    user.press("Ctrl+O", "B")
    assert (
        window.presenter.veil.isVisible()
        and window.grab().toImage().pixelColor(300, 300).name() == "#000000"
    )
    user.press("Esc", "Esc")
    assert not window.isFullScreen() and loss.isVisible()


def test_no_two_commands_share_a_key(user):
    keys = [key.toString() for action in user.window.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 50
