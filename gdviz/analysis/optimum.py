"""What a search for the lowest point reports."""

from dataclasses import dataclass

from gdviz.common.arrays import Array


@dataclass(frozen=True)
class Optimum:
    points: Array  # the lowest points found, one a row; there may be none
    exact: bool = False  # they are global minimisers, not just the best found
    unique: bool | None = None
