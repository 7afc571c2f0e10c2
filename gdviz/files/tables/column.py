"""One column of a table, as it was understood."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

import numpy as np

from gdviz.common.arrays import Array, Mask, blocks
from gdviz.common.interrupt import checkpoint
from gdviz.common.lazy import lazy
from gdviz.files.tables.cells import Chunks, fold, is_missing, tidy, unguarded
from gdviz.files.tables.options import Ambiguous

Kind = Literal["numbers", "labels", "dates", "text", "empty"]

MAX_LABELS = 100
PREVIEW_ROWS = 100


@dataclass(eq=False)
class Column:
    """`values` holds numbers, days since 1970 or indices into `words`, and NaN for no value."""

    name: str
    kind: Kind
    values: Array
    stray: Mask  # cells that hold something, but nothing of the column's kind
    preview: list[str]  # the first cells as they were written
    words: tuple[str, ...] = ()
    unit: str = ""
    aliases: set[str] = field(default_factory=set)  # folded names that also find it
    doubt: Ambiguous | None = None
    role: Literal["target", "ignored"] | None = None  # where the file itself says so
    numbers_classes: bool = False  # whether its numbers stand for classes, unless the user says not

    @lazy
    def labels(self) -> dict[str, float]:
        """The distinct values by name, from small to large. Empty if there are very many."""
        if self.kind != "numbers":
            return {word: float(index) for index, word in enumerate(self.words)}
        distinct = np.empty(0)
        for block in blocks(len(self.values), 10_000):
            distinct = np.union1d(distinct, self.values[block])
            distinct = distinct[~np.isnan(distinct)]
            if len(distinct) > MAX_LABELS:
                return {}
        if set(distinct) <= {-1, 1}:
            return {"+1" if value > 0 else "−1": float(value) for value in distinct}
        return {_exactly(value): value for value in distinct.tolist()}

    @lazy
    def count(self) -> int:
        """How many cells hold a value."""
        return int(np.count_nonzero(~np.isnan(self.values)))

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels, unless they are measurements."""
        return tuple(self.labels) if self.numbers_classes else self.words

    @property
    def can_be_feature(self) -> bool:
        return self.kind in ("numbers", "dates") or len(self.words) > 1

    @property
    def can_be_target(self) -> bool:
        return self.kind in ("numbers", "labels")

    def shown(self, row: int) -> str:
        """One of the first rows as it was understood; empty if the cell has no value."""
        value = float(self.values[row])
        as_written = self.kind == "dates" or self.doubt is not None
        if self.kind == "text" or (as_written and not np.isnan(value)):
            return tidy(self.preview[row])
        if np.isnan(value):
            return ""
        return self.words[int(value)] if self.words else _exactly(value)


def _exactly(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0").replace("-", "−")


def label_key(label: str) -> str:
    """Equal for spellings of one label, and in the order of the labels."""
    key = fold(unguarded(label.strip()))
    return {"-": "+", "−": "+", "+": "+1"}.get(key, key.rstrip(".") or key)  # so that − < +


def read_words(chunks: Chunks, keep: Mask) -> tuple[Kind, Array, tuple[str, ...]]:
    """A column of neither numbers nor dates: its kind, values and labels."""
    spellings: dict[str, int] = defaultdict(count().__next__)
    parts = [np.empty(0, np.intp)]
    for chunk in chunks:
        checkpoint()
        cells = chunk.split("\n")
        parts.append(np.fromiter(map(spellings.__getitem__, cells), np.intp, len(cells)))
        if len(spellings) > 20 * MAX_LABELS:
            return "text", np.full(np.count_nonzero(keep), np.nan), ()
    codes = np.concatenate(parts)[keep]
    used = np.bincount(codes, minlength=len(spellings))
    keys = {cell: label_key(cell) for cell, code in spellings.items() if used[code]}
    signs = any(cell.strip() == "+" for cell in keys)
    words: dict[str, str] = {}
    for cell, key in keys.items():
        if not is_missing(tidy(cell), among_numbers=False) and (signs or cell.strip() != "-"):
            words.setdefault(key, unguarded(tidy(cell)))
    if len(words) > MAX_LABELS:
        return "text", np.full(len(codes), np.nan), ()
    ranks = {key: rank for rank, key in enumerate(sorted(words))}
    values = np.array([ranks.get(keys.get(cell, ""), np.nan) for cell in spellings], np.float64)
    kind: Kind = "labels" if words else "empty"
    return kind, values[codes], tuple(words[key] for key in ranks)
