from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from sklearn.linear_model import Lasso, LogisticRegression, QuantileRegressor

import gdviz
from gdviz.analysis.facts import Analysis
from gdviz.common.interrupt import Cancelled, watched_by
from gdviz.objectives.constraints import Ball, Box, L1Ball
from gdviz.objectives.losses import LOSSES
from tests.analysis.oracles import CONSTRAINTS, LINES, PENALTIES, fit, minimum_by_slsqp, random_fit

FACTS = [name for name in vars(Analysis) if not name.startswith("_")]


@pytest.mark.parametrize("loss", LOSSES)
def test_minimum_matches_scipy_under_every_penalty_and_constraint(loss):
    random = np.random.default_rng(3)
    for penalty, constraint in product(PENALTIES, CONSTRAINTS):
        objective = random_fit(
            random,
            loss,
            count=16,
            width=2,
            noise=4,
            constraint=constraint,
            penalize_intercept=bool(random.integers(2)),
            reduction=("mean", "sum")[random.integers(2)],
            **penalty,
        )
        facts = Analysis(objective)
        if not objective.convex and facts.minimizer is None:
            assert not penalty and not constraint
            continue
        reference = minimum_by_slsqp(objective, loss)
        assert facts.exact == objective.convex
        assert objective.project(facts.minimizer) == pytest.approx(facts.minimizer, abs=1e-14)
        assert facts.minimum <= reference + 1e-11
        assert not facts.exact or facts.minimum == pytest.approx(reference, abs=1e-5)


def test_minimizers_match_scikit_learn():
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 6))
    y = x[:, 0] - 2 * x[:, 1] + 1 + random.normal(size=300)
    for objective, model in [
        (fit(x, y, "squared", l1=0.2), Lasso(0.2, tol=1e-14)),
        (fit(x, y, "absolute", l1=0.1), QuantileRegressor(alpha=0.05)),
        (
            fit(x, np.sign(y), l2=2.0, reduction="sum"),
            LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-13),
        ),
    ]:
        model.fit(x, objective.train.y)
        expected = np.append(model.intercept_, model.coef_)
        found = Analysis(objective).minimizer
        assert found == pytest.approx(expected, abs=1e-8)
        assert list(found == 0) == list(expected == 0)


def test_least_squares_keeps_its_digits_on_a_polynomial_of_degree_ten():
    x = np.linspace(-9, -3, 40)[:, None]
    objective = fit(x, np.sin(x[:, 0]) + np.cos(40 * x[:, 0]) / 100, "squared", degree=10)
    table = np.vectorize(Fraction)(np.column_stack([objective.train.x, objective.train.y]))
    system = (table.T @ table)[:-1]
    for i in range(11):  # the normal equations, in exact arithmetic
        pivot = system[i] / system[i, i]
        system = system - np.outer(system[:, i], pivot)
        system[i] = pivot
    facts = Analysis(objective)
    assert facts.minimizer == pytest.approx(system[:, -1].astype(float), rel=1e-5)
    assert facts.unique


def test_least_squares_with_many_answers_gives_the_shortest():
    random = np.random.default_rng(1)
    x, y = random.normal(size=(3, 5)) * [1, 10, 100, 0.1, 1], random.normal(size=3)
    facts = Analysis(fit(x, y, "squared", intercept=False))
    assert facts.minimizer == pytest.approx(np.linalg.pinv(x) @ y)
    assert facts.unique is False


def test_coefficients_are_in_the_units_of_the_data():
    facts = Analysis(fit([[10], [20], [30]], [23, 43, 63], "squared", standardize=True))
    assert facts.coefficients == pytest.approx([3, 2])
    assert facts.minimizer == pytest.approx([43, 2 * np.std([10, 20, 30])])


@pytest.mark.parametrize("loss", ["logistic", "exponential", "hinge", "squared_hinge"])
@pytest.mark.parametrize("scale", [1e-150, 1e-9, 1e9, 1e150])
def test_the_minimum_does_not_depend_on_units(loss, scale):
    plain = random_fit(np.random.default_rng(2), loss, count=40, noise=3)
    scaled = Analysis(fit(plain.train.data.x * [scale, 1, scale], plain.train.y, loss))
    assert scaled.exact
    assert scaled.minimum == pytest.approx(Analysis(plain).minimum, rel=1e-11)


@pytest.mark.parametrize("scale", [1e6, 1e12, 1e150])
def test_huber_loss_tends_to_absolute_loss_as_the_targets_grow(scale):
    plain = random_fit(np.random.default_rng(4), "absolute")
    huber = Analysis(fit(plain.train.data.x, plain.train.y * scale, "huber"))
    assert huber.minimum / scale == pytest.approx(Analysis(plain).minimum, rel=1e-5)


def test_quasi_separation_leaves_the_loss_of_the_boundary_examples():
    facts = Analysis(fit([[0], [1], [1], [1], [2]], [-1, -1, 1, 1, 1]))
    assert (facts.has_minimizer, facts.minimizer, facts.minimum) == (False, None, None)
    assert facts.infimum == pytest.approx((np.log(3) + 2 * np.log(1.5)) / 5, rel=1e-13)


