"""What each picture says, read from its shapes with no window."""

import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest

import gdviz
from gdviz.files.lessons import lesson_paths
from gdviz.live.moment import Moments
from gdviz.live.results import Request
from gdviz.live.workbench import Workbench
from gdviz.pictures.chart import Chart
from gdviz.pictures.convergence import ConvergencePicture
from gdviz.pictures.data import DataPicture
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Page
from gdviz.pictures.predicted import PredictedPicture
from gdviz.pictures.predictions import Predictions
from gdviz.pictures.shapes import Arrow, Caption, Image, Label, Landmark, Line, Markers
from gdviz.pictures.surface import SurfacePicture
from gdviz.pictures.ticks import ticks
from gdviz.pictures.weights import WeightsPicture
from gdviz.scene.edits import with_view
from gdviz.scene.first import welcome_scene

PICTURES = [SurfacePicture, DataPicture, PredictedPicture, WeightsPicture, ConvergencePicture]


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def frames(scene, *times):
    results = Workbench().finished(Request(scene))
    moments = (Moments().at(results.selected, time, scene.view) for time in times)
    return [Frame(results, scene.view, *pair) for pair in zip(times, moments, strict=True)]


def drawn(picture, frame):
    return picture.draw(frame, Page(picture.axes(frame, 4 / 3).window, (640, 480)))


def shapes(drawing, kind):
    every = [*drawing.under, *(s for layer in drawing.still for s in layer), *drawing.moving]
    return [shape for shape in every if isinstance(shape, kind)]


