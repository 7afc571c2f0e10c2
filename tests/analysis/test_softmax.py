"""Linear softmax has all the facts that logistic regression has."""

import numpy as np
import pytest
from scipy.optimize import minimize, nnls
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

import gdviz
from gdviz.analysis.design import design_of
from gdviz.analysis.facts import Analysis
from gdviz.analysis.newton import newton
from gdviz.analysis.path import regularization_path
from gdviz.analysis.separation import separable_margins
from gdviz.data.dataset import Dataset
from gdviz.theory.bounds import bounds_for
from tests.analysis.oracles import CONSTRAINTS, PENALTIES, minimum_by_slsqp, separable_by_linprog
from tests.solvers.problems import classes


def softmax(x, y, kinds=3, **options):
    return gdviz.Fit(Dataset(x, y, classes=list("abcde"[:kinds])), "softmax", **options)


def awkward(seed):
    """Few points on a grid, so with ties. A class may be empty, or a column a copy."""
    random = np.random.default_rng(seed)
    kinds, count = random.integers(2, 5), random.integers(3, 22)
    x = random.integers(-2, 3, (count, 2)).astype(float)
    y = random.integers(kinds - (seed % 4 == 0), size=count)
    x = np.column_stack([x, x @ [1, -2]]) if seed % 3 == 0 else x
    return softmax(x, y, kinds, intercept=seed % 5 > 0)


def margin_rows(fit):
    """s_y − sₖ for each example and each other class."""
    axes, x = np.eye(len(fit.data.classes)), fit.objective().train.x
    return np.array(
        [
            np.kron(axes[y] - axes[k], row)
            for row, y in zip(x, fit.data.labels, strict=True)
            for k in range(len(axes))
            if k != y
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_separation_infimum_minimizer_and_margin(seed):
    fit = awkward(seed)
    facts, rows = Analysis(fit.objective()), margin_rows(fit)
    separable = separable_by_linprog(rows)
    kind = "complete" if separable.all() else "quasi" if separable.any() else "none"
    assert (facts.separation, facts.has_minimizer) == (kind, kind == "none")

    def without_the_separable(w):
        rivals = np.where(separable, -np.inf, -rows @ w).reshape(len(fit.data), -1)
        return logsumexp(np.pad(rivals, ((0, 0), (1, 0))), axis=1).mean()

    best = minimize(without_the_separable, np.zeros(rows.shape[1]), tol=1e-9)
    assert facts.infimum == pytest.approx(best.fun, abs=1e-7)
    if kind == "none":  # descent from 0 stays among the shortest weights, which sum to 0
        assert facts.exact and facts.unique is False
        np.testing.assert_allclose(facts.minimizer, best.x, atol=1e-3)
    if kind == "complete":  # the widest margin's direction is a positive mix of its nearest rows
        margins = rows @ facts.max_margin.direction
        assert margins.min() == pytest.approx(facts.max_margin.margin)
        assert nnls(rows[margins < margins.min() + 1e-8].T, facts.max_margin.direction)[1] < 1e-8


@pytest.mark.parametrize("seed", range(60))
def test_penalties_and_constraints_on_awkward_data(seed):
    options = PENALTIES[seed // 5 % 4] | {"constraint": CONSTRAINTS[seed % 5]}
    fit = awkward(seed + seed // 7).replace(**options if any(options.values()) else {"l2": 1e-3})
    objective = fit.objective()
    facts, best = Analysis(objective), minimum_by_slsqp(objective, "softmax")
    empty = len(set(fit.data.y)) < len(fit.data.classes)
    assert facts.has_minimizer == (not (empty and fit.intercept))
    assert best - 1e-5 < facts.infimum < best + 1e-9
    if facts.has_minimizer:
        assert facts.exact
        np.testing.assert_allclose(objective.project(facts.minimizer), facts.minimizer, atol=1e-12)


@pytest.mark.parametrize("seed", range(40))
def test_rare_categories_are_separable_and_the_rest_are_not(seed):
    random = np.random.default_rng(seed)
    kinds, count = random.integers(2, 5), random.integers(40, 160)
    x, category = random.normal(size=(count, 2)), random.geometric(0.35, count)
    y = (x @ random.normal(size=(2, kinds)) + random.normal(size=(count, kinds))).argmax(axis=1)
    x = np.hstack([x, category[:, None] == np.unique(category)[1:]])
    expected = separable_by_linprog(margin_rows(softmax(x, y, kinds))).reshape(count, -1)
    found = separable_margins(softmax(x + 1000 * (seed % 2), y, kinds).objective())
    assert (expected == found.reshape(-1, count).T).all()


@pytest.mark.parametrize("options", [{"l2": 0.01}, {"l1": 0.01}])
def test_newtons_method_takes_few_steps(options):
    objective = softmax(*classes(count=200, kinds=5), 5, **options).objective()
    design = design_of(objective.train, objective.loss)
    with np.errstate(all="ignore"):
        assert newton(objective, design, design.loss, np.zeros(objective.dimension), steps=9)[1]


def test_the_ridge_path_matches_scikit_learn():
    x, y = classes(count=60, kinds=4)
    strengths, points = regularization_path(softmax(x, y, 4).objective(), "l2", count=6)
    for l2, w in zip(strengths, points, strict=True):
        theirs = LogisticRegression(C=1 / (60 * l2), solver="newton-cg", tol=1e-10).fit(x, y)
        expected = np.column_stack([theirs.intercept_, theirs.coef_])
        np.testing.assert_allclose(w, expected.ravel(), atol=1e-5)


def test_the_lasso_path_starts_at_zero_and_is_optimal_throughout():
    fit = softmax(*classes(count=40))
    strengths, points = regularization_path(fit.objective(), "l1", count=6)
    assert np.abs(points[0].reshape(3, 3)[:, 1:]).max() < 1e-7 < np.abs(points[1]).max()
    for l1, w in zip(strengths, points, strict=True):
        objective = fit.replace(l1=l1).objective()
        assert objective.value(w) < minimum_by_slsqp(objective, "softmax") + 1e-9


@pytest.mark.parametrize("kinds", [2, 3, 5])
def test_smoothness_bounds_every_curvature_and_no_run_crosses_its_bounds(kinds):
    x, y = classes(kinds=kinds)
    fit = softmax(x, y, kinds, l2=0.1, penalize_intercept=True)
    runs = gdviz.Run("gd"), gdviz.Run("fista")
    start = np.random.default_rng(0).normal(size=3 * kinds)
    result = gdviz.run(gdviz.Scene(fit, start=start, steps=60, runs=runs))
    facts, design = result.analysis, np.column_stack([np.ones(30), x])
    assert pytest.approx(np.linalg.norm(design, 2) ** 2 / 60 + 0.1) == facts.L
    for w in (0 * start, *result.runs[0].w[::10]):
        curvatures = np.linalg.eigvalsh(fit.objective().hessian(w))
        assert facts.mu - 1e-12 <= curvatures[0] and curvatures[-1] <= facts.L + 1e-12
    for run in result.runs:
        distances = np.linalg.norm(run.w - facts.minimizer, axis=1)
        drawn = [bound for bound in bounds_for(run.trace.plan) if not bound.failure]
        assert drawn
        for bound in drawn:
            measured = run.loss - facts.minimum if bound.measure == "gap" else distances
            assert (measured[1:] <= bound.at(np.arange(1, len(measured))) + 1e-9).all()
