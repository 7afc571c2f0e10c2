"""Fitting by hand, round values, and the ranges of axes."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest

import gdviz
from gdviz.common.errors import InputError
from gdviz.scene.first import blank_scene
from gdviz.ui.controls.range_box import typed_range
from tests.ui.driver import LEFT
from tests.ui.monkey import pinch

LINE = gdviz.Dataset([0, 1, 2, 3, 4], [1, 3.5, 4, 7, 9])
CLASSES = gdviz.Dataset([(0, 0), (1, 3), (4, 1), (5, 4), (2, 0)], [-1, 1, -1, 1, 1])


def score(user, *x):
    fit = user.scene.problem.objective()
    return (fit.train.features(np.array([x], dtype=float)) @ user.scene.start).item()


def wheel(plot, at, pixels=(0, 0), phase=Qt.ScrollPhase.NoScrollPhase):
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    plot.wheelEvent(QWheelEvent(at, at, QPoint(*pixels), QPoint(0, 120), *keys, phase, False))


@pytest.mark.parametrize("standardize", [False, True])
def test_a_regression_line_is_shifted_and_turned(open_scenes, standardize):
    fit = gdviz.Fit(LINE, "squared", standardize=standardize)
    user = open_scenes(gdviz.Scene(fit, start=(2.0, 0.0)))
    user.drag("data_view", (2, 2), (2, 3), (2, 5.5))
    assert (score(user, 0), score(user, 4)) == pytest.approx((5.5, 5.5), abs=0.1)
    user.settle().drag("data_view", (3.6, 5.5), (3.6, 7), (4, 8))
    assert (score(user, 2), score(user, 4)) == pytest.approx((5.5, 8), abs=0.1)
    frame = user.settle().frame
    loss = np.mean([(score(user, x) - y) ** 2 / 2 for [x], y in zip(LINE.x, LINE.y, strict=True)])
    texts = [getattr(s, "text", "") for s in user.view("data_view").pointer_shapes(frame)]
    [shown] = [text for text in texts if text.startswith("Your fit")]
    assert float(shown.split("= ")[1]) == pytest.approx(loss, rel=1e-3)
    assert user.scene.fit.data == LINE and len(user.document.history.past) == 2


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [False, True])
def test_a_boundary_follows_the_pointer(open_scenes, intercept, standardize):
    fit = gdviz.Fit(CLASSES, intercept=intercept, standardize=standardize)
    user = open_scenes(gdviz.Scene(fit, view=gdviz.View(playhead=0)))
    user.press("K")
    hand = user.settle().view("data_view").hand
    pivot, *ends = hand.line().handles()
    user.drag("data_view", max(ends, key=lambda end: end[0]), (4, 2.5), (3.5, 3.5))
    assert (score(user, *pivot), score(user, 3.5, 3.5)) == pytest.approx((0, 0), abs=0.1)
    assert score(user, 0, 4) > 1
    if intercept:
        user.settle().drag("data_view", hand.line().handles()[0], (2, 2), (1, 2))
        assert score(user, 1, 2) == pytest.approx(0, abs=0.1)


def test_a_click_on_the_line_still_places_a_point(open_scenes):
    user = open_scenes(gdviz.Scene(gdviz.Fit(LINE, "squared"), start=(2.0, 0.0)))
    user.click("data_view", (3, 2))
    assert (len(user.scene.fit.data), user.scene.start) == (6, (2, 0))


def test_points_snap_to_round_values(open_scenes):
    user = open_scenes(blank_scene())
    spot = user.spot("data_view", (1, -2)) + QPoint(2, -2)
    QTest.mouseClick(user.view("data_view").viewport(), LEFT, pos=spot)
    assert user.scene.fit.data.x.tolist() == [[1, -2]]


@pytest.mark.parametrize("text", ["−2 to 3.5", "-2, 3.5", "-2,3.5", "[3,5; -2]", "-2..3.5"])
def test_a_range_is_read_as_people_write_it(text):
    assert typed_range(text) == (-2, 3.5)


@pytest.mark.parametrize("text", ["", "1", "1 2 3", "a to b"])
def test_what_is_no_range_is_refused(text):
    with pytest.raises(InputError):
        typed_range(text)


@pytest.mark.parametrize("name", ["data_view", "surface_view"])
def test_one_axis_is_typed_or_zoomed_alone(user, name):
    plot = user.view(name)
    up, below = plot.mapping.window[1], QPoint(plot.width() // 2, plot.height() - 4)
    QTest.mouseDClick(plot.viewport(), LEFT, pos=below)
    user.type_into("Range across", "-20 to 30")
    assert user.settle() and plot.mapping.window == ((-20, 30), up)
    wheel(plot, QPointF(4, 60))
    user.settle()
    assert plot.mapping.window[0] == (-20, 30)
    assert np.ptp(plot.mapping.window[1]) == pytest.approx(0.85 * np.ptp(up))


def test_two_fingers_pan_and_a_pinch_zooms(user):
    plot, at = user.view("data_view"), QPointF(200, 100)
    point, size = plot.mapping.data(at), np.ptp(plot.mapping.window, axis=1)
    wheel(plot, at, (30, 10), Qt.ScrollPhase.ScrollUpdate)
    user.settle()
    np.testing.assert_allclose(plot.mapping.pixels(point), (230, 110))
    pinch(plot, at, 1.0)
    user.settle()
    np.testing.assert_allclose(np.ptp(plot.mapping.window, axis=1), size / 2)


def test_an_edit_that_takes_the_minimum_out_of_view_offers_to_refit(user):
    plot = user.view("surface_view")
    user.document.set_view(surface_x=(50.0, 51.0), surface_y=(50.0, 51.0))
    assert not user.settle().message
    fit = gdviz.Fit(LINE.replace(y=100 * LINE.y), "squared", l2=1e4, penalize_intercept=True)
    user.document.edit(lambda _: gdviz.Scene(fit), anew=True)
    user.settle().type_into("Penalty L2", "0")
    assert "out of view" in user.settle().message
    user.push("Act on the message")
    minimizer = user.settle().frame.results.facts.minimizer
    assert plot.mapping.inside(plot.mapping.pixels(minimizer))


def test_a_pan_that_loses_the_points_says_how_to_get_them_back(open_scenes):
    fit = gdviz.Fit(gdviz.Dataset([[1.0], [2.0], [3.0]], [1.0, 2.0, 3.0]), "squared")
    user = open_scenes(gdviz.Scene(fit, view=gdviz.View(data_x=(0, 10), data_y=(0, 10))))
    user.drag("data_view", (2, 8), (2.5, 8), (3, 8))
    assert user.settle().scene.view.data_x[0] < 0 and not user.message
    user.drag("data_view", (8, 8), (5, 8), (1, 8))
    assert "Press F" in user.settle().message


def test_the_map_follows_the_first_points_and_then_keeps_offering(open_scenes):
    fit = gdviz.Fit(gdviz.Dataset([[-2.0]], [-1.0]), "squared")
    view = gdviz.View(data_x=(-3, 3), data_y=(-10, 10))
    user = open_scenes(gdviz.Scene(fit, view=view))
    plot = user.view("surface_view")
    for point in [(-1, 0), (1, 2)]:
        user.click("data_view", point)
        minimizer = user.settle().settle().frame.results.facts.minimizer
        assert plot.mapping.inside(plot.mapping.pixels(minimizer)) and not user.message
    for point in [(0, 9), (-0.5, 9)]:
        user.window.status.dismiss()
        user.click("data_view", point)
        assert "minimum is now out of view" in user.settle().message
    user.push("Act on the message")
    user.settle().press("K")
    user.settle().drag("data_view", (0, 0), (0, -2), (0, -8))
    assert "Your fit is now out of view" in user.settle().message


@pytest.mark.parametrize(("steps", "step_size"), [(5, 0.1), (20, 0.02), (200, None)])
def test_add_l2_puts_the_minimiser_in_view(open_scenes, steps, step_size):
    fit = gdviz.Fit(gdviz.Dataset([(1, 2), (2, 1), (-1, -1)], [1, 1, -1]), intercept=False)
    scene = gdviz.Scene(fit, steps=steps, runs=(gdviz.Run(step_size=step_size),))
    plot = open_scenes(scene).view("surface_view")
    [remedy] = gdviz.run(scene).runs[0].verdict.remedies
    minimizer = gdviz.run(remedy.apply(scene)).analysis.minimizer
    assert plot.mapping.inside(plot.mapping.pixels(minimizer))


def test_no_value_is_read_out_for_where_a_dragged_start_was(user):
    view, start = user.view("surface_view"), user.scene.start
    user.point_at("surface_view", start)
    user.until(lambda: view.pointer_shapes(user.frame))
    user.drag("surface_view", start, (1, 1), (0, 1))
    assert user.settle().scene.start != start
    assert not view.pointer_shapes(user.frame)


def test_a_click_on_a_button_or_a_slider_finishes_typing(user):
    def type_step(text):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)

    box = user.control("Step size of run 1")
    type_step("0.25")
    user.push("Step forward (→)")
    assert user.scene.runs[0].step_size == 0.25
    type_step("0.125")
    user.push("Step size of run 1 slider")
    assert box.value() == user.settle().scene.runs[0].step_size != 0.125


def test_text_that_is_no_number_is_refused_once_it_is_entered(user):
    box, before = user.control("Penalty L2"), user.scene
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "1e-")
    assert "not a number" not in user.message
    QTest.keyClicks(box, "x\r")
    assert "“1e-x” is not a number" in user.message
    assert user.scene == before and box.text() == "0.02"


def test_a_point_that_is_too_far_out_is_refused_with_a_message(user):
    before = user.scene.fit.data
    user.document.set_view(data_x=(-1e200, 1e200))
    user.settle().click("data_view", (5e199, 3))
    assert "must lie within" in user.message
    user.window.status.dismiss()
    user.settle().drag("data_view", before.x[0], (3e199, 0), (5e199, 0))
    assert "must lie within" in user.message
    assert user.settle().scene.fit.data == before
