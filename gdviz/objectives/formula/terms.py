"""Expression trees, and the table of operations with each derivative beside its operation."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

VARIABLES = ("x", "y")


class Term:
    """A number, a variable, or an operation on one or two terms.

    Derivatives share their subterms, so they grow in proportion to the formula. The arithmetic
    operators are for writing derivatives: unlike the constructor, they drop zeros and ones.
    """

    __slots__ = ("args", "op", "spelling", "value")
    value: float | None

    def __init__(self, op: str, *args: Term, value: float | None = None, spelling: str = ""):
        self.op, self.args, self.spelling = op, args, spelling
        if args and all(arg.value is not None for arg in args):
            value = OPERATIONS[op].at(*(arg.value for arg in args))
        self.value = value  # None if the term holds a variable

    def __add__(self, other: Term) -> Term:
        if self.value == 0 or other.value == 0:
            return other if self.value == 0 else self
        return Term("sub", self, *other.args) if other.op == "neg" else Term("add", self, other)

    def __sub__(self, other: Term) -> Term:
        return self + -other

    def __neg__(self) -> Term:
        return self.args[0] if self.op == "neg" else Term("neg", self)

    def __mul__(self, other: Term) -> Term:
        if self.value == 0 or other.value == 0:
            return ZERO
        (p, a), (q, b) = self._factored(), other._factored()
        rest = b if a is ONE else a if b is ONE else Term("mul", a, b)
        scale = abs(p * q)
        if scale != 1:
            rest = constant(scale) if rest is ONE else Term("mul", constant(scale), rest)
        return -rest if p * q < 0 else rest

    def _factored(self) -> tuple[float, Term]:
        """A numerical coefficient, and what it multiplies."""
        if self.value is not None:
            return self.value, ONE
        sign, term = (-1.0, self.args[0]) if self.op == "neg" else (1.0, self)
        if term.op == "mul" and term.args[0].value is not None:
            return sign * term.args[0].value, term.args[1]
        return sign, term

    def __truediv__(self, other: Term) -> Term:
        return self if self.value == 0 or other.value == 1 else Term("div", self, other)

    def __pow__(self, other: Term) -> Term:
        if other.value in (0, 1):
            return self if other.value else ONE
        return Term("pow", self, other)


def constant(value: float, spelling: str = "") -> Term:
    return Term("number", value=value, spelling=spelling)


ZERO, ONE, TWO, LN10 = map(constant, (0.0, 1.0, 2.0, math.log(10)))


class Operation(NamedTuple):
    scalar: Callable[..., float]  # on Python floats: quick, but raises where NumPy would warn
    array: Callable[..., Any]
    source: str
    # From the result f, the arguments a and b, and the arguments' derivatives da and db.
    derivative: Callable[..., Term]

    def at(self, *numbers: float | None) -> float:
        with np.errstate(all="ignore"):
            return float(self.array(*numbers))


def _function(name: str, derivative: Callable[..., Term]) -> Operation:
    return Operation(getattr(math, name), getattr(np, name), f"np.{name}({{}})", derivative)


def _power(a: Any, b: Any) -> Any:
    if isinstance(b, float) and b != 0 and not math.isnan(b):
        return np.power(a, b)
    # NumPy has NaN^0 = 1^NaN = 1, which would hide an undefined part.
    return np.where(np.isnan(a) | np.isnan(b), np.nan, np.power(a, b))


def _gate(gap: Term, slope: Term) -> Term:
    return ZERO if slope.value == 0 else Term("gate", gap, slope)


OPERATIONS: dict[str, Operation] = {
    "add": Operation(operator.add, np.add, "{} + {}", lambda f, a, b, da, db: da + db),
    "sub": Operation(operator.sub, np.subtract, "{} - {}", lambda f, a, b, da, db: da - db),
    "neg": Operation(operator.neg, np.negative, "-{}", lambda f, a, da: -da),
    "mul": Operation(operator.mul, np.multiply, "{} * {}", lambda f, a, b, da, db: da * b + a * db),
    "div": Operation(
        operator.truediv, np.divide, "{} / {}", lambda f, a, b, da, db: (da - f * db) / b
    ),
    "pow": Operation(
        math.pow,
        _power,
        "{} ** {}",
        lambda f, a, b, da, db: b * a ** (b - ONE) * da + f * Term("log", a) * db,
    ),
    "sin": _function("sin", lambda f, a, da: Term("cos", a) * da),
    "cos": _function("cos", lambda f, a, da: -(Term("sin", a) * da)),
    "tan": _function("tan", lambda f, a, da: (ONE + f**TWO) * da),
    "sinh": _function("sinh", lambda f, a, da: Term("cosh", a) * da),
    "cosh": _function("cosh", lambda f, a, da: Term("sinh", a) * da),
    "tanh": _function("tanh", lambda f, a, da: (ONE - f**TWO) * da),
    "atan": _function("atan", lambda f, a, da: da / (ONE + a**TWO)),
    "exp": _function("exp", lambda f, a, da: f * da),
    "log": _function("log", lambda f, a, da: da / a),
    "log10": _function("log10", lambda f, a, da: da / (LN10 * a)),
    "sqrt": _function("sqrt", lambda f, a, da: da / (TWO * f)),
    "abs": Operation(abs, np.abs, "np.abs({})", lambda f, a, da: Term("sign", a) * da),
    "max": Operation(
        lambda a, b: a if a >= b or a != a else b,
        np.maximum,
        "np.maximum({}, {})",
        lambda f, a, b, da, db: _gate(a - b, da) + _gate(b - a, db),
    ),
    "min": Operation(
        lambda a, b: a if a <= b or a != a else b,
        np.minimum,
        "np.minimum({}, {})",
        lambda f, a, b, da, db: _gate(b - a, da) + _gate(a - b, db),
    ),
    # The rest cannot be typed: they arise in derivatives.
    "sign": Operation(
        lambda a: 1.0 if a > 0 else -1.0 if a < 0 else a,
        np.sign,
        "np.sign({})",
        lambda f, a, da: ZERO,
    ),
    # b where a > 0, half of b at a tie, and 0 where a < 0, even if b is infinite there.
    "gate": Operation(
        lambda a, b: b if a > 0 else 0.0 if a < 0 else b / 2 if a == 0 else a,
        lambda a, b: np.where(a < 0, 0.0, np.heaviside(a, 0.5) * b),
        "np.where({0} < 0, 0.0, np.heaviside({0}, 0.5) * {1})",
        lambda f, a, b, da, db: _gate(a, db),
    ),
    # b wherever a is defined: 1/x is a number at x = −1, but it is no slope of log x.
    "within": Operation(
        lambda a, b: b if a == a else a,
        lambda a, b: np.where(np.isnan(a), np.nan, b),
        "np.where(np.isnan({}), np.nan, {})",
        lambda f, a, b, da, db: Term("within", a, db),
    ),
}


def ordered(roots: Iterable[Term], *, open_constants: bool = False) -> list[Term]:
    """Every term once, after its arguments. A loop, since a long product is a deep tree."""
    done: dict[Term, None] = {}
    pending = list(roots)[::-1]
    while pending:
        term = pending[-1]
        args = term.args if open_constants or term.value is None else ()
        if waiting := [arg for arg in reversed(args) if arg not in done]:
            pending += waiting
        else:
            done[pending.pop()] = None
    return list(done)


def derivative(root: Term, variable: str) -> Term:
    slopes: dict[Term, Term] = {}
    for term in ordered([root]):
        if term.value is None and term.args:
            inner = (slopes[arg] for arg in term.args)
            slopes[term] = OPERATIONS[term.op].derivative(term, *term.args, *inner)
        else:
            slopes[term] = ONE if term.op == variable else ZERO
    return slopes[root]


def second_derivatives(gradient: list[Term]) -> list[Term]:
    """The Hessian, row by row. The mixed derivative is one term, so it is exactly symmetric."""
    xx = derivative(gradient[0], "x")
    if len(gradient) == 1:
        return [xx]
    xy = derivative(gradient[0], "y")
    return [xx, xy, xy, derivative(gradient[1], "y")]
