"""Writes numbers as CSV that reads back exactly and is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from gdviz.common.arrays import Array, blocks
from gdviz.common.interrupt import checkpoint
from gdviz.data.dataset import Dataset, Task, as_text
from gdviz.files.atomic import replacing
from gdviz.files.tables.cells import guarded, is_number, is_word
from gdviz.files.tables.column import label_key

BLOCK_CELLS = 5_000

_NEEDS_QUOTES = re.compile(r'[,;\t|"\r\n]')


def write_dataset(path: Path, dataset: Dataset, task: Task) -> None:
    """The features, then the target."""
    names = _class_names(dataset) if task == "classification" else None

    def rows(block: slice) -> list[list[str]]:
        lines = cells(np.column_stack([dataset.x[block], dataset.y[block]]))
        if names:
            for row, label in zip(lines, dataset.labels[block].tolist(), strict=True):
                row[-1] = names[label]
        return lines

    header = [*dataset.features, dataset.target]
    write_rows(path, header, map(rows, _blocks(len(dataset), len(header))), names or ())


def _class_names(dataset: Dataset) -> Sequence[str] | None:
    """As cells, unless a reader, who numbers the names it finds in order, would mix them up."""
    classes = dataset.classes
    if len(np.unique(dataset.y)) != len(classes):
        return None
    in_order = all(label_key(a) < label_key(b) for a, b in pairwise(classes))
    if classes == ("0", "1") or (in_order and all(map(is_word, classes))):
        return [text_cell(name) for name in classes]
    return None


def _blocks(rows: int, width: int) -> Iterator[slice]:
    for block in blocks(rows, BLOCK_CELLS // max(1, width)):
        checkpoint(block.start / rows)
        yield block


def cells(values: Array) -> list[list[str]]:
    """With NaN as an empty cell."""
    return [
        ["" if value != value else repr(value).removesuffix(".0") for value in row]
        for row in values.tolist()
    ]


def text_cell(text: str) -> str:
    """A user's words as one cell, which a spreadsheet neither runs nor splits.

    The `csv` module quotes for the comma alone, but a spreadsheet may split at other marks.
    """
    text = guarded(as_text(text))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def write_rows(
    path: Path, header: Sequence[str], row_blocks: Iterable[list[list[str]]], words: Sequence[str]
) -> None:
    """The rows come from `cells` and `text_cell`, and `words` is all the text among them."""
    if all(map(is_number, header)):  # or they would read as a row of data
        names = [text_cell(f"'{name}") for name in header]
    else:
        names = [text_cell(name) for name in header]
    # Excel reads UTF-8 only after a byte-order mark, which other programs may trip over.
    plain = all(text.isascii() for text in (*names, *words))
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8" if plain else "utf-8-sig", newline="") as file,
    ):
        for rows in chain([[names]], row_blocks):
            file.writelines(",".join(row) + "\r\n" for row in rows)
