"""Typesets a tree as it was typed, with no more brackets than it needs."""

from enum import IntEnum
from typing import NamedTuple

from gdviz.objectives.formula.terms import Term, ordered

_COMMANDS = {"atan": r"\arctan", "log10": r"\log_{10}"}


class _Binding(IntEnum):
    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


class _Set(NamedTuple):
    """A typeset term, and how tightly it holds together."""

    text: str
    binding: _Binding = _Binding.ATOM
    negated: str = ""  # of −(a), the a without its brackets

    def inside(self, binding: _Binding) -> str:
        return self.text if self.binding >= binding else _bracket(self.text)

    def following(self, binding: _Binding) -> str:
        """After an operator, where a leading minus needs brackets too."""
        return _bracket(self.text) if self.text.startswith("-") else self.inside(binding)


def to_latex(root: Term, letters: dict[str, str]) -> str:
    """`letters` gives what stands for x and for y."""
    done: dict[Term, _Set] = {}
    for term in ordered([root], open_constants=True):
        parts = (done[arg] for arg in term.args)
        done[term] = _Set(letters[term.op]) if term.op in letters else _typeset(term, *parts)
    return done[root].text


def _bracket(text: str) -> str:
    # Stretched brackets are padded, which looks loose around a short term.
    tall = r"\frac" in text or "^" in text
    return rf"\left({text}\right)" if tall else f"({text})"


def _number(spelling: str) -> _Set:
    if spelling in ("pi", "π", "e"):
        return _Set("e" if spelling == "e" else r"\pi")
    mantissa, _, exponent = spelling.partition("e")
    mantissa = ("0" if mantissa.startswith(".") else "") + mantissa.rstrip(".")
    if not exponent:
        return _Set(mantissa)
    power = f"10^{{{int(exponent)}}}"
    if mantissa == "1":
        return _Set(power, _Binding.POWER)
    return _Set(rf"{mantissa} \times {power}", _Binding.PRODUCT)


def _command(term: Term) -> str:
    return _COMMANDS.get(term.op, rf"\{term.spelling or term.op}")


def _typeset(term: Term, *parts: _Set) -> _Set:
    if not parts:
        return _number(term.spelling)
    a, b = parts[0], parts[-1]
    match term.op:
        case "add":
            return _Set(f"{a.text} + {b.following(_Binding.SUM)}", _Binding.SUM)
        case "sub":
            return _Set(f"{a.text} - {b.following(_Binding.PRODUCT)}", _Binding.SUM)
        case "neg":
            return _Set(f"-{a.following(_Binding.PRODUCT)}", _Binding.PRODUCT, a.text)
        case "mul":
            right = b.following(_Binding.PRODUCT)
            # Side by side, 2·3 would read as 23 and 2·½ as two and a half.
            gap = r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else " "
            return _Set(a.inside(_Binding.PRODUCT) + gap + right, _Binding.PRODUCT)
        case "div":
            sign = "-" if a.text.startswith("-") and a.binding > _Binding.SUM else ""
            top = a.negated or a.text.removeprefix(sign)
            return _Set(rf"{sign}\frac{{{top}}}{{{b.text}}}", _Binding.PRODUCT)
        case "pow":
            base = term.args[0]
            if base.op in ("sin", "cos", "tan", "sinh", "cosh", "tanh") and b.text.isdigit():
                name = _command(base)
                return _Set(f"{name}^{{{b.text}}}{a.text.removeprefix(name)}", _Binding.POWER)
            return _Set(f"{a.inside(_Binding.ATOM)}^{{{b.text}}}", _Binding.POWER)
        case "sqrt":
            return _Set(rf"\sqrt{{{a.text}}}", _Binding.POWER)
        case "abs":
            return _Set(rf"\left|{a.text}\right|")
        case "max" | "min":
            name, first = _command(term), a.text
            if term.args[0].op == term.op:
                first = first.partition("(")[2].removesuffix(")").removesuffix(r"\right")
            return _Set(name + _bracket(f"{first}, {b.text}"), _Binding.POWER)
    return _Set(_command(term) + _bracket(a.text), _Binding.POWER)
