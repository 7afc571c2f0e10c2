"""Formulas as they are pasted from LaTeX, Desmos, Python and MATLAB."""

import numpy as np
import pytest
import ziamath
from numpy import cos, exp, log, pi, sin, sqrt
from numpy.testing import assert_allclose

from gdviz.objectives.formula import FormulaError, parse_formula, with_products


def bowl(a, b):
    return (a - 1) ** 2 + 3 * b**2


SPELLINGS = [
    ("(x[0]-1)**2 + 3*x[1]**2", "x₀ x₁", bowl),
    ("(x[1]-1)^2 + 3x[2]^2", "x₁ x₂", bowl),
    ("f = @(x) (x(1)-1).^2 + 3.*x(2).^2;", "x₁ x₂", bowl),
    ("3 x (2)^2 + (x (1) - 1)^2", "x₁ x₂", bowl),
    ("(x1-1)^2+3x2^2", "x₁ x₂", bowl),
    ("(x1-1).^2+3*x2.^2", "x₁ x₂", bowl),
    ("(x₁−1)² + 3x₂²", "x₁ x₂", bowl),
    ("(𝑥−1)² + 3𝑦²", "x y", bowl),
    ("3b^2 + (w-1)^2", "w b", bowl),
    ("J(b, w) = 3w^2 + (b-1)^2", "b w", bowl),
    ("f(p, q) = (p-1)^2 + 3q^2", "p q", bowl),
    ("J(θ₀, θ₁) = (θ₀-1)^2 + 3θ₁^2", "θ₀ θ₁", bowl),
    ("(theta0-1)^2 + 3*theta1^2", "θ₀ θ₁", bowl),
    ("(theta(1)-1)^2 + 3*theta(2)^2", "θ₁ θ₂", bowl),
    (r"$J(\theta) = (\theta_0-1)^2 + 3\,\theta_{1}^{2}$", "θ₀ θ₁", bowl),
    (r"\[\mathcal{L}(\beta_0,\beta_1)=\big(\beta_0-1\big)^2+3\cdot\beta_1^2\]", "β₀ β₁", bowl),
    (r"f\left(x,y\right)=\left(x-1\right)^{2}+3y^{2}", "x y", bowl),
    ("lambda w: (w[0]-1)**2 + 3*np.square(w[1])", "w₀ w₁", bowl),
    ("def loss(m, c):\n    return np.power(m-1, 2) + 3*math.pow(c, 2)", "m c", bowl),
    ("f <- function(x) (x[1]-1)^2 + 3*x[2]^2  # a bowl, + 1", "x₁ x₂", bowl),
    ("f = @(x, y) (x-1).^2 + 3*y.^2; % 2 wells", "x y", bowl),
    ('def f(w):\n    """A bowl."""\n    return (w[0]-1)**2 + 3*w[1]**2', "w₀ w₁", bowl),
    (r"\min_{x \in R^2} f(x) = (x_1-1)^2 + 3x^2_2,", "x₁ x₂", bowl),
    ("f(μ, σ) = (μ-1)^2 + 3σ^2", "μ σ", bowl),
    ("minimize (w1-1)^2 + 3b^2", "w₁ b", bowl),
    (r"-\log\sigma(z) + ½z²", "z", lambda a, b: log(1 + exp(-a)) + a**2 / 2),
    ("x_1x_2 + x1x2", "x₁ x₂", lambda a, b: 2 * a * b),
    ("x_2^2", "x₁ x₂", lambda a, b: b**2),
    ("x(2) + y(3) + x", "x y", lambda a, b: 3 * a + 3 * b),
    ("x(x-1) + x[y+1]", "x y", lambda a, b: a * (a + b)),
    ("log(1+exp(w))", "w", lambda a, b: log(1 + exp(a))),
    ("θ^2", "θ", lambda a, b: a**2),
    ("b^2", "b", lambda a, b: a**2),
    ("np.log1p(np.exp(-w)) + np.logaddexp(0, w)", "w", lambda a, b: log(2 + 2 * np.cosh(a))),
    ("softplus(w) + sigmoid(w)", "w", lambda a, b: log(1 + exp(a)) + 1 / (1 + exp(-a))),
    ("relu(1-u) + np.maximum(v, 1)", "u v", lambda a, b: np.fmax(0, 1 - a) + np.fmax(b, 1)),
    ("np.hypot(x, y) + np.expm1(x)./np.pi", "x y", lambda a, b: np.hypot(a, b) + np.expm1(a) / pi),
    (
        r"\frac12x^2 + \dfrac{x}{y+1}y + \frac1{y}",
        "x y",
        lambda a, b: a * a / 2 + a * b / (b + 1) + 1 / b,
    ),
    (r"\sin^{2}x + \cos\frac{\pi}{2}y", "x y", lambda a, b: sin(a) ** 2 + cos(pi * b / 2)),
    (r"\sqrt{x}+\sqrt[3]{y}", "x y", lambda a, b: sqrt(a) + np.cbrt(b)),
    (r"\log_{2}x+\log_{10}(y)+log2(x)", "x y", lambda a, b: 2 * np.log2(a) + np.log10(b)),
    (
        r"\left|x-1\right|+\operatorname{abs}(y-1)+\lvert x\rvert",
        "x y",
        lambda a, b: abs(a - 1) + abs(b - 1) + a,
    ),
    (
        r"\ln\left(1+\mathrm{e}^{-w}\right)+\max\{0,1-w\}",
        "w",
        lambda a, b: log(1 + exp(-a)) + np.fmax(0, 1 - a),
    ),
]


@pytest.mark.parametrize(("text", "names", "meaning"), SPELLINGS)
def test_spellings(text, names, meaning):
    formula = parse_formula(text)
    points = np.random.default_rng(0).uniform(0.3, 1.8, (12, 2))
    assert formula.names == tuple(names.split())
    assert_allclose(formula.value.over(points[:, : formula.dimension])[:, 0], meaning(*points.T))
    assert ziamath.Latex(formula.latex).getsize()[0] > 0


def test_the_users_letters_are_typeset():
    assert parse_formula("theta0^2 + 2theta1").latex == r"\theta_{0}^{2} + 2 \theta_{1}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x[0]**2 + x[1]**2 + x[2]**2", "third variable"),
        ("x(1) + x(2) + y", "third variable"),
        ("x[0] + x[2]", "0 and 1"),
        ("x[-1]", "0 and 1"),
        ("x(5)", "for a product"),
        ("x[0] + y", "Unclear"),
        ("a x^2", r"f\(a, x\) ="),
        ("x2 + y2", r"\^2"),
        (r"\sum_i x", "sum"),
        ("f(rate) = rate^2", "one letter"),
        ("1½x", "½"),
        ("σ^2 (x-1)", "what σ stands for"),
        ("x % 2", "%"),
        ("pow(x)", "two arguments"),
    ],
)
def test_what_has_no_sure_meaning_is_refused(text, words):
    with pytest.raises(FormulaError, match=words):
        parse_formula(text)


def test_indices_can_be_spelt_as_products():
    formula = parse_formula(with_products("x[0] + x (3)^2 + exp(1)y(2)"))
    assert formula.value.at(np.array([2.0, 1.0])) == [pytest.approx(18 + 2 * np.e)]


def test_a_functions_power_stays_apart_from_its_argument():
    formula = parse_formula(with_products("x + sin^y[2]"))
    assert formula.value.at(np.array([1.0, 3.0])) == [pytest.approx(1 + sin(2) ** 3)]
