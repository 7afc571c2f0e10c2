"""Exported CSV reads back exactly."""

import csv

import numpy as np
import pytest

from gdviz.common.interrupt import Cancelled, watched_by
from gdviz.data.dataset import Dataset
from gdviz.files.csv_export import lines, write_dataset, write_rows
from gdviz.files.tables import Selection, read_table, select


def read_back(path, dataset, task):
    write_dataset(path, dataset, task)
    return select(read_table(path), Selection(task=task)).dataset.replace(source="")


def test_cells(tmp_path):
    path = tmp_path / "out.csv"
    write_rows(path, ["=1+1", "a,b", "@c"], lines(np.array([[0.1 + 0.2, np.nan, -3.0]])), ())
    rows = list(csv.reader(path.read_text().splitlines()))
    assert rows == [["'=1+1", "a,b", "'@c"], ["0.30000000000000004", "", "-3"]]


@pytest.mark.parametrize(
    "names",
    [
        ("x₁", "x₂", "y"),
        ("=cmd()", "-b", "+c"),
        ("1", "2", "3"),
        ("a;b", 'say "c"', "d, e"),
        ("# of rooms", "2015", "price"),
    ],
)
def test_a_regression_reads_back(tmp_path, names):
    rng = np.random.default_rng(1)
    dataset = Dataset(rng.normal(size=(4_000, 2)), rng.normal(size=4_000), names[:2], names[2])
    assert read_back(tmp_path / "out.csv", dataset, "regression") == dataset


@pytest.mark.parametrize("classes", [("−1", "+1"), ("0", "1"), ("fail", "pass"), ("=a", "=b")])
def test_classes_read_back(tmp_path, classes):
    dataset = Dataset([[1.125], [2.25], [3.375]], [1, -1, 1], classes=classes)
    assert read_back(tmp_path / "out.csv", dataset, "classification") == dataset


@pytest.mark.parametrize("y", [[1, -1], [-1, -1], [1, 1]])
@pytest.mark.parametrize("classes", [("not fire", "fire"), ("fail", "pass"), ("0", "1")])
def test_signs_are_never_swapped(tmp_path, y, classes):
    dataset = Dataset([[1], [2]], y, classes=classes)
    assert read_back(tmp_path / "out.csv", dataset, "classification").y.tolist() == y


def test_cancelling_leaves_the_old_file(tmp_path):
    def cancel(progress):
        if progress:
            raise Cancelled

    path = tmp_path / "out.csv"
    path.write_text("old")
    with watched_by(cancel), pytest.raises(Cancelled):
        write_dataset(path, Dataset(np.zeros(20_000), np.zeros(20_000)), "regression")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
