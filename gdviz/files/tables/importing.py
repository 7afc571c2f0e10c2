"""From a file and settings to a dataset, for the command line and the Python API."""

import re
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from gdviz.files.tables.options import TableOptions
from gdviz.files.tables.reading import read_table
from gdviz.files.tables.selection import Imported, select
from gdviz.files.tables.suggestion import Choice, Selection
from gdviz.objectives.losses import LOSSES

TABLE_SETTINGS = (
    *("target", "features", "positive", "negative"),
    *(field.name for field in fields(TableOptions)),
)


def import_table(
    path: Path,
    loss: str | None = None,
    target: str | int | None = None,
    features: Sequence[str | int] = (),
    positive: object = None,
    negative: object = None,
    **options: Any,
) -> Imported:
    """`loss` decides whether the target holds values, two classes or many."""
    task: Choice | None = None
    if kind := LOSSES.get(loss or ""):
        task = (
            "softmax" if kind.multiclass else "classification" if kind.on_margin else "regression"
        )
    column, plus, minus = (None if v is None else str(v) for v in (target, positive, negative))
    names = (features,) if isinstance(features, str) else tuple(map(str, features))
    if any(re.fullmatch(r"\d+|.* \(column \d+\)", name) for name in (column or "", *names)):
        options.setdefault("stack", False)  # a number counts the columns as they stand in the file
    table = read_table(path, TableOptions(**options))
    return select(table, Selection(column, names, plus, minus, task))
