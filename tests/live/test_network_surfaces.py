"""A network's slices, and the sweep of its error."""

import numpy as np
import pytest

import gdviz
from gdviz.data.generators import Recipe
from gdviz.engine.plane import principal_plane
from gdviz.engine.surface import grid_points
from gdviz.live.results import Request
from gdviz.live.workbench import Workbench
from gdviz.scene.edits import with_view

DATA = Recipe("moons", 30).generate()


def network(hidden=(4,), **settings):
    runs = gdviz.Run("adam", step_size=0.05), gdviz.Run("gd", step_size=0.5)
    return gdviz.Scene(
        gdviz.Fit(DATA, model=gdviz.Network(hidden), **settings), runs=runs, steps=40
    )


def finished(scene, **view):
    return Workbench().finished(Request(with_view(scene, **view)))


@pytest.mark.parametrize("hidden", [(4,), (12, 12)])
def test_the_default_plane_holds_the_share_of_the_first_two_singular_values(hidden):
    results = finished(network(hidden))
    squares = np.linalg.svd(results.selected.w - results.selected.w[-1], compute_uv=False) ** 2
    assert results.held_motion == pytest.approx(squares[:2].sum() / squares.sum())
    assert finished(network(hidden), weights=(1, 2)).held_motion is None


@pytest.mark.parametrize("points", [1, 2, 5])
def test_a_path_that_hardly_moves_still_gets_a_plane(points):
    plane = principal_plane(np.outer(np.arange(points), np.ones(50)))
    assert plane.axes @ plane.axes.T == pytest.approx(np.eye(2))


def test_the_interpolated_map_is_close_to_the_loss():
    results = finished(network((12, 12), l2=0.01))
    drawn = results.contour_map
    truth = results.objective.values(grid_points(drawn.plane, drawn.xs, drawn.ys))
    assert drawn.final and drawn.values.ravel() == pytest.approx(truth, rel=0.01)


def test_the_plane_follows_a_new_run_but_not_under_the_hand():
    bench, scene = Workbench(), network()
    first = bench.finished(Request(scene)).plane.axes
    assert (bench.finished(Request(scene.replace(seed=5), holding=True)).plane.axes == first).all()
    assert bench.finished(Request(scene.replace(seed=5))).held_motion == pytest.approx(
        finished(scene.replace(seed=5)).held_motion
    )


def test_the_line_between_two_runs_ends_at_their_losses():
    line, runs = finished(network(), between=(1, 0)).between, gdviz.run(network()).runs
    ends = np.interp([1, 0], line.shares, line.values)
    assert ends == pytest.approx([run.loss[-1] for run in runs])
    assert finished(network(), between=(0, 2)).between is None


def test_error_against_degree_is_that_of_least_squares():
    data = Recipe("sine", 40).generate()
    scene = gdviz.Scene(gdviz.Fit(data, "squared", test_fraction=0.5), steps=1)
    results = finished(scene, surface="sweep", sweep="degree")
    held, x = results.objective.train.held_out, data.x[:, 0]
    for degree in (1, 3, 7):
        misses = np.polyval(np.polyfit(x[~held], data.y[~held], degree), x) - data.y
        found = results.errors.train[degree - 1], results.errors.test[degree - 1]
        assert found == pytest.approx([np.sqrt(np.mean(misses[on] ** 2)) for on in (~held, held)])


def test_error_against_width_retrains_the_selected_run():
    errors = finished(network(), surface="sweep", sweep="width", selected=1).errors
    fit, w = network((6,)).problem.objective(), gdviz.run(network((6,))).runs[1].w[-1]
    assert errors.train[errors.values == 6] == pytest.approx([fit.mistakes(w, DATA).mean()])
