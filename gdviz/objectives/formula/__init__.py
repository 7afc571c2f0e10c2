"""Typed formulas: read, typeset and differentiated without ever running them as code."""

from gdviz.objectives.formula.errors import FormulaError
from gdviz.objectives.formula.formula import Formula, parse_formula
from gdviz.objectives.formula.objective import FormulaObjective
from gdviz.objectives.formula.variables import with_products

__all__ = ["Formula", "FormulaError", "FormulaObjective", "parse_formula", "with_products"]
