"""The notes of `feature-scaling` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of

claim = claims_of("feature-scaling")


@claim("Raw units: the intercept is stuck")
def test_raw_income_freezes_the_intercept(s):
    assert s.data.x.mean() == approx(1000, rel=0.05)
    assert 1e6 < s.condition < 1e7
    assert abs(s.run.w[:, 0]).max() < 0.01
    assert s.analysis.minimizer[0] == approx(147, abs=0.5)
    assert s.with_model(standardize=True).run.steps == 1


@claim("Standardised: a round bowl")
def test_standardising_makes_the_bowl_round(s):
    assert s.condition == approx(1)
    assert s.run.w[1:, 1] / s.run.w[1:, 0] == approx(
        s.analysis.minimizer[1] / s.analysis.minimizer[0]
    )
    assert s.run.coefficients == approx([147, 0.485], rel=0.005)
    assert s.with_run(0, step_size=1).with_start(-300, 900).run.steps == 1


@claim("Penguins in millimetres")
def test_uncentred_features_hold_the_intercept_back(s):
    assert s.run.steps == 500
    assert s.run.w[-1, 0] == approx(-0.03, abs=0.005)
    assert s.analysis.minimizer[0] == approx(-24, abs=0.5)
    assert s.with_model(standardize=True).gap()[-1] < s.gap()[-1] / 20


@claim("Scaling cannot undo correlation")
def test_collinear_features_leave_a_valley(s):
    assert s.condition == approx(12_000, rel=0.05)
    assert (np.corrcoef(s.data.x.T)[-1] > 0.99).sum() == 4
    assert 2 * s.run.loss[1000] < 0.02 * s.data.y.var()
    assert s.distance()[1000] > 0.6 * np.linalg.norm(s.analysis.minimizer[1:])
    ridge = s.with_model(l2=0.1)
    assert ridge.condition < 50
    assert ridge.distance()[-1] < 1e-6
    assert np.linalg.norm(ridge.run.w[-1, 1:]) < np.linalg.norm(s.analysis.minimizer[1:]) / 2


@claim("Challenge: sort the penguins")
def test_only_standardising_sorts_them_in_time(s):
    assert 0.3 < s.mistakes(s.run.w[-1]) / len(s.data) < 1 / 3
    assert s.with_model(standardize=True).met
    assert not any(s.with_run(0, step_size=a).met for a in np.geomspace(1e-5, 1, 16))
    assert not any(s.with_model(l2=l2).met for l2 in np.geomspace(1e-4, 100, 7))
