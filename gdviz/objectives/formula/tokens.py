"""Cuts a formula into numbers, names and signs, and pairs its brackets."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from gdviz.objectives.formula.errors import FormulaError

MAX_LENGTH = 500
MAX_NESTING = 20

FUNCTIONS = (
    *("sin", "cos", "tan", "sinh", "cosh", "tanh", "atan", "exp", "log", "ln", "log10"),
    *("sqrt", "abs", "max", "min"),
)
_NAMES = dict.fromkeys(("x", "y", "e", "pi", "π"), "NAME") | dict.fromkeys(
    (*FUNCTIONS, "arctan"), "FUNCTION"
)
_SIGNS = {
    sign: kind
    for kind, signs in {
        "_PLUS": "+",
        "MINUS": "-−–",
        "_TIMES": "*·⋅×",
        "OVER": "/÷",
        "POWER": ("^", "**"),
        "FUNCTION": "√",
        "_COMMA": ",",
        "_OPEN": "([{",
        "_CLOSE": ")]}",
        "_BAR": "|",
    }.items()
    for sign in signs
}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_OPERAND_ENDS = ("NUMBER", "NAME", "_CLOSE", "_CLOSE_BAR")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")

_FLAGS = re.IGNORECASE | re.ASCII
_HEADING = re.compile(r"\s*(?:[a-z]\s*\(\s*x\s*(?:,\s*y\s*)?\)|(?P<y>y)|[fjlz])\s*=", _FLAGS)
_NAME = re.compile("|".join(sorted(_NAMES, key=len, reverse=True)), _FLAGS)
_PIECE = re.compile(
    r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:e[-−+]?\d+)?)|(?P<word>(?:log10(?![\d.])|[a-zπ_])+)"
    r"|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|\*\*|(?s:.)",
    _FLAGS,
)


class Token(NamedTuple):
    kind: str  # a terminal of the grammar
    text: str
    column: int


def too_deep(column: int) -> FormulaError:
    return FormulaError("Nesting too deep", column, f"the limit is {MAX_NESTING} levels")


def tokenize(text: str) -> Iterator[Token]:
    """Tokens from left to right, so that the first mistake is the one reported."""
    opened: list[Token] = []
    previous = Token("", "", 0)
    for token in _pieces(text):
        after_operand = previous.kind in _OPERAND_ENDS
        if token.kind == "_BAR":
            closes = after_operand and opened and opened[-1].text == "|"
            token = token._replace(kind="_CLOSE_BAR" if closes else "_OPEN_BAR")
        if token.kind.startswith("_OPEN"):
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise too_deep(token.column)
        elif token.kind.startswith("_CLOSE"):
            if not opened:
                raise FormulaError(f"Unmatched '{token.text}'", token.column)
            if (closer := _CLOSERS[opened.pop().text]) != token.text:
                raise FormulaError(
                    f"Unmatched '{token.text}'", token.column, f"expected '{closer}'"
                )
        elif token.kind == "NUMBER":
            _check_number(token, previous)
        yield (previous := token)
    if opened:
        raise FormulaError(f"Unclosed '{opened[-1].text}'", opened[-1].column)


def _check_number(token: Token, previous: Token) -> None:
    digits, column = token.text, token.column
    if math.isinf(float(digits)):
        raise FormulaError(f"The number '{digits}' is too large", column)
    if previous.kind in _OPERAND_ENDS:
        hint = f"write *{digits} for a product or ^{digits} for a power"
        raise FormulaError(f"No operator between '{previous.text}' and '{digits}'", column, hint)
    touching = previous.column + len(previous.text) == column
    if previous.kind == "FUNCTION" and previous.text != "√" and touching:
        hint = f"put the argument of {previous.text} in brackets"
        if previous.text in ("log", "ln"):
            hint += f", or write log(x)/log({digits}) for another base"
        raise FormulaError(f"Unknown name '{previous.text}{digits}'", previous.column, hint)


def _pieces(text: str) -> Iterator[Token]:
    heading = _HEADING.match(text, 0, MAX_LENGTH)
    for match in _PIECE.finditer(text, heading.end() if heading else 0, MAX_LENGTH + 1):
        piece, column = match[0], match.start() + 1
        if match.end() > MAX_LENGTH:
            raise FormulaError("Too long", MAX_LENGTH + 1, f"the limit is {MAX_LENGTH} characters")
        if match["number"]:
            yield Token("NUMBER", piece.lower().replace("−", "-"), column)
        elif match["word"]:
            for token in _names(piece, column):
                if token.text == "y" and heading and heading["y"]:
                    raise FormulaError("'y' is on both sides", token.column, "begin with z =")
                yield token
        elif match["raised"]:
            yield Token("POWER", piece, column)
            if piece[0] == "⁻":
                yield Token("MINUS", piece, column)
            yield Token("NUMBER", piece.lstrip("⁻").translate(_LOWERED), column)
        elif piece in _SIGNS:
            yield Token(_SIGNS[piece], piece, column)
        elif not piece.isspace():
            raise FormulaError(f"Unexpected {piece!r}", column)


def _names(word: str, column: int) -> list[Token]:
    """The names that run together in a word such as `pix` or `xsiny`."""
    names = [(match[0].lower(), column + match.start()) for match in _NAME.finditer(word)]
    if sum(len(name) for name, _ in names) < len(word):
        known = ", ".join(("x", "y", "pi", "e", *FUNCTIONS))
        raise FormulaError(f"Unknown name '{word}'", column, f"use {known}")
    return [Token(_NAMES[name], name, start) for name, start in names]
