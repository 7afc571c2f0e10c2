"""Sorts the rows below the header into data and the rest, and stores the data by column."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CELLS, MAX_ROWS, OverLimit, require_at_most
from gdviz.files.tables.cells import Chunks, Row, filled, fold, is_number, is_word
from gdviz.files.tables.delimited import Splitter
from gdviz.files.tables.layout import Layout, is_blank, is_comment, is_units

_BLOCK_CELLS = 8_000
_SPARE_ROWS = 100  # totals are taken out later
_MAX_LINES = 4 * MAX_ROWS
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_COMMENT_FIRST = re.compile(r"\n *[#/%]")


class Body:
    """`spaced` says that empty cells leave no trace, so that a short row cannot be lined up.

    With `all_data` there are no notes or headers to look for.
    """

    def __init__(
        self, rows: Iterator[Row], layout: Layout, spaced: bool, *, all_data: bool = False
    ) -> None:
        self.columns: list[Chunks] = [[] for _ in range(layout.width)]
        self.rows = 0
        self.set_aside: Counter[str] = Counter()
        self._layout, self._spaced, self._all_data = layout, spaced, all_data
        self._names = [fold(name) for name in filled(layout.names or [])]
        # A number in this column shows that a row is neither a header nor a note.
        names = layout.names or [""] * layout.width
        probes = [j for j in layout.numeric if not _start_with_digits(names[j])]
        self._probe = probes[-1] if probes else None
        self._below_header, self._after_gap = bool(self._names), False
        self._other_width = 0  # of a second table, while its rows are passing
        self._lines = 0
        self._add_rows(rows)

    def add_rest(self, splitter: Splitter) -> None:
        for block in splitter.blocks:
            before = self.rows
            if self._took(splitter.plain_columns(block, self._layout.width)):
                splitter.lines += self.rows - before
            else:
                self._add_rows(splitter.rows_of(block))

    def _add_rows(self, rows: Iterator[Row]) -> None:
        while block := list(islice(rows, max(1, _BLOCK_CELLS // self._layout.width))):
            checkpoint()
            if set(map(len, block)) != {self._layout.width} or not self._took(_chunks(block)):
                self._lines += len(block)
                require_at_most(self._lines, _MAX_LINES, "lines")
                self._store(_chunks([row for cells in block if (row := self._as_data(cells))]))

    def _took(self, chunks: list[str]) -> bool:
        """Stores a whole block at once, if nothing in it needs a closer look."""
        if not chunks or not self._are_data(chunks):
            return False
        self._below_header = self._after_gap = False
        self._store(chunks)
        return True

    def _store(self, chunks: list[str]) -> None:
        self.rows += chunks[0].count("\n") + 1 if chunks else 0
        if self.rows > MAX_ROWS + _SPARE_ROWS:
            raise OverLimit(f"the table is over the limit of {MAX_ROWS:,} rows")
        if (self.rows - _SPARE_ROWS) * (self._layout.width - 2) > MAX_CELLS:
            raise OverLimit(f"the table is over the limit of {MAX_CELLS:,} cells (rows × columns)")
        for column, chunk in zip(self.columns, chunks, strict=False):
            column.append(chunk)

    def _are_data(self, chunks: list[str]) -> bool:
        return self._all_data or not (
            self._other_width
            or self._probe is None
            or not _start_with_digits(chunks[self._probe])
            or (
                any(mark in chunks[0] for mark in "#/%") and _COMMENT_FIRST.search("\n" + chunks[0])
            )
        )

    def _as_data(self, row: Row) -> Row | None:
        """The row at the table's width, or None if it is no part of the table."""
        width = self._layout.width
        if self._all_data:
            if (misfit := self._misfit(row)) and not is_blank(row):
                self.set_aside[misfit] += 1
            return None if misfit else row[:width]
        if not row:
            self._after_gap = True
            return None
        if is_comment(row) and not self._is_tagged(row):
            return None
        probed = self._probe is not None and len(row) == width
        reason = None
        if not (probed and _start_with_digits(row[self._probe or 0])):
            if is_blank(row):
                self._after_gap = True
                return None
            reason = self._why_not_data(row)
        self._below_header = self._after_gap = False
        if self._other_width and any(map(is_number, row[self._other_width : width])):
            self._other_width = 0  # its header was only the title of a section
        if reason or self._other_width:
            self.set_aside[reason or "in a second table below"] += 1
            return None
        return row if len(row) == width else (row + [""] * width)[:width]

    def _is_tagged(self, row: Row) -> bool:
        """Whether a leading # belongs to a label such as #12, and starts no comment."""
        layout = self._layout
        return (
            len(row) == layout.width
            and 0 not in layout.numeric
            and row[0].lstrip()[1:2].isalnum()
            and any(is_number(row[j]) for j in layout.numeric)
        )

    def _why_not_data(self, row: Row) -> str | None:
        layout, cells = self._layout, filled(row)
        if self._names and fold(cells[0]) in self._names:
            folded = [fold(cell) for cell in cells]
            if folded == self._names:
                self._other_width = 0
                return "a repeat of the header"
            if sorted(folded) == sorted(self._names):
                self._other_width = layout.width
        if not any(map(is_number, cells)):
            if self._below_header and is_units(row):
                return "units under the header"
            if len(cells) == 1 and layout.width > 1 and is_word(cells[0]):
                return "a note, with no values"
            wordy = any(is_word(row[j]) for j in layout.numeric if j < len(row))
            titles = wordy and len(set(cells)) == len(cells) > 1
            if self._after_gap and titles and not self._below_header:
                if self._spaced and len(cells) > layout.width:
                    return "a note, with no values"
                self._other_width = 1 + max(j for j, cell in enumerate(row) if cell.strip())
                return "a heading, with no values"
        return self._misfit(row)

    def _misfit(self, row: Row) -> str | None:
        if filled(row[self._layout.width :]):
            return "more cells than the table has columns"
        if self._spaced and len(row) < self._layout.width:
            return "fewer cells than the table has columns"
        return None


def _start_with_digits(cells: str) -> bool:
    """Whether every line does, but for signs. This is several times as fast as a pattern."""
    bare = f"\n{cells}".encode(errors="replace").translate(_DIGITS_AS_ZERO, b" $(+-.")
    return bare.count(b"\n0") == bare.count(b"\n")


def _chunks(rows: list[Row]) -> list[str]:
    chunks = []
    for cells in zip(*rows, strict=True):
        chunk = "\n".join(cells)
        if chunk.count("\n") >= len(cells):
            chunk = "\n".join(cell.replace("\n", " ") for cell in cells)
        chunks.append(chunk)
    return chunks
