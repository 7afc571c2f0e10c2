"""Heights, paths and the camera of the 3D view, which need no OpenGL."""

import numpy as np
import pytest

from gdviz.engine.plane import weight_plane
from gdviz.engine.surface import rough_grid
from gdviz.live.contour_map import ContourMap
from gdviz.scene.problems import Function
from gdviz.ui.views.three_d.camera import Camera
from gdviz.ui.views.three_d.terrain import LOWEST, TOP, Terrain


def terrain_of(formula, reach=1.0, log=False):
    objective = Function(formula).objective()
    plane = weight_plane(objective, None)
    grid = rough_grid(objective, plane, ((-2 * reach, 2 * reach), (-reach, reach)))
    return Terrain(ContourMap(objective, plane, grid), None, log=log, equal_aspect=True)


def laid_on(terrain, *path):
    laid = terrain.laid(np.array(path, dtype=float))
    return laid, terrain.coordinates(laid[:, :2])


@pytest.mark.parametrize("reach", [1e-150, 1.0, 1e150])
def test_linear_height_is_in_proportion_at_any_scale(reach):
    terrain = terrain_of("x + 2y", reach)
    spots = terrain.across(reach * np.array([(-2, -1), (1, 0.5), (2, 1)]))
    assert terrain.lifted(spots)[:, 2] == pytest.approx(np.interp([0, 6, 8], [0, 8], [LOWEST, TOP]))
    assert terrain.half[0] == pytest.approx(2 * terrain.half[1])


def test_log_height_gives_the_valley_more_room():
    linear, log = (terrain_of("x^4 + y^2", log=log).height(np.array(1.0)) for log in (False, True))
    assert 0 < 5 * (linear - LOWEST) < log - LOWEST < TOP - LOWEST


def test_a_path_is_cut_at_the_sides_however_far_it_goes():
    _, coordinates = laid_on(terrain_of("x + y"), (0, 0), (1e150, 0), (0, 0.5), (1, 0.5))
    gap, end = np.flatnonzero(np.isnan(coordinates[:, 0]))
    assert coordinates[[0, gap - 1, gap + 1, end - 1]] == pytest.approx(
        np.array([(0, 0), (2, 0), (2, 0.5), (1, 0.5)]), abs=1e-8
    )


def test_a_long_step_follows_the_surface_and_skips_a_blank():
    terrain = terrain_of("sqrt(x^2 - 1) + 0y")
    laid, coordinates = laid_on(terrain, (-2, 0), (2, 0))
    x = np.abs(coordinates[:, 0])
    assert np.nanmin(x) > 0.95
    expected = terrain.height(np.sqrt(x[x > 1.2] ** 2 - 1))
    assert len(expected) > 20
    assert laid[x > 1.2, 2] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("path", [[(0, 0)], [(5, 5), (9, 5)], [(np.inf, 0), (np.nan, 0)]])
def test_a_path_with_nothing_in_view_is_empty(path):
    assert not len(laid_on(terrain_of("x + y"), *path)[0])


def test_from_above_the_box_lies_as_the_map_does():
    camera = Camera((0, 90), np.array([2.0, 1.0]), (400, 200), np.zeros(4))
    corners = camera.pixels([(-2, 1, TOP), (2, -1, TOP)])
    assert corners == pytest.approx(np.array([(0, 0), (400, 200)]), abs=1e-6)


@pytest.mark.parametrize("angles", [(-19, 36), (130, 0), (45, 80)])
def test_the_box_fits_inside_the_margins(angles):
    camera = Camera(angles, np.array([2.0, 0.4]), (500, 300), np.array([40, 10, 20, 30]))
    corners = camera.projected([(x, y, z) for x in (-2, 2) for y in (-0.4, 0.4) for z in (0, TOP)])
    assert (corners > (39.99, 9.99, 0)).all()
    assert (corners < (480.01, 270.01, 1)).all()
