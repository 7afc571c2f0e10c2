"""Numbers and names as people read them."""

import math
from collections.abc import Iterable

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def number(value: float, digits: int = 3) -> str:
    """`value` to `digits` significant figures, with a true minus sign."""
    if math.isnan(value):
        return "undefined"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if not exponent:
        text = mantissa.replace("inf", "∞")
    elif 0 < int(exponent) < 6:
        text = f"{float(f'{mantissa}e{exponent}'):.0f}"
    else:
        text = f"{mantissa}e{int(exponent)}"
    return text.replace("-", "−")


def vector(values: Iterable[float], digits: int = 3, most: int = 4) -> str:
    """A vector in brackets, cut short after `most` entries. One entry stands bare."""
    entries = [number(value, digits) for value in values]
    if len(entries) == 1:
        return entries[0]
    return f"({', '.join(entries[:most])}{', …' if len(entries) > most else ''})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
