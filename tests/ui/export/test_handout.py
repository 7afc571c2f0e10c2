"""A whole deck as a PDF, read back by Poppler."""

import shutil
import subprocess

import pytest

import gdviz
from gdviz.cli import main
from gdviz.scene.edits import with_view

pytestmark = pytest.mark.usefixtures("qapp")

SCENE = gdviz.Scene(
    gdviz.Function("x^2 + y^2"), start=(1, 1), steps=30, runs=(gdviz.Run(step_size=1.2),)
)
HIDDEN = with_view(SCENE, hide_future=True)


@pytest.fixture
def pages(tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler")

    def pages(scenes, *flags):
        gdviz.save(scenes, file := tmp_path / "a.gdviz")
        out = tmp_path / "a.pdf"
        assert main(["export", str(file), str(out), *flags]) == 0
        text = subprocess.check_output(["pdftotext", out, "-"], encoding="utf-8")
        return [" ".join(page.split()) for page in text.split("\f")[:-1]]

    return pages


def test_a_page_for_each_scene_with_its_notes_and_goal(pages):
    first = SCENE.replace(title="<b>One</b>", notes="Watch *closely*: $x^2$ grows.")
    one, two = pages([first, SCENE.replace(goal=gdviz.Goal("loss", below=1))], "--all")
    assert "<b>One</b>" in one and "Watch closely" in one and "1/2" in one.replace(" ", "")
    assert "Get the loss below 1 in at most 30 steps." in two and "Convergence" in two


@pytest.mark.parametrize("maximized", [None, "surface"])
def test_a_hidden_outcome_gives_a_question_and_then_its_answer(pages, maximized):
    question, answer = pages(with_view(HIDDEN, maximized=maximized), "--all")
    assert "Question" in question and "step 0" in question and "Diverg" not in question
    assert "Answer" in answer and "Diverg" in answer


def test_long_notes_run_on_and_lose_nothing(pages):
    lines = [f"Paragraph number {n}." for n in range(60)]
    sheets = pages(SCENE.replace(notes="\n\n".join(lines)), "--all")
    assert len(sheets) > 2 and "Convergence" in sheets[-1]
    assert all(" ".join(sheets).count(line) == 1 for line in lines)


def test_a_figure_keeps_the_outcome_hidden_unless_asked(pages):
    assert "Diverg" not in pages(HIDDEN)[0]
    assert "Diverg" not in pages(with_view(HIDDEN, playhead=30))[0]
    assert "Diverg" in pages(HIDDEN, "--reveal")[0]


@pytest.mark.parametrize(("name", "flag"), [("a.png", "--all"), ("a.py", "--exercise")])
def test_a_flag_that_does_not_apply_is_refused(tmp_path, capsys, name, flag):
    assert main(["export", "momentum", str(tmp_path / name), flag]) == 2
    assert flag in capsys.readouterr().err and not list(tmp_path.iterdir())
