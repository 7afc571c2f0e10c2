"""Gradient descent on full, single and mini batches, and the perceptron rule."""

from typing import Any

from gdviz.common.arrays import Array
from gdviz.solvers import needs
from gdviz.solvers.contract import Equation, Parameter, no_inertia, solver
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.step_rules import SCHEDULES

FAMILY = "Gradient descent"
SHRINK = Parameter(
    "shrink",
    log=1e-5,
    about="Ridge with λw subtracted outside the step size. It aims at the minimiser for "
    "L2 = shrink / α, not L2 = shrink.",
    advanced=True,
    role="shrink",
)
_PLAIN: dict[str, Any] = {
    "family": FAMILY,
    "inertia": no_inertia,
    "vectorized": True,
    "parameters": {"shrink": SHRINK},
    "rule": [
        Equation(r"w \leftarrow w - \alpha\, g", "w_next = w - alpha * g", unless="shrink lms"),
        Equation(
            r"w \leftarrow w + \alpha\, (y - w \cdot x)\, x",
            "w_next = w + alpha * (example_y - w @ example_x) * example_x",
            when="lms",
        ),
        Equation(
            r"w \leftarrow w - \alpha\, g - \mathrm{shrink} \cdot \tilde w",
            "w_next = w - alpha * g - shrink * penalized",
            when="shrink",
        ),
    ],
}


@solver("Gradient descent", short_label="GD", citation="Cauchy 1847", **_PLAIN)
def gd(f: Oracle, w: Array, *, shrink: float = 0.0) -> Array:
    """w ← w − αg − shrink·w̃"""
    g = f.gradient(w)
    w_next = w - f.step_size(w, g) * g
    if shrink:
        w_next -= shrink * f.penalized * w
        f.note(penalized=f.penalized * w)
    return w_next


@solver(
    "Stochastic (SGD, LMS)",
    short_label="SGD",
    citation="Robbins and Monro 1951; Widrow and Hoff 1960",
    batch_size=1,
    needs=[needs.data],
    **_PLAIN,
)
def sgd(f: Oracle, w: Array, *, shrink: float = 0.0) -> Array:
    """The same step on one example. On summed squared loss it is the LMS rule."""
    return gd(f, w, shrink=shrink)


@solver("Mini-batch", batch_size=8, needs=[needs.data], **_PLAIN)
def minibatch(f: Oracle, w: Array, *, shrink: float = 0.0) -> Array:
    """The same step on a few examples."""
    return gd(f, w, shrink=shrink)


@solver(
    "Perceptron",
    family=FAMILY,
    citation="Rosenblatt 1958",
    rule=[
        Equation(r"z = y\, (w \cdot x)", "z = y * (w @ x)"),
        Equation(
            r"z \le 0:\; w \leftarrow w + \alpha\, y\, x",
            "w_next = w + alpha * y * x",
            when="wrong",
        ),
        Equation(r"z > 0:\; w \leftarrow w", "w_next = w", unless="wrong"),
    ],
    auto_step=lambda scales: 1.0,
    step_rules=SCHEDULES,
    batch_size=1,
    batches="fixed",
    needs=[needs.labels],
    mistake_driven=True,
)
def perceptron(f: Oracle, w: Array) -> Array:
    """If y·(w·x) ≤ 0, w ← w + αyx"""
    x, y = f.example()
    z = y * w.dot(x)
    f.note(x=x, y=y, z=z, wrong=z <= 0)
    alpha = f.step_size(w, -y * x)
    return w + alpha * y * x if z <= 0 else w
