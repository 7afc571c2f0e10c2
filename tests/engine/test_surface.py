"""The fast surface is also the right one."""

import numpy as np
import pytest

import gdviz
from gdviz.engine.plane import principal_plane, weight_plane
from gdviz.engine.surface import finer_grids, rough_grid

DIRECT = {
    "logistic": lambda s, y: np.logaddexp(0, -y * s),
    "hinge": lambda s, y: np.maximum(0, 1 - y * s),
    "squared_hinge": lambda s, y: np.maximum(0, 1 - y * s) ** 2,
    "absolute": lambda s, y: np.abs(s - y),
    "squared": lambda s, y: (s - y) ** 2 / 2,
}


def problem(loss, n=600):
    random = np.random.default_rng(1)
    y = np.resize([1.0, -1.0], n)
    x = random.normal(size=(n, 2)) + np.outer(y, [0.8, 0.5])
    return x, y, gdviz.from_arrays(x, y, loss=loss, intercept=False).problem.objective()


def error(grid, loss, x, y):
    """The worst, as a share of the height above the valley's floor."""
    points = np.stack(np.meshgrid(grid.xs[::3], grid.ys[::3]), axis=-1)
    truth = DIRECT[loss](points @ x.T, y).mean(axis=-1)
    height = truth - truth.min()
    return (np.abs(grid.values[::3, ::3] - truth) / (height + np.quantile(height, 0.02))).max()


@pytest.mark.parametrize("reach", [1e-3, 3, 50, 1e4])
@pytest.mark.parametrize("loss", DIRECT)
def test_the_refined_surface_agrees_with_direct_evaluation(loss, reach):
    x, y, objective = problem(loss)
    window = (1 - reach, 1 + reach), (0.5 - reach, 0.5 + reach)
    *_, last = finer_grids(objective, weight_plane(objective, None), window)
    assert last.final and last.values.shape == (257, 257)
    assert error(last, loss, x, y) < 5e-3


def test_the_rough_surface_is_close_near_the_origin_and_does_not_claim_to_be_final():
    x, y, objective = problem("logistic")
    grid = rough_grid(objective, weight_plane(objective, None), ((-3, 3), (-3, 3)))
    assert not grid.final and error(grid, "logistic", x, y) < 0.02


def test_the_principal_plane_holds_a_flat_path_without_distortion():
    random = np.random.default_rng(0)
    path = random.normal(size=(20, 2)) @ random.normal(size=(2, 5)) + 7
    plane = principal_plane(path).through(path[-1])
    np.testing.assert_allclose(plane.points(plane.coordinates(path)), path)
