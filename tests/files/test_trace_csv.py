"""The trace as CSV."""

import csv

import numpy as np
import pytest

import gdviz
from gdviz.common.interrupt import Cancelled, watched_by
from gdviz.files.trace_csv import write_trace
from tests.solvers.problems import data


def written(path, scene):
    write_trace(path, scene)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_run_worked_by_hand(tmp_path):
    run = gdviz.Run(step_size=0.25, label="=1+1")
    scene = gdviz.Scene(gdviz.Function("x^2"), start=(4,), steps=2, runs=(run,))
    assert written(tmp_path / "t.csv", scene) == [
        ["run", "step", "examples seen", "loss", "x"],
        ["'=1+1", "0", "0", "16", "4"],
        ["'=1+1", "1", "1", "4", "2"],
        ["'=1+1", "2", "2", "1", "1"],
    ]


def test_every_step_of_every_run_with_coefficients_in_the_datas_units(tmp_path):
    x, y = data()
    runs = gdviz.Run("gd"), gdviz.Run("minibatch", batch_size=5)
    settings = {"steps": 1500, "tolerance": 0.0, "standardize": True, "features": ("a", "b")}
    header, *rows = written(tmp_path / "t.csv", gdviz.from_arrays(x, y, runs=runs, **settings))
    assert header[4:8] == ["w0", "w1", "w2", "coefficient of intercept"]
    assert [row[0] for row in rows] == ["GD"] * 1501 + ["Mini-batch"] * 1501
    table = np.array([row[1:] for row in rows], dtype=float)
    assert np.array_equal(table[1501:, :2], np.outer(np.arange(1501), (1, 5)))
    errors = table[:, 6:] @ np.column_stack([np.ones(len(x)), x]).T - y
    assert table[:, 2] == pytest.approx(0.5 * (errors**2).mean(axis=1))


def test_softmax_has_plain_headings(tmp_path):
    scene = gdviz.from_arrays([[0], [1], [2]], [0, 1, 2], loss="softmax", steps=1)
    write_trace(path := tmp_path / "a.csv", scene)
    assert path.read_bytes().startswith(b"run,step,examples seen,loss,w0,w1,w2")


def test_cancelling_part_way_keeps_the_old_file(tmp_path):
    def cancel_once_writing(progress):
        if len(list(tmp_path.iterdir())) > 1:
            raise Cancelled

    (path := tmp_path / "t.csv").write_text("old")
    with pytest.raises(Cancelled), watched_by(cancel_once_writing):
        write_trace(path, gdviz.from_arrays(*data()))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
