"""Cuts text into rows of cells, and works out what separates the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import OverLimit
from gdviz.files.tables.cells import Row, is_number
from gdviz.files.tables.options import ALIGNED, SPACE, SPACED

_BLOCK = 1 << 16
_LONGEST_LINE = 1 << 18
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 400, 1 << 17
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_BARE_CELL = {SPACE: r"\S+", ALIGNED: r"\S+(?: \S+)*"}
_SPACED_CELL = {
    delimiter: re.compile(rf'"((?:[^"\\]|""|\\.)*+)"(?!\S)|({bare})')
    for delimiter, bare in _BARE_CELL.items()
}
_WHOLLY_QUOTED = {
    quote: re.compile(rf'(?:{quote}[^"{quote}\\\n]*+{quote}\n|[^"{quote}\n]*+\n)*+')
    for quote in "\"'"
}
# A comma or a space often stands inside a cell, and the others seldom do.
_PREFERENCE = {"\t": 0.32, ";": 0.31, "|": 0.3, ",": 0.2, SPACE: 0.01, ALIGNED: 0.0}


class Splitter:
    """Goes through a text once, a block of lines at a time."""

    def __init__(self, text: str, delimiter: str) -> None:
        self.blocks, self._delimiter = text_blocks(text), delimiter
        self.lines = 0  # that have been split

    def rows(self, enough: float = float("inf")) -> Iterator[Row]:
        """Every line's cells, or those of whole blocks until there are `enough` lines."""
        while self.lines < enough and (block := next(self.blocks, None)) is not None:
            yield from self.rows_of(block)

    def rows_of(self, block: str) -> Iterator[Row]:
        """A blank line gives an empty row."""
        if self._delimiter not in SPACED:
            return self._csv_rows(block)
        self.lines += block.count("\n")
        return (_spaced_cells(line, self._delimiter) for line in self._lines_in(block))

    def plain_columns(self, block: str, width: int) -> list[str]:
        """The block as columns with a cell on each line, if every line plainly has `width` cells.

        This makes no list for each row, which is most of what `csv` costs.
        """
        split = _spaced_columns if self._delimiter in SPACED else _delimited_columns
        columns = [_unquoted(column) for column in split(block, self._delimiter, width)]
        return [column for column in columns if column] if all(columns) else []

    def _lines_in(self, block: str) -> Iterator[str]:
        return io.StringIO(_double_quoted(block, self._delimiter))

    def _csv_rows(self, block: str) -> Iterator[Row]:
        def continued() -> Iterator[str]:
            """Further lines, for as long as each block ends inside a quote."""
            while reader.line_num > done and (more := next(self.blocks, None)) is not None:
                yield from self._lines_in(more)
            if reader.line_num > done:
                yield "\n"  # so that a quote left open always spans lines

        lines, done = chain(self._lines_in(block), continued()), 0
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if reader.line_num > done + 1 and _swallows_rows(row, self._delimiter):
                    line = self.lines + done + 1
                    raise InputError(f"the quote that opens on line {line:,} is not closed")
                done = reader.line_num
                yield row
        except csv.Error:
            cell = f"the cell that starts on line {self.lines + done + 1:,}"
            raise InputError(f"{cell} is too long; is a quote left open?") from None
        self.lines += done


def lines_of(text: str) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, text_blocks(text)))


def text_blocks(text: str) -> Iterator[str]:
    """Some whole lines at a time, each ending in a line feed alone."""
    start = declared.end() if (declared := _DECLARED.match(text)) else 0
    while start < len(text):
        checkpoint(0.5 * start / len(text))
        line_end = _LINE_END.search(text, start + _BLOCK, start + _BLOCK + _LONGEST_LINE)
        end = line_end.end() if line_end else len(text)
        if end - start > _BLOCK + _LONGEST_LINE:
            raise OverLimit(f"a line is over the limit of {_LONGEST_LINE:,} characters")
        block = text[start:end]
        if "\r" in block:
            block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        for padding in "\0\x1a\ufeff":
            if padding in block:  # far quicker than a `replace` that finds nothing
                block = block.replace(padding, "")
        yield block
        start = end


def guess_delimiter(text: str) -> str:
    """A first line such as `sep=;` settles it."""
    if declared := _DECLARED.match(text):
        return declared[1]
    lines, size = [], 0
    for line in islice(lines_of(text), 10 * _SAMPLE_LINES):
        if line.strip() and not line.lstrip().startswith(("# ", "//")):
            lines.append(line)
            size += len(line)
            if len(lines) >= _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and len(lines) > 3):
                break
    present = [mark for mark in _PREFERENCE if any(mark in line for line in lines)] or [","]
    return max(present, key=lambda mark: _merit(lines, mark)) if present[1:] else present[0]


