"""The grammar of maths as people write it, from tokens to a tree."""

import math
from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import lark
from lark.lexer import Lexer

from gdviz.objectives.formula.errors import FormulaError
from gdviz.objectives.formula.terms import Term, constant
from gdviz.objectives.formula.tokens import MAX_NESTING, Token, tokenize, too_deep

# An argument without brackets is as long as it can be: LALR settles that conflict by reading on.
_GRAMMAR = """
?sum: product | sum _PLUS product -> add | sum MINUS product -> subtract
?product: signed | product _TIMES signed -> multiply | product factor -> multiply
        | product OVER signed -> divide
?signed: factor | _PLUS signed | MINUS signed -> negate
?factor: plain | function | bracketed | bracketed POWER signed -> power
?plain: leaf | leaf POWER signed -> power
?bracketed: _OPEN sum _CLOSE | bars
bars: _OPEN_BAR sum _CLOSE_BAR
leaf: NUMBER | NAME

?function: call | call POWER signed -> power | head function -> call
         | head run -> bare_call | head run bracketed -> unclear_call
call: head _OPEN sum (_COMMA sum)* _CLOSE | head bars
head: FUNCTION | FUNCTION POWER leaf
run: plain | run plain

%declare NUMBER NAME FUNCTION POWER OVER MINUS _PLUS _TIMES _COMMA
%declare _OPEN _CLOSE _OPEN_BAR _CLOSE_BAR
"""
_CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
_ALIASES = {"ln": "log", "√": "sqrt", "arctan": "atan"}


class _Nested(NamedTuple):
    """A term, and how many powers, fractions and functions stand inside one another in it."""

    term: Term
    depth: int = 0


class _Head(NamedTuple):
    """A function's name, with the 2 of sin²."""

    name: Token
    power: _Nested | None = None


def _join(op: str, *parts: _Nested, nests_at: Token | None = None, spelling: str = "") -> _Nested:
    depth = max(part.depth for part in parts) + (nests_at is not None)
    if nests_at and depth > MAX_NESTING:
        raise too_deep(nests_at.column)
    return _Nested(Term(op, *(part.term for part in parts), spelling=spelling), depth)


def _unclear(name: Token) -> FormulaError:
    cause = f"Unclear where the argument of '{name.text}' ends"
    return FormulaError(cause, name.column, "put it in brackets")


@lark.v_args(inline=True)
class _Builder(lark.Transformer[Any, _Nested]):
    def leaf(self, token: lark.Token) -> _Nested:
        kind, text, _ = token.value
        if kind == "NUMBER":
            return _Nested(constant(float(text), text))
        return _Nested(constant(_CONSTANTS[text], text) if text in _CONSTANTS else Term(text))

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
        op = _ALIASES.get(name.text, name.text)
        if op in ("max", "min"):
            if len(args) < 2:
                raise FormulaError(f"'{op}' needs two or more arguments", name.column)
            result = reduce(lambda a, b: _join(op, a, b), args)
        elif len(args) > 1:
            raise FormulaError(f"'{name.text}' takes one argument", name.column)
        else:
            result = _join(op, *args, nests_at=name, spelling=name.text)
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

    def lex(self, text: str) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(token.kind, token) for token in tokenize(text))


_PARSER = lark.Lark(_GRAMMAR, start="sum", parser="lalr", lexer=_Lexer, transformer=_Builder())


def read(text: str) -> Term:
    try:
        tree: Any = _PARSER.parse(text)
    except lark.UnexpectedToken as error:
        raise _unexpected(error, text) from None
    return tree.term


def _unexpected(error: lark.UnexpectedToken, text: str) -> FormulaError:
    if error.token.type == "$END":
        return FormulaError("Expected a number, x, y or a bracket", len(text) + 1)
    kind, word, column = error.token.value
    hint = ""
    if kind == "_COMMA":
        hint = "decimals take a point, as in 1.5"
    elif kind == "MINUS":
        hint = "write sin(-x) for a negative argument, 1/sin(x) for a reciprocal or atan(x)"
        hint += " for an inverse"
    return FormulaError(f"Unexpected '{word}'", column, hint)
