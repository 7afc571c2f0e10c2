"""A choice of columns, and a sensible one to start from."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CLASSES
from gdviz.data.dataset import Task
from gdviz.files.tables.cells import fold, tidy
from gdviz.files.tables.column import Column
from gdviz.files.tables.table import Table

Choice = Task | Literal["softmax"]  # classification is of two classes, and softmax of all

_TARGET = re.compile(
    r"y(s|_?(i|train|data|true|obs))?|targets?|labels?|class(es)?|outcome|response"
    r"|survived|diagnosis|default|churn|admit"
)
_CALENDAR = re.compile(r"year|month|day|date")
_CODE = re.compile(
    r"(.* )?(id|uid|identifier|zip|zipcode|postcode|code|phone)( (no|number))?|id .*"
)
_SERIAL = re.compile(
    r"(.* )?(#|no|nr|num|number|key)|column 1|unnamed: 0|1|i|obs(ervation)?|index|idx"
    r"|row ?(names?)?|record|serial|case|instant|sample|student|subject|patient|participant"
    r"|person|ticket|(student|subject|patient|customer|user|passenger|employee|sample|row|case)id"
)
_COUNTS_UP = re.compile(
    r"[xtn]\d?|(?i:.*(time|hour|day|week|month|quarter|year|period|age|step).*)"
)
_SPLIT = re.compile(
    r"(is |in )?(train|split|set|subset|partition|fold|holdout)|.*train.*test.*"
    r"|(is|in) (training|test|valid\w*)|(train\w*|test|data) (set|split|flag)"
)
_LETTERS_AND_DIGITS = re.compile(r"(?=.*\d).*[^\W\d]")
_SPLIT_LABEL = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev|holdout")
_SAMPLE_ROWS = 5_000


@dataclass(frozen=True)
class Selection:
    """Columns by name or number. `positive` alone stands against all other labels."""

    target: str | None = None
    features: tuple[str, ...] = ()
    positive: str | None = None
    negative: str | None = None
    task: Choice | None = None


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
    if 2 < len(column.classes) <= MAX_CLASSES:
        return Selection(column.name, names, task="softmax")
    return Selection(
        column.name, names, positive, task="classification" if classes else "regression"
    )


def default_target(table: Table, besides: tuple[Column, ...] = ()) -> Column:
    """A column named like a target, or else the last one that varies and is not a date."""

    def merit(column: Column) -> tuple[bool, ...]:
        name, labels = fold(column.name), len(column.words)
        return (
            column.role == "target",
            not _is_bookkeeping(column, table),
            not labels or labels <= min(MAX_CLASSES, max(2, column.count // 2)),
            bool(_TARGET.fullmatch(name)),
            len(column.labels) != 1 and 2 * column.count > table.rows,
            not _CALENDAR.fullmatch(name),
        )

    candidates = [c for c in reversed(table.columns) if c.can_be_target and c not in besides]
    if not candidates:
        raise InputError("no column holds numbers or labels to predict")
    return max(candidates, key=merit)


def default_features(table: Table, target: Column) -> list[Column]:
    """Measurements. Labels and dates stand in if there are none, and anything at all after that."""
    usable = [c for c in table.columns if c.can_be_feature and c is not target]
    good = [c for c in usable if _is_informative(c, table)]
    numbers = [c for c in good if c.kind == "numbers"]
    if len(numbers) > 1 and numbers[0] is table.columns[0] and _counts_rows(numbers[0], table):
        del numbers[0]
    return numbers or good or [c for c in usable if len(c.words) <= max(2, c.count // 2)]


def _is_informative(column: Column, table: Table) -> bool:
    """Not half empty, nor a name for each row."""
    return (
        2 * column.count > table.rows
        and len(column.words) <= max(2, column.count // 2)
        and not _is_bookkeeping(column, table)
    )


def _is_bookkeeping(column: Column, table: Table) -> bool:
    """Whether it numbers the rows, holds codes, or says which rows are for training."""
    if column.role or (column.words and all(_SPLIT_LABEL.fullmatch(fold(w)) for w in column.words)):
        return column.role != "target"
    strays = {cell for cell, stray in zip(column.preview, column.stray, strict=False) if stray}
    codes = sum(bool(_LETTERS_AND_DIGITS.match(cell)) for cell in strays)
    if codes > max(1, len(column.preview) / 20) and _is_whole(column):
        return True  # tickets such as 31013 and AB 28
    if not table.options.header:
        return _is_case_number(column, table)
    name = fold(re.sub(r"(?<=[a-z])(?=[A-Z#])|[_.-]", " ", column.name))
    if _SPLIT.fullmatch(name):
        return 0 < len(column.labels) <= (MAX_CLASSES if name == "fold" else 3)
    if _CODE.fullmatch(name):
        # A code with few values may well be the class.
        return _is_whole(column) and (len(column.labels) != 2 or table.rows == 2)
    values = column.values[:_SAMPLE_ROWS]
    return (
        bool(_SERIAL.fullmatch(name))
        and _is_whole(column)
        and len(np.unique(values)) == len(values)
    )


def _is_case_number(column: Column, table: Table) -> bool:
    """UCI's files have no header, and many begin with a number far longer than any value."""
    first, *others = table.columns
    if column is not first or len(others) < 3 or not first.count or not _is_whole(first):
        return False
    if not any(len(other.labels) == 2 for other in others):
        return False  # beside no classes, it may well be a population or a price
    values = np.nan_to_num([other.values[:_SAMPLE_ROWS] for other in others])
    return bool(np.nanmedian(first.values) > max(500_000, 100 * np.abs(values).max()))


def _counts_rows(column: Column, table: Table) -> bool:
    """Whether it runs 1, 2, 3, … for too long to be a measurement, and is not x or a time."""
    least = 20 if table.options.header else 10
    if table.rows < least or _COUNTS_UP.fullmatch(tidy(column.name)):
        return False
    return column.values[0] in (0, 1) and bool((np.diff(column.values) == 1).all())


def _is_whole(column: Column) -> bool:
    values = column.values[:_SAMPLE_ROWS]
    return column.kind != "dates" and not (np.abs(values - np.round(values)) > 0).any()


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    checkpoint()
    stride = 1 + len(x) // _SAMPLE_ROWS
    pair = np.array([x[::stride], y[::stride]])
    pair = pair[:, ~np.isnan(pair).any(axis=0)]
    if pair.shape[1] < 2:
        return 0.0
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(abs(np.corrcoef(pair)[0, 1])))
