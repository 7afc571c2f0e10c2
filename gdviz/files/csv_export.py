"""Writes numbers as CSV that reads back exactly and is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from msgspec import json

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
    header = [*dataset.features, dataset.target]

    def rows() -> Iterator[str]:
        for block in blocks(len(dataset), BLOCK_CELLS // len(header)):
            checkpoint(block.start / len(dataset))
            if names:
                labelled = zip(lines(dataset.x[block]), dataset.labels[block].tolist(), strict=True)
                yield from (f"{line},{names[label]}" for line, label in labelled)
            else:
                yield from lines(np.column_stack([dataset.x[block], dataset.y[block]]))

    write_rows(path, header, rows(), names or ())


def _class_names(dataset: Dataset) -> Sequence[str] | None:
    """As cells, unless a reader, who numbers the names it finds in order, would mix them up."""
    classes = dataset.classes
    if len(np.unique(dataset.y)) != len(classes):
        return None
    in_order = all(label_key(a) < label_key(b) for a, b in pairwise(classes))
    if classes == ("0", "1") or (in_order and all(map(is_word, classes))):
        return [text_cell(name) for name in classes]
    return None


def lines(values: Array) -> list[str]:
    """Each row with commas between its numbers, and NaN as an empty cell."""
    rows = values.tolist()
    # JSON is written ten times as fast, but has no infinity.
    text = repr(rows).replace(" ", "") if np.isinf(values).any() else json.encode(rows).decode()
    text = text.replace(".0,", ",").replace(".0]", "]").replace("null", "").replace("nan", "")
    return text[2:-2].split("],[")


def text_cell(text: str) -> str:
    """A user's words as one cell, which a spreadsheet neither runs nor splits.

    The `csv` module quotes for the comma alone, but a spreadsheet may split at other marks.
    """
    text = guarded(as_text(text))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def write_rows(
    path: Path, header: Sequence[str], rows: Iterable[str], words: Sequence[str]
) -> None:
    """The rows come from `lines` and `text_cell`, and `words` is all the text among them."""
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
        file.writelines(f"{row}\r\n" for row in chain([",".join(names)], rows))
