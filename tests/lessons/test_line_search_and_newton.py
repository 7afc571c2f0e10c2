"""The notes of `line-search-and-newton` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of

claim = claims_of("line-search-and-newton")


@claim("Backtracking finds its own step")
def test_backtracking_rejects_two_trials_in_view_and_later_none(s):
    moves = np.linalg.norm(np.diff(s.run.w, axis=0), axis=1)
    steps = moves / s.objective.gradient_norms(s.run.w[:-1])
    assert steps[:2] == approx([0.25, 1])
    start, view = s.run.w[0], s.scene.view
    x, y = start + 4 * (s.run.w[1] - start)
    assert view.surface_x[0] < x < view.surface_x[1]
    assert view.surface_y[0] < y < view.surface_y[1]
    assert s.runs[0].step_size == approx(1 / (3 * start[0] ** 2 + 4), rel=0.03)  # 1/curvature
    assert s.gap(1)[-1] < s.gap(0)[-1] / 1000
    assert s.with_run(0, step_size=1).runs[0].status == "diverged"


@claim("The perfect step still zigzags")
def test_exact_steps_turn_at_right_angles(s):
    moves = np.diff(s.runs[0].w, axis=0)
    assert (moves[1:] * moves[:-1]).sum(axis=1) == approx(0, abs=1e-9)
    assert s.runs[0].status == "finished"
    for start in (s.scene.start, (-1, -1.2), (0.5, 1)):
        conjugate = s.with_start(*start).runs[1]
        assert (conjugate.status, conjugate.steps) == ("converged", 2)


@claim("Newton doubles the digits")
def test_newton_converges_quadratically(s):
    assert (s.distance(1)[3:6] < s.distance(1)[2:5] ** 2).all()
    assert s.run.status == "converged"
    assert s.distance(0)[-1] > 0.1
    damped = s.with_run(1, step_size=0.5).distance(1)
    assert damped[-3:] / damped[-4:-1] == approx(0.5, abs=0.03)


@claim("Far away, Newton overshoots")
def test_pure_newton_cubes_its_distance(s):
    x = s.runs[0].w[:, 0]
    assert x[1:] == approx(-(x[:-1] ** 3))
    assert abs(x[-1]) > 50
    assert s.runs[1].status == "converged"
    assert abs(s.with_start(0.9).runs[0].w[-1, 0]) < 1e-3


@claim("Newton is drawn to saddles")
def test_newton_stops_at_the_saddle(s):
    assert s.run.verdict.kind == "saddle"
    assert s.runs[0].w[-1] == approx([0, 2**0.5], abs=1e-3)
    for y in (1.01, 1.5, 2):
        assert s.with_start(-2.4, y).run.w[-1] == approx([0, 2**0.5])


@claim("BFGS learns the curvature")
def test_bfgs_is_not_far_behind_newton(s):
    descent, newton, bfgs = s.runs
    assert {run.rule_name for run in s.scene.runs} == {"exact"}
    assert (bfgs.steps, newton.steps) == (23, 13)
    assert descent.w[-1, 0] < 0
    for played in (s, s.with_start(0, 0)):
        assert [run.status for run in played.runs] == ["finished", "converged", "converged"]
        assert played.distance(0)[-1] > 0.5


@claim("Challenge: tame Newton")
def test_a_share_of_newtons_step_converges(s):
    assert abs(s.run.w[1, 0]) > 2 * s.run.w[0, 0]
    assert [s.with_run(0, step_size=step).met for step in (0.1, 0.5, 0.8)] == [False, True, False]
