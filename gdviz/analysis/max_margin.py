"""The widest gap that a linear classifier can leave around its boundary."""

from dataclasses import dataclass

from gdviz.common.arrays import Array, Indices


@dataclass(frozen=True)
class MaxMargin:
    direction: Array  # a unit vector, the intercept counting as a weight
    margin: float  # the least of the margins under `direction`
    support: Indices  # the fitted rows that have that margin
