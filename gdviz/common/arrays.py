"""Array types, and cutting long work into blocks."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gdviz.common.interrupt import checkpoint

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

AnyArray = TypeVar("AnyArray", bound=NDArray[Any])

EPSILON = float(np.finfo(np.float64).eps)


def blocks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover `count` items, with a chance to cancel before each."""
    size = max(1, size)
    for first in range(0, count, size):
        checkpoint()
        yield slice(first, min(first + size, count))


def norms(vectors: Array) -> Array:
    """Euclidean lengths along the last axis. Squaring would overflow from 1e154 on."""
    return np.hypot.reduce(vectors, axis=-1, initial=0.0)


def norm(vector: Array) -> float:
    return float(norms(vector))


def read_only(array: AnyArray) -> AnyArray:
    array.setflags(write=False)
    return array


def triangle_of(count: int, width: int, rows: Callable[[slice], Array]) -> Array:
    """The R of a QR of `count` rows, which are asked for a block at a time."""
    triangle = np.zeros((0, width))
    for some in blocks(count, max(60_000 // width, 4 * width)):
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows(some)]), mode="r"))
    return triangle
