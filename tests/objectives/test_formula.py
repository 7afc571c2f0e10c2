"""Typed formulas, against hand-written NumPy and finite differences."""

import random

import numpy as np
import pytest
import ziamath
from numpy import cos, e, exp, log, pi, sin, sqrt
from numpy.testing import assert_allclose

from gdviz.objectives.formula import FormulaError, FormulaObjective, parse_formula

MEANINGS = {
    "100(y-x^2)^2": lambda x, y: 100 * (y - x**2) ** 2,
    "2xy + xy^2 - x y": lambda x, y: x * y + x * y**2,
    "sin(x)cos(y)": lambda x, y: sin(x) * cos(y),
    "2pi x + pix + πy": lambda x, y: 3 * pi * x + pi * y,
    "e^x + e^-y^2 + e^2x": lambda x, y: exp(x) + exp(-(y**2)) + e**2 * x,
    "1e-3x + .5x + 2e-x": lambda x, y: 0.501 * x + 2 * e - x,
    "-x^2 + x^-2 + 2^3^2": lambda x, y: 512 + 1 / x**2 - x**2,
    "1/2x - x/y/3 - (x - y)": lambda x, y: x / 2 - x / (3 * y) - x + y,
    "x**y + 2^x": lambda x, y: x**y + 2**x,
    "|x|+2|y-1| + ||x-1|-y|": lambda x, y: abs(x) + 2 * abs(y - 1) + abs(abs(x - 1) - y),
    "sin 2x cos y + sin x^2": lambda x, y: sin(2 * x) * cos(y) + sin(x**2),
    "sin^2(x) + cos²y + sin(y)^3": lambda x, y: sin(x) ** 2 + cos(y) ** 2 + sin(y) ** 3,
    "f(x, y) = X² − √y · 3 × x⁻¹": lambda x, y: x**2 - 3 * sqrt(y) / x,
    "z = [x + {y - 1}^3]^2": lambda x, y: (x + (y - 1) ** 3) ** 2,
    "y = tan(x/2) + atan(x^2)": lambda x, y: np.tan(x / 2) + np.arctan(x**2),
    "sinh(x) + cosh(y)tanh(xy)": lambda x, y: np.sinh(x) + np.cosh(y) * np.tanh(x * y),
    "log(x+y) + ln|x-3| + log10(xy)": lambda x, y: log((x + y) * (3 - x)) + log(x * y) / log(10),
    "xexp(-y)sqrt(x+y)": lambda x, y: x * exp(-y) * sqrt(x + y),
    "max(x^2, y, 1) - min(xy, 1)": lambda x, y: np.fmax(np.fmax(x**2, y), 1) - np.fmin(x * y, 1),
    "(-2x)(-3y)(-x) - -(2y)^2": lambda x, y: -6 * x**2 * y + 4 * y**2,
}


def objective(text, **options):
    return FormulaObjective(parse_formula(text), **options)


def slopes(function, w):
    return np.array([(function(w + h) - function(w - h)) / 2e-6 for h in 1e-6 * np.eye(len(w))])


def exported(formula):
    functions = {"np": np}
    exec("\n".join(formula.python_source().values()), functions)
    return functions


