"""One column of a table, as it was understood."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal

import numpy as np

from gdviz.common.arrays import Array, Mask, blocks
from gdviz.common.interrupt import checkpoint
from gdviz.common.lazy import lazy
from gdviz.files.tables.body import Chunks
from gdviz.files.tables.cells import fold, is_missing, tidy, unguarded
from gdviz.files.tables.options import Ambiguous

Kind = Literal["numbers", "labels", "dates", "text", "empty"]

MAX_LABELS = 100
PREVIEW_ROWS = 100

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.+Z-]+)?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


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
    def can_be_feature(self) -> bool:
        return self.kind in ("numbers", "dates") or len(self.words) == 2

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


def read_words(chunks: Chunks, keep: Mask) -> tuple[Kind, Array, Mask, tuple[str, ...]]:
    """A column that is not numeric: its kind, values, stray cells and labels."""
    if _ISO_DATE.fullmatch(_first_word(chunks)):
        days, stray = _read_dates(chunks)
        if stray.sum() < np.count_nonzero(~np.isnan(days)):
            return "dates", days[keep], stray[keep], ()
    no_strays = np.zeros(np.count_nonzero(keep), np.bool_)
    spellings: dict[str, int] = {}
    parts = [np.empty(0, np.intp)]
    for chunk in chunks:
        checkpoint()
        cells = chunk.split("\n")
        parts.append(np.array([spellings.setdefault(cell, len(spellings)) for cell in cells]))
        if len(spellings) > 20 * MAX_LABELS:
            return "text", np.full(len(no_strays), np.nan), no_strays, ()
    codes = np.concatenate(parts)[keep]
    used = np.bincount(codes, minlength=len(spellings))
    keys = {cell: label_key(cell) for cell, code in spellings.items() if used[code]}
    signs = any(cell.strip() == "+" for cell in keys)
    words: dict[str, str] = {}
    for cell, key in keys.items():
        if not is_missing(tidy(cell), among_numbers=False) and (signs or cell.strip() != "-"):
            words.setdefault(key, unguarded(tidy(cell)))
    if len(words) > MAX_LABELS:
        return "text", np.full(len(codes), np.nan), no_strays, ()
    ranks = {key: rank for rank, key in enumerate(sorted(words))}
    values = np.array([ranks.get(keys.get(cell, ""), np.nan) for cell in spellings], np.float64)
    kind: Kind = "labels" if words else "empty"
    return kind, values[codes], no_strays, tuple(words[key] for key in ranks)


def _first_word(chunks: Chunks) -> str:
    cells = chunks[0].split("\n") if chunks else []
    return next((cell.strip() for cell in cells if not is_missing(cell)), "")


def _read_dates(chunks: Chunks) -> tuple[Array, Mask]:
    days, stray = [], []
    for chunk in chunks:
        checkpoint()
        cells = chunk.split("\n")
        days.append(np.array([_days(cell.strip()) for cell in cells]))
        gaps = np.isnan(days[-1]).tolist()
        stray.append([gap and not is_missing(cell) for gap, cell in zip(gaps, cells, strict=True)])
    return np.concatenate(days), np.concatenate([np.array(part) for part in stray])


def _days(cell: str) -> float:
    """Days since 1970, which is how R fits a date."""
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        return np.nan
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(days=1)
