import numpy as np
import pytest
from sklearn.linear_model import Ridge, lasso_path

from gdviz.analysis.facts import Analysis
from gdviz.analysis.path import regularization_path
from gdviz.objectives.constraints import Ball
from gdviz.objectives.losses import LOSSES
from gdviz.scene.problems import Function
from tests.analysis.oracles import fit, random_fit


def test_the_lasso_path_matches_scikit_learn():
    objective = random_fit(np.random.default_rng(0), "squared", intercept=False)
    strengths, points = regularization_path(objective, "l1")
    alphas, weights, _ = lasso_path(
        objective.train.x.copy(),
        objective.train.y,
        alphas=48,
        eps=strengths[-1] / strengths[0],
        tol=1e-14,
    )
    assert strengths == pytest.approx(alphas)
    assert points == pytest.approx(weights.T, abs=1e-8)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_the_ridge_path_runs_from_zero_to_least_squares(scale):
    train = random_fit(np.random.default_rng(1), "squared").train
    x, y = train.data.x * scale, train.y
    objective = fit(x, y, "squared", reduction="sum")
    strengths, points = regularization_path(objective, "l2", count=6)
    for strength, w in zip(strengths, points, strict=True):
        assert w[1:] == pytest.approx(Ridge(strength, solver="svd").fit(x, y).coef_)
    best = Analysis(objective).minimizer[1:]
    assert np.linalg.norm(points[0, 1:]) < 0.02 * np.linalg.norm(best)
    assert np.linalg.norm(points[-1, 1:] - best) < 0.02 * np.linalg.norm(best)


@pytest.mark.parametrize("loss", [name for name, loss in LOSSES.items() if loss.convex])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_path_keeps_the_other_penalty_and_the_constraint(loss, penalty):
    def problem(**change):
        options = {"l1": 0.02, "l2": 0.05, "constraint": Ball(0.8)} | change
        return random_fit(np.random.default_rng(2), loss, **options)

    strengths, points = regularization_path(problem(), penalty, count=5)
    assert (np.diff(strengths) < 0).all() and len(points) == 5
    for strength, w in zip(strengths, points, strict=True):
        objective = problem(**{penalty: float(strength)})
        assert objective.value(w) == pytest.approx(Analysis(objective).minimum, abs=1e-10)


def test_there_is_no_path_without_a_minimizer_or_data():
    for objective in fit([[1], [2]], [1, 1]), fit(np.zeros((0, 1)), []), Function("xy").objective():
        strengths, points = regularization_path(objective, "l2")
        assert strengths.shape == (0,) and points.shape == (0, 2)
