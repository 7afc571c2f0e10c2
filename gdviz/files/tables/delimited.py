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
from gdviz.files.tables.options import ALIGNED, SPACE

COMMENT_MARKS = ("#", "//", "%")

_BLOCK = 1 << 16
_LONGEST_LINE = 1 << 18
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 400, 1 << 17
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_DECLARED = re.compile(r'\ufeff?"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_TOP = re.compile(r"(?:[^\n]*+\n){2100}")
_DIGIT = re.compile(r"\d")
_QUOTED = r'"((?:[^"\\]|""|\\.)*+)"(?!\S)'
_SPACED_CELL = {
    SPACE: re.compile(rf"{_QUOTED}|(\S+)"),
    ALIGNED: re.compile(rf"{_QUOTED}|(\S+(?: \S+)*)"),
}
# A comma or a space often stands inside a cell, and the others seldom do.
_PREFERENCE = {"\t": 0.32, ";": 0.31, "|": 0.3, ",": 0.2, SPACE: 0.01, ALIGNED: 0.0}


def declared_delimiter(text: str) -> str | None:
    """The delimiter that a first line such as `sep=;` names."""
    declared = _DECLARED.match(text)
    return declared[1] if declared else None


def guess_delimiter(text: str) -> str:
    lines, size = [], 0
    for line in islice(lines_of(text), 10 * _SAMPLE_LINES):
        if line.strip() and not line.lstrip().startswith(("# ", "//")):
            lines.append(line)
            size += len(line)
            if len(lines) >= _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and len(lines) > 3):
                break
    present = [mark for mark in _PREFERENCE if any(mark in line for line in lines)]
    return max(present, key=lambda mark: _merit(lines, mark), default=",")


def split_rows(text: str, delimiter: str) -> Iterator[Row]:
    """Every line's cells. A blank line gives an empty row."""
    lines = lines_of(text)
    if "'" in text:
        lines = (_double_quoted(line, delimiter) for line in lines)
    if delimiter in _SPACED_CELL:
        return (_spaced_cells(line, delimiter) for line in lines)
    return _quoted_rows(lines, delimiter)


def lines_of(text: str) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, text_blocks(text)))


def plain_from(text: str, delimiter: str) -> int:
    """Where the lines begin that are well below the header and the last quote."""
    top = _TOP.match(text, max(0, text.rfind('"'), text.rfind("'")))
    return top.end() if top and delimiter not in _SPACED_CELL else len(text)


def plain_columns(block: str, delimiter: str, width: int) -> list[str] | None:
    """Unquoted lines as columns with a cell on each line, if all have `width` cells.

    This makes no list for each row, which is most of what `csv` costs.
    """
    if " " in block:
        block = re.sub(f"(?<![^\n{re.escape(delimiter)}]) +", "", block)
    marked = block.replace("\n", "\n" + delimiter)
    cells, rows = marked.split(delimiter), (len(marked) - len(block))
    last = "".join(cells[width - 1 :: width])
    if cells.pop() or len(cells) != rows * width or last.count("\n") != rows:
        return None
    return [*("\n".join(cells[j::width]) for j in range(width - 1)), last[:-1]]


def text_blocks(text: str, start: int = 0) -> Iterator[str]:
    """Some whole lines at a time, each ending in a line feed alone."""
    if not start and (declared := _DECLARED.match(text)):
        start = declared.end()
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
            block = block.replace(padding, "")
        yield block
        start = end


def _double_quoted(line: str, delimiter: str) -> str:
    """Cells in single quotes, as Weka and Python write them, get the quotes that CSV has."""
    if "'" not in line:
        return line
    return _single_quoted(delimiter[0]).sub(lambda m: m[0] if m[1] is None else f'"{m[1]}"', line)


@cache
def _single_quoted(delimiter: str) -> re.Pattern[str]:
    mark = r"\s" if delimiter == SPACE else re.escape(delimiter)
    before, after = ("", "") if delimiter == SPACE else (" ?", " *+")
    return re.compile(rf"""["][^"]*+"|(?<![^{mark}]){before}'([^'"]*+)'{after}(?![^{mark}\n])""")


def _spaced_cells(line: str, delimiter: str) -> Row:
    if delimiter == SPACE and '"' not in line:
        cells = line.split()
    else:
        cells = [quoted or bare for quoted, bare in _SPACED_CELL[delimiter].findall(line)]
    if "#" in line and "#" in cells[1:] and is_number(cells[cells.index("#", 1) - 1]):
        return cells[: cells.index("#", 1)]  # a comment after the data
    return cells


def _quoted_rows(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    # An open quote swallows the empty last line too, and so always spans lines.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    done = 0
    try:
        for row in reader:
            if reader.line_num > done + 1 and _swallows_rows(row, delimiter):
                raise InputError(f"the quote that opens on line {done + 1:,} is not closed")
            done = reader.line_num
            yield row
    except csv.Error:
        raise InputError(
            f"the cell that starts on line {done + 1:,} is too long; is a quote left open?"
        ) from None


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
            if delimiter in _SPACED_CELL:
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
