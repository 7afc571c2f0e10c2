"""Convex sets that the penalised weights can be held in."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.errors import InputError
from gdviz.common.record import Finite, Positive, Record


class Ball(Record, frozen=True, tag="ball"):
    """‖w‖ ≤ radius."""

    radius: Positive

    def project(self, w: Array) -> Array:
        length = np.hypot.reduce(w, initial=0.0)
        return w if length <= self.radius else w * (self.radius / length)

    def vertex(self, g: Array) -> Array:
        """The point of the set that minimises g·w."""
        length = np.hypot.reduce(g, initial=0.0)
        return -self.radius * (g / length) if length else np.zeros_like(g)


class L1Ball(Record, frozen=True, tag="l1_ball"):
    """‖w‖₁ ≤ radius."""

    radius: Positive

    def project(self, w: Array) -> Array:
        size = np.abs(w)
        if size.sum() <= self.radius:
            return w
        # Soft-threshold by just enough. Measuring from the largest entry keeps a small radius
        # from being lost to rounding when w is far away.
        size = size - size.max()
        levels = (np.cumsum(np.sort(size)[::-1]) - self.radius) / np.arange(1, len(w) + 1)
        return np.sign(w) * np.maximum(size - levels.max(), 0.0)

    def vertex(self, g: Array) -> Array:
        return -self.radius * np.sign(g) * (np.arange(len(g)) == np.argmax(np.abs(g)))


class Box(Record, frozen=True, tag="box"):
    """lower ≤ each weight ≤ upper."""

    lower: Finite
    upper: Finite

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lower > self.upper:
            raise InputError("a box's `lower` must not be above its `upper`")

    def project(self, w: Array) -> Array:
        return np.minimum(np.maximum(w, self.lower), self.upper)

    def vertex(self, g: Array) -> Array:
        return np.where(g > 0, self.lower, self.upper)


Constraint = Ball | L1Ball | Box
