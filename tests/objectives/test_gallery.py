"""Each test function does what its description says under plain gradient descent."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gdviz.objectives.formula import FormulaObjective, parse_formula
from gdviz.objectives.gallery import GALLERY, quadratic_formula

# Where descent ends, and how nearly.
ENDS = {
    "quadratic": ((0, 0), 1e-3),
    "rosenbrock": ((1, 1), 1e-2),
    "beale": ((3, 0.5), 1e-2),
    "himmelblau": ((-2.805118, 3.131312), 1e-3),
    "saddle": ((0, 2**0.5), 1e-3),
    "plateau": ((0, 0), 1e-3),
    "rastrigin": ((-2.98486, 1.98991), 1e-3),
    "absolute": ((0, 0), 0.2),
    "double_well": ((0.96015,), 1e-3),
}


@pytest.mark.parametrize("name", GALLERY)
def test_descent_stays_in_view_and_arrives(name):
    entry = GALLERY[name]
    f = FormulaObjective(parse_formula(entry.formula))
    path = [np.array(entry.start, dtype=float)]
    for _ in range(entry.steps):
        path.append(path[-1] - entry.step_size * f.gradient(path[-1]))
    ranges = filter(None, (entry.x_range, entry.y_range))
    for values, (low, high) in zip(np.transpose(path), ranges, strict=True):
        assert low < values.min() and values.max() < high
    end, tolerance = ENDS[name]
    assert_allclose(path[-1], end, atol=tolerance)


@pytest.mark.parametrize("condition", [1, 2.5, 10, 1000])
@pytest.mark.parametrize("degrees", [0, 17, 45, 90, -120])
def test_quadratic_has_the_curvatures_and_direction_asked_for(condition, degrees):
    f = FormulaObjective(parse_formula(quadratic_formula(condition, degrees)))
    hessian = f.hessian(np.zeros(2))
    valley = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    assert_allclose(np.linalg.eigvalsh(hessian), [1, condition], rtol=2e-6)
    assert_allclose(hessian @ valley, valley, atol=2e-6)


def test_quadratic_is_tidy():
    assert quadratic_formula(2, 90) == "x^2 + 0.5y^2"
    assert quadratic_formula(10, 45) == "2.75x^2 - 4.5xy + 2.75y^2"


def test_the_parser_is_not_loaded_until_a_formula_is_read():
    code = "import sys, gdviz.objectives.gallery, gdviz.objectives.formula; print(*sys.modules)"
    assert "lark" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
