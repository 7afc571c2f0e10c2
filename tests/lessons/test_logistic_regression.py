"""The notes of `logistic-regression` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of

claim = claims_of("logistic-regression")


@claim("Two points, one weight")
def test_twenty_steps_toward_the_minimum(s):
    assert (s.run.steps, s.run.step_size) == (20, 0.1)
    assert s.run.w[-1, 0] == approx(-0.2921803, abs=5e-8)
    assert s.analysis.separation == "none"
    assert s.analysis.minimizer == approx([-0.42], abs=0.005)
    assert s.with_run(0, step_size=1).distance()[-1] < 1e-4


@claim("Separable points: no minimum")
def test_the_loss_falls_for_ever(s):
    assert (s.run.steps, s.run.step_size, s.scene.view.surface_x) == (30, 0.1, (-8, 2))
    assert s.run.w[-1, 0] == approx(-1.0824197, abs=5e-8)
    assert (np.diff(s.run.loss) < 0).all()
    assert (np.diff(abs(s.run.w[:, 0])) > 0).all()
    assert s.run.verdict.kind == "no_minimizer"
    assert -8 < s.with_run(0, step_size=10).run.w[-1, 0] < -6


@claim("L2 brings the minimum back")
def test_l2_gives_a_minimiser_and_a_straight_line(s):
    assert s.analysis.unique
    factors = s.gap()[101:] / s.gap()[100:-1]
    assert factors == approx(factors[-1], rel=0.005)
    places = [s.with_model(l2=l2).analysis.minimizer[0] for l2 in (1e-4, 1e-2, 1)]
    assert -8 < places[0] < -7 < places[1] < places[2] < 0
    assert s.with_model(l2=0).analysis.minimizer is None
    one_class = s.with_points(s.data.replace(y=[1, 1]))
    assert one_class.analysis.unique


@claim("Two features, separable")
def test_the_weights_grow_after_the_classes_are_separated(s):
    assert s.run.verdict.kind == "no_minimizer"
    assert all(s.mistakes(w) == 0 for w in s.run.w[20:])
    assert (np.diff(np.linalg.norm(s.run.w[20:], axis=1)) > 0).all()
    deep = s.data.x[s.data.y < 0].mean(axis=0)
    assert s.with_points(s.data.with_added(deep, 1)).analysis.has_minimizer


@claim("Two features, overlapping")
def test_overlap_gives_one_minimiser(s):
    assert (s.analysis.separation, s.analysis.unique) == ("none", True)
    assert s.distance()[-1] < 0.01
    penalised = s.with_model(l2=1).analysis.minimizer
    assert np.linalg.norm(penalised) < np.linalg.norm(s.analysis.minimizer) / 4
    assert s.with_model(l2=1).distance()[-1] < 0.01


@claim("Challenge: make it stop")
def test_a_moderate_penalty_brings_descent_to_rest(s):
    assert (s.run.verdict.kind, s.run.step_size) == ("no_minimizer", 1)
    assert [s.with_model(l2=l2).met for l2 in (0.03, 0.5, 2)] == [False, True, False]
