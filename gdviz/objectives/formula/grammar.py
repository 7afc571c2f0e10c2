"""The grammar of maths as people write it, from tokens to a tree."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import lark
from lark.lexer import Lexer

from gdviz.objectives.formula.errors import FormulaError
from gdviz.objectives.formula.terms import VARIABLES, Term, constant
from gdviz.objectives.formula.tokens import ALIASES, MAX_NESTING, Token, tokenize, too_deep
from gdviz.objectives.formula.variables import Variable

# An argument without brackets is as long as it can be: LALR settles that conflict by reading on.
_GRAMMAR = """
?sum: product | sum _PLUS product -> add | sum MINUS product -> subtract
?product: signed | product _TIMES signed -> multiply | product factor -> multiply
        | product OVER signed -> divide
?signed: factor | _PLUS signed | MINUS signed -> negate
?factor: plain | function | bracketed | bracketed POWER signed -> power
?plain: single | single POWER signed -> power
?single: leaf | fraction
?bracketed: _OPEN sum _CLOSE | bars
bars: _OPEN_BAR sum _CLOSE_BAR
leaf: NUMBER | NAME | VARIABLE
fraction: FRACTION _OPEN sum _CLOSE _OPEN sum _CLOSE

?function: call | call POWER signed -> power | head function -> call
         | head run -> bare_call | head run bracketed -> unclear_call
call: head _OPEN sum (_COMMA sum)* _CLOSE | head bars
head: FUNCTION | FUNCTION POWER leaf | FUNCTION POWER _OPEN leaf _CLOSE
run: plain | run plain

%declare NUMBER NAME VARIABLE FUNCTION FRACTION POWER OVER MINUS _PLUS _TIMES _COMMA
%declare _OPEN _CLOSE _OPEN_BAR _CLOSE_BAR
"""
_CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
_ONE, _TWO = constant(1.0, "1"), constant(2.0, "2")


def _log(a: Term, base: int) -> Term:
    if base == 10:
        return Term("log10", a)
    return Term("div", Term("log", a), Term("log", constant(float(str(base)), str(base))))


def _root(a: Term, degree: int) -> Term:
    return Term("pow", a, Term("div", _ONE, constant(float(str(degree)), str(degree))))


# Functions of NumPy and PyTorch that are written, and shown, in terms of the others.
_OF_ONE: dict[str, Callable[..., Term]] = {
    "log2": lambda a: _log(a, 2),
    "log1p": lambda a: Term("log", Term("add", _ONE, a)),
    "expm1": lambda a: Term("sub", Term("exp", a), _ONE),
    "square": lambda a: Term("pow", a, _TWO),
    "sigmoid": lambda a: Term("div", _ONE, Term("add", _ONE, Term("exp", Term("neg", a)))),
    "softplus": lambda a: Term("log", Term("add", _ONE, Term("exp", a))),
    "relu": lambda a: Term("max", constant(0.0, "0"), a),
}
_OF_TWO: dict[str, Callable[..., Term]] = {
    "pow": lambda a, b: Term("pow", a, b),
    "hypot": lambda a, b: Term("sqrt", Term("add", Term("pow", a, _TWO), Term("pow", b, _TWO))),
    "logaddexp": lambda a, b: Term("log", Term("add", Term("exp", a), Term("exp", b))),
}


class _Nested(NamedTuple):
    """A term, and how many powers, fractions and functions stand inside one another in it."""

    term: Term
    depth: int = 0


class _Head(NamedTuple):
    """A function's name, with the 2 of sin²."""

    name: Token
    power: _Nested | None = None


def _join(op: str, *parts: _Nested, nests_at: Token | None = None) -> _Nested:
    return _nested(Term(op, *(part.term for part in parts)), parts, nests_at)


def _nested(term: Term, parts: tuple[_Nested, ...], nests_at: Token | None) -> _Nested:
    depth = max(part.depth for part in parts) + (nests_at is not None)
    if nests_at and depth > MAX_NESTING:
        raise too_deep(nests_at.column)
    return _Nested(term, depth)


def _unclear(name: Token) -> FormulaError:
    cause = f"Unclear where the argument of '{name.text}' ends"
    return FormulaError(cause, name.column, "put it in brackets")


