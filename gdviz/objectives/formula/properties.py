"""What can be proved from a tree: smoothness, polynomial degree and convexity."""

import math

import numpy as np

from gdviz.common.arrays import EPSILON
from gdviz.objectives.formula.program import Program
from gdviz.objectives.formula.terms import VARIABLES, Term, derivative, ordered, second_derivatives

_Shape = tuple[bool, bool]  # proved convex, proved concave


def is_smooth(root: Term) -> bool:
    return not any(t.op in ("abs", "max", "min") and t.value is None for t in ordered([root]))


def degrees(root: Term) -> dict[Term, float]:
    """Each subterm's degree as a polynomial; infinite if it is not one."""
    found: dict[Term, float] = {}
    for term in ordered([root]):
        if term.value is not None:
            found[term] = 0 if math.isfinite(term.value) else math.inf
        else:
            found[term] = _degree(term, *(found[arg] for arg in term.args)) if term.args else 1
    return found


def _degree(term: Term, a: float, b: float = 0) -> float:
    last = term.args[-1].value
    match term.op:
        case "add" | "sub" | "neg":
            return max(a, b)
        case "mul":
            return a + b
        case "div" if last:
            return a + b
        case "pow" if last is not None and last >= 0 and last.is_integer() and a < math.inf:
            return a * last
    return math.inf


def is_convex(root: Term) -> bool:
    """True only with a proof, by the composition rules of convex analysis."""
    degree = degrees(root)
    shapes: dict[Term, _Shape] = {}

    def shape(term: Term) -> _Shape:
        return _quadratic_shape(term) if degree[term] <= 2 else shapes[term]

    for term in degree:
        if term.value is not None:
            shapes[term] = False, False  # read only if the constant is not finite
        elif degree[term] > 2:
            shapes[term] = _composed_shape(term, *map(shape, term.args))
    return shape(root)[0]


def _quadratic_shape(term: Term) -> _Shape:
    hessian = second_derivatives([derivative(term, variable) for variable in VARIABLES])
    xx, xy, _, yy = Program(hessian, 2).at(np.zeros(2))
    # The allowance is for rounding in a perfect square such as (x + 0.1y)².
    one_sign = abs(xy) <= math.sqrt(abs(xx)) * math.sqrt(abs(yy)) * (1 + 4 * EPSILON) < math.inf
    return one_sign and min(xx, yy) >= 0, one_sign and max(xx, yy) <= 0


def _scaled(shape: _Shape, factor: float) -> _Shape:
    if factor == 0 or not math.isfinite(factor):
        return False, False
    return shape if factor > 0 else (shape[1], shape[0])


def _composed_shape(term: Term, a: _Shape, b: _Shape = (False, False)) -> _Shape:
    first, last = term.args[0].value, term.args[-1].value
    match term.op:
        case "add":
            return a[0] and b[0], a[1] and b[1]
        case "sub":
            return a[0] and b[1], a[1] and b[0]
        case "neg":
            return _scaled(a, -1)
        case "mul" if first is not None:
            return _scaled(b, first)
        case "mul" | "div" if last is not None:
            return _scaled(a, last)
        case "abs" | "cosh":
            return all(a), False
        case "exp":
            return a[0], False
        case "max":
            return a[0] and b[0], False
        case "min":
            return False, a[1] and b[1]
        case "pow" if first is not None and 0 < first < math.inf:
            return b[0] if first > 1 else b[1], False
        case "pow" if last is not None and 1 <= last < math.inf:
            return (all(a) and last % 2 == 0) or (a[0] and term.args[0].op == "abs"), False
    return False, False
