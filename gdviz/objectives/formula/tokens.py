"""Cuts a formula into numbers, names and signs, and pairs its brackets.

LaTeX, NumPy and MATLAB spell these differently, and all come out as the same tokens.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gdviz.objectives.formula.errors import FormulaError
from gdviz.objectives.formula.variables import GREEK, LETTERS, Variable, in_order

MAX_LENGTH = 500
MAX_NESTING = 20

FUNCTIONS = (
    *("sin", "cos", "tan", "sinh", "cosh", "tanh", "atan", "exp", "log", "ln", "log10"),
    *("sqrt", "abs", "max", "min"),
)
ALIASES = {"ln": "log", "√": "sqrt", "arctan": "atan", "fabs": "abs", "absolute": "abs"}
ALIASES |= {"maximum": "max", "minimum": "min", "power": "pow", "expit": "sigmoid"}
ALIASES |= {"sigma": "sigmoid", "σ": "sigmoid"}
_COMPOUND = ("log2", "log1p", "expm1", "square", "pow", "hypot", "sigmoid", "softplus", "relu")
_NAMES = (
    dict.fromkeys(("e", "pi", "π"), "NAME")
    | dict.fromkeys((*FUNCTIONS, *ALIASES, *_COMPOUND, "logaddexp"), "FUNCTION")
    | dict.fromkeys(GREEK, "VARIABLE")
)
_SIGNS = {
    sign: kind
    for kind, signs in {
        "_PLUS": "+",
        "MINUS": "-−–",
        "_TIMES": (*"*·⋅×∗", ".*", r"\cdot", r"\times", r"\ast"),
        "OVER": (*"/÷", "./", r"\div"),
        "POWER": ("^", "**", ".^"),
        "FUNCTION": "√",
        "FRACTION": (r"\frac", r"\dfrac", r"\tfrac"),
        "_COMMA": ",",
        "_OPEN": "([{",
        "_CLOSE": ")]}",
        "_BAR": "|",
    }.items()
    for sign in signs
}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_OPERAND_ENDS = ("NUMBER", "NAME", "VARIABLE", "_CLOSE", "_CLOSE_BAR")
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)

_FLAGS = re.IGNORECASE | re.ASCII
# Each is replaced by its group, or by nothing, padded so that columns stay true.
_DECORATION = re.compile(
    r"\\(?:operatorname|mathrm|mathit|mathcal|mathbf|boldsymbol|text)\s*\{\s*(\\?\w+)\s*\}"
    r"|\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad)(?![a-zA-Z])|\\[,;:! ()\[\]]|\\(?=[{}])"
    r"|(?<![a-zA-Z])(?:np|numpy|jnp|math|torch|tf|sp|sympy|Math)\.(?=[a-zA-Z])|[$~]"
    r"|#.*|(?<=;)\s*%.*|%\s+[a-zA-Z]{3}.*|[;,](?=\s*(?:[#%].*)?$)|\"{3}[^\"]*\"{3}",
    re.ASCII,
)
_HEADING = re.compile(
    r"\s*+(?:(?:minimi[sz]e\b|\\min\s*_(?:\{[^{}]*\}|\\?[a-z]+))\s*+)?(?:def\s+\w+\s*\((?P<a>[^()]*)\)\s*:\s*return\b|return\b"
    r"|(?:\w+\s*(?:=|<-)\s*)?(?:lambda\b(?P<b>[^:]*):|(?:@|function)\s*\((?P<c>[^()]*)\))"
    r"|\\?[a-zℓ]\w*+(?:\{\w+\})?\s*\((?P<d>[^()]*)\)\s*:?=|(?:(?P<y>y)|[fgjlz]|loss|cost)\s*=)?",
    _FLAGS,
)
_PIECE = re.compile(
    r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:e[-−+]?\d+)?)"
    r"|\\[dt]?frac(?![a-z])|\\(?:cdot|times|ast|div)(?![a-z])|(?P<bar>\\[lr]?vert(?![a-z]))"
    r"|\\?(?P<word>(?:log(?:10|2)(?![\d.])|log1p|expm1|[a-zα-ω]|_(?![\d{]))+)"
    r"|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|\*\*|\.[*/^]|(?s:.)",
    _FLAGS,
)
_SUBSCRIPT = re.compile(r"\s*_(\d+)|\s*_\{\s*(\d+)\s*\}|([₀-₉]+)|(\d)(?!\.?\d)", re.ASCII)
_INDEX = re.compile(r"\s*(?:\[\s*(-?\d+)\s*\]|\(\s*(\d+)\s*\))", re.ASCII)
_POWER_FIRST = re.compile(r"(?<=[^\W\d])(\^(?:\d|\{\d+\}))(_(?:\d|\{\d\}))")  # x^2_1
_BASE = re.compile(r"_(\d+|e)|_\{\s*(\d+|e)\s*\}|([₀-₉]+)", re.ASCII)
_DEGREE = re.compile(r"\s*\[\s*([1-9]\d*)\s*\]\s*(?=\{)", re.ASCII)
_LONE_DIGITS = re.compile(r"\s*(\d)\s*(\d)?", re.ASCII)


class Token(NamedTuple):
    kind: str  # a terminal of the grammar
    text: str
    column: int
    number: int | None = None  # a variable's subscript, a logarithm's base or a root's degree
    numbered_by: str = ""  # what follows the letter, as typed
    slot: str = ""  # x for the first variable and y for the second


def too_deep(column: int) -> FormulaError:
    return FormulaError("Nesting too deep", column, f"the limit is {MAX_NESTING} levels")


def tokenize(text: str) -> tuple[Iterator[Token], tuple[Variable, ...]]:
    """The tokens, and the variables in order. A mistake is raised when its place is reached."""
    text = _undecorated(text[: MAX_LENGTH + 1])
    heading = _HEADING.match(text, 0, MAX_LENGTH)
    declared = _declared(heading) if heading else []
    letters = LETTERS | {variable.letter for variable in declared}
    tokens, mistake = [], None
    try:
        for token in _pieces(text, heading.end() if heading else 0, letters):
            if token.text == "y" and heading and heading["y"]:
                raise FormulaError("'y' is on both sides", token.column, "begin with z =")
            tokens.append(token)
    except FormulaError as error:
        mistake = error
    tokens = _without_false_subscripts(tokens, declared)
    used: dict[Variable, int] = {}
    for token in tokens:
        if token.kind == "VARIABLE":
            used.setdefault(Variable(token.text, token.number), token.column)
    return _paired(tokens, mistake), in_order(used, declared)


def _undecorated(text: str) -> str:
    # Text copied from a PDF or a slide has the mathematical italics 𝑥 and 𝜃.
    text = re.sub("[\U0001d400-\U0001d7ffϑϕ]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    text = _POWER_FIRST.sub(r"\2\1", text)
    return _DECORATION.sub(lambda found: (found[1] or "").rjust(len(found[0])), text)


def _declared(heading: re.Match[str]) -> list[Variable]:
    group = next((name for name in "abcd" if heading[name]), None)
    variables = []
    for part in heading[group].split(",") if group else ():
        name, tail = re.split(r"(?<=[^\W\d_₀-₉])(?=[\d_₀-₉])|$", part.strip(" \\"), maxsplit=1)
        letter, number = GREEK.get(name.lower(), name.lower()), _SUBSCRIPT.fullmatch(tail)
        if not re.fullmatch("[a-df-zα-ορ-ω]", letter) or (tail and not number):
            cause = f"'{part.strip()}' cannot be a variable"
            raise FormulaError(cause, heading.start(group or 0) + 1, "use one letter, such as w")
        variables.append(Variable(letter, _whole(number) if number else None))
    return variables


def _whole(found: re.Match[str]) -> int:
    return int(found[found.lastindex or 0].translate(_DIGITS))


def _without_false_subscripts(tokens: list[Token], declared: list[Variable]) -> list[Token]:
    """In x(2) + y the 2 is a factor, and in x2 + y2 it may be a power."""
    variables = [token for token in tokens if token.kind == "VARIABLE"]
    spellings = {(token.text, token.number) for token in variables}
    indexed = [letter for letter, number in spellings if number is not None]
    plain = len(spellings) > 1 and len(indexed) == len(set(indexed))
    plain = plain and all(token.text in "xy" for token in variables)
    has_first = any(token.number in (0, 1) for token in variables)
    result = []
    for token in tokens:
        tail, column = token.numbered_by, token.column + 1
        if plain and tail.lstrip().startswith("("):
            factor = (("_OPEN", "("), ("NUMBER", str(token.number)), ("_CLOSE", ")"))
            result += [token._replace(number=None), *(Token(*part, column) for part in factor)]
        elif tail.isdecimal() and not has_first and (token.text, token.number) not in declared:
            result += [token._replace(number=None), Token("NUMBER", tail, column)]
        else:
            result.append(token)
    return result


def _paired(tokens: list[Token], mistake: FormulaError | None) -> Iterator[Token]:
    opened: list[Token] = []
    previous = Token("", "", 0)
    for token in tokens:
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
                hint = f"expected '{closer}'"
                raise FormulaError(f"Unmatched '{token.text}'", token.column, hint)
        elif token.kind == "NUMBER":
            _check_number(token, previous)
        yield (previous := token)
    if mistake:
        raise mistake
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
            hint += f", or write log_{digits}(x) for another base"
        raise FormulaError(f"Unknown name '{previous.text}{digits}'", previous.column, hint)


def _pieces(text: str, place: int, letters: frozenset[str]) -> Iterator[Token]:
    while match := _PIECE.match(text, place):
        piece, column, place = match[0], match.start() + 1, match.end()
        if place > MAX_LENGTH:
            break
        if match["number"]:
            yield Token("NUMBER", piece.lower().replace("−", "-"), column)
        elif match["word"]:
            *names, last = _names(match["word"], column, letters)
            last, place = _with_number(last, text, place, is_command=piece[0] == "\\")
            for name in (*names, last):
                is_called = name is last and text[place:].lstrip().startswith("(")
                if name.kind == "FUNCTION" and name.text in ("σ", "sigma") and not is_called:
                    hint = "write σ(x) for the sigmoid, or begin with f(σ) = for a variable"
                    raise FormulaError("Unclear what σ stands for", name.column, hint)
                yield name
        elif match["raised"]:
            yield Token("POWER", piece, column)
            if piece[0] == "⁻":
                yield Token("MINUS", piece, column)
            yield Token("NUMBER", piece.lstrip("⁻").translate(_DIGITS), column)
        elif piece in "½⅓¼⅔¾" and not text[: column - 1].rstrip()[-1:].isdigit():
            yield Token("FRACTION", piece, column)
            yield from _braced(unicodedata.normalize("NFKC", piece)[::2], column)
        elif match["bar"]:
            yield Token("_BAR", "|", column)
        elif piece in _SIGNS:
            yield Token(_SIGNS[piece], piece, column)
            if _SIGNS[piece] == "FRACTION" and (digits := _LONE_DIGITS.match(text, place)):
                place = digits.end()  # \frac12 is a half
                yield from _braced(filter(None, digits.groups()), column)
        elif not piece.isspace():
            raise FormulaError(f"Unexpected {piece!r}", column)
    if place > MAX_LENGTH:
        raise FormulaError("Too long", MAX_LENGTH + 1, f"the limit is {MAX_LENGTH} characters")


def _braced(digits: Iterable[str], column: int) -> Iterator[Token]:
    for digit in digits:
        group = (("_OPEN", "{"), ("NUMBER", digit), ("_CLOSE", "}"))
        yield from (Token(*part, column) for part in group)


def _with_number(name: Token, text: str, place: int, *, is_command: bool) -> tuple[Token, int]:
    """The name with the subscript, index, base or degree at `place`, and where that ends."""
    if name.kind == "VARIABLE":
        if found := _SUBSCRIPT.match(text, place) or _INDEX.match(text, place):
            return name._replace(number=_whole(found), numbered_by=found[0]), found.end()
    elif name.text == "log" and (found := _BASE.match(text, place)):
        return name._replace(number=None if "e" in found[0] else _whole(found)), found.end()
    elif name.text == "sqrt" and is_command and (found := _DEGREE.match(text, place)):
        return name._replace(number=_whole(found)), found.end()
    return name, place


def _names(word: str, column: int, letters: frozenset[str]) -> list[Token]:
    """The names that run together in a word such as `pix` or `xsiny`."""
    kinds = _NAMES | dict.fromkeys(letters, "VARIABLE")
    found = re.finditer("|".join(sorted(kinds, key=len, reverse=True)), word.lower())
    names = [(match[0], column + match.start()) for match in found]
    if sum(len(name) for name, _ in names) < len(word):
        hint = f"use pi, e, {', '.join(FUNCTIONS)}, and variables such as x and y, or w and b"
        raise FormulaError(f"Unknown name '{word}'", column, hint)
    return [Token(kinds[name], GREEK.get(name, name), start) for name, start in names]
