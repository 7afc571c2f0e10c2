"""Methods that treat the l1 penalty and constraints exactly."""

import math
from typing import Any

from gdviz.common.arrays import Array
from gdviz.objectives.objective import Objective
from gdviz.solvers import needs
from gdviz.solvers.contract import Equation, Inertia, no_inertia, solver
from gdviz.solvers.oracle import Oracle

_PROXIMAL: dict[str, Any] = {
    "family": "Proximal and constrained",
    "proximal": True,
    "batches": "fixed",
    "vectorized": True,
}

PROX = Equation(r"w \leftarrow \mathrm{prox}(p)", "w_next = prox(p)")
_PROX_OF_ONE = r"w_j \leftarrow \mathrm{prox}(p_j)"


def proximal_step(f: Oracle, w: Array, g: Array) -> Array:
    """prox(w − αg)"""
    alpha = f.step_size(w, g)
    p = w - alpha * g
    f.note(p=p)
    return f.prox(p, alpha)


@solver(
    "ISTA (proximal)",
    short_label="ISTA",
    citation="Daubechies, Defrise and De Mol 2004",
    rule=[Equation(r"p = w - \alpha\, g", "p = w - alpha * g"), PROX],
    needs=[needs.smooth_loss],
    inertia=no_inertia,
    **_PROXIMAL,
)
def ista(f: Oracle, w: Array) -> Array:
    """w ← prox(w − α∇f), where f is the smooth part."""
    return proximal_step(f, w, f.gradient(w))


@solver(
    "FISTA",
    citation="Beck and Teboulle 2009",
    rule=[
        Equation(r"u = w + \beta_r (w - w_\mathrm{prev})", "u = w + beta * move"),
        Equation(r"p = u - \alpha\, \nabla f(u)", "p = u - alpha * g"),
        PROX,
    ],
    needs=[needs.smooth_loss],
    auto_step=lambda scales: (0.15 if scales.network else 1) / scales.smoothness,
    inertia=lambda: Inertia(1.0, 1.0),  # in the limit
    **_PROXIMAL,
)
def fista(
    f: Oracle, w: Array, previous: Array | None = None, t: float = 0.0
) -> tuple[Array, Array, float]:
    """ISTA from a look-ahead point, with a momentum that rises toward 1."""
    t_next = (1 + math.sqrt(1 + 4 * t * t)) / 2
    beta = max(t - 1, 0.0) / t_next
    move = w - (w if previous is None else previous)
    u = w + beta * move
    f.note(beta=beta, move=move, u=u)
    return proximal_step(f, u, f.gradient(u)), w, t_next


def _a_step_for_the_intercept(objective: Objective) -> str | None:
    return needs.bounded_curvature(objective) if objective.free_intercept else None


@solver(
    "Frank–Wolfe",
    citation="Frank and Wolfe 1956",
    rule=[
        Equation(r"s = \mathrm{argmin}_{\mathrm{feasible}\; v}\; g \cdot v", "vertex = argmin(g)"),
        Equation(
            r"w \leftarrow w + \tfrac{2}{r + 2} (s - w)",
            "w_next = w + 2 / (r + 2) * (vertex - w)",
            unless="free_intercept",
        ),
        Equation(
            r"\tilde w \leftarrow \tilde w + \tfrac{2}{r + 2} (s - \tilde w),\;"
            r" w_0 \leftarrow w_0 - g_0 / L_0",
            "w_next = w + 2 / (r + 2) * (vertex - w) - drift",
            when="free_intercept",
        ),
    ],
    auto_step=None,
    step_rules=(),
    needs=[needs.a_constraint, needs.smooth_loss, needs.no_l1, _a_step_for_the_intercept],
    feasible_start=True,
    anneals=True,
    **_PROXIMAL,
)
def frank_wolfe(f: Oracle, w: Array) -> Array:
    """Move 2/(r + 2) of the way to the extreme point that looks best from here."""
    g = f.gradient(w)
    free = 1 - f.penalized
    vertex = f.vertex(g) + free * w
    drift = free * g / f.coordinate_smoothness if free.any() else free
    f.note(vertex=vertex, drift=drift)
    return w + 2 / (f.r + 2) * (vertex - w) - drift


@solver(
    "Coordinate descent",
    short_label="Coordinate",
    citation="Friedman, Hastie, Höfling and Tibshirani 2007",
    rule=[
        Equation(r"p_j = w_j - g_j / L_j", "p_j = w_j - g_j / L_j"),
        Equation(_PROX_OF_ONE, "w_j_next = prox(p_j)", when="held"),
        Equation(_PROX_OF_ONE, "w_j_next = p_j", unless="held"),
    ],
    auto_step=None,
    step_rules=(),
    needs=[needs.smooth_loss, needs.bounded_curvature, needs.box_at_most],
    **_PROXIMAL,
)
def coordinate(f: Oracle, w: Array) -> Array:
    """One weight a step, in turn, by the longest step that is safe for that weight."""
    j = f.r % w.shape[-1]
    g_j, smoothness = f.gradient(w)[..., j], f.coordinate_smoothness[j]
    p, w_next = w.copy(), w.copy()
    p[..., j] -= g_j / smoothness
    # A weight that the loss ignores is left to the penalty, which a long step lets act at once.
    step = 1 / smoothness or 1e100
    w_next[..., j] = f.prox(p, step)[..., j]
    f.note(j=j, w_j=w.T[j], g_j=g_j[()], L_j=smoothness, p_j=p.T[j], p=p, w_j_next=w_next.T[j])
    f.note(held=f.penalized[j], threshold=step * f.l1)
    return w_next
