"""What a search for the lowest point reports."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, norm

TIE = 1e-9  # values that differ by this share count as equally low


@dataclass(frozen=True)
class Optimum:
    points: Array  # the local minima found, one a row, lowest first; there may be none
    exact: bool = False  # the first is a global minimiser, not just the best found
    escape: float = np.inf  # the lowest value met on a way down that has no end
    slopes: Array | None = None  # at the minimiser of a loss with kinks: each example's multiplier


def tie(value: float) -> float:
    """A value that is within this of `value` counts as equal to it."""
    return TIE * max(abs(value), 1e-3)


def distinct(found: list[tuple[float, Array]], dimension: int, unit: float = 0.0) -> Array:
    """The points of (value, point) pairs, lowest first and each once.

    Points count as one if they are close beside their own size, or beside `unit`.
    """
    kept: list[Array] = []
    for _, w in sorted(found, key=lambda pair: pair[0]):
        if all(norm(w - other) > 1e-4 * max(norm(w), unit) for other in kept):
            kept.append(w)
    return np.reshape(kept, (-1, dimension))
