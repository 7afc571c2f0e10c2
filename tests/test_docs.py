"""The manual says what the product does."""

import re
from pathlib import Path

import pytest

import gdviz
from gdviz.files.scene_file import decode_deck
from gdviz.objectives.losses import LOSSES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example("python.md", "python"), {})
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["gd", "momentum"]


def test_the_scene_file_example_opens():
    (scene,) = decode_deck(example("scene-file.md", "json").encode()).scenes
    assert gdviz.run(scene).runs[0].w[-1] == pytest.approx([-0.2921803])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("python.md", set(gdviz.__all__) - {"__version__"}),
        ("window.md", LOSSES),
        *(
            ("scene-file.md", record.__struct_fields__)
            for record in (gdviz.Scene, gdviz.Fit, gdviz.Function, gdviz.View)
        ),
    ],
)
def test_every_name_is_documented(name, words):
    assert [word for word in words if not re.search(rf"`{word}[`(]", page(name))] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", path.read_text("utf-8")):
        file = path.parent / target if target else path
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