def test_one_class_has_no_minimizer_while_the_intercept_is_free():
    x, y = [[0], [1]], [1, 1]
    assert Analysis(fit(x, y, l2=1.0)).has_minimizer is False
    assert Analysis(fit(x, y, l2=1.0, constraint=Box(2.0, 3.0))).infimum == 2
    assert Analysis(fit(x, y, l2=1.0, penalize_intercept=True)).exact
    assert Analysis(fit(x, y, "hinge", l2=1.0)).minimum == pytest.approx(0, abs=1e-15)


def test_a_loss_that_is_not_convex_gives_only_the_best_found():
    objective = random_fit(np.random.default_rng(5), "sigmoid_squared", count=200, noise=3)
    facts = Analysis(objective)
    reference = minimize(objective.value, np.zeros(4), jac=objective.gradient, tol=1e-10)
    assert (facts.has_minimizer, facts.exact) == (None, False)
    assert facts.minimizer == pytest.approx(reference.x, abs=1e-5)


def spread_of_minimizers(objective, loss, minimum):
    """How far any weight can range while a linear program holds F at its minimum."""
    d, n, free = objective.dimension, objective.examples, objective.penalized
    w, sizes, losses = np.split(np.eye(2 * d + n), [d, 2 * d])
    offsets = -objective.arguments(np.zeros(d))
    total = objective.l1 * free @ sizes + objective.scale * losses.sum(axis=0)
    walls = [(w - sizes, np.zeros(d)), (-w - sizes, np.zeros(d)), ([total], [minimum + 1e-12])]
    walls += [(a * objective.rows @ w - losses, a * offsets - b) for a, b in LINES[loss]]
    bounds, constraint = np.tile([-1e3, 1e3], (2 * d + n, 1)), objective.constraint
    if isinstance(constraint, L1Ball):
        walls.append(([free @ sizes], [constraint.radius]))
    elif constraint:
        bounds[np.flatnonzero(free)] = constraint.lower, constraint.upper
    left, right = (np.concatenate(side) for side in zip(*walls, strict=True))
    ends = [[linprog(way * row, left, right, bounds=bounds).fun for way in (1, -1)] for row in w]
    return -np.sum(ends, axis=1).min()


@pytest.mark.parametrize("loss", LINES)
def test_uniqueness_matches_the_extent_of_the_optimal_face(loss, rounds=25):
    random, seen = np.random.default_rng(6), set()
    for _ in range(rounds):
        count = random.integers(1, 9)
        objective = fit(
            random.integers(-2, 3, size=(count, 2)),
            random.choice([-1, 1], count),
            loss,
            l1=random.choice([0, 0.25]).item(),
            constraint=[None, L1Ball(0.5), Box(0.25, 1.0)][random.integers(3)],
            penalize_intercept=bool(random.integers(2)),
        )
        facts = Analysis(objective)
        if facts.unique is None:
            assert np.abs(facts.minimizer) @ objective.penalized == pytest.approx(0.5)
            continue
        assert facts.unique == (spread_of_minimizers(objective, loss, facts.minimum) < 1e-5)
        seen.add(facts.unique)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("options", "unique"),
    [({}, False), ({"l1": 0.1}, False), ({"l2": 0.1}, True), ({"constraint": Ball(0.1)}, True)],
)
def test_identical_columns_share_their_weight_freely_unless_it_is_squared(options, unique):
    assert Analysis(fit([[1, 1], [2, 2], [4, 4]], [1, 3, 4], "squared", **options)).unique is unique


AWKWARD = {
    "no rows": (np.zeros((0, 2)), []),
    "one row": ([[1, 2]], [1]),
    "one class": ([[1, 2], [3, 1]], [-1, -1]),
    "duplicates": ([[1, 2], [1, 2], [1, 2]], [1, -1, 1]),
    "zeros": ([[0, 0], [0, 0]], [1, -1]),
    "wide": ([[1, 2, 3, 4], [4, 1, 0, 2]], [1, -1]),
    "huge": ([[1e150], [-2e150], [3e150]], [1, -1, -1]),
    "tiny": ([[1e-150], [-2e-150], [3e-150]], [1, -1, -1]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_gives_every_fact_without_a_warning(name):
    extras = [{}, {"intercept": False}, {"l2": 0.1, "l1": 0.1, "constraint": Ball(1.0)}]
    for loss, options in product(LOSSES, extras):
        objective = fit(*AWKWARD[name], loss, **options)
        facts = {fact: getattr(Analysis(objective), fact) for fact in FACTS}
        if facts["has_minimizer"]:
            assert facts["exact"] or not objective.convex
            assert facts["minimum"] <= objective.value(np.zeros(objective.dimension)) + 1e-15


def test_a_cancelled_analysis_can_be_read_again():
    objective = random_fit(np.random.default_rng(7), "hinge")
    facts, calls = Analysis(objective), iter(range(10))

    def cancel_soon(_):
        if next(calls, None) is None:
            raise Cancelled

    with watched_by(cancel_soon), pytest.raises(Cancelled):
        _ = facts.minimum
    assert facts.minimum == Analysis(objective).minimum


def test_a_perfect_fit_under_the_hinge_loss_has_a_minimum_of_exactly_zero():
    x = [[1, 1], [1.5, 1.2], [1, 2], [3, 3], [4, 3.5], [3.5, 4]]
    scene = gdviz.from_arrays(x, [-1, -1, -1, 1, 1, 1], loss="hinge")
    assert gdviz.run(scene).analysis.minimum == 0
