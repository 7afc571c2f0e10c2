"""Gliding, fading and what is named on the surface."""

from dataclasses import replace

import numpy as np
import pytest

import gdviz
from gdviz.pictures.convergence import ConvergencePicture
from gdviz.pictures.data import DataPicture
from gdviz.pictures.losses import LossesPicture
from gdviz.pictures.motion import speed_at, times_across
from gdviz.pictures.shapes import Area, Arrow, Caption, Label, Landmark, Line, Markers
from gdviz.pictures.surface import SurfacePicture
from gdviz.scene.edits import with_view
from gdviz.scene.first import welcome_scene
from gdviz.scene.view import View
from tests.pictures.test_pictures import drawn, frames, quiet_numpy, shapes  # noqa: F401

LINE = gdviz.Dataset([[1, 0], [0, 1], [1, 1], [2, 1]], [2, 1, 3.5, 4])


def bowl(formula="x^2 + 3*y^2", solver="momentum", **view):
    runs = [gdviz.Run(solver, step_size=0.1)]
    return with_view(
        gdviz.Scene(gdviz.Function(formula), start=[2, 1], steps=20, runs=runs), **view
    )


def head(frame):
    [mark] = [m for m in shapes(drawn(SurfacePicture(), frame), Landmark) if m.color == "run0"]
    return mark.point


def test_the_head_glides_while_the_numbers_stay_an_iterates():
    [frame], w = frames(scene := bowl(speed=10), 3), gdviz.run(scene).runs[0].w
    moving = replace(frame, partway=0.25)
    assert head(moving) == pytest.approx(0.75 * w[3] + 0.25 * w[4])
    assert moving.weights[0] == pytest.approx(w[3]) and moving.steps == [3]
    assert head(replace(frame, partway=-0.5)) == pytest.approx((w[2] + w[3]) / 2)


def test_slowly_the_arrows_grow_in_turn_and_then_the_dot_moves():
    [frame], w = frames(scene := bowl(speed=1, overlays=("arrows",)), 3), gdviz.run(scene).runs[0].w
    first, both, late = (replace(frame, partway=share) for share in (0.1, 0.4, 0.8))
    arrows = [shapes(drawn(SurfacePicture(), one), Arrow) for one in (first, both, late)]
    assert [[a.color for a in some] for some in arrows[:2]] == [
        ["carried"],
        ["carried", "downhill"],
    ]
    assert arrows[1][1].end != pytest.approx(w[4]) and arrows[2][1].end == pytest.approx(w[4])
    assert head(both) == pytest.approx(w[3]) and head(late) != pytest.approx(w[3])


def test_on_a_log_axis_each_decade_takes_as_long():
    view = View(speed=1000, log_x=True)
    assert times_across(view, 9999, 5) == pytest.approx([0, 9, 99, 999, 9999])
    times = np.linspace(0, 9999, 200_001)
    assert np.trapezoid(1 / speed_at(view, times, 9999), times) == pytest.approx(9.999, rel=1e-3)


def test_a_run_that_waits_for_its_batch_is_a_staircase():
    runs = [gdviz.Run("gd", step_size=0.05), gdviz.Run("sgd", step_size=0.05)]
    scene = gdviz.Scene(gdviz.Fit(LINE, "squared"), steps=40, clock="examples", runs=runs)
    trails = {t.color: t for t, _ in drawn(ConvergencePicture(), *frames(scene, 0)).trails}
    assert (np.diff(trails["run0"].points, axis=0) == 0).any(axis=1).all()
    assert not (np.diff(trails["run1"].points, axis=0) == 0).any()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("(x^2 - 1)^2 + (y - 0.3)^2", [(0, 0.3)]), ("x^3 + y^2", []), ("-x^2 - y^2", [])],
)
def test_only_true_saddles_are_named(formula, expected):
    [frame] = frames(bowl(formula, "gd", surface_x=(-2, 2), surface_y=(-1.5, 1.5)), 0)
    named = [s.point for s in shapes(drawn(SurfacePicture(), frame), Label) if s.text == "saddle"]
    np.testing.assert_allclose(np.reshape(named, (-1, 2)), np.reshape(expected, (-1, 2)), atol=1e-8)


def test_the_bands_tile_the_map_and_the_dashed_contour_is_the_iterates():
    [frame] = frames(bowl(), 1)
    drawing, heights = drawn(SurfacePicture(), frame), frame.results.contour_map
    twice = sum(
        np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1])
        for x, y in (band.outline.T for band in shapes(drawing, Area))
    )
    assert twice / 2 == pytest.approx(np.ptp(heights.xs) * np.ptp(heights.ys))
    [level] = [line.points for line in shapes(drawing, Line) if line.dashed]
    level = level[np.isfinite(level[:, 0])]
    assert level**2 @ (1, 3) == pytest.approx(frame.weights[0] ** 2 @ (1, 3), rel=0.01)


def test_a_name_holds_still_in_playback_but_gives_no_hidden_path_away():
    def spots(scene):
        pictures = (drawn(SurfacePicture(), frame) for frame in frames(scene, 2, 9))
        return [s.point for one in pictures for s in shapes(one, Label) if s.style == "bold"]

    np.testing.assert_array_equal(*spots(bowl()))
    w = gdviz.run(bowl()).runs[0].w
    np.testing.assert_allclose(spots(bowl(hide_future=True)), w[[2, 9]])


def test_ista_steps_downhill_and_then_shrinks_by_the_threshold():
    runs = [gdviz.Run("ista", step_size=0.1)]
    scene = gdviz.Scene(
        gdviz.Fit(LINE, "squared", l1=0.5, intercept=False), start=[1, 1], runs=runs
    )
    [frame] = frames(with_view(scene, overlays=("arrows",)), 0)
    downhill, shrink = shapes(drawn(SurfacePicture(), frame), Arrow)
    assert shrink.start == pytest.approx(downhill.end)
    assert shrink.end - shrink.start == pytest.approx([-0.05, -0.05])


@pytest.mark.parametrize("loss", ["logistic", "hinge", "squared", "softmax"])
def test_the_examples_heights_add_up_to_the_loss(loss):
    data = welcome_scene().problem.data
    data = data.replace(y=data.labels) if loss == "softmax" else data
    scene = gdviz.Scene(gdviz.Fit(data, loss), steps=5, runs=[gdviz.Run("gd", step_size=0.005)])
    [frame] = frames(scene, 3)
    marks = [m.points for m in shapes(drawn(LossesPicture(), frame), Markers) if m.marker.fill]
    heights = np.vstack(marks)[:, 1]
    total = heights.mean() if frame.results.objective.fit.mean else heights.sum()
    assert total == pytest.approx(gdviz.run(scene).runs[0].loss[3])


def test_many_mistakes_are_counted_and_not_ringed():
    [frame] = frames(scene := welcome_scene(), 0)
    drawing, data = drawn(DataPicture(), frame), scene.problem.data
    wrong = np.count_nonzero(data.y * (data.x @ scene.start) <= 0)
    assert f"{wrong} mistakes" in [caption.text for caption in shapes(drawing, Caption)]
    assert all(m.marker.fill for m in shapes(drawing, Markers))
