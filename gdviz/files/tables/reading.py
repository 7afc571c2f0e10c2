"""From a file or pasted text to a Table."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from gdviz.common.errors import InputError, unknown
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CELLS, MAX_ROWS, require_at_most
from gdviz.files.tables import delimited, workbook
from gdviz.files.tables.body import Body, Chunks
from gdviz.files.tables.cells import Row, fold, tidy, unguarded
from gdviz.files.tables.column import PREVIEW_ROWS, Column, read_words
from gdviz.files.tables.layout import Layout, find_layout
from gdviz.files.tables.numbers import (
    Numbers,
    commas_may_be_slips,
    decimal_marks,
    doubtful_cell,
    read_numbers,
)
from gdviz.files.tables.options import ALIGNED, SPACE, Ambiguous, TableOptions, ambiguous_number
from gdviz.files.tables.table import Table
from gdviz.files.tables.totals import summary_rows
from gdviz.files.text import to_text

MAX_BYTES = 26 * MAX_CELLS  # a number at full precision takes up to 25 characters
MAX_COLUMNS = 2_000

_AUTOMATIC = TableOptions()
_HEAD_ROWS, _HEAD_CELLS = 2_000, 40_000
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\ufffd]")

# Its warning about undecodable bytes would be a second message on standard error.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_table(path: Path | str, options: TableOptions = _AUTOMATIC) -> Table:
    path = Path(path)
    try:
        require_at_most(path.stat().st_size, MAX_BYTES, "bytes")
        with path.open("rb") as file:
            if file.peek().startswith(workbook.SIGNATURE):
                return _read_workbook(path, options)
            text = to_text(file.read(MAX_BYTES))
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None
    return parse_table(text, path.name, options)


def parse_table(text: str, name: str, options: TableOptions = _AUTOMATIC) -> Table:
    require_at_most(len(text), MAX_BYTES, "characters")
    start = text[:4096]
    if len(_CONTROL.findall(start)) > max(3, len(start) / 20):
        raise InputError("it is neither text nor a workbook; save it as CSV, xlsx or ods")
    if options.sheet is not None:
        raise InputError(f"there is no sheet `{options.sheet}`: only a workbook has sheets")
    delimiter = (
        options.delimiter or delimited.declared_delimiter(text) or delimited.guess_delimiter(text)
    )
    rows = delimited.split_rows(text, delimiter)
    return _table(rows, name, (), replace(options, delimiter=delimiter))


def _read_workbook(path: Path, options: TableOptions) -> Table:
    book = workbook.Workbook(path)

    def read(sheet: str) -> Table:
        settled = replace(options, sheet=sheet, delimiter=None)
        return _table(book.rows(sheet), path.name, book.sheets, settled)

    if (wanted := options.sheet) is not None:
        numbered = {str(index + 1): sheet for index, sheet in enumerate(book.sheets)}
        sheet = (numbered | {fold(sheet): sheet for sheet in book.sheets}).get(fold(wanted))
        if sheet is None:
            raise unknown("sheet", wanted, book.sheets)
        return read(sheet)
    # Notes often come before the data.
    tables, errors = [], []
    for sheet in book.sheets:
        try:
            table = read(sheet)
        except InputError as error:
            if "over the limit" in str(error):
                raise
            errors.append(error)
            continue
        if table.rows > 1 and sum(column.can_be_feature for column in table.columns) > 1:
            return table
        tables.append(table)
    if tables:
        return max(tables, key=lambda table: table.rows * len(table.columns))
    raise errors[0] if errors else InputError("the workbook has no sheets")


def _table(rows: Iterator[Row], name: str, sheets: tuple[str, ...], options: TableOptions) -> Table:
    head = _head(rows)
    layout = find_layout(head, options.delimiter, options.header)
    body = Body(chain(head[layout.start :], rows), layout, options.delimiter in (SPACE, ALIGNED))
    if not body.rows:
        reasons = "".join(f"; {count:,} set aside ({why})" for why, count in body.set_aside.items())
        raise InputError(f"the table has no rows of data{reasons}")

    marks = [decimal_marks(chunks) for chunks in body.columns]
    shown = set().union(*(marks[j] for j in layout.numeric))
    titles = _titles(layout, body.columns)
    numbers: dict[int, Numbers] = {}
    doubts: dict[int, Ambiguous | None] = {}
    decimals: Counter[str] = Counter()
    for j, chunks in enumerate(body.columns):
        checkpoint(0.5 + 0.5 * j / layout.width)
        decimal, doubt = _decimal(chunks, marks[j] or shown, options)
        if read := read_numbers(chunks, body.rows, decimal):
            numbers[j] = read
            doubts[j] = ambiguous_number(titles.get(j, ""), *doubt) if doubt else None
            decimals[decimal] += bool(marks[j])

    # "Total" stands in the first column, or in one of the next if that is a number or empty.
    labelled = [
        (body.columns[j], j in numbers)
        for j in range(min(layout.width, min(titles, default=0) + 3))
        if j not in numbers or numbers[j].stray.any()
    ]
    totals = summary_rows(labelled, [read.values for read in numbers.values()], body.rows)
    keep = np.ones(body.rows, np.bool_)
    keep[totals] = False
    require_at_most(body.rows - len(totals), MAX_ROWS, "rows")
    body.set_aside["a total or another summary"] = len(totals)

    columns = []
    for j, title in titles.items():
        checkpoint()
        preview = _preview(body.columns[j], keep)
        if j in numbers:
            read = numbers.pop(j)
            column = Column(title, "numbers", read.values[keep], read.stray[keep], preview)
            column.unit, column.doubt = read.unit, doubts[j]
        else:
            kind, values, stray, words = read_words(body.columns[j], keep)
            column = Column(title, kind, values, stray, preview, words)
        headers = [layout.names, *layout.other_names] if layout.names else []
        column.aliases = {fold(unguarded(row[j])) for row in headers if j < len(row)} - {""}
        columns.append(column)
        body.columns[j] = []
    settled = replace(
        options,
        decimal=None if any(doubts.values()) else max(".,", key=decimals.__getitem__),
        header=None if layout.doubt else layout.names is not None,
    )
    settled = replace(settled, decimal=options.decimal or settled.decimal)
    set_aside = dict(+body.set_aside)
    return Table(name, sheets, settled, int(keep.sum()), tuple(columns), set_aside, layout.doubt)


def _head(rows: Iterator[Row]) -> list[Row]:
    head, cells = [], 0
    for row in islice(rows, _HEAD_ROWS):
        require_at_most(len(row), MAX_COLUMNS, "columns")
        head.append(row)
        cells += len(row)
        if cells > _HEAD_CELLS:
            break
    return head


def _titles(layout: Layout, columns: list[Chunks]) -> dict[int, str]:
    """A different name for each column, leaving out row names and empty margins."""
    names = [unguarded(tidy(name)) for name in layout.names or [""] * layout.width]
    used = [
        j
        for j in range(layout.row_names, layout.width)
        if names[j] or any(chunk.strip() for chunk in columns[j])
    ]
    uses = Counter(names)
    titles: dict[int, str] = {}
    taken = set()
    for number, j in enumerate(range(used[0], used[-1] + 1) if used else (), start=1):
        title = names[j] or f"column {number}"
        if names[j] and uses[title] > 1:
            title += f" (column {number})"
        while title in taken or (title != names[j] and title in uses):
            title += "′"
        taken.add(title)
        titles[j] = title
    return titles


def _decimal(
    chunks: Chunks, shown: set[str], options: TableOptions
) -> tuple[str, tuple[str, str] | None]:
    """A column's decimal mark, given the marks `shown` to be decimal, and any cell in doubt."""
    if options.decimal:
        return options.decimal, None
    if shown == {","}:
        unsure = options.delimiter == "," and commas_may_be_slips(chunks)
        return ",", doubtful_cell(chunks) if unsure else None
    if shown == {"."}:
        # A sheet's own numbers come with points, and say nothing about its text.
        return ".", doubtful_cell(chunks, ",") if options.sheet else None
    if not shown and options.delimiter == ",":
        return ".", None
    # Programs write columns apart with spaces, and put no points between thousands.
    spaced = not shown and options.delimiter in (SPACE, ALIGNED)
    return ".", doubtful_cell(chunks, "," if spaced else "")


def _preview(chunks: Chunks, keep: np.ndarray) -> list[str]:
    cells = chain.from_iterable(chunk.split("\n") for chunk in chunks)
    kept = (cell[:200] for cell, wanted in zip(cells, keep, strict=True) if wanted)
    return list(islice(kept, PREVIEW_ROWS))