@pytest.mark.parametrize("text", MEANINGS)
def test_values_derivatives_and_exported_source(text):
    f = objective(text)
    script = exported(f.formula)
    plane = np.random.default_rng(0).uniform(0.3, 1.8, (12, 2))
    points = plane[:, : f.dimension]
    expected = MEANINGS[text](*plane.T)
    assert_allclose(f.loss_values(points), expected, rtol=1e-11)
    for w, value, gradient in zip(points, expected, f.loss_gradients(points), strict=True):
        assert_allclose(f.loss_value(w), value, rtol=1e-11)
        assert_allclose(gradient, slopes(f.loss_value, w), rtol=1e-6, atol=1e-6)
        assert_allclose(f.loss_gradient(w), gradient, rtol=1e-11)
        assert_allclose(f.loss_hessian(w), slopes(f.loss_gradient, w), rtol=1e-6, atol=1e-6)
        for name in ("loss_value", "loss_gradient", "loss_hessian"):
            assert_allclose(script[name](w), getattr(f, name)(w), rtol=1e-11)
    assert ziamath.Latex(f.formula.latex).getsize()[0] > 0


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("((x))+(2*y)", "x + 2 y"),
        ("x-(y+1)", "x - (y + 1)"),
        ("x*-y*2", r"x (-y) \cdot 2"),
        ("-(x+1)/2", r"-\frac{x + 1}{2}"),
        ("(-x+1)/2", r"\frac{-x + 1}{2}"),
        ("2(1/3)", r"2 \cdot \frac{1}{3}"),
        ("(-x)^(y+1)", "(-x)^{y + 1}"),
        ("(x^2)^3", r"\left(x^{2}\right)^{3}"),
        ("2.5e-3pi", r"2.5 \times 10^{-3} \pi"),
        ("sin^2 x + ln y", r"\sin^{2}(x) + \ln(y)"),
        ("max(x^2,y,0)", r"\max\left(x^{2}, y, 0\right)"),
    ],
)
def test_latex(text, latex):
    assert parse_formula(text).latex == latex


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("open(x)", 1, "'open'"),
        ("x + __import__('os')", 5, "__import__"),
        ("x2", 2, "^2"),
        ("2 3", 3, "*3"),
        ("log3(x)", 1, "log_3(x)"),
        ("", 1, "Expected"),
        ("x +", 4, "Expected"),
        ("x + * y", 5, "'*'"),
        ("2(x", 2, "Unclosed"),
        ("(x]", 3, "expected ')'"),
        ("x)", 2, "Unmatched"),
        ("1,5x", 2, "point"),
        ("x!", 2, "'!'"),
        ("1e999", 1, "too large"),
        ("max(x)", 1, "two or more"),
        ("sin(x, y)", 1, "one argument"),
        ("sin^-1(x)", 5, "atan"),
        ("√2x", 1, "brackets"),
        ("sin 2(x+1)", 1, "brackets"),
        ("cos x e^y", 1, "brackets"),
        ("y = x + y", 9, "both sides"),
        pytest.param("(" * 5000 + "x" + ")" * 5000, 21, "too deep", id="brackets"),
        pytest.param("x" + "/x" * 30, 42, "too deep", id="fractions"),
        pytest.param("x+" * 10**6, 501, "Too long", id="length"),
    ],
)
def test_mistakes_name_their_cause_and_column(text, column, words):
    with pytest.raises(FormulaError, match=f"column {column} of the formula") as caught:
        parse_formula(text)
    assert caught.value.column == column
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "w", "gradient"),
    [
        ("|x|", [0], [0]),
        ("x^2 + x^1 + x^0", [0], [1]),
        ("x^3 + x^-(1+1)", [-1], [5]),
        ("max(x, 3y)", [0, 0], [0.5, 1.5]),
        ("min(x, 3y)", [0, 0], [0.5, 1.5]),
        ("max(sqrt(x), 1)", [0], [0]),
    ],
)
def test_gradients_at_special_points(text, w, gradient):
    f, w = objective(text), np.array(w, dtype=float)
    assert f.loss_gradient(w).tolist() == f.loss_gradients(w[None])[0].tolist() == gradient
    assert f.why_undefined(w) is None


@pytest.mark.parametrize(
    ("text", "x", "cause"),
    [
        ("log(x)", -1, "log of a negative number"),
        ("max(1, log x)", -1, "log of a negative number"),
        ("log(x)^0", -1, "log of a negative number"),
        ("x + 0sqrt(-1)", 1, "square root of a negative number"),
        ("x log x", 0, "log of zero"),
        ("sin(x)/x", 0, "division by zero"),
        ("x^(1/3)", -8, "a negative number to a fractional power"),
    ],
)
def test_undefined_points_give_nan_and_a_reason(text, x, cause):
    f, w = objective(text), np.array([x], dtype=float)
    results = f.loss_value(w), f.loss_values(w[None]), f.loss_gradient(w), f.loss_hessian(w)
    assert all(np.isnan(result).all() for result in results)
    assert f.why_undefined(w) == cause


