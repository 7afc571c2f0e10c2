"""Methods that keep moving the way they were going."""

from gdviz.common.arrays import Array
from gdviz.solvers.contract import Equation, Inertia, Parameter, solver
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.scales import Scales

FAMILY = "Momentum"
BETA = Parameter("β", about="The share of the last move that is kept", role="momentum")


def damped_step(scales: Scales, beta: float) -> float:
    """Momentum multiplies the step by up to 1/(1 − β), so take most of that back."""
    return min(1.0, max(1 - beta, 0.01) * (1 if scales.stochastic else 3)) / scales.smoothness


def accelerated_step(scales: Scales, beta: float) -> float:
    exact = not (scales.stochastic or scales.network)
    return 1 / scales.smoothness if exact else damped_step(scales, beta)


@solver(
    "Momentum",
    family=FAMILY,
    citation="Polyak 1964",
    parameters={"beta": BETA},
    rule=[
        Equation(r"v \leftarrow \beta\, v + g", "v_next = beta * v + g"),
        Equation(r"w \leftarrow w - \alpha\, v", "w_next = w - alpha * v_next"),
    ],
    auto_step=damped_step,
    inertia=lambda beta: Inertia(beta),
    vectorized=True,
)
def momentum(
    f: Oracle, w: Array, v: Array | float = 0.0, *, beta: float = 0.9
) -> tuple[Array, Array]:
    """v ← βv + g;  w ← w − αv"""
    carried = beta * v
    v = carried + f.gradient(w)
    f.note(carried=carried)
    return w - f.step_size(w, v) * v, v


@solver(
    "Nesterov",
    family=FAMILY,
    citation="Nesterov 1983",
    parameters={"beta": BETA},
    rule=[
        Equation(r"u = w + \beta\, (w - w_\mathrm{prev})", "u = w + beta * move"),
        Equation(r"w \leftarrow u - \alpha\, \nabla F(u)", "w_next = u - alpha * g"),
    ],
    auto_step=accelerated_step,
    inertia=lambda beta: Inertia(beta, beta),
    vectorized=True,
)
def nesterov(
    f: Oracle, w: Array, previous: Array | None = None, *, beta: float = 0.9
) -> tuple[Array, Array]:
    """u = w + β(w − w_prev);  w ← u − α∇F(u)"""
    move = w - (w if previous is None else previous)
    u = w + beta * move
    g = f.gradient(u)
    f.note(move=move, u=u)
    return u - f.step_size(u, g) * g, w
