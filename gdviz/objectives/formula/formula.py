"""A formula that has been read, with everything derived from it computed when first wanted."""

from functools import lru_cache

import numpy as np

from gdviz.common.lazy import lazy
from gdviz.objectives.formula.domain import may_be_undefined
from gdviz.objectives.formula.latex import to_latex
from gdviz.objectives.formula.program import Program
from gdviz.objectives.formula.properties import degrees, is_convex, is_smooth
from gdviz.objectives.formula.source import function_source
from gdviz.objectives.formula.terms import VARIABLES, Term, derivative, ordered, second_derivatives
from gdviz.objectives.formula.variables import Variable


class Formula:
    def __init__(self, tree: Term, variables: tuple[Variable, ...]) -> None:
        self.tree = tree
        self.dimension = 2 if any(term.op == "y" for term in ordered([tree])) else 1
        self.names = tuple(variable.name for variable in variables[: self.dimension])
        self.latex_names = tuple(variable.latex for variable in variables[: self.dimension])

    @lazy
    def latex(self) -> str:
        return to_latex(self.tree, dict(zip(VARIABLES, self.latex_names, strict=False)))

    @lazy
    def slopes(self) -> list[Term]:
        slopes = [derivative(self.tree, variable) for variable in VARIABLES[: self.dimension]]
        if may_be_undefined(self.tree):
            return [Term("within", self.tree, slope) for slope in slopes]
        return slopes

    @lazy
    def value(self) -> Program:
        return Program([self.tree], self.dimension)

    @lazy
    def gradient(self) -> Program:
        return Program(self.slopes, self.dimension)

    @lazy
    def hessian(self) -> Program:
        return Program(second_derivatives(self.slopes), self.dimension)

    @lazy
    def traits(self) -> dict[str, bool]:
        tree, origin = self.tree, np.zeros(self.dimension)
        quadratic = degrees(tree)[tree] <= 2 and bool(np.isfinite(self.hessian.at(origin)).all())
        return {"smooth": is_smooth(tree), "convex": is_convex(tree), "quadratic": quadratic}

    def python_source(self) -> dict[str, str]:
        """By name, functions of a float array `w` that need only `import numpy as np`."""
        row = f"[{', '.join(['{}'] * self.dimension)}]"
        matrix = f"[{', '.join([row] * self.dimension)}]"
        functions = {
            "loss_value": (self.value, "float({})"),
            "loss_gradient": (self.gradient, f"np.array({row}, dtype=float)"),
            "loss_hessian": (self.hessian, f"np.array({matrix}, dtype=float)"),
        }
        return {name: function_source(name, *parts) for name, parts in functions.items()}


@lru_cache(maxsize=32)
def parse_formula(text: str) -> Formula:
    """Read `text`, or raise FormulaError with the column of its first mistake."""
    from gdviz.objectives.formula.grammar import read  # lark is slow to import

    return Formula(*read(text))
