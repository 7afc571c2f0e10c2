"""What the window is given to draw."""

import numpy as np
import pytest

import gdviz
from gdviz.live.results import Request
from gdviz.live.workbench import Workbench
from gdviz.scene.edits import with_points, with_problem, with_run, with_view
from gdviz.scene.first import welcome_scene
from gdviz.theory.basins import LEAVES


def finished(scene, **view):
    return Workbench().finished(Request(with_view(scene, **view)))


def test_the_relief_is_the_penalised_objective_on_a_slice_through_the_minimiser():
    results = finished(with_problem(welcome_scene(), intercept=True, l1=0.05))
    contour_map, best, data = (
        results.contour_map,
        results.facts.minimizer,
        results.scene.problem.data,
    )
    for i, j in ((0, 0), (100, 30), (255, 200)):
        w = np.array([contour_map.xs[j], contour_map.ys[i]])
        loss = np.logaddexp(0, -data.y * (data.x @ w + best[0])).mean()
        assert contour_map.values[i, j] == pytest.approx(
            loss + 0.01 * w @ w + 0.05 * np.abs(w).sum()
        )


def test_ranges_hold_still_through_edits_until_a_refit_is_asked_for():
    workbench, scene = Workbench(), welcome_scene()
    first = workbench.finished(Request(scene))
    far = scene.replace(start=(40, 40))
    assert workbench.finished(Request(far)).fitted == first.fitted
    assert workbench.finished(Request(far, framing=1)).fitted[0][1] > 40


def test_a_sketch_of_a_costly_curve_comes_first_and_the_whole_curve_after():
    x = np.random.default_rng(0).normal(size=(10_000, 1))
    scene = with_view(
        gdviz.from_arrays(x, np.sign(np.sin(9 * x[:, 0])), tolerance=0), measure="loss"
    )
    curves = [results.curves[0] for results in Workbench().results(Request(scene))]
    truth = gdviz.run(scene).runs[0].loss
    assert len(curves) > 1 and len(curves[-1].steps) == len(truth)
    for curve in curves:
        np.testing.assert_allclose(curve.values, truth[curve.steps])


def test_the_test_curve_is_the_loss_of_the_held_out_rows():
    results = finished(with_problem(welcome_scene(), test_fraction=0.25), measure="loss")
    data, held_out = results.scene.problem.data, results.objective.train.held_out
    margins = data.y[held_out] * (results.selected.w @ data.x[held_out].T)
    np.testing.assert_allclose(
        results.curves[0].test_values, np.logaddexp(0, -margins).mean(axis=1)
    )


def test_the_cloud_is_of_other_seeds_and_the_average_is_the_running_mean():
    scene = welcome_scene()
    results = finished(scene, selected=2, overlays=("average", "cloud"))
    np.testing.assert_array_equal(results.cloud.w[2], gdviz.run(scene.replace(seed=3)).runs[2].w)
    np.testing.assert_allclose(results.average.w[30], results.selected.w[:31].mean(axis=0))


def test_shrink_marks_the_minimiser_that_it_really_aims_at():
    scene = gdviz.from_arrays([1, 2], [1.0, 3.0], intercept=False, step_size=0.1, shrink=0.05)
    assert finished(scene).guidance[0].aim == pytest.approx([3.5 / (2.5 + 0.5)])


def with_data(scene, change):
    return with_points(scene, change(scene.problem.data))


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.with_example(3, [2.0, -1.0], data.y[3]),
        lambda data: data.with_example(3, data.x[3], -data.y[3]),
        lambda data: data.with_added([[9.0, 9.0]], [-1.0]),
        lambda data: data.without([len(data) - 1]),
    ],
)
def test_the_first_surface_after_editing_one_of_many_points_is_not_an_estimate(change):
    random = np.random.default_rng(0)
    x = random.normal(size=(5000, 2))
    scene = gdviz.from_arrays(x, np.sign(x[:, 0] + random.normal(size=5000)), intercept=False)
    workbench = Workbench()
    workbench.finished(Request(scene))
    scene = with_data(scene, change)
    shown, data = next(workbench.results(Request(scene))).contour_map, scene.problem.data
    points = np.column_stack([shown.xs, shown.ys])
    truth = np.logaddexp(0, -data.y * (points @ data.x.T)).mean(axis=1)
    np.testing.assert_allclose(np.diag(shown.values), truth, rtol=2e-5)


def test_moving_a_point_whose_term_swamped_the_sum_leaves_no_rounding_behind():
    scene = with_problem(welcome_scene(), loss="exponential", l2=0.0)
    scene = with_view(scene, surface_x=(-3, 3), surface_y=(-3, 3), equal_aspect=False)
    workbench = Workbench()
    workbench.finished(Request(with_data(scene, lambda data: data.with_added([[30, 30]], [1]))))
    shown, data = next(workbench.results(Request(scene))).contour_map, scene.problem.data
    truth = np.exp(-data.y * (np.column_stack([shown.xs, shown.ys]) @ data.x.T)).mean(axis=1)
    np.testing.assert_allclose(np.diag(shown.values), truth, rtol=1e-6)


def test_a_drag_skips_hidden_panes_and_its_release_fills_them_in():
    workbench, scene = Workbench(), with_view(welcome_scene(), maximized="data")
    held = workbench.finished(Request(scene, dragging=True))
    assert np.isnan(held.contour_map.values).all() and not any(held.curves)
    released = workbench.finished(Request(scene))
    assert np.isfinite(released.contour_map.values).all() and all(released.curves)


def test_basins_follow_the_step_size_at_once_and_outlast_a_move_of_the_start():
    wells = gdviz.Function("(x^2 - 1)^2 + y^2")
    scene = gdviz.Scene(wells, start=(0.5, 1), steps=100, runs=(gdviz.Run(step_size=0.02),))
    ranges = {"surface_x": (-2, 2), "surface_y": (-2, 2), "equal_aspect": False}
    workbench, scene = Workbench(), with_view(scene, overlays=("basins",), **ranges)
    fine = workbench.finished(Request(scene)).basins
    assert (np.sign(fine.points[fine.ends][..., 0]) == np.sign(fine.xs)).all()
    assert next(workbench.results(Request(scene.replace(start=(1, 1))))).basins is fine
    rough = next(workbench.results(Request(with_run(scene, 0, step_size=5.0)))).basins
    assert rough.ends.size < fine.ends.size and (rough.ends == LEAVES).all()


def test_a_network_gets_a_slice_and_its_curves():
    x = np.random.default_rng(0).normal(size=(200, 2))
    data = gdviz.from_arrays(x, np.sign(x[:, 0] * x[:, 1])).problem.data
    scene = gdviz.Scene(gdviz.Fit(data, model=gdviz.Network((4,), "tanh")), steps=20)
    results = finished(scene, measure="loss", overlays=("path", "margin", "bounds", "axes"))
    np.testing.assert_allclose(results.curves[0].values, gdviz.run(scene).runs[0].loss)
    assert results.plane.is_slice and np.isfinite(results.contour_map.values).all()
