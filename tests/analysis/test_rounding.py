"""Where float64 runs out of digits, the analysis claims nothing that exact arithmetic denies."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.polynomial.chebyshev import chebvander, chebvander2d

from gdviz.analysis.facts import Analysis
from tests.analysis.oracles import fit, separable_by_linprog

RANGES = [(-1, 1), (0, 98), (1950, 2020), (1e6, 1e6 + 50)]
DEGREES = [2, 5, 9, 14, 20]


def sample(low, high, count=45, width=1):
    """Features on a grid, and the same moved to [−1, 1]."""
    random = np.random.default_rng(count)
    unit = np.column_stack([random.permutation(129)[:count] for _ in range(width)]) / 64 - 1
    return (low + high) / 2 + (high - low) / 2 * unit, unit, random


def pivots(matrix):
    """Of Gaussian elimination on a symmetric matrix of fractions."""
    rows = list(matrix)
    while rows:
        first, *rows = rows
        yield first[0]
        rows = [row[1:] - row[0] / first[0] * first[1:] for row in rows]


def exact_gram(x, y, degree):
    """Of [X y], over n."""
    rows = np.array(
        [
            [Fraction(a) ** k for k in range(degree + 1)] + [Fraction(b)]
            for a, b in zip(x, y, strict=True)
        ]
    )
    return rows.T @ rows / len(rows)


@pytest.mark.parametrize("l2", [0, 0.5])
@pytest.mark.parametrize("degree", DEGREES)
@pytest.mark.parametrize("span", RANGES)
def test_least_squares_against_fractions(span, degree, l2):
    x, unit, random = sample(*span)
    y = np.round(40 * np.sin(7 * unit[:, 0]) + 10 * random.normal(size=len(x)))
    facts, gram = (
        Analysis(fit(x, y, "squared", degree=degree, l2=l2)),
        exact_gram(x[:, 0], y, degree),
    )
    gram[range(1, degree + 1), range(1, degree + 1)] += Fraction(l2)
    minimum = float(list(pivots(gram))[-1] / 2)
    assert minimum * (1 - 1e-3) <= facts.minimum <= y.var() / 2
    assert facts.unique is not False
    if facts.exact:
        assert facts.minimum == pytest.approx(minimum, rel=1e-5)
    assert facts.exact or not (span == (-1, 1) or (degree == 2 and span[0] < 1e6))
    if facts.mu is not None:  # H − tI is positive definite just when t is below the true μ
        for share, below in [(0.9, True), (1.1, False)]:
            shift = np.diag([Fraction(share * facts.mu)] * (degree + 1))
            assert all(pivot > 0 for pivot in pivots(gram[:-1, :-1] - shift)) == below


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("span", RANGES[1:])
@pytest.mark.parametrize(
    "loss",
    [
        "squared",
        "absolute",
        "huber",
        "logistic",
        "softmax",
        "hinge",
        "squared_hinge",
        "exponential",
    ],
)
def test_every_convex_loss_against_the_same_polynomials_in_a_good_basis(loss, span, standardize):
    x, unit, random = sample(*span, count=90)
    y = np.sin(7 * unit[:, 0]) + 1.5 * random.normal(size=len(x))
    y = {"softmax": y.argsort().argsort() // 30}.get(
        loss, y if loss in ("squared", "absolute", "huber") else np.sign(y)
    )
    constant = Analysis(fit(0 * x, y, loss)).minimum
    for degree in (3, 8, 20):
        facts = Analysis(fit(x, y, loss, degree=degree, standardize=standardize))
        truth = Analysis(fit(chebvander(unit[:, 0], degree)[:, 1:], y, loss))
        assert (facts.separation, facts.has_minimizer) == (truth.separation, truth.has_minimizer)
        if facts.exact or (facts.has_minimizer is False and facts.infimum is not None):
            assert facts.infimum == pytest.approx(truth.infimum, rel=1e-5, abs=1e-9)
            assert facts.unique in (truth.unique, None)
        assert facts.minimum is None or facts.minimum <= constant * (1 + 1e-9)


@pytest.mark.parametrize("span", RANGES)
@pytest.mark.parametrize("changes", [3, 11, 12, 13, 20])
def test_a_polynomial_separates_as_many_changes_of_sign_as_its_degree(span, changes):
    x = np.linspace(*span, 42)
    y = (-1.0) ** (np.arange(42) * (changes + 1) // 42)
    assert Analysis(fit(x, y, degree=12)).separation == ("complete" if changes <= 12 else "none")


def test_two_raw_features_at_degree_twenty():
    x, unit, random = sample(0, 98, count=120, width=2)
    y = random.integers(99, size=120).astype(float)
    facts = Analysis(fit(x, y, "squared", degree=20))
    assert facts.minimum < y.var() / 2 and (not facts.exact or facts.minimum < 1e-6)
    orders = np.add.outer(range(21), range(21)).ravel()
    signs = np.sign(y - 49.5)
    rows = chebvander2d(*unit.T, (20, 20))[:, orders <= 20] * signs[:, None]
    assert separable_by_linprog(rows).all()
    assert Analysis(fit(x, signs, degree=20)).separation == "complete"


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("offset", [0, 100])
def test_columns_that_are_truly_dependent_stay_so(degree, offset):
    random = np.random.default_rng(0)
    parts = random.uniform(offset, offset + 50, (60, 2)).round(1)
    x = np.column_stack([parts, parts.sum(axis=1).round(1), random.integers(2, size=60)])
    facts = Analysis(fit(x, random.normal(size=60), "squared", degree=degree))
    assert (facts.exact, facts.unique, facts.mu) == (True, False, 0)


def test_a_penalty_on_standardised_columns_makes_what_was_swallowed_harmless():
    x, unit, _ = sample(1950, 2020)
    facts = Analysis(
        fit(x, np.sin(3 * unit[:, 0]), "squared", degree=20, standardize=True, l2=1e-4)
    )
    assert facts.exact and facts.unique and facts.mu == pytest.approx(1e-4)


def test_the_rounding_of_many_rows_is_not_taken_for_curvature():
    x = np.random.default_rng(0).normal(size=(1_000_000, 2))
    assert Analysis(fit(np.column_stack([x, x.sum(axis=1)]), x[:, 0], "squared")).mu == 0
