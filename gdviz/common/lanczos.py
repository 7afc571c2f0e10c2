"""The largest eigenvalue of symmetric matrices that are known only by their products."""

from collections.abc import Callable

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.streams import stream

_MOST_PRODUCTS = 120


def largest_eigenvalues(multiply: Callable[[Array], Array], shape: tuple[int, ...]) -> Array:
    """Lanczos's method. `multiply` takes a vector for each matrix, as the rows of that `shape`."""
    count, size = shape
    most = min(size, _MOST_PRODUCTS)
    basis, bands = np.zeros((count, most + 1, size)), np.zeros((count, most + 1, most + 1))
    first = stream(0, "lanczos").standard_normal(size)
    basis[:, 0], finite = first / np.linalg.norm(first), np.ones(count, dtype=bool)
    for j in range(most):
        product, seen = multiply(basis[:, j]), basis[:, : j + 1]
        finite &= np.abs(product).max(axis=1) < 1e150
        product[~finite] = 0.0
        bands[:, j, j], whole = np.vecdot(product, basis[:, j]), np.linalg.norm(product, axis=1)
        for _ in range(2):  # the second pass removes the first's rounding
            product -= ((seen @ product[..., None]).mT @ seen)[:, 0]
        length = np.linalg.norm(product, axis=1)
        length[length <= 1e-12 * whole] = 0.0  # no direction is left to explore
        bands[:, j + 1, j], basis[:, j + 1] = (
            length,
            product / np.where(length, length, np.inf)[:, None],
        )
        if j % 4 == 3 or j == most - 1:
            values, vectors = np.linalg.eigh(bands[:, : j + 1, : j + 1])
            if (length * np.abs(vectors[:, -1, -1]) <= 1e-5 * np.abs(values).max(axis=1)).all():
                break
    return np.where(finite, values[:, -1], np.nan)
