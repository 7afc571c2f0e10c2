"""From rows of cells to a Table: each column gets a name, a kind and its values."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_ROWS, require_at_most
from gdviz.files.tables.body import Body
from gdviz.files.tables.cells import Chunks, Row, filled, fold, listed, tidy, unguarded
from gdviz.files.tables.column import PREVIEW_ROWS, Column, read_words
from gdviz.files.tables.dates import read_dates
from gdviz.files.tables.delimited import Splitter
from gdviz.files.tables.formats.declared import Declared
from gdviz.files.tables.layout import Layout, find_layout
from gdviz.files.tables.numbers import (
    Numbers,
    commas_may_be_slips,
    decimal_marks,
    doubtful_cell,
    read_numbers,
)
from gdviz.files.tables.options import (
    MAX_COLUMNS,
    SPACED,
    Ambiguous,
    TableOptions,
    ambiguous_date,
    ambiguous_direction,
    ambiguous_number,
    ambiguous_repeats,
)
from gdviz.files.tables.panels import panels_of, stacked
from gdviz.files.tables.sideways import lies_sideways, turned, variables_in
from gdviz.files.tables.table import Table
from gdviz.files.tables.totals import summary_rows

HEAD_ROWS, _HEAD_CELLS = 2_000, 40_000
_SIDEWAYS_LINES = 30


def guessed_table(top: Iterator[Row], options: TableOptions, rest: Splitter | None = None) -> Table:
    """A table whose header, notes and totals have to be found. `rest` goes on below `top`."""
    spaced, below = options.delimiter in SPACED, rest.rows() if rest else ()
    rows, options = _upright(chain(top, below) if options.transpose else top, options, spaced)
    delimiter = None if options.transpose else options.delimiter
    head = _head(rows)
    layout = find_layout(head, delimiter, options.header)
    rows = chain(head[layout.start :], rows)
    if (names := layout.names) and not options.transpose and (panels := panels_of(names)):
        # Under a row of group names, each part may be a dataset of its own.
        grouped = any(len(filled(row)) == len(panels) for row in head[: layout.start - 1])
        if options.stack is None and grouped:
            layout.doubt = ambiguous_repeats(listed(filled(names), most=6))
        elif options.stack is not False:
            rows = chain([names[panels[0]]], stacked(chain(rows, below), panels))
            return guessed_table(rows, replace(options, stack=True, header=True, transpose=False))
    body = Body(rows, layout, delimiter in SPACED)
    if rest:
        body.add_rest(rest)
    return _table(body, layout, options)


def declared_table(declared: Declared, options: TableOptions) -> Table:
    rows, names = declared.rows, declared.names
    options = replace(options, delimiter=None, header=None, decimal=options.decimal or ".")
    if names is None:
        rows, options = _upright(rows, options, spaced=False)
    else:
        options = replace(options, transpose=False)
    first = list(islice(rows, 1))
    layout = Layout(len(names or [*first, [""]][0]), [], names=names)
    require_at_most(layout.width, MAX_COLUMNS, "columns")
    body = Body(chain(first, rows), layout, spaced=True, all_data=True)
    return _table(body, layout, options, declared)


def _upright(
    rows: Iterator[Row], options: TableOptions, spaced: bool
) -> tuple[Iterator[Row], TableOptions]:
    """A row for each example. `transpose` stays None only where it is in doubt."""
    if options.transpose:
        top = list(islice(filter(filled, rows), MAX_COLUMNS + 1))
        require_at_most(len(top), MAX_COLUMNS, "columns")
        return turned(variables_in(top, spaced)), options
    top = list(islice(rows, _SIDEWAYS_LINES))
    is_all = len(top) < _SIDEWAYS_LINES
    variables = variables_in(top, spaced) if is_all and options.header is None else []
    sideways = options.transpose is None and lies_sideways(variables)
    rows = turned(variables) if sideways else chain(top, rows)
    return rows, replace(options, transpose=sideways)


def _table(
    body: Body, layout: Layout, options: TableOptions, declared: Declared | None = None
) -> Table:
    if not body.rows:
        reasons = "".join(f"; {count:,} set aside ({why})" for why, count in body.set_aside.items())
        raise InputError(f"the table has no rows of data{reasons}")

    marks = [set() if declared else decimal_marks(chunks) for chunks in body.columns]
    shown = set().union(*(marks[j] for j in layout.numeric))
    titles = _titles(layout, body.columns)
    numbers: dict[int, Numbers] = {}
    doubts: dict[int, Ambiguous | None] = {}
    decimals: Counter[str] = Counter()
    for j, chunks in enumerate(body.columns):
        checkpoint(0.5 + 0.5 * j / layout.width)
        if declared and j in declared.labels:
            continue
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
    measured = [read.values for read in numbers.values()]
    totals = [] if declared else summary_rows(labelled, measured, body.rows)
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
        elif dates := read_dates(body.columns[j], options.day_first):
            column = Column(title, "dates", dates.days[keep], dates.stray[keep], preview)
            column.doubt = ambiguous_date(title, dates.doubtful) if dates.doubtful else None
        else:
            kind, values, words = read_words(body.columns[j], keep)
            column = Column(title, kind, values, np.zeros(len(values), np.bool_), preview, words)
        if declared:
            column.role = (
                "ignored" if j in declared.ignored else "target" if j == declared.target else None
            )
        headers = [layout.names, *layout.other_names] if layout.names else []
        column.aliases = {fold(unguarded(row[j])) for row in headers if j < len(row)} - {""}
        columns.append(column)
        body.columns[j] = []
    commonest = None if any(doubts.values()) else max(".,", key=decimals.__getitem__)
    header = None if layout.doubt else layout.names is not None
    settled = replace(options, decimal=options.decimal or commonest, header=header)
    set_aside = dict(+body.set_aside)
    question = ambiguous_direction() if options.transpose is None else layout.doubt
    form = declared.format if declared else ""
    return Table(settled, int(keep.sum()), tuple(columns), set_aside, question, form)


def _head(rows: Iterator[Row]) -> list[Row]:
    head, cells = [], 0
    for row in islice(rows, HEAD_ROWS):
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
    spaced = not shown and options.delimiter in SPACED
    return ".", doubtful_cell(chunks, "," if spaced else "")


def _preview(chunks: Chunks, keep: np.ndarray) -> list[str]:
    cells = chain.from_iterable(chunk.split("\n") for chunk in chunks)
    kept = (cell[:200] for cell, wanted in zip(cells, keep, strict=True) if wanted)
    return list(islice(kept, PREVIEW_ROWS))