@lark.v_args(inline=True)
class _Builder(lark.Transformer[Any, _Nested]):
    def leaf(self, token: lark.Token) -> _Nested:
        kind, text, *_ = token.value
        if kind == "VARIABLE":
            return _Nested(Term(token.value.slot))
        return _Nested(constant(float(text) if kind == "NUMBER" else _CONSTANTS[text], text))

    def fraction(self, sign: lark.Token, a: _Nested, b: _Nested) -> _Nested:
        return self.divide(a, sign, b)

    def add(self, a: _Nested, b: _Nested) -> _Nested:
        return _join("add", a, b)

    def subtract(self, a: _Nested, _: lark.Token, b: _Nested) -> _Nested:
        return _join("sub", a, b)

    def multiply(self, a: _Nested, b: _Nested) -> _Nested:
        return _join("mul", a, b)

    def divide(self, a: _Nested, sign: lark.Token, b: _Nested) -> _Nested:
        return _join("div", a, b, nests_at=sign.value)

    def power(self, a: _Nested, sign: lark.Token, b: _Nested) -> _Nested:
        return _join("pow", a, b, nests_at=sign.value)

    def negate(self, sign: lark.Token, a: _Nested) -> _Nested:
        return _join("neg", a, nests_at=sign.value)

    def bars(self, a: _Nested) -> _Nested:
        return _join("abs", a)

    def head(
        self, name: lark.Token, _: lark.Token | None = None, power: _Nested | None = None
    ) -> _Head:
        return _Head(name.value, power)

    def run(self, *parts: Any) -> list[_Nested]:
        return [*parts[0], parts[1]] if len(parts) == 2 else [*parts]

    def call(self, head: _Head, *args: _Nested) -> _Nested:
        name = head.name
        op = ALIASES.get(name.text, name.text)
        if op in ("max", "min"):
            if len(args) < 2:
                raise FormulaError(f"'{op}' needs two or more arguments", name.column)
            result = reduce(lambda a, b: _join(op, a, b), args)
        elif len(args) != 1 + (op in _OF_TWO):
            count = "two arguments" if op in _OF_TWO else "one argument"
            raise FormulaError(f"'{name.text}' takes {count}", name.column)
        else:
            terms = [arg.term for arg in args]
            if name.number is not None:
                term = (_log if op == "log" else _root)(terms[0], name.number)
            elif compound := _OF_ONE.get(op) or _OF_TWO.get(op):
                term = compound(*terms)
            else:
                term = Term(op, *terms, spelling=name.text)
            result = _nested(term, args, name)
        return _join("pow", result, head.power, nests_at=name) if head.power else result

    def bare_call(self, head: _Head, factors: list[_Nested]) -> _Nested:
        # sin 2x is sin(2x), but readers disagree about √2x and about sin x e^y.
        is_root = head.name.text in ("√", "sqrt")
        for factor, _ in factors[1:]:
            if is_root or (factor.op == "pow" and factor.args[0].spelling == "e"):
                raise _unclear(head.name)
        return self.call(head, reduce(self.multiply, factors))

    def unclear_call(self, head: _Head, factors: list[_Nested], last: _Nested) -> _Nested:
        raise _unclear(head.name)


class _Lexer(Lexer):
    def __init__(self, configuration: object) -> None:
        """Lark passes its own terminals, of which there are none."""

    def lex(self, tokens: Iterator[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(token.kind, token) for token in tokens)


_PARSER = lark.Lark(_GRAMMAR, start="sum", parser="lalr", lexer=_Lexer, transformer=_Builder())


def read(text: str) -> tuple[Term, tuple[Variable, ...]]:
    """The tree, in which the variables are called x and y, and what the text calls them."""
    tokens, variables = tokenize(text)
    slots = dict(zip(variables, VARIABLES, strict=False))
    placed: Any = (t._replace(slot=slots.get(Variable(t.text, t.number), "")) for t in tokens)
    try:
        tree: Any = _PARSER.parse(placed)
    except lark.UnexpectedToken as error:
        raise _unexpected(error, text) from None
    return tree.term, variables


def _unexpected(error: lark.UnexpectedToken, text: str) -> FormulaError:
    if error.token.type == "$END":
        return FormulaError("Expected a number, a variable or a bracket", len(text) + 1)
    kind, word, column, *_ = error.token.value
    hint = ""
    if kind == "_COMMA":
        hint = "decimals take a point, as in 1.5"
    elif kind == "MINUS":
        hint = "write sin(-x) for a negative argument, 1/sin(x) for a reciprocal or atan(x)"
        hint += " for an inverse"
    return FormulaError(f"Unexpected '{word}'", column, hint)
