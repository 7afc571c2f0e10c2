"""Stochastic methods whose noise dies away, so that a constant step converges."""

from typing import Any

import numpy as np

from gdviz.common.arrays import Array
from gdviz.solvers import needs
from gdviz.solvers.contract import Equation, solver
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.proximal import PROX, proximal_step
from gdviz.solvers.step_rules import SCHEDULES

_VARIANCE_REDUCED: dict[str, Any] = {
    "family": "Variance-reduced",
    "auto_step": lambda scales: 2 / (3 * scales.smoothness),
    "step_rules": SCHEDULES,
    "batch_size": 1,
    "proximal": True,
    "variance_reduced": True,
}
_STEP = [Equation(r"p = w - \alpha\, d", "p = w - alpha * d"), PROX]


@solver(
    "SVRG",
    citation="Johnson and Zhang 2013",
    rule=[
        Equation(r"d = g(w) - g(w_\mathrm{snap}) + \bar g_\mathrm{snap}", "d = g - old + average"),
        *_STEP,
    ],
    needs=[needs.data, needs.smooth_loss],
    full_pass_each_epoch=True,
    vectorized=True,
    **_VARIANCE_REDUCED,
)
def svrg(
    f: Oracle, w: Array, snapshot: Array | None = None, full: Array | float = 0.0
) -> tuple[Array, Array, Array | float]:
    """Correct the batch's gradient by how far off that batch was at this epoch's snapshot."""
    if snapshot is None or f.starts_epoch():
        snapshot, full = w, f.full_gradient(w)
    g, old, average = f.gradient(w), f.gradient(snapshot), f.share() * full
    d = g - old + average
    f.note(old=old, average=average, d=d)
    return proximal_step(f, w, d), snapshot, full


@solver(
    "SAGA",
    citation="Defazio, Bach and Lacoste-Julien 2014",
    rule=[
        Equation(r"d = g - g_\mathrm{stored} + \bar g_\mathrm{stored}", "d = g - old + average"),
        *_STEP,
    ],
    needs=[needs.linear_model, needs.smooth_loss],
    **_VARIANCE_REDUCED,
)
def saga(
    f: Oracle, w: Array, table: Array | None = None, mean: Array | float = 0.0
) -> tuple[Array, Array, Array]:
    """Correct the batch's gradient by a table of each example's last one, kept as its slope.

    The table starts at zero, not at a first pass over the data, and leaves out the L2 term.
    """
    batch, weight = f.examples(), f.example_weight()
    slopes, pull = f.slopes(w)
    if table is None:
        table = np.zeros((*slopes.shape[:-1], f.count))
    old, average = weight * pull(table[..., batch]), weight * len(batch) * mean
    d = f.gradient(w) - old + average
    f.note(old=old, average=average, d=d)
    mean_next = mean + pull(slopes - table[..., batch]) / f.count
    table[..., batch] = slopes  # in place, or each step would cost a copy of the table
    return proximal_step(f, w, d), table, mean_next
