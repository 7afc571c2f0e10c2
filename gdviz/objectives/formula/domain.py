"""Where a formula is undefined, and why."""

import math

from gdviz.common.arrays import Array
from gdviz.objectives.formula.terms import OPERATIONS, VARIABLES, Term, ordered


def may_be_undefined(root: Term) -> bool:
    """Whether some operation fails on a value that its arguments might take."""
    for term in ordered([root], open_constants=True):
        trials = [(-0.5, 0.0) if arg.value is None else (arg.value,) for arg in term.args]
        if trials and any(_failure(term.op, a, b) for a in trials[0] for b in trials[-1]):
            return True
    return False


def why_undefined(root: Term, gradient: list[Term], w: Array) -> str | None:
    """The first operation that fails at `w`, unless an overflow is what led to it."""
    values: dict[Term, float] = {}
    causes: dict[Term, str | None] = {}  # of each term that is not finite
    point = dict(zip(VARIABLES, w.tolist(), strict=False))
    typed = ordered([root], open_constants=True)
    for term in ordered([root, *gradient], open_constants=True):
        args = [values[arg] for arg in term.args]
        if args:
            values[term] = OPERATIONS[term.op].at(*args)
        else:
            values[term] = point[term.op] if term.value is None else term.value
        if not math.isfinite(values[term]):
            inherited = [causes[arg] for arg in term.args if arg in causes]
            own = _failure(term.op, args[0], args[-1]) if args and not inherited else None
            causes[term] = own or next(filter(None, inherited), None)
    if root in causes:
        return causes[root]
    cause = next(filter(None, map(causes.get, gradient)), None)
    if cause and any(t.op == "sqrt" and t.value is None and values[t] == 0 for t in typed):
        return "the slope of a square root at zero"
    return cause and f"{cause} in the gradient"


def _failure(op: str, a: float, b: float) -> str | None:
    match op:
        case "log" | "log10" if a <= 0:
            return "log of zero" if a == 0 else "log of a negative number"
        case "sqrt" if a < 0:
            return "square root of a negative number"
        case "div" if b == 0:
            return "division by zero"
        case "pow" if a == 0 and b < 0:
            return "zero to a negative power"
        case "pow" if a < 0 and not b.is_integer():
            return "a negative number to a fractional power"
    return None
