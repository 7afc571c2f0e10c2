"""Momentum that moves each layer equally far along all of its directions."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.solvers import needs
from gdviz.solvers.contract import Equation, solver
from gdviz.solvers.momentum import BETA
from gdviz.solvers.oracle import Oracle


def orthogonalized(matrix: Array) -> Array:
    """UVᵀ from the SVD UΣVᵀ: every singular value that is not 0 becomes 1."""
    u, singular, vt = np.linalg.svd(np.nan_to_num(matrix, posinf=0, neginf=0), full_matrices=False)
    return (u * (singular > 1e-8 * singular[..., :1])[..., None, :]) @ vt


@solver(
    "Muon",
    family="Adaptive",
    citation="Jordan et al. 2024",
    parameters={"beta": BETA},
    rule=[
        Equation(r"v \leftarrow \beta\, v + g", "v_next = beta * v + g"),
        Equation(r"d = U V^\top \text{ in each layer, where } g + \beta\, v = U \Sigma V^\top"),
        Equation(r"w \leftarrow w - \alpha\, d", "w_next = w - alpha * d"),
    ],
    auto_step=lambda scales, **_: scales.layer_step,
    needs=[needs.layers, needs.no_constraint],
    normalizes=True,
    vectorized=True,
)
def muon(f: Oracle, w: Array, v: Array | float = 0.0, *, beta: float = 0.8) -> tuple[Array, Array]:
    """Nesterov's direction, orthogonalised layer by layer, biases included.

    Large networks approximate this SVD by a few Newton–Schulz steps. Here it is exact.
    """
    g = f.gradient(w)
    v = beta * v + g
    d = g + beta * v
    for layer in f.layers(d):
        layer[:] = orthogonalized(layer)
    f.note(d=d)
    return w - f.step_size(w, d) * d, v
