"""LIBSVM and SVMlight: a label, then `index:value` for each feature that is not zero."""

import re
from itertools import islice

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CELLS, MAX_CLASSES, MAX_MAGNITUDE, MAX_ROWS, require_at_most
from gdviz.files.tables.cells import short
from gdviz.files.tables.column import PREVIEW_ROWS, Column
from gdviz.files.tables.delimited import lines_of, text_blocks
from gdviz.files.tables.options import MAX_COLUMNS

_LINE = re.compile(r"[-+.\deE]++(?:[ \t]++\d{1,15}+:[-+.\deE]++)*+", re.ASCII)
_START = re.compile(r"[-+.,\deE]++\s++\d++:[-+.\deE]++(?:\s|$)", re.ASCII)
_PAIR = re.compile(r"\d++:\S++")
_CLOCK = re.compile(r"(?!1:)[012]?\d:[0-5]\d")
_NO_DATA = re.compile(r"#.*|qid:\d++")


def is_libsvm(text: str) -> bool:
    top = _examples("".join(islice(lines_of(text[: 1 << 17]), 200)))[:20]
    paired = [line for line in top if " " in line or "\t" in line]
    if not paired or not _START.match(paired[0]):
        return False
    words = paired[0].split()[1:]
    times = all(_CLOCK.fullmatch(pair) for line in paired for pair in _PAIR.findall(line))
    return not times and all(":" in word for word in words)


def read_libsvm(text: str) -> list[Column]:
    """The features, so that a column's number is its index, and then the label."""
    parts: list[Array] = []  # the label, then the features from index 0
    rows, width, first = 0, 2, 1
    for block in text_blocks(text):
        if not (lines := _examples(block)):
            continue
        labels, owners, indices, values = _entries(lines)
        rows, last = rows + len(lines), int(indices.max(initial=0))
        width, first = max(width, last + 2), int(indices.min(initial=first))
        require_at_most(last, MAX_COLUMNS, "features")
        require_at_most(rows, MAX_ROWS, "rows")
        require_at_most(rows * (width - 2), MAX_CELLS, "cells (rows × columns)")
        part = np.zeros((last + 2, len(lines)))
        part[0], part[indices + 1, owners] = labels, values
        parts.append(part)
    table, done = np.zeros((width, rows)), 0
    for part in parts:
        checkpoint()
        table[: len(part), done : (done := done + part.shape[1])] = part
    columns = [_column(f"feature {j}", table[j + 1]) for j in range(first, width - 1)]
    for j, column in enumerate(columns, start=first):
        column.aliases = {str(j)}
    columns.append(_column("label", table[0]))
    # The format serves regression too, but classes are what it numbers 1, 2, 3 or 0 to 9.
    seen = columns[-1].labels.values()
    few = 2 * len(seen) <= rows and all(abs(v) <= MAX_CLASSES and v % 1 == 0 for v in seen)
    columns[-1].role, columns[-1].numbers_classes = "target", few
    return columns


def _examples(text: str) -> list[str]:
    if "#" in text or "q" in text:
        text = _NO_DATA.sub("", text)
    return [line for raw in text.split("\n") if (line := raw.strip())]


def _entries(lines: list[str]) -> tuple[Array, np.ndarray, np.ndarray, Array]:
    """Each line's label, then the line, index and value of every pair."""
    try:
        if not all(map(_LINE.fullmatch, lines)):
            raise ValueError
        numbers = np.array(" ".join(lines).replace(":", " ").split(), np.float64)
    except ValueError:
        if len(lines) > 1:
            for line in lines:
                _entries([line])
        cause = "is not one label followed by index:value pairs"
        raise InputError(f"the LIBSVM line `{short(lines[0], 60)}` {cause}") from None
    counts = np.array([line.count(":") for line in lines])
    starts = np.cumsum(2 * counts + 1) - (2 * counts + 1)
    pairs = np.delete(numbers, starts)
    owners, indices = np.repeat(np.arange(len(lines)), counts), pairs[::2].astype(np.intp)
    places = np.sort(owners * (MAX_COLUMNS + 1) + indices)
    if indices.max(initial=0) <= MAX_COLUMNS and len(twice := places[1:][np.diff(places) == 0]):
        line = lines[twice[0] // (MAX_COLUMNS + 1)]
        raise InputError(f"the LIBSVM line `{short(line, 60)}` gives one index twice")
    return numbers[starts], owners, indices, pairs[1::2]


def _column(name: str, values: Array) -> Column:
    preview = list(map(repr, values[:PREVIEW_ROWS].tolist()))
    stray = ~(np.abs(values) <= MAX_MAGNITUDE)
    values[stray] = np.nan
    return Column(name, "numbers", values, stray, preview)
