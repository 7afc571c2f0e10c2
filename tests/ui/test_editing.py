"""Placing, dragging and typing points, with undo."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import gdviz
from gdviz.scene.first import blank_scene
from gdviz.ui.panels.run_card import RunCard
from tests.ui.driver import LEFT, RIGHT


@pytest.fixture
def blank(open_scenes):
    return open_scenes(blank_scene())


def data(user):
    return user.scene.problem.data


def test_clicks_place_the_chosen_class_and_right_clicks_the_other(blank):
    blank.click("data_view", (1, 1))
    blank.click("data_view", (-1, -2), RIGHT)
    blank.push("Class to place: −1")
    blank.click("data_view", (2, -1))
    assert data(blank).y.tolist() == [1, -1, -1]
    np.testing.assert_allclose(data(blank).x, [(1, 1), (-1, -2), (2, -1)], atol=0.03)
    assert blank.settle().frame.results.facts.separation == "complete"
    assert "no finite minimiser" in blank.window.status.outcome.text()


def test_the_fit_follows_the_first_clicks_on_a_blank_plot(user):
    for clear in (
        lambda: user.control("Data or function").choose(("blank", "pairs")),
        lambda: user.press("Ctrl+N"),
    ):
        clear()
        user.settle().click("data_view", (1, 1))
        user.settle().click("data_view", (-1, -1), RIGHT)
        assert user.settle().frame.weights[0, 1:].min() > 0


def test_a_drag_moves_one_point_and_is_one_undo_entry(user):
    before, window = user.scene, user.view("data_view").mapping.window
    start = data(user).x[5]
    user.drag("data_view", start, start + 0.4, (1, -2), (-2, 2.5))
    np.testing.assert_allclose(data(user).x[5], (-2, 2.5), atol=0.03)
    np.testing.assert_array_equal(
        np.delete(data(user).x, 5, 0), np.delete(before.problem.data.x, 5, 0)
    )
    np.testing.assert_array_equal(
        user.settle().frame.results.selected.w, gdviz.run(user.scene).runs[0].w
    )
    assert user.view("data_view").mapping.window == window
    after = user.scene
    user.press("Ctrl+Z")
    assert user.scene == before and not user.document.modified
    user.press("Ctrl+Shift+Z")
    assert user.scene == after


def test_a_point_is_flipped_by_a_double_click_or_a_key_and_deleted_by_a_right_click(blank):
    for point in ((1, 1), (-1, 0)):
        blank.click("data_view", point)
    blank.settle()
    QTest.mouseDClick(blank.view("data_view").viewport(), LEFT, pos=blank.spot("data_view", (1, 1)))
    assert data(blank).y.tolist() == [-1, 1]
    blank.settle().point_at("data_view", (-1, 0))
    blank.press("X")
    assert data(blank).y.tolist() == [-1, -1]
    blank.click("data_view", (1, 1), RIGHT)
    np.testing.assert_allclose(data(blank).x, [(-1, 0)], atol=0.03)


def test_deleting_a_point_does_not_pass_the_pointer_on_to_the_next(blank):
    for point in ((1, 1), (-1, 0)):
        blank.click("data_view", point)
    blank.settle().point_at("data_view", (1, 1))
    blank.click("data_view", (1, 1), RIGHT)
    blank.settle().press("Delete")
    assert len(data(blank)) == 1 and blank.frame.hovered is None


def test_spray_erase_and_clear_are_one_entry_each(blank):
    blank.push("Tool: spray")
    blank.drag("data_view", (-2, 1), (-1, 1), (0, 1), (2, 1))
    sprayed = len(data(blank))
    assert sprayed >= 6 and np.abs(data(blank).x[:, 1] - 1).max() < 2
    blank.push("Tool: erase")
    blank.drag("data_view", *data(blank).x[:2])
    assert 0 < len(data(blank)) < sprayed
    blank.push("Clear all points")
    assert len(blank.document.history.past) == 3


def test_with_one_feature_the_height_of_a_click_gives_the_class_or_the_target(open_scenes):
    labelled = open_scenes(gdviz.from_arrays([0, 1], [1, -1]))
    labelled.click("data_view", (0.5, 0.2))
    assert data(labelled).y[-1] == -1
    fitted = open_scenes(gdviz.from_arrays([0, 4], [0.0, 8.0]))
    fitted.click("data_view", (1, 5))
    np.testing.assert_allclose([data(fitted).x[-1, 0], data(fitted).y[-1]], [1, 5], atol=0.05)


def test_the_plotted_features_are_chosen_and_swap(open_scenes):
    user = open_scenes(gdviz.from_arrays(np.eye(3), [1, -1, 1]))
    user.control("Feature up").choose(2)
    assert user.scene.view.features == (0, 2)
    user.control("Feature across").choose(2)
    assert user.scene.view.features == (2, 0)


def test_the_table_takes_exact_values_and_refuses_nonsense(user):
    user.control("Data view").choose("table")
    model = user.settle().view("table_view").model()
    assert model.setData(model.index(0, 1), "−1,25")
    assert model.setData(model.index(44, 0), "1/8")
    assert data(user).x[0, 1] == -1.25 and data(user).x[44, 0] == 0.125
    before = user.settle().scene
    for column, text in ((0, "abc"), (0, "1e200"), (2, "7")):
        assert not model.setData(model.index(3, column), text)
        assert user.message and user.scene is before
    table = user.view("table_view")
    table.selectRow(2)
    table.setFocus()
    QTest.keyClick(table, Qt.Key.Key_Delete)
    np.testing.assert_array_equal(data(user).x, np.delete(before.problem.data.x, 2, 0))


def test_the_table_never_edits_rows_that_have_just_gone(user):
    user.document.set_view(data="table")
    table = user.settle().view("table_view")
    table.selectRow(2)
    user.control("Clear all points").click()
    assert table.model().rowCount() == 1
    QTest.keyClick(table, Qt.Key.Key_Delete)
    assert not len(data(user))


@pytest.mark.parametrize("control", ["Step size of run 1", "Name of run 1"])
@pytest.mark.parametrize("solver", ["adam", "gd"])
def test_what_is_half_typed_stays_out_of_the_next_scene(open_scenes, solver, control):
    first, second = (
        gdviz.from_arrays([1, 2], [1, -1], solver=name, label=label)
        for name, label in (("gd", "One"), (solver, "Two"))
    )
    user = open_scenes(first, second)
    box = user.control(control)
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "7")
    user.document.go_to(1)
    user.window.card_grid.setFocus()
    assert user.settle().scene.runs == second.runs
    cards = user.window.findChildren(RunCard)
    assert [card for card in cards if card.isVisible()] == user.window.sidebar.cards


def test_a_box_that_an_edit_takes_away_enters_nothing(user):
    box = user.control("Step size of run 1")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "7")
    user.document.edit(lambda scene: scene.replace(runs=(gdviz.Run("adam"),)))
    assert user.settle().scene.runs[0].step_size is None


def test_dragging_the_start_on_a_slice_changes_only_the_weights_shown(open_scenes):
    x = np.random.default_rng(0).normal(size=(30, 3))
    user = open_scenes(gdviz.from_arrays(x, x @ [1, -1, 2.0], start=[5, 0, 0, 7]))
    user.drag("surface_view", (0, 0), (0.2, -0.2), (0.5, -0.8))
    np.testing.assert_allclose(user.scene.start, (5, 0.5, -0.8, 7), atol=0.02)
    assert len(user.document.history.past) == 1


def test_a_slider_drag_is_one_entry_and_snaps_to_one_over_l(user):
    dial = user.control("Step size of run 1 slider").parent()
    safe = 1 / gdviz.run(user.scene).analysis.L
    at = round(dial.slider._x_of(dial.number.span.position(safe)))
    user.drag_pixels(dial.slider, QPoint(15, 10), QPoint(30, 10), QPoint(at, 10))
    assert user.scene.runs[0].step_size == pytest.approx(safe, rel=1e-12)
    assert len(user.document.history.past) == 1


def test_a_tiny_typed_step_is_kept_and_a_bad_one_is_refused(user):
    user.type_into("Step size of run 1", "1e-7")
    assert user.scene.runs[0].step_size == 1e-7
    user.type_into("Step size of run 1", "-3")
    assert user.scene.runs[0].step_size == 1e-7 and "step_size" in user.message
    assert user.control("Step size of run 1").value() == 1e-7


def test_the_automatic_step_follows_the_data(user):
    user.push("Automatic step size of run 1")
    user.drag("data_view", data(user).x[0], (0, 3), (4, -3))
    shown = user.settle().control("Step size of run 1").value()
    assert shown == pytest.approx(1 / gdviz.run(user.scene).analysis.L)


def test_toggling_the_intercept_resizes_the_start_in_the_same_entry(user):
    user.control("Intercept").click()
    assert user.scene.start == (0, 2.6, -1.2)
    user.press("Ctrl+Z")
    assert user.scene.start == (2.6, -1.2) and not user.scene.problem.intercept


def test_pan_and_zoom_make_no_undo_entry_and_recompute_no_run(user):
    traces, (left, right) = user.frame.results.traces, user.view("surface_view").mapping.window[0]
    user.drag("surface_view", (0, 2), (0.5, 2), (1, 2))
    assert user.settle().frame.results.traces == traces and not user.document.history.past
    assert user.frame.results.contour_map.xs[[0, -1]] == pytest.approx(
        (left - 1, right - 1), abs=0.05
    )
    user.press("F")
    assert user.settle().view("surface_view").mapping.window[0] == pytest.approx((left, right))


def test_own_points_survive_a_visit_to_other_problems(blank):
    blank.click("data_view", (1, 1))
    points, source = data(blank), blank.control("Data or function")
    for other in (
        ("function", "rosenbrock"),
        ("generator", "line"),
        ("dataset", "iris"),
        ("shelved", ""),
    ):
        source.choose(other)
        assert blank.settle().view("data_view").isVisible() == (other[0] != "function")
    assert data(blank) == points


def test_a_formula_is_applied_as_it_is_typed_and_a_mistake_is_pointed_at(user):
    user.control("Data or function").choose(("formula", ""))
    user.type_into("Formula", "(x-1)^2 + 2y^2")
    assert user.settle().frame.results.facts.minimizer == pytest.approx([1, 0], abs=1e-9)
    user.control("Formula").setFocus()
    QTest.keyClicks(user.control("Formula"), " + )")
    assert user.scene.problem.formula.strip() == "(x-1)^2 + 2y^2"
    assert "column 18" in user.control("Mistake in the formula").text()