def _delimited_columns(block: str, delimiter: str, width: int) -> list[str]:
    marks, others = (delimiter * (width - 1) + "\n").encode(), _all_but(delimiter + "\n")
    cells = block.replace("\n", delimiter).split(delimiter)
    found = block.encode(errors="replace").translate(None, others)
    if cells.pop() or found != marks * (len(cells) // width):
        return []
    columns = ["\n".join(cells[j::width]) for j in range(width)]
    return [re.sub("\n +", "\n", cells).lstrip(" ") if " " in cells else cells for cells in columns]


@cache
def _all_but(marks: str) -> bytes:
    return bytes(range(256)).translate(None, marks.encode())


def _spaced_columns(block: str, delimiter: str, width: int) -> list[str]:
    marked = block.replace("\n", "  \0  ")  # each line's end becomes a cell
    cells = marked.split() if delimiter == SPACE else re.findall(_BARE_CELL[ALIGNED], marked)
    *columns, ends = ("\n".join(cells[j :: width + 1]) for j in range(width + 1))
    whole = ends + "\n" == "\0\n" * block.count("\n") and block.endswith("\n")
    return columns if whole and "#" not in block else []


def _unquoted(column: str) -> str | None:
    """None if a quote does more than enclose one cell."""
    if '"' in column:
        quote = '"'
    elif "'" in column and "\n'" in f"\n{column}":
        quote = "'"
    else:
        return column
    return column.replace(quote, "") if _WHOLLY_QUOTED[quote].fullmatch(f"{column}\n") else None


def _double_quoted(lines: str, delimiter: str) -> str:
    """Cells in single quotes, as Weka and Python write them, get the quotes that CSV has."""
    if not _opens_single_quote(delimiter[0]).search(lines):
        return lines
    return _single_quoted(delimiter[0]).sub(lambda m: m[0] if m[1] is None else f'"{m[1]}"', lines)


@cache
def _opens_single_quote(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf"'(?<![^\s{re.escape(delimiter)}]')")


@cache
def _single_quoted(delimiter: str) -> re.Pattern[str]:
    edge = r"[^\s]" if delimiter == SPACE else rf"[^{re.escape(delimiter)}\n]"
    before, after = ("", "") if delimiter == SPACE else (" ?", " *+")
    return re.compile(rf"""["][^"\n]*+"|(?<!{edge}){before}'([^'"\n]*+)'{after}(?!{edge})""")


def _spaced_cells(line: str, delimiter: str) -> Row:
    if delimiter == SPACE and '"' not in line:
        cells = line.split()
    else:
        cells = [quoted or bare for quoted, bare in _SPACED_CELL[delimiter].findall(line)]
    if "#" in line and "#" in cells[1:] and is_number(cells[cells.index("#", 1) - 1]):
        return cells[: cells.index("#", 1)]  # a comment after the data
    return cells


def _swallows_rows(row: Row, delimiter: str) -> bool:
    """Whether the lines that a quote has joined are really rows of their own."""
    lines = [line for line in delimiter.join(row).split("\n") if line.strip()]
    if len(lines) < 2:
        return False
    if row[-1].endswith("\n\n") or (len(lines) > 2 and row[-1].endswith("\n")):
        return any(delimiter in line and _DIGIT.search(line) for line in lines[1:])
    least = max(1, len(row) - 1)
    return all(
        line.count(delimiter) >= least and any(map(is_number, line.split(delimiter)))
        for line in lines
    )


def _merit(lines: list[str], delimiter: str) -> float:
    """High if the rows come out equally long, with whole numbers and a header that fits."""
    rows = []
    try:
        for line in lines:  # one at a time, so that a stray quote spoils only its own
            checkpoint()
            quoted = _double_quoted(line, delimiter)
            if delimiter in SPACED:
                rows.append(_spaced_cells(quoted, delimiter))
            else:
                rows.append(next(csv.reader([quoted], delimiter=delimiter, skipinitialspace=True)))
    except csv.Error:
        return 0.0
    numeric = [[is_number(cell) for cell in row[:40] if _DIGIT.search(cell)] for row in rows]
    data = [i for i, row in enumerate(rows) if len(row) > 1 and any(numeric[i])]
    if not data:
        return sum(len(row) > 1 for row in rows) / len(rows) * _PREFERENCE[delimiter]
    width, agreeing = Counter(len(rows[i]) for i in reversed(data)).most_common(1)[0]
    first = next(i for i in data if len(rows[i]) == width)
    even = agreeing / sum(map(bool, numeric))
    clean = sum(sum(numeric[i]) for i in data) / sum(len(numeric[i]) for i in data)
    above = [len(row) for row in rows[max(0, first - 3) : first]]
    named = 0.5 if width in above else 0.25 if width > 2 and width - 1 in above else 0.0
    return 2 * even + clean + named + _PREFERENCE[delimiter]
