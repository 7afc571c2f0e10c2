"""The real datasets that ship with gdviz."""

import csv
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from gdviz.common.paths import resource
from gdviz.data.dataset import Dataset, Task
from gdviz.data.generators import usual_loss
from gdviz.data.images import pixel_names


@dataclass(frozen=True)
class BuiltinDataset:
    """A shipped file, and the columns and classes (lowest label first) to teach with."""

    label: str
    file: str
    credit: str
    features: tuple[str, ...]
    target: str
    classes: tuple[str, ...] | None = None

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @property
    def path(self) -> Path:
        return resource("datasets", self.file)

    @property
    def loss(self) -> str:
        """The loss to start with."""
        return usual_loss(self.task, len(self.classes or ()))

    def load(self) -> Dataset:
        return _loaded(self)


@cache
def _loaded(entry: BuiltinDataset) -> Dataset:
    features, target, classes = entry.features, entry.target, entry.classes
    with entry.path.open(encoding="utf-8", newline="") as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if all(row[name] != "NA" for name in (*features, target))
            and (not classes or row[target] in classes)
        ]
    x = [[float(row[name]) for name in features] for row in rows]
    if not classes:
        y = [float(row[target]) for row in rows]
        return Dataset(x, y, features, target, source=entry.credit)
    labels = (-1, 1) if len(classes) == 2 else range(len(classes))
    y = [labels[classes.index(row[target])] for row in rows]
    return Dataset(x, y, features, target, classes, entry.credit)


_PENGUINS = BuiltinDataset(
    "Palmer penguins",
    "penguins.csv",
    "Palmer penguins: Horst, Hill and Gorman; Palmer Station LTER. CC0.",
    ("bill_length_mm", "bill_depth_mm"),
    "species",
    ("Adelie", "Chinstrap"),  # they overlap a little, so the logistic loss has a minimiser
)
_IRIS = BuiltinDataset(
    "Iris",
    "iris.csv",
    "Iris: Fisher (1936); UCI Machine Learning Repository. CC BY 4.0.",
    ("petal_length_cm", "petal_width_cm"),
    "species",
    ("versicolor", "virginica"),
)

BUILTIN_DATASETS = {
    "penguins": _PENGUINS,
    "penguins_all": replace(
        _PENGUINS, label="Palmer penguins, three species", classes=("Adelie", "Chinstrap", "Gentoo")
    ),
    "iris": _IRIS,
    "iris_all": replace(
        _IRIS, label="Iris, three species", classes=("setosa", "versicolor", "virginica")
    ),
    "digits": BuiltinDataset(
        "Handwritten digits",
        "digits.csv",
        "Optical digits: Alpaydin and Kaynak (1998); UCI Machine Learning Repository. CC BY 4.0.",
        pixel_names(8, 8),
        "digit",
        tuple("0123456789"),
    ),
    "engel": BuiltinDataset(
        "Engel's food budgets",
        "engel.csv",
        "Food expenditure: Engel (1857); Koenker and Bassett (1982). Public domain.",
        ("income",),
        "foodexp",
    ),
    "longley": BuiltinDataset(
        "Longley's collinear economy",
        "longley.csv",
        "US employment: Longley (1967). Public domain.",
        ("GNPDEFL", "GNP", "UNEMP", "ARMED", "POP", "YEAR"),
        "TOTEMP",
    ),
}
