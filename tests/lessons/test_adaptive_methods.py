"""The notes of `adaptive-methods` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import Played, claims_of, first, scenes_of, sign_changes

claim = claims_of("adaptive-methods")


@claim("A step size for each weight")
def test_adagrad_ignores_the_scale_of_each_axis(s):
    assert s.condition == approx(100)
    assert abs(s.run.w[1] - s.run.w[0]) == approx(s.run.step_size)
    assert s.distance(1)[20] < s.distance(0)[-1] / 10
    rounder = s.with_bowl(5, 0)
    assert rounder.run.w == approx(s.run.w, abs=1e-8)
    assert abs(rounder.runs[0].w - s.runs[0].w).max() > 1


@claim("Turn the valley, and the gain is gone")
def test_adagrad_cannot_turn_the_axes(s):
    upright = Played(scenes_of("adaptive-methods")[0])
    assert s.gap(0) == approx(upright.gap(0), rel=0.005)
    assert s.gap(1)[-1] > s.gap(0)[-1]
    back = s.with_bowl(100, 0)
    assert back.gap(1)[-1] < 1e-6 * back.gap(0)[-1]


@claim("Across a plateau")
def test_adam_keeps_its_pace_on_flat_ground(s):
    assert s.runs[0].loss[-1] > 0.99
    assert s.run.loss[-1] < 1e-3
    assert abs(np.diff(s.run.w[:12], axis=0)) == approx(s.run.step_size, rel=0.2)
    thrown = s.with_run(0, step_size=5).runs[0].loss
    assert thrown[first(thrown < 0.5) :].max() > 0.9


@claim("AdaGrad never forgets")
def test_adagrad_runs_out_of_pace(s):
    assert s.runs[0].step_size == s.runs[1].step_size
    assert (np.diff(abs(np.diff(s.runs[0].w, axis=0)), axis=0) < 0).all()
    assert s.distance(0)[-1] > s.distance(0)[0] / 2
    assert s.distance(1)[-1] < s.distance(1)[0] / 20
    assert s.with_run(0, step_size=1).distance(0)[-1] < 0.01


@claim("RMSProp never settles")
def test_rmsprop_hops_by_half_its_step(s):
    hops = s.runs[0].w[-8:]
    assert abs(hops) == approx(s.runs[0].step_size / 2, rel=0.02)
    assert sign_changes(hops) == 7
    assert s.gap(1)[-1] < 1e-8
    assert s.gap(0)[-1] / s.with_run(0, step_size=0.1).gap(0)[-1] == approx(16, rel=0.1)


@claim("Challenge: into the well")
def test_adagrad_needs_a_step_that_crosses_and_lands(s):
    assert [s.with_run(0, step_size=a).met for a in (0.2, 0.6, 3)] == [False, True, False]
