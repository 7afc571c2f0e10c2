"""Whether a fit's trouble comes from the units of its data."""

import math

import numpy as np

from gdviz.analysis.curvature import smoothness
from gdviz.common.arrays import EPSILON, Array
from gdviz.common.lazy import lazy
from gdviz.common.text import number
from gdviz.objectives.fit import FitObjective
from gdviz.scene.problems import Fit, Problem

_WORTHWHILE = 10.0  # the least gain for which standardising is blamed or offered
_LONGEST_NAME = 20


class Scaling:
    """Compares a fit with the same fit standardised."""

    def __init__(self, problem: Fit, fit: FitObjective) -> None:
        self._problem, self._fit = problem, fit

    @classmethod
    def of(cls, problem: Problem, objective: object) -> "Scaling | None":
        """None where there is nothing to standardise."""
        if not isinstance(problem, Fit) or not isinstance(objective, FitObjective):
            return None
        return (
            cls(problem, objective) if objective.examples > 1 and not problem.standardize else None
        )

    @lazy
    def standardized(self) -> FitObjective:
        return self._problem.replace(standardize=True).objective()

    @property
    def standardized_smoothness(self) -> float | None:
        return smoothness(self.standardized)

    @lazy
    def too_steep(self) -> bool:
        """Large values make the safe step far smaller than it would be."""
        most = self._spectrum(self._fit)[-1]
        if most < _WORTHWHILE * self._fit.examples:
            return False
        return bool(most > _WORTHWHILE * self._spectrum(self.standardized)[-1])

    @lazy
    def too_narrow(self) -> bool:
        """Unlike sizes, or values far from zero, make the valley far narrower than it would be."""
        before = self._condition(self._fit)
        return before > 3 * _WORTHWHILE and before > _WORTHWHILE * self._condition(
            self.standardized
        )

    @lazy
    def culprit(self) -> str:
        """The column that is furthest from ordinary size, as in: “area” runs from 850 to 4480."""
        train = self._fit.train
        first = int(train.intercept)
        peaks = train.column_peaks[first:]
        j = int(np.abs(np.log(np.where(peaks > 0, peaks, 1.0))).argmax())
        if self.too_steep:
            j = int(peaks.argmax())
        name = train.features.names(train.data.features)[first + j]
        name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        low, high = train.x[:, first + j].min(), train.x[:, first + j].max()
        return f"“{name}” runs from {number(low)} to {number(high)}"

    def _condition(self, fit: FitObjective) -> float:
        spectrum = self._spectrum(fit)
        if not math.isfinite(spectrum[-1]):
            return 1 / EPSILON
        return float(spectrum[-1] / max(spectrum[0], EPSILON * spectrum[-1], 1e-300))

    @staticmethod
    def _spectrum(fit: FitObjective) -> Array:
        """Of XᵀX, with the L2 penalty in the same units, less the columns that are all zero."""
        used = fit.train.column_peaks > 0
        matrix = (fit.train.gram + np.diag(fit.l2 / fit.scale * fit.penalized))[used][:, used]
        if not used.any() or not np.isfinite(matrix).all():
            return np.array([np.inf if used.any() else 0.0])
        return np.linalg.eigvalsh(matrix).astype(float)
