"""Finds the maths in a scene's notes, and tells which of it is safe to typeset."""

import re
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element

from gdviz.common.interrupt import checkpoint

MARK = "\ue000"  # a private character, which Markdown takes for a letter

# As in Pandoc, inline maths hugs its dollars and no digit follows it: "$5 and $10" is text.
_BODY = r"(?:[^$`\\\n]|\\.|\\?\n(?![ \t]*\n))++"
_PIECE = re.compile(rf"\\.|{MARK}|\$\$({_BODY})\$\$|\$(?!\s)({_BODY})(?<!\s)\$(?!\d)")
_MACRO = re.compile(r"\\(def|newcommand|renewcommand|newenvironment|DeclareMathOperator)")
_LONGEST = 1000
_MOST_LAYOUTS = 8000
_MOST_LENGTH = 100
_NOT_ROWS = re.compile("m(frac|root|sub|sup|subsup|under|over|underover|table|tr)")


@dataclass(frozen=True)
class Maths:
    typed: str
    latex: str
    display: bool = False


def split_maths(notes: str) -> tuple[str, list[Maths]]:
    """Markdown with each formula's place in the list between two marks, and that list."""
    found: list[Maths] = []

    def set_aside(match: re.Match[str]) -> str:
        typed, display, inline = match.group(0, 1, 2)
        if not (display or inline):
            return typed.replace(MARK, "\N{REPLACEMENT CHARACTER}")
        latex = rf"\displaystyle {display.strip()}" if display else inline
        found.append(Maths(typed, latex, bool(display)))
        return f"{MARK}{len(found) - 1}{MARK}"

    return _PIECE.sub(set_aside, notes), found


def tameness(formulas: list[str]) -> dict[str, bool]:
    """Whether each is quick to typeset. That cannot be interrupted, so it is judged beforehand."""
    return {latex: _is_tame(latex) for latex in formulas}


@lru_cache(maxsize=1024)
def _is_tame(latex: str) -> bool:
    from latex2mathml.converter import convert_to_element

    checkpoint()
    if len(latex) > _LONGEST or _MACRO.search(latex):  # macros can double one another
        return False
    try:
        root = convert_to_element(latex)
        length = sum(map(_stated_length, root.iterfind(".//*")))
        return length <= _MOST_LENGTH and _layouts(root) * (1 + length / 5) <= _MOST_LAYOUTS
    except Exception:  # the parser raises many kinds
        return False


def _layouts(element: Element) -> int:
    """A row lays its children out twice, so the work doubles with each level of nesting."""
    repeats = 1 if _NOT_ROWS.fullmatch(element.tag) else 2
    return 1 + repeats * sum(map(_layouts, element))


def _stated_length(element: Element) -> float:
    """A bracket is stretched to fit its contents piece by piece, however many that takes."""
    sizes = " ".join(value for name, value in element.items() if "color" not in name)
    numbers = re.findall(r"[\d_]*\.?\d[\d_]*(?:e[+-]?\d+)?(?![\d.]*%)|inf(?!ix)", sizes.lower())
    return sum(map(float, numbers))
