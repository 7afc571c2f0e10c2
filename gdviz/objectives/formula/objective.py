"""A typed formula as something to minimise."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.objectives.constraints import Constraint
from gdviz.objectives.formula.domain import why_undefined
from gdviz.objectives.formula.formula import Formula
from gdviz.objectives.formula.properties import degrees, is_convex, is_smooth
from gdviz.objectives.formula.terms import VARIABLES
from gdviz.objectives.objective import Objective


class FormulaObjective(Objective):
    def __init__(
        self, formula: Formula, constraint: Constraint | None = None, l2: float = 0.0
    ) -> None:
        super().__init__(formula.dimension, l2=l2, constraint=constraint)
        self.formula = formula
        self.names = VARIABLES[: formula.dimension]
        self.smooth = is_smooth(formula.tree)
        self.convex = is_convex(formula.tree)
        self.quadratic = degrees(formula.tree)[formula.tree] <= 2 and bool(
            np.isfinite(self.loss_hessian(np.zeros(self.dimension))).all()
        )

    def loss_value(self, w: Array) -> float:
        return self.formula.value.at(w)[0]

    def loss_values(self, points: Array) -> Array:
        return self.formula.value.over(points)[:, 0]

    def loss_gradient(self, w: Array) -> Array:
        return np.array(self.formula.gradient.at(w), dtype=float)

    def loss_gradients(self, points: Array) -> Array:
        return self.formula.gradient.over(points)

    def loss_hessian(self, w: Array) -> Array:
        return np.array(self.formula.hessian.at(w), dtype=float).reshape(self.dimension, -1)

    def with_l2(self, l2: float) -> "FormulaObjective":
        return FormulaObjective(self.formula, self.constraint, l2)

    def curvature_bound(self) -> Array | None:
        if not self.quadratic:
            return None
        hessian = self.hessian(np.zeros(self.dimension))
        curvatures, axes = np.linalg.eigh(hessian)
        return hessian if curvatures[0] >= 0 else (axes * np.abs(curvatures)) @ axes.T

    def why_undefined(self, w: Array) -> str | None:
        """What fails at `w` in the value or the gradient; None if all is well or only too large."""
        return why_undefined(self.formula.tree, self.formula.slopes, w)
