"""Methods that use the curvature, or learn it as they go."""

from typing import Any

import numpy as np

from gdviz.common.arrays import Array
from gdviz.solvers import needs
from gdviz.solvers.contract import Equation, solver
from gdviz.solvers.oracle import Oracle

_CURVATURE: dict[str, Any] = {
    "family": "Curvature",
    "batches": "fixed",
}
_SMOOTH = [needs.smooth_loss, needs.no_l1, needs.no_constraint]
_LINE_SEARCHES = ("exact", "backtracking")
_STEP = Equation(r"w \leftarrow w - \alpha\, d", "w_next = w - alpha * d")


def pseudo_solve(hessian: Array, g: Array) -> Array:
    """H⁺g. H is balanced first, so that badly scaled features do not pass for a singular H."""
    unit = np.sqrt(np.abs(np.diagonal(hessian, axis1=-2, axis2=-1)))
    unit[unit == 0] = 1.0
    balanced = hessian / unit[..., None, :] / unit[..., None]
    finite = np.isfinite(balanced).all(axis=(-2, -1), keepdims=True)
    regular = np.linalg.matrix_rank(np.where(finite, balanced, 0.0), hermitian=True) == g.shape[-1]
    solvable = np.where(regular[..., None, None], balanced, np.eye(g.shape[-1]))
    d = np.linalg.solve(solvable, (g / unit)[..., None]) / unit[..., None]
    if not regular.all():
        size = np.abs(hessian).max(axis=(-2, -1), keepdims=True)
        size[size == 0] = 1.0
        inverse = np.linalg.pinv(np.where(finite, hessian / size, 0.0), hermitian=True)
        d = np.where(regular[..., None, None], d, inverse @ (g[..., None] / size))
    return np.where(finite, d, np.nan)[..., 0]


@solver(
    "Newton",
    rule=[Equation(r"d = H^{+} g", "d = pinv(hessian) @ g"), _STEP],
    auto_step=lambda scales: 1.0,
    needs=[*_SMOOTH, needs.few_weights],
    second_order=True,
    vectorized=True,
    **_CURVATURE,
)
def newton(f: Oracle, w: Array) -> Array:
    """w ← w − αH⁺g: to where the local quadratic model is flat, be that a minimum or not."""
    hessian = f.hessian(w)
    d = pseudo_solve(hessian, f.gradient(w))
    f.note(hessian=hessian, d=d)
    return w - f.step_size(w, d) * d


@solver(
    "BFGS",
    citation="Broyden, Fletcher, Goldfarb and Shanno 1970",
    rule=[Equation(r"d = B\, g,\;\; B \approx H^{-1}", "d = estimate @ g"), _STEP],
    auto_step=lambda scales: 1.0,
    needs=[*_SMOOTH, needs.few_weights],
    step_rules=_LINE_SEARCHES,
    **_CURVATURE,
)
def bfgs(f: Oracle, w: Array, inverse: Array | None = None) -> tuple[Array, Array]:
    """Newton's step with an inverse Hessian learnt from how the gradient has changed."""
    if inverse is None:
        inverse = np.eye(len(w))
    g = f.gradient(w)
    d = inverse @ g
    f.note(estimate=inverse, d=d)
    w_next = w - f.step_size(w, d) * d
    dw, dg = w_next - w, f.gradient(w_next) - g
    if dw.dot(dg) > 1e-200:  # otherwise the estimate would not stay positive definite
        forget = np.eye(len(w)) - np.outer(dw, dg) / dw.dot(dg)
        inverse = forget @ inverse @ forget.T + np.outer(dw, dw) / dw.dot(dg)
    return w_next, inverse


@solver(
    "Conjugate gradient",
    short_label="CG",
    citation="Polak and Ribière 1969",
    rule=[
        Equation(r"d \leftarrow g + \beta_r\, d", "d_next = g + beta * d"),
        Equation(_STEP.latex, "w_next = w - alpha * d_next"),
    ],
    auto_step=lambda scales: 4 / scales.smoothness,
    needs=_SMOOTH,
    step_rules=_LINE_SEARCHES,
    **_CURVATURE,
)
def cg(
    f: Oracle, w: Array, d: Array | float = 0.0, g_before: Array | float = 0.0
) -> tuple[Array, Array, Array]:
    """Mix in the last direction so that this step does not undo it (Polak–Ribière+)."""
    g = f.gradient(w)
    size = np.dot(g_before, g_before)
    beta = max(g.dot(g - g_before) / size, 0.0) if size > 0 else 0.0
    if not g.dot(g + beta * d) > 0:  # not downhill, so start afresh
        beta = 0.0
    d = g + beta * d
    f.note(beta=beta)
    return w - f.step_size(w, d) * d, d, g
