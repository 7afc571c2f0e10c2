"""Writes numbers as CSV that reads back exactly and is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from gdviz.common.arrays import Array, blocks
from gdviz.common.interrupt import checkpoint
from gdviz.data.dataset import Dataset, Task
from gdviz.files.atomic import replacing
from gdviz.files.tables.cells import guarded, is_number, is_word
from gdviz.files.tables.column import label_key

BLOCK_CELLS = 5_000


def write_csv(path: Path, header: Sequence[str], values: Array) -> None:
    """A row of `values` to a line, with NaN as an empty cell."""
    write_rows(path, header, (cells(values[block]) for block in _blocks(len(values), len(header))))


def write_dataset(path: Path, dataset: Dataset, task: Task) -> None:
    """The features, then the target."""
    has_both = dataset.has_labels and abs(dataset.y.sum()) < len(dataset)
    labels = _labels(dataset.classes) if task == "classification" and has_both else None

    def rows(block: slice) -> list[list[str]]:
        lines = cells(np.column_stack([dataset.x[block], dataset.y[block]]))
        if labels:
            for row in lines:
                row[-1] = labels[row[-1] == "1"]
        return lines

    header = [*dataset.features, dataset.target]
    write_rows(path, header, map(rows, _blocks(len(dataset), len(header))))


def _labels(classes: tuple[str, str]) -> Sequence[str] | None:
    """The classes' names, unless a reader, who takes the larger as positive, would swap them."""
    if classes == ("0", "1"):
        return classes
    if all(map(is_word, classes)) and label_key(classes[0]) < label_key(classes[1]):
        return [guarded(name) for name in classes]
    return None


def _blocks(rows: int, width: int) -> Iterator[slice]:
    for block in blocks(rows, BLOCK_CELLS // max(1, width)):
        checkpoint(block.start / rows)
        yield block


def cells(values: Array) -> list[list[str]]:
    return [
        ["" if value != value else repr(value).removesuffix(".0") for value in row]
        for row in values.tolist()
    ]


def write_rows(path: Path, header: Sequence[str], row_blocks: Iterable[list[list[str]]]) -> None:
    names = [guarded(name) for name in header]
    if all(map(is_number, names)):  # or they would read as a row of data
        names = [f"'{name}" for name in names]
    # Excel reads UTF-8 only after a byte-order mark, which other programs may trip over.
    plain = all(name.isascii() for name in names)
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8" if plain else "utf-8-sig", newline="") as file,
    ):
        # Where the list separator is a semicolon, an unquoted one would start a new cell.
        risky = any(mark in name for name in names for mark in ";\t")
        csv.writer(file, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL).writerow(names)
        for rows in row_blocks:
            csv.writer(file).writerows(rows)
