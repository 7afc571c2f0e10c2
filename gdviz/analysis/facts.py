"""All that is known of one objective, each fact worked out when it is first read."""

from collections.abc import Callable
from typing import Literal, TypeVar

import numpy as np

from gdviz.analysis import fit_minimum
from gdviz.analysis.curvature import smoothness, strong_convexity
from gdviz.analysis.formula_minimum import is_only_minimizer, minimize_formula
from gdviz.analysis.max_margin import MaxMargin, max_margin
from gdviz.analysis.optimum import Optimum, tie
from gdviz.analysis.separation import separable_margins
from gdviz.analysis.uniqueness import is_unique
from gdviz.common.arrays import EPSILON, Array
from gdviz.common.lazy import lazy
from gdviz.objectives.objective import Objective

Separation = Literal["complete", "quasi", "none"]

T = TypeVar("T")


def _fact(compute: Callable[["Analysis"], T]) -> lazy[T]:
    return lazy(np.errstate(all="ignore")(compute))


class Analysis:
    """A fact is None where it does not exist or is not known."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self._fit = objective.fit if objective.finds_minimum else None

    @_fact
    def L(self) -> float | None:
        return smoothness(self.objective)

    @_fact
    def mu(self) -> float | None:
        return strong_convexity(self.objective)

    @_fact
    def separation(self) -> Separation | None:
        if not (self._fit and self._fit.classifies and self._fit.examples):
            return None
        separable = separable_margins(self._fit)
        return "complete" if separable.all() else "quasi" if separable.any() else "none"

    @_fact
    def has_minimizer(self) -> bool | None:
        if self._fit:
            return fit_minimum.has_minimizer(self._fit)
        if not (self.objective.convex or self.objective.quadratic):
            return None
        return bool(self.objective.constraint) or self.minimizer is not None

    @_fact
    def minimizer(self) -> Array | None:
        """In the solver's coordinates. Unless `exact`, it is only the best found."""
        if not len(self.local_minima):
            return None
        beaten = self._optimum.escape < self._lowest - tie(self._lowest)
        return None if beaten or not np.isfinite(self._lowest) else self.local_minima[0]

    @_fact
    def coefficients(self) -> Array | None:
        """The minimiser in the data's own units."""
        if self.minimizer is None or not self._fit:
            return self.minimizer
        return self._fit.coefficients(self.minimizer)

    @_fact
    def minimum(self) -> float | None:
        if self.minimizer is None:
            return None
        value, fit = self._lowest, self._fit
        # On a kink the minimiser's rounding shows in full, and a perfect fit would read 2e−17.
        kinked = fit and not (fit.smooth or fit.l1 or fit.l2)
        if kinked and value <= 16 * EPSILON * self.objective.value(np.zeros_like(self.minimizer)):
            return 0.0
        return value

    @_fact
    def infimum(self) -> float | None:
        """The minimum, or the finite limit that a fit with no minimiser falls toward."""
        if self._fit and self.has_minimizer is False:
            return fit_minimum.unattained_infimum(self._fit)
        return self.minimum

    @_fact
    def exact(self) -> bool:
        """`minimizer` is a global minimiser, not just the best found."""
        return self.minimizer is not None and self._optimum.exact

    @_fact
    def unique(self) -> bool | None:
        if self.minimizer is None:
            return None
        if not self.exact:
            values = self.objective.values(self.local_minima[:2])
            return False if len(values) > 1 and values[1] - values[0] <= tie(values[0]) else None
        if not (fit := self._fit):
            return is_only_minimizer(self.objective, self.minimizer)
        if fit.linear:
            return is_unique(fit.linear, self.minimizer, self._optimum.slopes)
        # One vector can be added to every class's weights, unless something resists it.
        return False if fit.free_intercept or fit.plain else True if fit.l2 else None

    @_fact
    def local_minima(self) -> Array:
        """One a row, lowest first. A function with no minimiser may still have some."""
        return self._optimum.points

    @_fact
    def max_margin(self) -> MaxMargin | None:
        return max_margin(self._fit) if self._fit and self.separation == "complete" else None

    @_fact
    def max_margin_direction(self) -> Array | None:
        return self.max_margin.direction if self.max_margin else None

    @_fact
    def _lowest(self) -> float:
        return self.objective.value(self.local_minima[0])

    @_fact
    def _optimum(self) -> Optimum:
        if not self.objective.fit:
            return minimize_formula(self.objective)
        if not self._fit or self.has_minimizer is False:
            return Optimum(np.zeros((0, self.objective.dimension)))
        return fit_minimum.minimize_fit(self._fit)
