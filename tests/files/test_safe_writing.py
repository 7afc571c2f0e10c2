"""Whatever a scene holds can be written, and no write harms another file."""

import copy
import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import gdviz
from gdviz.cli import main

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it makes links")
MARKS = "hours,mark\n1,2\n2,4\n3,7\n"


@pytest.fixture
def marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := Path("marks.csv")).write_text(MARKS)
    return path


@posix_only
@pytest.mark.parametrize("out", ["marks.csv", "sub/../marks.csv", "soft.csv", "hard.png"])
def test_an_export_never_replaces_its_input(marks, out, capsys):
    Path("sub").mkdir()
    Path("soft.csv").symlink_to(marks)
    Path("hard.png").hardlink_to(marks)
    assert main(["export", "marks.csv", out]) == 2
    assert "came from" in capsys.readouterr().err and Path(out).read_text() == MARKS


@posix_only
@pytest.mark.parametrize("name", ["loop.csv", "n" * 300 + ".csv", "marks.csv/x.csv"])
def test_an_impossible_path_is_named(marks, name, capsys):
    Path("loop.csv").symlink_to("loop.csv")
    for command in (["run", name], ["export", "marks.csv", name]):
        assert main(command) == 2 and capsys.readouterr().err.startswith(f"gdviz: {name}: ")
    for attempt in (gdviz.load, lambda path: gdviz.save(gdviz.from_arrays([1], [1]), path)):
        with pytest.raises(gdviz.InputError):
            attempt(name)


@pytest.mark.parametrize(
    ("step", "winerror", "said"),
    [("stat", None, "denied"), ("touch", None, "denied"), ("replace", 5, "another program")],
)
def test_a_refusal_by_the_system_leaves_no_trace(marks, monkeypatch, capsys, step, winerror, said):
    real = getattr(Path, step)

    def refuse(path, *arguments, **options):
        if step == "stat" and path.name != "out.csv":
            return real(path, *arguments, **options)
        error = PermissionError(13, "Permission denied")
        error.winerror = winerror
        raise error

    monkeypatch.setattr(Path, step, refuse)
    assert main(["export", "marks.csv", "out.csv"]) == 2 and said in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["marks.csv"]


def test_a_read_only_file_is_left_alone(marks):
    marks.chmod(0o444)
    with pytest.raises(gdviz.InputError, match="read-only"):
        gdviz.save(gdviz.from_arrays([1], [1]), marks)
    assert [path.read_text() for path in Path().iterdir()] == [MARKS]


@pytest.mark.parametrize("names", [np.array(["a", "b"]), range(2), ["caf\udce9", b"b"]])
def test_any_names_can_be_saved(names, tmp_path):
    scene = gdviz.from_arrays([[1, 2]], [1], features=names, target=7, classes=np.arange(2))
    gdviz.save(scene, path := tmp_path / "names.gdviz")
    assert gdviz.run(gdviz.load(path)).runs and gdviz.load(path) == [scene]


def test_a_title_from_a_file_s_name_can_be_saved(tmp_path):
    scene = gdviz.from_arrays([1], [1], title="caf\udce9", label="\udce9", notes="\ud83d")
    gdviz.save(scene, path := tmp_path / "title.gdviz")
    assert gdviz.load(path)[0].title == "caf\ufffd"


def test_copies_of_a_scene_store_their_data_once(tmp_path):
    x = np.random.default_rng(0).normal(size=(3_000, 2))
    scenes = [gdviz.from_arrays(x, x[:, 0], seed=seed) for seed in range(6)]
    gdviz.save(scenes[0], one := tmp_path / "one.gdviz")
    gdviz.save(scenes, six := tmp_path / "six.gdviz")
    assert six.stat().st_size < 1.05 * one.stat().st_size and gdviz.load(six) == scenes
    with pytest.raises(gdviz.InputError, match="one scene"):
        gdviz.run(scenes)
    six.write_bytes(six.read_bytes().replace(b'"id": "data 1",', b""))
    with pytest.raises(gdviz.InputError, match=r"scene 2.*same_as"):
        gdviz.load(six)


def test_a_dataset_cannot_be_changed():
    data = gdviz.Dataset([1, 2], [1, -1])
    with pytest.raises(AttributeError):
        data.target = "z"
    for array in (data.x, data.y, data.labels, copy.deepcopy(data).x):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.setflags(write=True)


def test_a_label_stays_one_cell_under_any_separator(marks):
    gdviz.save(gdviz.from_arrays([1], [1], label="a;=1+1", steps=1), "a.gdviz")
    assert main(["export", "a.gdviz", "a.csv"]) == 0
    line = Path("a.csv").read_text().splitlines()[1]
    assert next(csv.reader([line]))[0] == "a;=1+1"
    assert len(next(csv.reader([line], delimiter=";"))) == 1


def test_a_piped_report_keeps_its_minus_signs(marks):
    marks.write_text("x,y\n1,-1\n2,-3\n3,-5\n")
    command = [sys.executable, "-m", "gdviz", "run", "marks.csv"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, stdout=subprocess.PIPE
    )
    assert "−2" in done.stdout.decode() and b"?" not in done.stdout


@pytest.mark.parametrize("number", [22, 32])
def test_a_closed_pipe_is_quiet(number, capsys, monkeypatch):
    class Closed:
        def write(self, text):
            raise OSError(number, os.strerror(number))

    monkeypatch.setattr(sys, "stdout", Closed())
    assert main(["lessons"]) == 0 and not capsys.readouterr().err
