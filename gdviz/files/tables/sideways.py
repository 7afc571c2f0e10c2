"""Tables with a row for each variable, as textbooks print x above y."""

import math
import re
from collections.abc import Iterator
from itertools import zip_longest

from gdviz.files.tables.cells import Row, filled, fold, is_number, is_word, read_number
from gdviz.files.tables.layout import is_blank, is_comment

_MOST_VARIABLES = 12
_LETTER = re.compile(r"\s*[xXyY]_?[\di₀-₉]?:?\s*")
_YEAR = re.compile(r"\s*(?:18|19|20)\d\d\s*")
_NAMES_YEARS = re.compile(r"(?i)\W*(?:[xt]\b|year|jahr|ann|año|ano)")


def variables_in(rows: list[Row], spaced: bool) -> list[Row]:
    """The rows without titles and rules, and each with its name in one cell."""
    rows = [row for row in rows if len(filled(row)) > 1 and not (is_blank(row) or is_comment(row))]
    if spaced and any(is_number(row[-1]) for row in rows):
        count = max(_trailing_numbers(row) for row in rows)
        while rows and len(rows[0]) < count + is_word(rows[0][-1]):
            rows = rows[1:]
        rows = [_named(row, _trailing_numbers(row) or count) for row in rows]
    while rows and not any(row[0].strip() for row in rows):
        rows = [row[1:] for row in rows]
    names = [row[0] for row in rows]
    if len(rows) > 2 and names == names[:2] * (len(rows) // 2) and all(map(is_word, names)):
        # A long table goes on below, under the same two names.
        rows = [[names[j], *(cell for row in rows[j::2] for cell in row[1:])] for j in (0, 1)]
    return rows[:-1] if len(rows) > 2 and _ends_with_total(rows) else rows


def _ends_with_total(rows: list[Row]) -> bool:
    if fold(rows[-1][0]).rstrip(":") not in ("total", "sum"):
        return False
    columns = ([read_number(cell) for cell in cells] for cells in zip(*rows, strict=False))
    known = [[n[0] for n in numbers if n] for numbers in columns if all(numbers)]
    return bool(known) and all(math.isclose(sum(parts), total) for *parts, total in known)


def lies_sideways(rows: list[Row]) -> bool | None:
    """None where the shape suggests it, but no names confirm it."""
    if not 2 <= len(rows) <= _MOST_VARIABLES:
        return False
    names, first = [row[0] for row in rows], filled(rows[0][1:])
    lettered = (
        all(map(_LETTER.fullmatch, names)) and fold(names[0])[0] == "x" and "y" in fold(names[-1])
    )
    mostly_numbers = 5 * sum(map(is_number, first[:50])) >= 4 * len(first[:50])
    if not mostly_numbers or (len(first) <= len(rows) and not lettered):
        return False
    if not any(map(is_word, names)):
        return None if len(first) >= 3 * len(rows) - 2 and len(rows) <= 3 else False
    if not all(map(is_word, names)) or len(set(names)) < len(names):
        return False
    if len(rows) > 2 and all(map(_YEAR.fullmatch, first)) and not _NAMES_YEARS.match(names[0]):
        return False  # a country in each row, under a header of years
    return True if lettered or len(rows) <= 3 or len(first) >= 2 * len(rows) else None


def turned(rows: list[Row]) -> Iterator[Row]:
    return map(list, zip_longest(*rows, fillvalue=""))


def _trailing_numbers(row: Row) -> int:
    return next((count for count, cell in enumerate(reversed(row)) if is_word(cell)), len(row))


def _named(row: Row, values: int) -> Row:
    return [" ".join(row[:-values]).rstrip(" |"), *row[-values:]] if len(row) > values else row
