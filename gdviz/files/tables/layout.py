"""Finds, in the top rows of a file, the column names and where the data begins."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.files.tables.cells import (
    Row,
    filled,
    is_missing,
    is_number,
    is_word,
    listed,
    read_number,
)
from gdviz.files.tables.options import SPACED, Ambiguous, TableError, ambiguous_header
from gdviz.files.tables.panels import panels_of

_RULE = re.compile(r"[-=_:+| ]*[-=_]{3}[-=_:+| ]*|_+|```\w*")
_UNIT = re.compile(
    r"[(\[<].*[)\]>]|[-%‰$€£°]|°?[CFK]|[kcmµμn]?[mgslLVAWNJ][23²³]?|\S+/\S+|(?i:"
    r"k?hz|[khm]?pa|bar|mol|pp[mb]|secs?|min|h|hrs?|hours|days|years|yrs?|lbs?|ft|in|mph|deg"
    r"|units?|usd|eur|gbp|count|percent)"
)
_MOST_DETAILS = 40


@dataclass
class Layout:
    width: int
    numeric: list[int]  # the columns that hold mostly numbers
    start: int = 0  # the first row below the header
    names: Row | None = None
    other_names: list[Row] = field(default_factory=list)  # from a header of several rows
    row_names: bool = False  # whether R's unnamed labels come before the first column
    doubt: Ambiguous | None = None


def is_comment(row: Row) -> bool:
    first = row[0].lstrip() if row else ""
    return first.startswith(("#", "//", "%")) and not is_missing(first)


def is_blank(row: Row) -> bool:
    """Empty, or only a ruled line or a code fence."""
    cells = filled(row)
    return all(len(cell) < 1000 and _RULE.fullmatch(cell) for cell in cells)


def is_units(row: Row) -> bool:
    cells = filled(row)
    return any(map(is_word, cells)) and all(map(_UNIT.fullmatch, cells))


def find_layout(head: list[Row], delimiter: str | None, header: bool | None) -> Layout:
    """`delimiter` is None for a sheet, and `header` None unless the user has said."""
    top = _below_details(head)
    present = [i for i in range(top, len(head)) if not is_blank(head[i])]
    if not present:
        raise InputError("the table is empty")
    lines = [i for i in present if not is_comment(head[i])]
    if not any(_has_number(head[i]) for i in lines):
        lines = present  # rows that all start with #1, #2, … are not comments
    body = [head[i] for i in lines if _has_number(head[i])] or [head[i] for i in lines]
    widths = Counter(len(row) for row in body if len(row) > 1) or Counter([1])
    width = max(widths, key=lambda count: (widths[count], count))
    layout = Layout(width, _numeric_columns([row for row in body if len(row) == width]))
    first = next((i for i in lines if _is_data(head[i], layout)), None)
    if first is None:  # no numbers to go by
        first = next((i for i in lines if len(head[i]) == width), lines[0])
        return _named(layout, head, first, delimiter) if header is not False else layout

    if first == lines[0] and len(lines) > 3 and _is_all_names(head[lines[1]], layout):
        first = lines[2]  # a line of counts, such as "150 4", came before the header
    above = [i for i in lines if i < first]
    at = _header_among(above, head, layout, delimiter)
    layout.start = first
    for index in reversed(above):  # rows with gaps are data too
        if index == at or len(head[index]) != width or not _could_be_data(head[index], layout):
            break
        layout.start = index
    if header is False:
        if at is not None and _has_number(head[at]):
            layout.start = at
        return layout
    if at is not None:
        if header is None and _is_mostly_measurements(head[at], layout):
            layout.doubt = ambiguous_header(listed(head[at], most=5))
        fullness = len(filled(head[at]))
        neighbours = [head[i] for i in above if abs(i - at) == 1 and not _has_number(head[i])]
        layout.other_names = [r for r in neighbours if len(r) == width == len(head[at])]
        layout.other_names = [r for r in layout.other_names if len(filled(r)) >= fullness]
        return _named(layout, head, at, delimiter)
    comments = [i for i in present if i < layout.start and is_comment(head[i])]
    for index in reversed(comments[-2:]):
        names = _uncommented(head[index], delimiter)
        unmarked = names == head[index] and any(map(is_word, _numeric_cells(names, layout)))
        if len(names) == width and (unmarked or not _has_number(names)):
            layout.names, layout.other_names = names, [head[index][-width:]]
            return layout
    below = [head[i] for i in lines if i > first and len(head[i]) == width]
    verdict = header or _numbers_are_names(head[first], below, layout.numeric)
    if verdict:
        return _named(layout, head, first, delimiter)
    if verdict is None:
        layout.doubt = ambiguous_header(listed(head[first], most=5))
    return layout


def _has_number(row: Row) -> bool:
    return any(map(is_number, row))


def _below_details(head: list[Row]) -> int:
    """The first row after any paragraphs of "key, value" details that precede a header."""
    keys: set[str] = set()
    top = 0
    for index, row in enumerate(head[:_MOST_DETAILS]):
        cells = filled(row)
        if not cells or is_comment(row):
            continue
        if index and not filled(head[index - 1]) and len(cells) > 1 and not _has_number(row):
            following = head[index + 1 : index + 3]
            if cells[0] not in keys and len(following) == 2 and all(map(_has_number, following)):
                top = index
        if len(cells) > 2 or not is_word(cells[0]) or cells[0] in keys:
            break
        keys.add(cells[0])
    return top


def _numeric_columns(rows: list[Row]) -> list[int]:
    numeric = []
    for index, column in enumerate(zip(*rows[-60:], strict=True)):
        checkpoint()
        values = [is_number(cell) for cell in column if not is_missing(cell)]
        if any(values) and 2 * sum(values) > len(values):
            numeric.append(index)
    return numeric


def _numeric_cells(row: Row, layout: Layout) -> Row:
    return [row[index] for index in layout.numeric if index < len(row)]


def _is_data(row: Row, layout: Layout) -> bool:
    checkpoint()
    cells = _numeric_cells(row, layout)
    numbers = sum(map(is_number, cells))
    return 2 * numbers > len(layout.numeric) and not any(map(is_word, cells))


def _is_all_names(row: Row, layout: Layout) -> bool:
    return len(row) == len(set(row)) == layout.width and all(map(is_word, row))


def _could_be_data(row: Row, layout: Layout) -> bool:
    cells = _numeric_cells(row, layout)
    return _has_number(cells) and not any(map(is_word, cells))


def _is_mostly_measurements(row: Row, layout: Layout) -> bool:
    """Whether a would-be header may be data with a slip in it. Whole numbers make fair names."""
    numbers = [cell for cell in filled(_numeric_cells(row, layout)) if is_number(cell)]
    return 2 * len(numbers) >= len(layout.numeric) and not all(map(str.isdigit, numbers))


def _header_among(
    above: list[int], head: list[Row], layout: Layout, delimiter: str | None
) -> int | None:
    """The row with the most different words in it; of equals, the nearest to the data."""
    merits = {}
    for index in above:
        checkpoint()
        row = head[index]
        cells, named = filled(row), filled(_numeric_cells(row, layout))
        surplus = len(row) - layout.width
        if len(cells) < min(2, layout.width) or _could_be_data(row, layout):
            continue
        if surplus != -1 and 2 * len(named) < len(layout.numeric):
            continue
        if delimiter in SPACED and surplus not in (0, -1):
            continue
        words = len(cells if panels_of(row) else {cell for cell in cells if not is_number(cell)})
        fits = surplus >= -1 and len(cells) <= layout.width
        below_names = index - 1 in merits and is_units(row)
        merits[index] = (fits, not below_names, words + (surplus == -1), index)
    return max(merits, key=merits.__getitem__, default=None)


def _named(layout: Layout, head: list[Row], at: int, delimiter: str | None) -> Layout:
    names = head[at]
    layout.start = at + 1
    longer = (row for row in head[at + 1 :] if len(names) < len(row) == layout.width)
    rows = list(filter(_has_number, longer))
    overhang = sum(bool(filled(row[len(names) :])) for row in rows)
    if 2 * overhang > len(rows):
        if len(names) != layout.width - 1 or not _are_row_names([r[0] for r in rows], delimiter):
            raise TableError(
                f"the header ({listed(names, most=5)}) has {len(names)} names but the rows have "
                f"{layout.width} cells",
                "give --delimiter, or --no-header to number the columns",
            )
        layout.row_names, names = True, ["", *names]
    layout.width = max(layout.width, len(names))
    layout.names = names + [""] * (layout.width - len(names))
    return layout


def _are_row_names(cells: Row, delimiter: str | None) -> bool:
    if len(set(cells)) < len(cells):
        return False
    if not all(map(is_number, cells)):
        return True
    if delimiter == ",":  # unquoted decimal commas also give a row one cell too many
        return cells in ([str(n + first) for n in range(len(cells))] for first in (0, 1))
    return all(cell.strip().isdigit() for cell in cells)


def _uncommented(row: Row, delimiter: str | None) -> Row:
    first = row[0].strip()
    if delimiter in SPACED:
        return filled([first.lstrip("#/% "), *row[1:]])
    if first.startswith("%") or first == "#" or first.lower().startswith("# of "):
        return row
    return [first.lstrip("#/ "), *row[1:]]


def _numbers_are_names(row: Row, below: list[Row], numeric: list[int]) -> bool | None:
    """Whether a first row of years, or of 0, 1, 2, …, names the columns. None if it may."""

    def values(cells: Row) -> list[float]:
        numbers = (read_number(cells[index]) for index in numeric if index < len(cells))
        return [number[0] for number in numbers if number]

    def are_years(numbers: list[float]) -> bool:
        years = all(1800 <= number <= 2100 and number.is_integer() for number in numbers)
        return years and len(set(numbers)) == len(numbers)

    top, rest = values(row), [values(cells) for cells in below[:30]]
    if len(rest) < 2:
        return False
    if are_years(top):
        if not any(1000 < number < 4000 for numbers in rest for number in numbers):
            return True if len(top) > 1 else None
        steps = {b - a for a, b in pairwise(top)}
        regular = len(steps) == 1 and abs(steps.pop()) <= 10
        return None if regular and not any(map(are_years, rest)) else False
    cells = [cell.strip() for cell in row]
    counting = [[str(first + n) for n in range(len(row))] for first in (0, 1)]
    if len(row) > 2 and cells == ["", *counting[0][:-1]]:
        return True
    if cells == counting[0] or (len(row) > 2 and cells == counting[1]):
        whole = [cell.strip().isdigit() for other in below for cell in other]
        if not all(whole) and (len(row) > 2 or not any(c.isdigit() for r in below for c in r)):
            return None
    return False
