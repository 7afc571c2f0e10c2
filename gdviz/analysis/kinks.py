"""The exact minimum of a loss made of two straight pieces: absolute, hinge or perceptron.

The problem is a linear or quadratic program, which the method of multipliers solves (Rockafellar
1976). Each round is a smooth problem with the kink rounded off, so that Newton's method brings
every penalty and constraint with it. The duality gap certifies the end.
"""

from dataclasses import dataclass, replace

import numpy as np

from gdviz.analysis.design import AnyDesign
from gdviz.analysis.newton import newton
from gdviz.analysis.optimum import Optimum
from gdviz.common.arrays import EPSILON, Array
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.losses import Loss

_ROUNDS = 60


@dataclass(frozen=True)
class RoundedKink:
    """The slope climbs from `left` to `right` by 1 in each `width`, and is `pivots` at `kink`."""

    kink: float
    left: float
    right: float
    width: float = 1.0
    pivots: Array | float = 0.0

    @classmethod
    def of(cls, loss: Loss) -> "RoundedKink":
        left, right = loss.slope(np.array([-np.inf, np.inf]))
        return cls(float(loss.value(np.zeros(1))[0] / -left), left, right)

    def value(self, t: Array) -> Array:
        slopes = self.slope(t)
        return slopes * (t - self.kink + self.width * (self.pivots - slopes / 2))

    def slope(self, t: Array) -> Array:
        return np.minimum(np.maximum(self._ramp(t), self.left), self.right)

    def curvature(self, t: Array) -> Array:
        ramp = self._ramp(t)
        return ((self.left <= ramp) & (ramp <= self.right)) / self.width

    def _ramp(self, t: Array) -> Array:
        return self.pivots + (t - self.kink) / self.width


def minimize_kinked(fit: FitObjective, design: AnyDesign, w: Array) -> Optimum:
    loss = RoundedKink.of(fit.loss)
    width = float(np.abs(design.arguments(w) - loss.kink).mean())
    certified, visited = 0, [w]
    for _ in range(_ROUNDS):
        # Any narrower, and the rounding of a margin would show in its slope.
        loss = replace(loss, width=max(width, 1e8 * design.rounding(w)) or 1.0)
        w, converged = newton(fit, design, loss, w)
        visited.append(w)
        t = design.arguments(w)
        slopes, values = loss.slope(t), fit.loss.value(t)
        # w minimises the Lagrangian of these slopes, so F(w) − F* is at most the sum of the gaps.
        gaps = values - slopes * (t - loss.kink)
        rounding = 16 * (design.rounding(w) + EPSILON * loss.width)
        exact = converged and gaps.sum() <= 1e-10 * values.sum() + rounding * len(t)
        certified += exact
        if exact and (gaps.max() <= rounding or certified > 5):  # as sharp as it will get
            break
        width = min(loss.width / 5, values.mean())
        loss = replace(loss, pivots=slopes)
    # Where rounding has spoilt the basis, the weights can run off and the gap means nothing.
    best = min(visited, key=fit.value)
    if fit.value(w) - fit.value(best) > 1e-6 * max(fit.value(visited[0]), fit.value(0 * w), 1.0):
        return Optimum(best[None])
    return Optimum(w[None], bool(exact), slopes=slopes)
