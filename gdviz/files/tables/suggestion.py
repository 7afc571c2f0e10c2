"""A choice of columns, and a sensible one to start from."""

import re
from dataclasses import dataclass

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.data.dataset import Task
from gdviz.files.tables.cells import fold
from gdviz.files.tables.column import Column
from gdviz.files.tables.table import Table

_TARGET = re.compile(r"y|target|label|class(es)?|outcome|response")
_CALENDAR = re.compile(r"year|month|day|date")
_ROW_NUMBER = re.compile(r"column 1|unnamed: 0|#|no\.?|nr\.?|obs|index|row ?(names?)?")
_IDENTIFIER = re.compile(r"(.*[ _.])?id")
_FEW_CLASSES = 10
_SAMPLE_ROWS = 5_000


@dataclass(frozen=True)
class Selection:
    """Columns by name or number. `positive` alone stands against all other labels."""

    target: str | None = None
    features: tuple[str, ...] = ()
    positive: str | None = None
    negative: str | None = None
    task: Task | None = None


def suggest(table: Table, target: str | None = None, most: int | None = None) -> Selection:
    """The likeliest target, unless one is given, against the other numeric columns.

    With `most`, only that many features: those that follow the target most closely.
    """
    column = table.column(target) if target is not None else default_target(table)
    features = default_features(table, column)
    labels = list(column.labels)
    classes = column.kind == "labels" or len(labels) == 2
    positive = (labels[-1] if len(labels) == 2 else labels[0]) if classes else None
    if most is not None and len(features) > most:
        y = column.values
        if positive is not None:
            y = np.where(np.isnan(y), np.nan, y == column.labels[positive])
        closest = sorted(features, key=lambda feature: -_correlation(feature.values, y))[:most]
        features = [feature for feature in features if feature in closest]
    names = tuple(feature.name for feature in features)
    return Selection(
        column.name, names, positive, task="classification" if classes else "regression"
    )


def default_target(table: Table, besides: tuple[Column, ...] = ()) -> Column:
    """A column named like a target, or else the last one that varies and is not a date."""

    def merit(column: Column) -> tuple[bool, ...]:
        name, labels = fold(column.name), len(column.words)
        return (
            not labels or labels <= min(_FEW_CLASSES, max(2, column.count // 2)),
            bool(_TARGET.fullmatch(name)),
            len(column.labels) != 1 and 2 * column.count > table.rows,
            not _CALENDAR.fullmatch(name) and not _identifies(column, table),
        )

    candidates = [c for c in reversed(table.columns) if c.can_be_target and c not in besides]
    if not candidates:
        raise InputError("no column holds numbers or labels to predict")
    return max(candidates, key=merit)


def default_features(table: Table, target: Column) -> list[Column]:
    """Never row numbers, nor a column that would cost half of the rows, if there are others."""
    usable = [c for c in table.columns if c.can_be_feature and c is not target]
    good = [c for c in usable if 2 * c.count > table.rows and not _identifies(c, table)]
    return [c for c in good if c.kind == "numbers"] or good or usable


def _identifies(column: Column, table: Table) -> bool:
    name = fold(column.name)
    if not table.options.header or not (_ROW_NUMBER.fullmatch(name) or _IDENTIFIER.fullmatch(name)):
        return False
    values = column.values[:_SAMPLE_ROWS]
    return bool((values == np.round(values)).all()) and len(np.unique(values)) == len(values)


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    checkpoint()
    stride = 1 + len(x) // _SAMPLE_ROWS
    pair = np.array([x[::stride], y[::stride]])
    pair = pair[:, ~np.isnan(pair).any(axis=0)]
    if pair.shape[1] < 2:
        return 0.0
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(abs(np.corrcoef(pair)[0, 1])))
