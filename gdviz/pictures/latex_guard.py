"""Tells whether a formula is quick to typeset, since that cannot be interrupted once begun."""

import re
from xml.etree.ElementTree import Element

_MACRO = re.compile(r"\\(def|newcommand|renewcommand|newenvironment|DeclareMathOperator)")
_LONGEST = 3000
_MOST_LAYOUTS = 8000
_MOST_LENGTH = 100
_NOT_ROWS = re.compile("m(frac|root|sub|sup|subsup|under|over|underover|table|tr)")


def is_tame(latex: str) -> bool:
    from latex2mathml.converter import convert_to_element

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
