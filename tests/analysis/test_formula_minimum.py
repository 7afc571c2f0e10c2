import numpy as np
import pytest

from gdviz.analysis.facts import Analysis
from gdviz.analysis.formula_minimum import EVALUATIONS
from gdviz.objectives.constraints import Ball, Box, L1Ball
from gdviz.objectives.gallery import GALLERY
from gdviz.scene.problems import Function


def analyse(formula, constraint=None):
    return Analysis(Function(formula, constraint).objective())


@pytest.mark.parametrize(
    ("formula", "constraint", "minimizer"),
    [
        ("(x-1)^2 + 1e12(y+2)^2", None, [1, -2]),
        ("(x-1)^4 + (y-2)^2", None, [1, 2]),
        ("exp(x) - 2x", None, [np.log(2)]),
        ("|x-1000| + 3|x+y|", None, [1000, -1000]),
        ("max(x, -2x) + (y-1)^2", None, [0, 1]),
        ("x + y", Ball(2.0), [-(2**0.5), -(2**0.5)]),
        ("|x-2| + |y-3|", Ball(1.0), [0.5**0.5, 0.5**0.5]),
        ("(x-2)^2 + 3(y-1)^2", L1Ball(1.0), [0.5, 0.5]),
        ("exp(x) - y", Box(-1.0, 2.0), [-1, 2]),
    ],
)
def test_convex_formulas_have_an_exact_minimizer(formula, constraint, minimizer):
    facts = analyse(formula, constraint)
    assert facts.minimizer == pytest.approx(minimizer, abs=1e-7)
    assert facts.has_minimizer and facts.exact and facts.unique


@pytest.mark.parametrize("formula", ["(x+y-1)^2", "|x+y-1|", "max(0, x)", "y^4", "0"])
def test_a_level_floor_is_reached_at_many_points(formula):
    facts = analyse(formula)
    assert facts.minimum == pytest.approx(0, abs=1e-14)
    assert facts.exact and facts.unique is False


@pytest.mark.parametrize(
    "formula", ["x", "x^2 - y^2", "(x+y)^2 + x", "max(x, y)", "1 + exp(-x) + y^2", "|y| + exp(x)"]
)
def test_convex_and_quadratic_formulas_are_known_to_have_no_minimizer(formula):
    facts = analyse(formula)
    assert facts.has_minimizer is False and facts.minimizer is None and not facts.exact


@pytest.mark.parametrize("formula", ["x^3", "log(x)", "tanh(x)", "tan(x)", "sqrt(-1-x^2)"])
def test_slopes_and_poles_are_not_minima(formula):
    facts = analyse(formula)
    assert facts.minimizer is None and facts.local_minima.shape == (0, 1)


def test_a_local_minimum_is_no_minimizer_of_a_formula_unbounded_below():
    facts = analyse("x^3 - 3x")
    assert facts.local_minima == pytest.approx(np.array([[1.0]]))
    assert facts.minimizer is None and facts.infimum is None


@pytest.mark.parametrize(
    ("formula", "best"),
    [
        (GALLERY["rosenbrock"].formula, [1, 1]),
        (GALLERY["beale"].formula, [3, 0.5]),
        (GALLERY["plateau"].formula, [0, 0]),
        (GALLERY["rastrigin"].formula, [0, 0]),
        ("x log(x)", [1 / np.e]),
    ],
)
def test_other_formulas_give_the_best_found(formula, best):
    facts = analyse(formula)
    assert facts.minimizer == pytest.approx(best, abs=1e-9)
    assert facts.has_minimizer is None and not facts.exact


def test_himmelblau_has_four_equal_minima():
    facts = analyse(GALLERY["himmelblau"].formula)
    known = [[-3.779310, -3.283186], [-2.805118, 3.131312], [3, 2], [3.584428, -1.848126]]
    assert np.array(sorted(facts.local_minima.tolist())) == pytest.approx(np.array(known), abs=1e-6)
    assert facts.unique is False


def test_local_minima_come_lowest_first():
    deep, _, shallow = np.sort(np.roots([4, 0, -4, 0.3]))
    assert analyse("(x^2 - 1)^2 + 0.3x").local_minima[:, 0] == pytest.approx([deep, shallow])


@pytest.mark.parametrize("formula", ["x^2 exp(-x)", "(x^2+3y^2) exp(-x^2-y^2)"])
def test_a_minimum_is_found_though_an_asymptote_is_as_low(formula):
    assert analyse(formula).minimizer == pytest.approx(0, abs=1e-7)


def test_a_point_that_only_a_curve_leads_down_from_is_no_local_minimum():
    assert not len(analyse("(y-x^2)(y-2x^2)").local_minima)


def test_the_search_keeps_to_its_budget_on_a_valley_with_no_end(monkeypatch):
    facts, calls = analyse("(xy-1)^2 + x^2"), []
    value = type(facts.objective).value
    monkeypatch.setattr(type(facts.objective), "value", lambda f, w: calls.append(1) or value(f, w))
    assert facts.minimizer is None
    assert 1000 < len(calls) < EVALUATIONS


def test_an_inflection_inside_a_constraint_is_no_local_minimum():
    assert analyse("x^3", Ball(0.5)).local_minima.tolist() == [[pytest.approx(-0.5)]]
