"""The notes of `linear-regression` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import Played, claims_of

claim = claims_of("linear-regression")


@claim("The LMS rule on one example")
def test_lms_removes_two_fifths_of_the_error(s):
    assert 3 - 2 * s.run.w[:, 0] == approx(3 * 0.6 ** np.arange(11))
    assert s.with_run(0, step_size=0.25).run.w[1] == approx([1.5])


@claim("Every line is a point in a bowl")
def test_batch_descent_sums_the_rule(s):
    x, y = np.column_stack([np.ones(len(s.data)), s.data.x]), s.data.y
    w = s.run.w[0]
    assert s.run.w[1] == approx(w + s.run.step_size * (y - x @ w) @ x)
    for start in (s.scene.start, (4, -1), (-3, 2)):
        assert s.with_start(*start).run.w[-1] == approx(np.linalg.lstsq(x, y)[0], abs=0.05)
    # The first drag shifts the line up to the points, and its point must stay on the map.
    low, high = s.scene.view.surface_x
    assert low < (y - w[1] * x[:, 1]).mean() < high


@claim("Too small, right, too large")
def test_only_a_step_above_two_over_l_diverges(s):
    assert s.distance(0)[-1] > s.distance(0)[0] / 2
    assert s.distance(1)[-1] < s.distance(1)[0] / 10
    assert s.runs[2].step_size > 2 / s.analysis.L > 0.04
    assert s.runs[2].verdict.kind == "diverging"
    assert s.gap(2)[-1] > 2 * s.gap(2)[0]
    assert (np.diff(s.with_run(2, step_size=0.04).gap(2)) < 0).all()


@claim("Batch, stochastic and mini-batch")
def test_sgd_is_nearly_there_after_one_batch_step(s):
    assert (s.scene.clock, len(s.data)) == ("examples", 100)
    assert [run.steps for run in s.runs] == [10, 1000, 100]
    assert s.gap(1)[100] < s.gap(2)[10] < s.gap(0)[1]
    assert s.gap(1)[100] < s.gap(1)[0] / 100
    assert s.floor(2) < s.floor(1) / 2


@claim("The effect of batch size")
def test_a_larger_batch_levels_off_lower(s):
    assert [run.step_size * run.batch_size for run in s.scene.runs] == approx([0.1] * 3)
    assert s.floor(0) > 5 * s.floor(1) > 25 * s.floor(2)
    calmer = s.with_run(0, step_size=0.0125)
    jitter = [np.diff(played.runs[0].w[-100:], axis=0).std() for played in (s, calmer)]
    assert jitter[1] < jitter[0] / 5
    assert calmer.distance(0)[-1] > 3 * s.distance(1)[-100:].mean()


@claim("LMS beside the perceptron")
def test_far_points_drag_lms_into_mistakes(s):
    lms, perceptron = s.runs
    assert {run.sampling for run in s.scene.runs} == {"cyclic"}
    assert (perceptron.status, s.mistakes(perceptron.w[-1])) == ("converged", 0)
    assert s.mistakes(lms.w[-1]) > 0
    assert s.mistakes(s.analysis.minimizer) > 0
    far = s.data.x[:, 0] > 4
    assert far.sum() == 4
    assert (s.margins(lms.w[-1])[far] > 0).all()
    near = s.with_points(s.data.without(far))
    assert near.mistakes(near.runs[0].w[-1]) == 0


@claim("Ridge regression")
def test_ridge_pulls_toward_zero_in_both_spellings(s):
    minimizers = np.array([s.with_model(l2=l2).analysis.minimizer for l2 in (0, 30, 100)])
    assert (np.diff(np.linalg.norm(minimizers, axis=1)) < 0).all()
    assert (np.diff(minimizers[:, 1]) < 0).all()
    shrinking = s.scene.runs[0].replace(shrink=s.run.step_size * s.scene.problem.l2)
    respelled = Played(s.with_model(l2=0).scene.replace(runs=(shrinking,)))
    assert respelled.run.w == approx(s.run.w)


@claim("Challenge: twelve steps to the best line")
def test_only_a_middling_step_arrives_in_time(s):
    assert [s.with_run(0, step_size=a).met for a in (0.02, 0.03, 0.038)] == [False, True, False]
    assert 2 / s.analysis.L > 0.038  # so that run zigzags, and does not diverge
