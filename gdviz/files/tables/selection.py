"""Makes a dataset from chosen columns, and accounts for every row that it leaves out."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Mask, blocks
from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import require_table_fits
from gdviz.data.dataset import Dataset, Task
from gdviz.files.tables.cells import is_missing, listed, read_number, short
from gdviz.files.tables.column import MAX_LABELS, Column, label_key
from gdviz.files.tables.suggestion import Selection, default_features, default_target, suggest
from gdviz.files.tables.table import Table


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    task: Task
    dropped: dict[str, int]  # rows, by the reason in plain words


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

    positive, negative = selection.positive, selection.negative
    if selection.target is None and positive is None and len(target.words) > 2:
        positive = suggest(table, target.name).positive
    named = positive is not None or negative is not None or target.kind == "labels"
    task = selection.task or (
        "classification" if named or len(target.labels) == 2 else "regression"
    )
    y, classes = target.values, ("−1", "+1")
    if named or task == "classification":
        y, classes = _signs(target, keep, positive, negative)
        drop(np.isnan(y), f"{short(target.name)} is another class")
    names = [_feature_name(column) for column in features]
    x = _matrix(features, keep)
    return Imported(Dataset(x, y[keep], names, target.name, classes, table.source), task, dropped)


def _columns(table: Table, selection: Selection) -> tuple[Column, list[Column]]:
    target = None if selection.target is None else table.column(selection.target)
    features = [table.column(name) for name in selection.features]
    target = target or default_target(table, besides=tuple(features))
    features = features or default_features(table, target)
    if not target.can_be_target:
        raise InputError(f"column `{short(target.name)}` cannot be the target: {_holds(target)}")
    if not features:
        hint = "; is --delimiter right?" if len(table.columns) == 1 and not table.sheets else ""
        raise InputError(f"no column besides `{short(target.name)}` holds numbers{hint}")
    for column in features:
        if not column.can_be_feature:
            raise InputError(
                f"column `{short(column.name)}` cannot be a feature: {_holds(column)}, "
                "and a feature needs numbers, two labels or dates written as 2024-12-31"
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


def _feature_name(column: Column) -> str:
    """The name says how a column that is not numeric became numbers."""
    if column.kind == "dates":
        return f"{column.name} (days since 1970)"
    return f"{column.name} = {column.words[1]}" if column.words else column.name


def _matrix(features: list[Column], keep: Mask) -> Array:
    rows = np.flatnonzero(keep)
    x = np.empty((len(rows), len(features)))
    for block in blocks(len(rows), 200_000 // len(features)):
        for j, column in enumerate(features):
            x[block, j] = column.values[rows[block]]
    return x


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
        present = set(np.unique(target.values[keep]).tolist())
        others = [label for label in others if labels[label] in present]
    if plus is None and minus is None:
        if len(others) > 2:
            raise InputError(
                f"column `{short(target.name)}` has {len(others)} labels ({listed(others, 12)}), "
                "not two; choose the positive class with --positive"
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
