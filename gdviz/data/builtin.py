"""The real datasets that ship with gdviz."""

import csv
from dataclasses import dataclass
from pathlib import Path

from gdviz.common.paths import resource
from gdviz.data.dataset import Dataset, Task


@dataclass(frozen=True)
class BuiltinDataset:
    """A shipped file, and the columns and classes (negative, then positive) to teach with."""

    label: str
    file: str
    credit: str
    features: tuple[str, ...]
    target: str
    classes: tuple[str, str] | None = None

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @property
    def path(self) -> Path:
        return resource("datasets", self.file)

    def load(self) -> Dataset:
        with self.path.open(encoding="utf-8", newline="") as file:
            rows = [
                row
                for row in csv.DictReader(file)
                if all(row[name] != "NA" for name in (*self.features, self.target))
                and (not self.classes or row[self.target] in self.classes)
            ]
        x = [[float(row[name]) for name in self.features] for row in rows]
        if self.classes:
            y = [1.0 if row[self.target] == self.classes[1] else -1.0 for row in rows]
            return Dataset(x, y, self.features, self.target, self.classes, self.credit)
        y = [float(row[self.target]) for row in rows]
        return Dataset(x, y, self.features, self.target, source=self.credit)


BUILTIN_DATASETS = {
    "penguins": BuiltinDataset(
        "Palmer penguins",
        "penguins.csv",
        "Palmer penguins: Horst, Hill and Gorman; Palmer Station LTER. CC0.",
        ("bill_length_mm", "bill_depth_mm"),
        "species",
        ("Adelie", "Chinstrap"),  # they overlap a little, so the logistic loss has a minimiser
    ),
    "iris": BuiltinDataset(
        "Iris",
        "iris.csv",
        "Iris: Fisher (1936); UCI Machine Learning Repository. CC BY 4.0.",
        ("petal_length_cm", "petal_width_cm"),
        "species",
        ("versicolor", "virginica"),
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
