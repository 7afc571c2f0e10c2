"""All that is known of one objective, each fact worked out when it is first read."""

from typing import Literal

import numpy as np

from gdviz.analysis.curvature import smoothness, strong_convexity
from gdviz.analysis.max_margin import MaxMargin
from gdviz.analysis.newton import Design, newton
from gdviz.analysis.separation import separable_examples
from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective

Separation = Literal["complete", "quasi", "none"]


class Analysis:
    def __init__(self, objective: Objective) -> None:
        self.objective = objective

    @lazy
    def L(self) -> float | None:
        return smoothness(self.objective)

    @lazy
    def mu(self) -> float | None:
        return strong_convexity(self.objective)

    @lazy
    def separation(self) -> Separation | None:
        fit = self.objective
        if not isinstance(fit, FitObjective) or not fit.classifies or not fit.examples:
            return None
        with np.errstate(all="ignore"):
            separable = separable_examples(fit.train)
        return "complete" if separable.all() else "quasi" if separable.any() else "none"

    @lazy
    def has_minimizer(self) -> bool | None:
        fit = self.objective
        if not isinstance(fit, FitObjective) or not fit.convex:
            return None
        if not fit.loss.never_zero or not fit.examples:
            return True
        if fit.l2 or fit.l1 or fit.constraint:
            return not (fit.free_intercept and np.ptp(fit.train.y) == 0)
        return self.separation == "none"

    @lazy
    def minimizer(self) -> Array | None:
        fit = self.objective
        if not (isinstance(fit, FitObjective) and self.has_minimizer and fit.smooth):
            return None
        w = fit.project(np.zeros(fit.dimension))
        if not fit.examples:
            return w
        with np.errstate(all="ignore"):
            design = Design(fit)
            w = newton(fit, design, fit.loss, w)[0]
            return w if fit.l2 or fit.l1 or fit.constraint else design.whitening.least_norm(w)

    @lazy
    def coefficients(self) -> Array | None:
        if self.minimizer is None or not isinstance(self.objective, FitObjective):
            return self.minimizer
        return self.objective.train.features.coefficients(self.minimizer)

    @lazy
    def minimum(self) -> float | None:
        return None if self.minimizer is None else self.objective.value(self.minimizer)

    @lazy
    def infimum(self) -> float | None:
        return 0.0 if self.has_minimizer is False and self.separation == "complete" else self.minimum

    @lazy
    def exact(self) -> bool:
        return self.minimizer is not None

    @lazy
    def unique(self) -> bool | None:
        return True if self.mu else None

    @lazy
    def local_minima(self) -> Array:
        found = [] if self.minimizer is None else [self.minimizer]
        return np.reshape(found, (-1, self.objective.dimension))

    @lazy
    def max_margin(self) -> MaxMargin | None:
        return None

    @lazy
    def max_margin_direction(self) -> Array | None:
        return None if self.max_margin is None else self.max_margin.direction
