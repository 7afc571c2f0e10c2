"""A typed formula as something to minimise."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array
from gdviz.objectives.formula.domain import why_undefined
from gdviz.objectives.formula.formula import Formula
from gdviz.objectives.objective import Objective


@dataclass(frozen=True, eq=False, repr=False)
class FormulaObjective(Objective):
    formula: Formula

    def __post_init__(self) -> None:
        self._describe(**self.formula.traits, dimension=self.formula.dimension)

    @property
    def names(self) -> tuple[str, ...]:
        return self.formula.names

    def loss_value(self, w: Array) -> float:
        return self.formula.value.at(w)[0]

    def loss_values(self, points: Array) -> Array:
        return self.formula.value.over(points)[:, 0]

    def loss_gradient(self, w: Array) -> Array:
        if w.ndim > 1:
            return self.loss_gradients(w)
        return np.array(self.formula.gradient.at(w), dtype=float)

    def loss_gradients(self, points: Array) -> Array:
        return self.formula.gradient.over(points)

    def loss_hessian(self, w: Array) -> Array:
        entries = self.formula.hessian.over(w) if w.ndim > 1 else self.formula.hessian.at(w)
        return np.array(entries, dtype=float).reshape(*w.shape, self.dimension)

    def curvature_bound(self) -> Array | None:
        if not self.quadratic:
            return None
        hessian = self.hessian(np.zeros(self.dimension))
        curvatures, axes = np.linalg.eigh(hessian)
        return hessian if curvatures[0] >= 0 else (axes * np.abs(curvatures)) @ axes.T

    def why_undefined(self, w: Array) -> str | None:
        return why_undefined(self.formula.tree, self.formula.slopes, w)
