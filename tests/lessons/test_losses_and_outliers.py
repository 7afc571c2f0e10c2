"""The notes of `losses-and-outliers` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of, sign_changes

claim = claims_of("losses-and-outliers")


def lowered(data, by):
    row = data.y.argmin()
    return data.with_example(row, data.x[row], data.y[row] - by)


@claim("Squared loss chases outliers")
def test_three_outliers_flatten_the_line(s):
    good = s.data.y > -1
    assert (len(good), good.sum()) == (28, 25)
    assert np.polyfit(s.data.x[good, 0], s.data.y[good], 1)[0] == approx(0.8, abs=0.08)
    assert s.run.w[-1, 1] < 0.3
    moves = [s.with_points(lowered(s.data, by)).run.w[-1] - s.run.w[-1] for by in (1, 100)]
    assert moves[0][1] < -0.01
    assert moves[1] == approx(100 * moves[0], rel=0.01)


@claim("Huber caps the pull")
def test_huber_ignores_how_far_an_outlier_is(s):
    assert s.run.w[-1] == approx([1, 0.8], abs=0.05)
    assert s.with_points(lowered(s.data, 100)).run.w[-1] == approx(s.run.w[-1])
    assert s.with_model(huber_delta=10).run.w[-1, 1] < 0.3


@claim("Absolute loss has a price")
def test_a_constant_step_bounces_on_a_kink(s):
    assert s.analysis.minimizer == approx([1, 0.8], abs=0.05)
    assert s.runs[0].verdict.kind == "oscillating"
    assert s.floor(1) < s.floor(0) / 500
    smaller = s.with_run(0, step_size=0.3)
    assert smaller.floor(0) < s.floor(0) / 10
    assert sign_changes(np.diff(smaller.gap(0)[-30:])) >= 6


@claim("One wrong label")
def test_exponential_loss_is_swung_by_one_point(s):
    assert s.mistakes(s.run.w[-1]) == s.mistakes(s.analysis.minimizer) == 3
    assert s.with_points(s.data.without([len(s.data) - 1])).analysis.separation == "complete"
    for loss in ("logistic", "hinge"):
        assert s.mistakes(s.with_model(loss=loss).run.w[-1]) == 1


@claim("A bounded loss can stall")
def test_sigmoid_squared_sits_on_a_plateau(s):
    assert s.run.loss[100] > 0.9 * s.run.loss[0]
    assert s.mistakes(s.run.w[-1]) == 1
    assert s.mistakes(s.with_model(loss="logistic").run.w[20]) == 1