def test_a_point_with_a_value_but_no_gradient():
    assert "square root" in objective("sqrt(x^2+y^2)").why_undefined(np.zeros(2))


@pytest.mark.parametrize(
    ("text", "value"), [("9^9^9^9 + x", np.inf), ("-exp(-x)", -np.inf), ("x^999", -np.inf)]
)
def test_overflow_is_infinite_but_not_undefined(text, value):
    f, w = objective(text), np.array([-1000.0])
    assert f.loss_value(w) == value
    assert f.why_undefined(w) is None


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("(x + 0.1y)^2/3 + |-2|x", "smooth quadratic convex"),
        ("x + 1", "smooth quadratic convex"),
        ("x^2 - 1e-20y^2", "smooth quadratic"),
        ("xy", "smooth quadratic"),
        ("x^2 + xy + y^2 + |x - 1|", "convex"),
        ("max(x^2, e^y) - min(x, -y^2)", "convex"),
        ("(x - y)^4 + 2exp(x^2)", "smooth convex"),
        ("x^3", "smooth"),
        ("x^-2", "smooth"),
        ("x^2/0", "smooth"),
        ("x^2 + 0log(x)", "smooth"),
        ("(x^2 - 1)^2", "smooth"),
        ("|x^2 - 1|", ""),
        ("-|x|", ""),
    ],
)
def test_flags(text, flags):
    f = objective(text)
    assert [name for name in ("smooth", "quadratic", "convex") if getattr(f, name)] == flags.split()


def test_curvature_bound_is_the_absolute_hessian():
    assert_allclose(objective("3xy").curvature_bound(), 3 * np.eye(2), atol=1e-14)
    assert_allclose(objective("x^2 - 2y^2").replace(l2=1).curvature_bound(), 3 * np.eye(2))
    assert objective("x^4").curvature_bound() is None


@pytest.mark.parametrize("text", ["xy" * 250, "^".join("xy" * 10), "sin(x+y)" * 62])
def test_derivatives_grow_in_proportion_to_the_formula(text):
    f = objective(text)
    assert len(f.formula.hessian.steps) < 40 * len(text)
    w = np.array([0.99, 1.01])
    assert_allclose(exported(f.formula)["loss_hessian"](w), slopes(f.loss_gradient, w), atol=0.01)


def test_any_text_is_read_or_refused_and_claims_of_convexity_hold():
    pieces = [*"xxxyy20e+-*/^(())|| ,.²√=π\0é", "sin", "log", "max(", "exp", "^2", "1e308", "9^9"]
    choose, read = random.Random(0), 0
    a, b = np.random.default_rng(0).uniform(-2, 2, (2, 30, 2))
    for _ in range(20_000):
        text = "".join(choose.choices(pieces, k=choose.randint(1, 9)))
        try:
            f = objective(text)
        except FormulaError as error:
            assert 1 <= error.column <= len(text) + 1
            continue
        read += 1
        p, q = a[:, : f.dimension], b[:, : f.dimension]
        assert f.formula.latex
        assert np.isfinite(f.loss_value(p[0])) == np.isfinite(f.loss_values(p)[0]), text
        if f.why_undefined(p[0]):
            assert not np.isfinite([f.loss_value(p[0]), *f.loss_gradient(p[0])]).all(), text
        if f.convex:
            with np.errstate(all="ignore"):
                chord = f.loss_values(p) / 2 + f.loss_values(q) / 2
                assert not (f.loss_values((p + q) / 2) > chord + 1e-9 * (1 + abs(chord))).any(), (
                    text
                )
    assert read > 500
