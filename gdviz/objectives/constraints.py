"""Convex sets that the penalised weights can be held in."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.errors import InputError
from gdviz.common.record import Finite, Positive, Record


class Ball(Record, frozen=True, tag="ball"):
    """‖w‖ ≤ radius."""

    radius: Positive

    def project(self, w: Array) -> Array:
        length = np.hypot.reduce(w, axis=-1, keepdims=True, initial=0.0)
        return w * (self.radius / np.maximum(length, self.radius))

    def vertex(self, g: Array) -> Array:
        """The point of the set that minimises g·w."""
        length = np.hypot.reduce(g, axis=-1, keepdims=True, initial=0.0)
        return -self.radius * (g / np.where(length > 0, length, 1.0))


class L1Ball(Record, frozen=True, tag="l1_ball"):
    """‖w‖₁ ≤ radius."""

    radius: Positive

    def project(self, w: Array) -> Array:
        size = np.abs(w)
        inside = size.sum(axis=-1, keepdims=True) <= self.radius
        if inside.all():
            return w
        # Soft-threshold by just enough. Measuring from the largest entry keeps a small radius
        # from being lost to rounding when w is far away.
        size = size - size.max(axis=-1, keepdims=True)
        sums = np.cumsum(np.sort(size)[..., ::-1], axis=-1)
        level = ((sums - self.radius) / np.arange(1, w.shape[-1] + 1)).max(axis=-1, keepdims=True)
        return np.where(inside, w, np.sign(w) * np.maximum(size - level, 0.0))

    def vertex(self, g: Array) -> Array:
        steepest = np.arange(g.shape[-1]) == np.abs(g).argmax(axis=-1, keepdims=True)
        return -self.radius * np.sign(g) * steepest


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
