"""The convergence view of a network."""

import numpy as np
import pytest

import gdviz
from gdviz.pictures.convergence import ConvergencePicture
from gdviz.pictures.shapes import Label, Line
from gdviz.pictures.sweep import SweepPicture
from gdviz.scene.edits import with_view
from tests.pictures.test_pictures import drawn, frames, shapes

X = np.linspace(-1, 1, 20)[:, None]


def cubic(*runs, model=None, **settings):
    data = gdviz.Dataset(X, 4 * X[:, 0] ** 3 - 3 * X[:, 0])
    fit = gdviz.Fit(data, "squared", model=model or gdviz.Network((4, 3)), **settings)
    return gdviz.Scene(fit, runs=runs or (gdviz.Run("gd", step_size=0.1),), steps=30)


def labels(frame):
    return [label.text for label in shapes(drawn(ConvergencePicture(), frame), Label)]


@pytest.mark.parametrize("measure", [None, "gap", "distance"])
def test_a_network_is_never_measured_from_a_best(measure):
    (frame,) = frames(with_view(cubic(), measure=measure), 0)
    assert ConvergencePicture().axes(frame, 1).y_title == "loss"


def test_the_test_loss_shows_unasked_and_the_gap_can_still_be_chosen():
    scene = cubic(model=gdviz.Linear(), test_fraction=0.3)
    assert "test" in labels(*frames(scene, 0))
    assert frames(with_view(scene, measure="gap"), 0)[0].results.measure == "gap"


def test_each_layer_has_the_norm_of_its_own_finite_differences():
    (frame,) = frames(with_view(cubic(), measure="layers"), 0)
    f, w = frame.results.objective, frame.results.selected.w[7]
    slopes = np.array([f.value(w + h) - f.value(w - h) for h in 1e-6 * np.eye(len(w))]) / 2e-6
    expected = [np.linalg.norm(part) for part in np.split(slopes, [8, 23])]
    assert frame.results.curves[0].by_layer[:, 7] == pytest.approx(expected, rel=1e-6)
    assert labels(frame) == ["layer 1", "layer 2", "output"]


def test_only_runs_with_an_edge_of_stability_get_its_line():
    runs = [gdviz.Run(name, step_size=0.1) for name in ("gd", "momentum", "adam", "sgd")]
    (frame,) = frames(with_view(cubic(*runs), measure="sharpness"), 0)
    assert [text for text in labels(frame) if "/α" in text] == ["2/α = 20", "3.8/α = 38"]
    dashed = [line for line in shapes(drawn(ConvergencePicture(), frame), Line) if line.dashed]
    assert [line.points[0, 1] for line in dashed] == pytest.approx([20, 38])


def test_a_sweep_of_step_sizes_shows_the_loss_itself():
    (frame,) = frames(with_view(cubic(), surface="sweep"), 0)
    axes, lowest = SweepPicture().axes(frame, 1), frame.results.sweep.losses.min()
    assert axes.y_title == "final loss"
    assert lowest / 10 < 10 ** axes.window[1][0] <= lowest
