"""The classic test functions, each with a view, a start and a step that suit gradient descent."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, kw_only=True)
class TestFunction:
    label: str
    formula: str
    x_range: tuple[float, float]
    y_range: tuple[float, float] | None  # None for a function of x alone
    start: tuple[float, ...]
    step_size: float
    steps: int
    about: str


def quadratic_formula(condition: float, degrees: float) -> str:
    """A bowl with curvatures 1 and `condition`, its valley turned anticlockwise from the x axis."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    coefficients = {
        "x^2": (cos**2 + condition * sin**2) / 2,
        "xy": (1 - condition) * sin * cos,
        "y^2": (sin**2 + condition * cos**2) / 2,
    }
    text = ""
    for monomial, coefficient in coefficients.items():
        # Fixed decimals, not significant figures: the curvature of 1 is a difference of these.
        digits = np.format_float_positional(abs(coefficient), precision=6, trim="-")
        if digits != "0":
            text += (
                f" {'-' if coefficient < 0 else '+'} {'' if digits == '1' else digits}{monomial}"
            )
    return text.removeprefix(" + ")


GALLERY: dict[str, TestFunction] = {
    "quadratic": TestFunction(
        label="Quadratic bowl",
        formula=quadratic_formula(10, 0),
        x_range=(-4, 4),
        y_range=(-3, 3),
        start=(-3.5, 1.5),
        step_size=0.17,
        steps=60,
        about="The steep direction limits the step, so descent zigzags and crawls along the other.",
    ),
    "rosenbrock": TestFunction(
        label="Rosenbrock",
        formula="(1-x)^2 + 100(y-x^2)^2",
        x_range=(-2.2, 2.2),
        y_range=(-0.9, 2.4),
        start=(-1.2, 1),
        step_size=0.0015,
        steps=10_000,
        about="A curved valley that is easy to reach and slow to follow to the minimum at (1, 1).",
    ),
    "beale": TestFunction(
        label="Beale",
        formula="(1.5 - x + xy)^2 + (2.25 - x + xy^2)^2 + (2.625 - x + xy^3)^2",
        x_range=(-2, 4.4),
        y_range=(-2.2, 2.6),
        start=(1, 1.5),
        step_size=0.02,
        steps=1000,
        about="Steep walls around a nearly flat floor, with the minimum at (3, 0.5).",
    ),
    "himmelblau": TestFunction(
        label="Himmelblau",
        formula="(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        x_range=(-6.4, 6.4),
        y_range=(-4.8, 4.8),
        start=(-0.5, -0.5),
        step_size=0.01,
        steps=100,
        about="Four equally good minima: the start and the method decide which is found.",
    ),
    "saddle": TestFunction(
        label="Saddle",
        formula="x^2 - y^2 + y^4/4",
        x_range=(-2.8, 2.8),
        y_range=(-2.1, 2.1),
        start=(-2.4, 0.001),
        step_size=0.05,
        steps=150,
        about="Descent lingers at the saddle point in the middle before it slides off to one side.",
    ),
    "plateau": TestFunction(
        label="Plateau",
        formula="1 - exp(-(x^2 + 2y^2)/2)",
        x_range=(-4, 4),
        y_range=(-3, 3),
        start=(-2.8, 1.3),
        step_size=0.5,
        steps=150,
        about="Far from the well the gradient almost vanishes, and plain descent barely moves.",
    ),
    "rastrigin": TestFunction(
        label="Rastrigin",
        formula="20 + x^2 + y^2 - 10cos(2pi x) - 10cos(2pi y)",
        x_range=(-4, 4),
        y_range=(-3, 3),
        start=(-2.55, 1.6),
        step_size=0.001,
        steps=100,
        about="A bowl full of local minima: descent stops in the nearest, short of the origin.",
    ),
    "absolute": TestFunction(
        label="|x| + |y|",
        formula="|x| + |y|",
        x_range=(-4, 4),
        y_range=(-3, 3),
        start=(-3.3, 1.7),
        step_size=0.2,
        steps=60,
        about="The slope does not shrink near the minimum, so a constant step keeps overshooting.",
    ),
    "double_well": TestFunction(
        label="Double well",
        formula="(x^2 - 1)^2 + 0.3x",
        x_range=(-1.9, 1.9),
        y_range=None,
        start=(1.7,),
        step_size=0.02,
        steps=100,
        about="Descent settles in the nearer, shallower well; momentum can carry on to the deeper.",
    ),
}
