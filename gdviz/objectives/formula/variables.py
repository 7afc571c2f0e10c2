"""Which of a formula's letters is its first variable and which its second."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gdviz.common.text import subscript
from gdviz.objectives.formula.errors import FormulaError

GREEK = {"theta": "θ", "alpha": "α", "beta": "β", "phi": "φ"}
# Without a heading only these go together, so that the a of a x² is never taken for a variable.
_PAIRS = ("wb", "θb", "mb", "mc", "ab", "uv", "αβ", "θφ", "t", "z")
LETTERS = frozenset("xy" + "".join(_PAIRS))

_BEFORE_AN_INDEX = re.compile(
    r"((?:sin|cos|tan|exp|log|ln|log10|sqrt|abs|√)h?\s*(?:\^|\*\*)\s*)?"  # the y of sin^y(2)
    r"([xy])(?=\s*[(\[]\s*[-−]?\d+\s*[)\]])",
    re.IGNORECASE,
)
_COMMANDS = {letter: rf"\{name}" for name, letter in GREEK.items()}


class Variable(NamedTuple):
    letter: str
    number: int | None = None  # its subscript

    @property
    def name(self) -> str:
        return self.letter + ("" if self.number is None else subscript(self.number))

    @property
    def latex(self) -> str:
        letter = _COMMANDS.get(self.letter, self.letter)
        return letter if self.number is None else f"{letter}_{{{self.number}}}"


def in_order(used: dict[Variable, int], declared: Sequence[Variable]) -> tuple[Variable, ...]:
    """`used` gives the column where each is first met, and `declared` those of the heading."""
    orders = [tuple(declared)] if len(set(declared)) == len(declared) <= 2 else []
    orders += [(Variable("x"), Variable("y"))]
    orders += [(variable,) for variable in used if not variable.number]
    orders += [tuple(map(Variable, pair)) for pair in _PAIRS]
    for letter in dict.fromkeys(variable.letter for variable in used):
        orders += [(Variable(letter, first), Variable(letter, first + 1)) for first in (1, 0)]
    orders += [(v, Variable("b")) for v in used if v.letter in "wθ" and v.number == 1]
    met: list[Variable] = []
    for variable, column in used.items():
        met.append(variable)
        if not any(set(met) <= set(order) for order in orders):
            raise _misfit(met, column)
    return next(order for order in orders if order and set(used) <= set(order))


def _misfit(met: list[Variable], column: int) -> FormulaError:
    names = ", ".join(variable.name for variable in met)
    if len(met) > 2:
        return FormulaError(f"A third variable ({names})", column, "a formula has one or two")
    if met[-1].number is not None and all(v.letter == met[0].letter for v in met):
        hint = "number the variables 0 and 1, or 1 and 2; write * for a product or ^ for a power"
        return FormulaError(f"Unclear what {met[-1].name} stands for", column, hint)
    hint = f"begin with f({names}) = if both are variables"
    return FormulaError(f"Unclear whether {met[-1].name} is a variable", column, hint)


def with_products(text: str) -> str:
    """`x(3)` as `x*(3)`, which is what it means in a scene saved before indices were read."""
    return _BEFORE_AN_INDEX.sub(lambda m: f"{m[1]}({m[2]})" if m[1] else f"{m[2]}*", text)
