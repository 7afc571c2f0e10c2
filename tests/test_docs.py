"""The manual says what the product does."""

import re
import shlex
from pathlib import Path
from typing import get_args

import pytest

import gdviz
from gdviz.cli import main
from gdviz.common import limits
from gdviz.data.generators import GENERATORS, Recipe
from gdviz.files.scene_file import decode_deck
from gdviz.models.activations import ACTIVATIONS
from gdviz.objectives.losses import LOSSES
from gdviz.scene.view import Control, Explanation, Measure, Overlay

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def section(name, heading):
    return re.search(rf"^#+ {heading}\n(.*?)(?=^## |\Z)", page(name), re.DOTALL | re.MULTILINE)[1]


def without_a_row(names, text):
    return [name for name in names if not re.search(rf"^\| `{name}[` ]", text, re.MULTILINE)]


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(examples("python.md", "python")[0], {})
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["gd", "momentum"]


def test_the_examples_of_a_scenes_parts_can_be_made():
    calls = re.findall(r"`((\w+)\(.*?\))`", section("python.md", "The parts of a scene"))
    assert calls
    for call, name in calls:
        assert type(eval(call, dict(vars(gdviz)))) is getattr(gdviz, name)


def test_the_scene_file_examples_open():
    (points,), (squared, absolute), (held,) = (
        decode_deck(text.encode()).scenes for text in examples("scene-file.md", "json")
    )
    assert gdviz.run(points).runs[0].w[-1] == pytest.approx([-0.2921803])
    assert squared.fit.data == absolute.fit.data
    assert gdviz.run(held).runs[0].w[-1] == pytest.approx([1, 0], abs=1e-6)


def test_the_report_is_the_one_that_is_printed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("marks.csv").write_text(examples("command-line.md", "csv")[0], encoding="utf-8")
    command, *report = examples("command-line.md", "console")[0].splitlines()
    main(shlex.split(command)[2:])
    assert capsys.readouterr().out.splitlines() == report


@pytest.mark.parametrize(
    ("heading", "record"),
    [
        ("Scene", gdviz.Scene),
        ("A fit", gdviz.Fit),
        ("Generated data", Recipe),
        ("A function", gdviz.Function),
        ("View", gdviz.View),
    ],
)
def test_every_field_of_a_file_has_a_row(heading, record):
    assert without_a_row(record.__struct_fields__, section("scene-file.md", heading)) == []


def test_every_field_of_the_json_has_a_row():
    printed = gdviz.run(gdviz.from_arrays([[1], [2]], [1, -1], steps=1)).as_json()
    fields = [*printed["data"], *printed["analysis"], *printed["runs"][0]]
    assert without_a_row(fields, section("command-line.md", "JSON")) == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("python.md", set(gdviz.__all__) - {"__version__"}),
        ("window.md", [*LOSSES, *get_args(Measure), *get_args(Overlay), *get_args(Explanation)]),
        ("scene-file.md", [*GENERATORS, *ACTIVATIONS, *set(get_args(Control)) - {"nothing"}]),
    ],
)
def test_every_name_is_documented(name, words):
    assert [word for word in words if not re.search(rf"`{word}[`(]", page(name))] == []


def test_the_table_of_limits_is_the_products():
    stated = re.findall(r"\| ([\d,]+) \|$", page("limits.md"), re.MULTILINE)
    in_words = {"MAX_MAGNITUDE", "MAX_SCENE_FILE_BYTES"}
    names = [name for name in vars(limits) if name.startswith("MAX_") and name not in in_words]
    notes = 20_000
    assert sorted(int(text.replace(",", "")) for text in stated) == sorted(
        [notes, *(getattr(limits, name) for name in names)]
    )


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", path.read_text("utf-8")):
        file = path.parent / target if target else path
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
