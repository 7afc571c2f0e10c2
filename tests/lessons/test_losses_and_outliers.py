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


@claim("The slope of a loss is its pull")
def test_no_error_pulls_harder_than_delta(s):
    def pulls(played):
        errors = played.objective.train.x @ played.run.w[-1] - played.data.y
        loss = played.objective.loss
        return errors, (loss.value(errors + 1e-6) - loss.value(errors - 1e-6)) / 2e-6

    errors, slopes = pulls(s)
    assert slopes == approx(errors.clip(-0.3, 0.3), abs=1e-6)
    errors, slopes = pulls(s.with_model(huber_delta=10))
    assert slopes == approx(errors)
    assert (s.data.y[abs(slopes).argsort()[-3:]] < -1).all()


@claim("Huber caps the pull")
def test_huber_ignores_how_far_an_outlier_is(s):
    assert s.run.w[-1] == approx([1, 0.8], abs=0.05)
    assert s.with_points(lowered(s.data, 100)).run.w[-1] == approx(s.run.w[-1])
    assert s.with_model(huber_delta=10).run.w[-1, 1] < 0.3
    (squared,) = s.scene.view.ghosts
    assert squared.w[-1] == approx(np.polyfit(s.data.x[:, 0], s.data.y, 1)[::-1])


@claim("Absolute loss has a price")
def test_a_constant_step_bounces_on_a_kink(s):
    assert s.analysis.minimizer == approx([1, 0.8], abs=0.05)
    assert s.runs[0].verdict.kind == "oscillating"
    assert s.floor(1) < s.floor(0) / 500
    smaller = s.with_run(0, step_size=0.3)
    assert smaller.floor(0) < s.floor(0) / 10
    assert sign_changes(np.diff(smaller.gap(0)[-30:])) >= 6


@claim("What a mistake costs")
def test_only_the_exponential_explodes(s):
    def growth(played):
        far, near = played.objective.loss.value(np.array([-20.0, -10.0]))
        return far / near

    logistic = s.with_model(loss="logistic")
    assert growth(s) > 10_000
    assert max(growth(logistic), growth(s.with_model(loss="hinge"))) <= 2
    assert s.margins(logistic.run.w[-1])[-1] < 2 * s.margins(s.run.w[-1])[-1] < 0


@claim("One wrong label")
def test_exponential_loss_is_swung_by_one_point(s):
    assert s.mistakes(s.run.w[-1]) == s.mistakes(s.analysis.minimizer) == 3
    assert s.with_points(s.data.without([len(s.data) - 1])).analysis.separation == "complete"
    assert s.data.x[:, 1].argmax() == len(s.data) - 1
    (logistic,) = s.scene.view.ghosts
    assert logistic.w[-1] == approx(s.with_model(loss="logistic").analysis.minimizer)
    for loss in ("logistic", "hinge"):
        assert s.mistakes(s.with_model(loss=loss).run.w[-1]) == 1


@claim("A bounded loss can stall")
def test_sigmoid_squared_sits_on_a_plateau(s):
    assert s.run.loss[100] > 0.9 * s.run.loss[0]
    assert s.mistakes(s.run.w[-1]) == 1
    assert s.mistakes(s.with_model(loss="logistic").run.w[20]) == 1


@claim("Challenge: off the plateau")
def test_a_loss_that_is_steep_there_gets_away(s):
    assert s.mistakes(s.run.w[-1]) == 29
    hinge = s.with_model(loss="hinge")
    assert hinge.met
    assert hinge.mistakes(hinge.run.w[-1]) == 1
