"""Makes a dataset from chosen columns, and accounts for every row that it leaves out."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Array, Mask, blocks
from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CLASSES, require_table_fits
from gdviz.data.dataset import SIGNS, Dataset, Omitted, Task
from gdviz.data.generators import usual_loss
from gdviz.files.tables.cells import is_missing, listed, read_number, short
from gdviz.files.tables.column import MAX_LABELS, Column, label_key
from gdviz.files.tables.options import TableError
from gdviz.files.tables.suggestion import Selection, default_features, default_target
from gdviz.files.tables.table import Table


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    task: Task
    dropped: dict[str, int]  # rows, by the reason in plain words
    warning: str  # if over a fifth of the rows were lost, and not for being of another class

    @property
    def loss(self) -> str:
        return usual_loss(self.task, len(self.dataset.classes))


class _Feature(NamedTuple):
    name: str
    values: Array
    label: int | None = None  # the feature is 1 where the column holds this label, and else 0


def select(table: Table, selection: Selection) -> Imported:
    if table.doubt:
        raise table.doubt
    target, features = _columns(table, selection)
    dropped = dict(table.set_aside)
    keep = np.ones(table.rows, np.bool_)

    def drop(rows: Mask, reason: str) -> None:
        if count := int(np.count_nonzero(rows & keep)):
            dropped[reason] = count
            keep[rows] = False

    for column in (target, *features):
        checkpoint()
        what = "a date" if column.kind == "dates" else "a number"
        drop(column.stray, f"{short(column.name)} is not {what}")
        drop(np.isnan(column.values), f"{short(column.name)} is missing")
    if not keep.any():
        reasons = listed([f"{reason} ({count:,})" for reason, count in dropped.items()], most=5)
        raise InputError(f"no row has a value in every chosen column: {reasons}")

    warning = _warning(dropped, table.all_rows)

    positive, negative, wanted = selection.positive, selection.negative, selection.task
    named = positive is not None or negative is not None
    if not (named or wanted) and 2 < len(_present(target, keep, target.classes)) <= MAX_CLASSES:
        wanted = "softmax"
    if selection.target is None and not named and wanted != "softmax" and len(target.words) > 2:
        positive = target.words[0]
    is_numeric = target.kind == "numbers" and not named
    values_wanted = wanted == "regression" or (wanted is None and len(target.labels) != 2)
    task: Task = "regression" if is_numeric and values_wanted else "classification"
    classes: Sequence[str]
    y, classes = target.values, SIGNS
    if wanted == "softmax" and not named and len(target.labels) != 2:
        y, classes = _numbered(target, keep)
    elif task == "classification":
        y, classes = _signs(target, keep, positive, negative)
        drop(np.isnan(y), f"{short(target.name)} is another class")
    encoded = [feature for column in features for feature in _encoded(column, keep)]
    require_table_fits(table.rows, len(encoded))
    names = [feature.name for feature in encoded]
    left_out = tuple(c.name for c in table.columns if c is not target and c not in features)
    x, omitted = _matrix(encoded, keep), Omitted(sum(dropped.values()), left_out)
    dataset = Dataset(x, y[keep], names, target.name, classes, table.source, omitted)
    return Imported(dataset, task, dropped, warning)


def _warning(dropped: dict[str, int], rows: int) -> str:
    lost = sum(dropped.values())
    if 5 * lost <= rows:
        return ""
    reason = max(dropped, key=dropped.__getitem__)
    share = "all" if dropped[reason] == lost else f"{dropped[reason]:,}"
    return f"{lost:,} of the {rows:,} rows are dropped, {share} for this reason: {reason}"


def _columns(table: Table, selection: Selection) -> tuple[Column, list[Column]]:
    target = None if selection.target is None else table.column(selection.target)
    features = [table.column(name) for name in selection.features]
    if target is None:
        target = default_target(table, besides=tuple(features))
        if repeated := re.fullmatch(r"(.+) \(column \d+\)", target.name):
            table.column(repeated[1])  # which refuses a name that different columns share
    features = features or default_features(table, target)
    if not target.can_be_target:
        raise InputError(f"column `{short(target.name)}` cannot be the target: {_holds(target)}")
    if not features:
        advice = "is --delimiter right?" if len(table.columns) == 1 and not table.sheets else ""
        raise TableError(f"no column besides `{short(target.name)}` holds numbers", advice)
    for column in features:
        if not column.can_be_feature:
            raise InputError(
                f"column `{short(column.name)}` cannot be a feature: {_holds(column)}, "
                f"and a feature needs numbers, dates, or from 2 to {MAX_LABELS} labels"
            )
    require_table_fits(table.rows, len(features))
    for column in (target, *features):
        if column.doubt:
            raise column.doubt
    return target, features


def _holds(column: Column) -> str:
    if column.kind == "empty":
        return "it is empty"
    example = next((cell for cell in column.preview if not is_missing(cell)), "")
    return f"it holds {'dates' if column.kind == 'dates' else 'text'} such as `{short(example)}`"


def _encoded(column: Column, keep: Mask) -> list[_Feature]:
    """Names say how a column became numbers. As in R, each label but the first gets a feature."""
    if column.kind == "dates":
        return [_Feature(f"{column.name} (days since 1970)", column.values)]
    if not column.words:
        return [_Feature(column.name, column.values)]
    present = np.flatnonzero(np.bincount(column.values[keep].astype(np.intp))).tolist()
    return [
        _Feature(f"{column.name} = {column.words[label]}", column.values, label)
        for label in present[1:] or [1]
    ]


def _matrix(features: list[_Feature], keep: Mask) -> Array:
    rows = np.flatnonzero(keep)
    x = np.empty((len(rows), len(features)))
    for block in blocks(len(rows), 200_000 // len(features)):
        for j, (_, values, label) in enumerate(features):
            x[block, j] = values[rows[block]] if label is None else values[rows[block]] == label
    return x


def _present(target: Column, keep: Mask, labels: Collection[str]) -> list[str]:
    """Those of `labels` that stand in a row that is kept."""
    values = set(np.unique(target.values[keep]).tolist()) if labels else set()
    return [label for label in labels if target.labels[label] in values]


def _numbered(target: Column, keep: Mask) -> tuple[Array, list[str]]:
    """The target as 0, 1, 2, … in the order of its labels, and those labels."""
    labels = _present(target, keep, target.labels)
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise InputError(
            f"softmax takes from 2 to {MAX_CLASSES} classes, and column `{short(target.name)}` "
            f"has {len(labels) or f'over {MAX_LABELS}'}"
        )
    values = [target.labels[label] for label in labels]
    return np.searchsorted(values, target.values).astype(np.float64), labels


def _signs(
    target: Column, keep: Mask, positive: str | None, negative: str | None
) -> tuple[Array, tuple[str, str]]:
    """The target as ±1, with NaN for a class that is left out, and the names of the two."""
    labels = target.labels
    if not labels:
        raise InputError(
            f"column `{short(target.name)}` has over {MAX_LABELS} different values, "
            "too many to be classes; fit it as a regression"
        )
    plus = None if positive is None else _label(target, positive)
    minus = None if negative is None else _label(target, negative)
    if plus is not None and plus == minus:
        raise InputError(f"`{plus}` cannot be both the positive and the negative class")
    others = [label for label in labels if label not in (plus, minus)]
    if len(labels) > 2:  # some may stand only in rows that were dropped
        others = _present(target, keep, others)
    if plus is None and minus is None:
        if len(others) > 2:
            raise TableError(
                f"column `{short(target.name)}` has {len(others)} labels ({listed(others, 12)}), "
                "not two",
                "choose the positive class with --positive",
            )
        if len(others) == 1 and target.kind == "numbers" and labels[others[0]] <= 0:
            minus = others.pop()
        else:
            plus = others.pop()

    def the_rest(label: str) -> str:
        opposite = {"+1": "−1", "−1": "+1"}.get(label, f"not {label}")
        return others[0] if len(others) == 1 else opposite

    y = np.full(len(target.values), np.nan if plus and minus else -1.0 if plus else 1.0)
    for label, sign in ((plus, 1.0), (minus, -1.0)):
        if label is not None:
            y[target.values == labels[label]] = sign
    return y, (minus or the_rest(plus or ""), plus or the_rest(minus or ""))


def _label(target: Column, wanted: str) -> str:
    number = read_number(wanted)
    for label, value in target.labels.items():
        if target.kind == "numbers":
            if number and number[0] == value:
                return label
        elif label_key(label) == label_key(wanted):
            return label
    raise InputError(
        f"column `{short(target.name)}` has no label `{short(wanted)}`; "
        f"its labels are {listed(list(target.labels))}"
    )