def test_pictures_need_no_qt():
    modules = "surface, sweep, data, predicted, weights, convergence"
    script = (
        f"import sys; from gdviz.pictures import {modules}; assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("kind", PICTURES)
def test_playing_changes_no_still_layer_and_no_trail(kind):
    picture, scene = kind(), with_view(welcome_scene(), overlays=("arrows", "field"))
    early, late = (drawn(picture, frame) for frame in frames(scene, 2, 30))
    assert early.still and all(a is b for a, b in zip(early.still, late.still, strict=True))
    assert all(a is b for (a, _), (b, _) in zip(early.trails, late.trails, strict=True))


def test_heads_and_boundaries_are_those_of_the_runs():
    [frame] = frames(scene := welcome_scene(), 7)
    heads = {mark.color: mark.point for mark in shapes(drawn(SurfacePicture(), frame), Landmark)}
    lines = {line.color: line.points for line in shapes(drawn(DataPicture(), frame), Line)}
    for index, run in enumerate(gdviz.run(scene).runs):
        assert heads[f"run{index}"] == pytest.approx(run.w[7])
        ends = lines[f"run{index}"][np.isfinite(lines[f"run{index}"][:, 0])]
        assert ends @ run.w[7] == pytest.approx([0, 0], abs=1e-9)


def test_mistakes_are_ringed():
    [frame] = frames(scene := welcome_scene(), 6)
    data, w = scene.problem.data, gdviz.run(scene).runs[0].w[6]
    [rings] = [m for m in shapes(drawn(DataPicture(), frame), Markers) if m.marker.fill is None]
    np.testing.assert_array_equal(rings.points, data.x[data.y * (data.x @ w) <= 0])
    assert len(rings.points) == frame.results.objective.mistakes(w, data).sum() > 0


@pytest.mark.parametrize("classes", [2, 3, 10])
def test_the_field_and_borders_of_any_model_are_its_winners(classes):
    """The model is nearest centre, whose borders are equally far from the two nearest."""
    centres = np.random.default_rng(classes).uniform(-2, 2, (classes, 2))

    def distances(x):
        return np.linalg.norm(centres[:, None] - x, axis=2)

    chart, window = Chart(welcome_scene().problem, (0, 1)), ((-3, 3), (-3, 3))
    fit = Mock(linear=None, dimension=1, predictor=lambda x: lambda w: -(distances(x) ** 2))
    model = Predictions(chart, fit, window)
    scores = model.scores(np.zeros(1))
    field, border = model.field(scores), model.line(scores)
    nodes = np.dstack(np.meshgrid(field.xs, field.ys)).reshape(-1, 2)
    np.testing.assert_array_equal(field.which.ravel(), distances(nodes).argmin(axis=0))
    assert len(field.ramps) == classes
    border = border[np.isfinite(border[:, 0])]
    nearest = np.sort(distances(border), axis=0)
    assert (nearest[1] - nearest[0]).max() < 0.06
    changes = np.diff(field.which, axis=1) != 0
    for node in nodes.reshape(*field.which.shape, 2)[:, 1:][changes]:
        assert np.linalg.norm(border - node, axis=1).min() < 0.15


def test_the_straight_field_is_the_logistic_probability():
    [frame] = frames(scene := welcome_scene(), 4)
    [field], w = shapes(drawn(DataPicture(), frame), Image), gdviz.run(scene).runs[0].w[4]
    chance = 1 / (1 + np.exp(-np.dstack(np.meshgrid(field.xs, field.ys)) @ w))
    assert field.shades * (2 * field.which - 1) == pytest.approx(2 * chance - 1)


@pytest.mark.parametrize("log_y", [True, False])
def test_a_hidden_future_does_not_shape_the_axis(log_y):
    def window(step_size, time):
        run = gdviz.Run("gd", step_size=step_size)
        scene = gdviz.Scene(gdviz.Function("x^2"), start=[1], steps=200, runs=[run])
        [frame] = frames(with_view(scene, hide_future=True, log_y=log_y), time)
        return ConvergencePicture().axes(frame, 4 / 3).window

    assert window(0.9, 0) == window(1.1, 0) == window(1.1, 1)
    assert window(1.1, 20)[1][1] > window(1.1, 0)[1][1]


def test_the_arrow_of_all_the_data_is_named_for_where_it_points():
    [frame] = frames(with_view(welcome_scene(), selected=2, overlays=("arrows",)), 1)
    [arrow] = [a for a in shapes(drawn(SurfacePicture(), frame), Arrow) if a.dashed]
    assert (arrow.end - arrow.start) @ frame.moment.gradient < 0
    assert arrow.label == "downhill (all data)"


def test_a_well_that_no_run_reached_is_not_called_found():
    [frame] = frames(gdviz.load(lesson_paths()["saddles"])[0], 0)
    labels = {mark.label for mark in shapes(drawn(SurfacePicture(), frame), Landmark)}
    assert labels == {"start", "", "lowest known"}


def test_basins_colour_each_start_by_the_well_that_it_falls_into():
    run = gdviz.Run("gd", step_size=0.02)
    scene = gdviz.Scene(gdviz.Function("(x^2 - 1)^2 + y^2"), start=[0.5, 1], steps=400, runs=[run])
    scene = with_view(scene, overlays=("basins",), surface_x=(-2, 2), surface_y=(-1.5, 1.5))
    drawing = drawn(SurfacePicture(), *frames(scene, 0))
    _, basins = shapes(drawing, Image)
    rests = [
        mark
        for mark in shapes(drawing, Markers)
        if mark.marker.symbol == "circle" and mark.marker.size > 20
    ]
    assert [mark.points for mark in rests] == pytest.approx(np.array([(-1, 0), (1, 0)]), abs=1e-3)
    for mark in rests:
        [which] = np.unique(basins.which[:, basins.xs * mark.points[0] > 0])
        assert basins.ramps[which][0].role == mark.marker.fill
    hidden = drawn(SurfacePicture(), *frames(with_view(scene, hide_future=True), 0))
    assert not shapes(hidden, Image)


def test_three_borders_end_where_the_classes_meet():
    fit = gdviz.Fit(gdviz.Dataset([[0, 2], [2, -1], [-2, -1]], [0, 1, 2]), "softmax")
    model = Predictions(Chart(fit, (0, 1)), fit.objective().fit, ((-3, 3), (-2, 2)))
    x, y = np.meshgrid(np.linspace(-3, 3, 72) - 0.31, np.linspace(-2, 2, 56) - 0.17)
    border = model.line(np.array([2 * y, 3 * x - y, -x - y]))
    x, y = (border[~np.isnan(border[:, 0])] - (0.31, 0.17)).T
    _, second, first = np.sort([2 * y, 3 * x - y, -x - y], axis=0)
    assert first == pytest.approx(second, abs=1e-9)
    assert np.count_nonzero(np.hypot(x, y) < 1e-9) == 3


@pytest.mark.parametrize("kind", [DataPicture, SurfacePicture])
def test_every_run_is_named_beside_its_line(kind):
    scene = welcome_scene()
    labels = shapes(drawn(kind(), *frames(scene, 5)), Label)
    assert {label.text.partition(",")[0] for label in labels} >= set(scene.run_names)


def test_a_shared_step_size_is_said_once_and_momentum_tells_the_runs_apart():
    runs = [gdviz.Run("gd", step_size=0.1), gdviz.Run("momentum", step_size=0.1, beta=0.5)]
    scene = gdviz.Scene(gdviz.Function("x^2 + 3y^2"), start=[1, 1], runs=runs)
    texts = {s.text for s in shapes(drawn(SurfacePicture(), *frames(scene, 5)), Label | Caption)}
    assert texts == {"GD", "Momentum, β = 0.5", "α = 0.1 for every run", "x", "y"}


def test_a_goal_far_below_the_curve_is_drawn_in_view():
    run, goal = gdviz.Run("gd", step_size=0.01), gdviz.Goal("gap", below=1e-6)
    scene = gdviz.Scene(gdviz.Function("x^2"), start=[1], steps=10, runs=[run], goal=goal)
    picture, [frame] = ConvergencePicture(), frames(scene, 0)
    [line] = [s for s in shapes(drawn(picture, frame), Line) if s.color == "accent"]
    assert line.points[:, 1] == pytest.approx(-6)
    assert picture.axes(frame, 4 / 3).window[1][0] < -6


@pytest.mark.parametrize("low", np.linspace(-1.99, -1.01, 9))
@pytest.mark.parametrize("decades", [0.7, 1.2, 1.6, 1.9, 2.5])
def test_a_log_axis_has_enough_numbers_to_read_its_scale(low, decades):
    assert len(ticks(low, low + decades, 300, log=True).values) >= 2


def test_a_spike_in_the_loss_is_in_view_and_an_explosion_is_not():
    def top_and_peak(scene):
        [frame] = frames(scene := with_view(scene, measure="loss", log_y=False), 0)
        top = ConvergencePicture().axes(frame, 4 / 3).window[1][1]
        return top, gdviz.run(scene).runs[0].loss.max()

    top, peak = top_and_peak(gdviz.load("softmax")[-1])
    assert peak < top
    bowl, run = gdviz.Function("x^2 + 10y^2"), gdviz.Run("gd", step_size=0.15)
    top, peak = top_and_peak(gdviz.Scene(bowl, start=[1, 0.01], steps=20, runs=[run]))
    assert top < 5 < peak


def test_a_run_that_is_out_of_view_is_named_at_the_edge():
    runs = [gdviz.Run("gd", step_size=1.5, label="Wild"), gdviz.Run("gd", step_size=0.1)]
    scene = gdviz.Scene(gdviz.Function("x^2 + y^2"), start=[1, 1], steps=10, runs=runs)
    scene = with_view(scene, surface_x=(-3, 3), surface_y=(-3, 3))
    for frame, name in zip(frames(scene, 1, 10), ("", "Wild"), strict=True):
        names = {m.color: m.label for m in shapes(drawn(SurfacePicture(), frame), Landmark)}
        assert (names["run0"], names["run1"]) == (name, "")
