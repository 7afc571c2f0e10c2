"""Whether rounding has swallowed directions that the features really have.

High powers, or a large offset, can make independent columns agree in every digit. Building each
monomial from an orthonormal earlier one keeps them apart (Vandermonde with Arnoldi), and so tells
them from columns that are truly dependent.
"""

from collections import Counter

import numpy as np

from gdviz.analysis.whitening import whitening_of
from gdviz.common.arrays import EPSILON, Array, norm
from gdviz.common.interrupt import checkpoint
from gdviz.common.memo import memoized
from gdviz.data.examples import Examples


@memoized
def swallowed_span(train: Examples) -> Array | None:
    """Well-conditioned columns that span what X would without rounding. None if X itself does."""
    rank = len(whitening_of(train).root) if train.count else 0
    if rank == min(train.dimension, train.count):
        return None
    x = train.data.x[train.data_rows]
    columns = _orthonormal_monomials(x, train.features.monomials, train.intercept)
    if columns.shape[1] <= rank:
        return None
    # Equal examples must get rows that are equal to the bit.
    _, firsts, places = np.unique(x, axis=0, return_index=True, return_inverse=True)
    return columns[firsts[places]]


def _orthonormal_monomials(x: Array, monomials: list[Counter[int]], intercept: bool) -> Array:
    columns = np.empty((len(x), len(monomials) + 1), order="F")
    columns[:, 0] = len(x) ** -0.5
    centred, count = x - x.mean(axis=0), int(intercept)
    made: dict[tuple[int, ...], Array] = {(): columns[:, 0].copy()}
    for monomial in monomials:
        checkpoint()
        *lower, j = sorted(monomial.elements())
        if (parent := made.get(tuple(lower))) is None:  # a multiple of a dependent one is dependent
            continue
        column = parent * (centred if lower or intercept else x)[:, j]
        # A column that is a sum of others, typed in decimals, is off by the rounding of its values.
        noise = 1e-10 * norm(column) + 16 * EPSILON * norm(parent * x[:, j])
        for _ in range(2):  # the second pass removes the first's rounding
            column -= columns[:, :count] @ (column @ columns[:, :count])
        if norm(column) > noise:
            columns[:, count] = column / norm(column)
            made[*lower, j] = columns[:, count]
            count += 1
    return columns[:, :count]
