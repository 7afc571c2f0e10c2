"""A few round numbers that never crowd, on a linear or a log scale."""

import math
from functools import lru_cache
from typing import NamedTuple

from gdviz.common.text import number, superscript

_MOST = 11  # spaces between numbers, however long the axis


class Ticks(NamedTuple):
    values: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()


@lru_cache(maxsize=64)
def ticks(
    low: float,
    high: float,
    length: float,
    *,
    across: bool = False,
    log: bool = False,
    whole: bool = False,
) -> Ticks:
    """For an axis of `length` pixels. On a log scale the values are the logarithms."""
    if not (high > low and length > 0):
        return Ticks()
    if log and (high - low < 1.5 or math.floor(high) == math.ceil(low)):
        decades = range(math.floor(low), math.ceil(high) + 1)
        marks = (decade + math.log10(m) for decade in decades for m in (1, 2, 5))
        values = tuple(mark for mark in marks if low - 1e-9 <= mark <= high + 1e-9)
        return Ticks(values, tuple(number(10.0**value, 3) for value in values))
    width = 0.0 if log else max(math.log10(max(abs(low), abs(high)) / (high - low)), 0)
    least = max(
        (high - low) * (64 + 9 * width if across else 28 if log else 36) / length, whole or log
    )
    least = max(least, (high - low) / _MOST)
    multiples = (1, 2, 3, 4, 5, 10) if log else (1, 2, 5, 10)
    power = 10.0 ** math.floor(math.log10(least))
    spacing = next(power * m for m in multiples if power * m >= least * (1 - 1e-9))
    places = range(math.ceil(low / spacing - 1e-9), math.floor(high / spacing + 1e-9) + 1)
    values = tuple(place * spacing for place in places)
    if log:
        plain = all(-2 <= value <= 3 for value in values)
        texts = (number(10.0**v) if plain else f"10{superscript(round(v))}" for v in values)
        return Ticks(values, tuple(texts))
    largest = max(map(abs, values), default=0.0) or spacing
    digits = max(math.floor(math.log10(largest)) - math.floor(math.log10(spacing)) + 1, 1)
    return Ticks(values, tuple(number(value, digits) for value in values))
