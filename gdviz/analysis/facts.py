"""All that is known of one objective, each fact worked out when it is first read."""

from typing import Literal

import numpy as np

from gdviz.analysis import fit_minimum
from gdviz.analysis.curvature import smoothness, strong_convexity
from gdviz.analysis.formula_minimum import is_only_minimizer, minimize_formula
from gdviz.analysis.max_margin import MaxMargin, max_margin
from gdviz.analysis.optimum import TIE, Optimum
from gdviz.analysis.separation import separable_margins
from gdviz.analysis.uniqueness import is_unique
from gdviz.common.arrays import EPSILON, Array
from gdviz.common.lazy import lazy
from gdviz.objectives.objective import Objective

Separation = Literal["complete", "quasi", "none"]

_quietly = np.errstate(all="ignore")  # as a decorator it is safe to nest and to share among threads


class Analysis:
    """A fact is None where it does not exist or is not known."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self._fit = objective.fit if objective.finds_minimum else None

    @lazy
    @_quietly
    def L(self) -> float | None:
        return smoothness(self.objective)

    @lazy
    @_quietly
    def mu(self) -> float | None:
        return strong_convexity(self.objective)

    @lazy
    @_quietly
    def separation(self) -> Separation | None:
        if not (self._fit and self._fit.classifies and self._fit.examples):
            return None
        separable = separable_margins(self._fit)
        return "complete" if separable.all() else "quasi" if separable.any() else "none"

    @lazy
    @_quietly
    def has_minimizer(self) -> bool | None:
        if self._fit:
            return fit_minimum.has_minimizer(self._fit)
        if not (self.objective.convex or self.objective.quadratic):
            return None
        return bool(self.objective.constraint) or self.minimizer is not None

    @lazy
    @_quietly
    def minimizer(self) -> Array | None:
        """In the solver's coordinates. Unless `exact`, it is only the best found."""
        if not len(self.local_minima):
            return None
        value = self._lowest
        beaten = self._optimum.escape < value - TIE * max(abs(value), 1e-3)
        return None if beaten or not np.isfinite(value) else self.local_minima[0]

    @lazy
    @_quietly
    def coefficients(self) -> Array | None:
        """The minimiser in the data's own units."""
        if self.minimizer is None or not self._fit:
            return self.minimizer
        return self._fit.coefficients(self.minimizer)

    @lazy
    @_quietly
    def minimum(self) -> float | None:
        if self.minimizer is None:
            return None
        value, fit = self._lowest, self._fit
        # On a kink the minimiser's rounding shows in full, and a perfect fit would read 2e−17.
        kinked = fit and not (fit.smooth or fit.l1 or fit.l2)
        if kinked and value <= 16 * EPSILON * self.objective.value(np.zeros_like(self.minimizer)):
            return 0.0
        return value

    @lazy
    @_quietly
    def infimum(self) -> float | None:
        """The minimum, or the finite limit that a fit with no minimiser falls toward."""
        if self._fit and self.has_minimizer is False:
            return fit_minimum.unattained_infimum(self._fit)
        return self.minimum

    @lazy
    def exact(self) -> bool:
        """`minimizer` is a global minimiser, not just the best found."""
        return self.minimizer is not None and self._optimum.exact

    @lazy
    @_quietly
    def unique(self) -> bool | None:
        if self.minimizer is None:
            return None
        if not self.exact:
            values = self.objective.values(self.local_minima[:2])
            tied = len(values) > 1 and values[1] - values[0] <= TIE * max(abs(values[0]), 1e-3)
            return False if tied else None
        if self._fit and not self._fit.linear:  # one vector can be added to every class's weights
            free = self._fit.free_intercept or self._fit.plain
            return False if free else True if self._fit.l2 else None
        if self._fit and self._fit.linear:
            return is_unique(self._fit.linear, self.minimizer, self._optimum.slopes)
        return is_only_minimizer(self.objective, self.minimizer)

    @lazy
    def local_minima(self) -> Array:
        """One a row, lowest first. A function with no minimiser may still have some."""
        return self._optimum.points

    @lazy
    @_quietly
    def max_margin(self) -> MaxMargin | None:
        return max_margin(self._fit) if self._fit and self.separation == "complete" else None

    @lazy
    def max_margin_direction(self) -> Array | None:
        return self.max_margin.direction if self.max_margin else None

    @lazy
    def _lowest(self) -> float:
        return self.objective.value(self.local_minima[0])

    @lazy
    @_quietly
    def _optimum(self) -> Optimum:
        if not self.objective.fit:
            return minimize_formula(self.objective)
        if not self._fit or self.has_minimizer is False:
            return Optimum(np.zeros((0, self.objective.dimension)))
        return fit_minimum.minimize_fit(self._fit)
