"""Exported notebooks, run cell by cell."""

import ast

import matplotlib
import nbformat
import numpy as np
import pytest
from markdown_it import MarkdownIt

import gdviz
from gdviz.cli import main
from gdviz.engine.measures import measured
from gdviz.files.lessons import lesson_paths
from gdviz.files.script import notebook, write_notebook, write_script
from gdviz.files.trace_csv import write_trace
from tests.solvers.problems import BUILT_IN, data, scene_for

matplotlib.use("Agg")


@pytest.fixture
def made(tmp_path):
    def made(scene, **options):
        write_notebook(path := tmp_path / "lesson.ipynb", scene, **options)
        nbformat.validate(book := nbformat.read(path, 4))
        return book.cells

    return made


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    import matplotlib.pyplot as plt

    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


def run(cells, answer=None):
    names = {}
    with np.errstate():
        for cell in cells:
            if cell.cell_type == "code":
                blank = answer and "def your_update" not in cell.source
                exec(cell.source.replace("your_update()", answer) if blank else cell.source, names)
    return names


@pytest.mark.parametrize(
    "scene",
    [
        gdviz.Scene(gdviz.Function("x^2 + 9y^2"), start=(3, 1), steps=20),
        gdviz.from_arrays(*data(count=5000), steps=5, standardize=True),
        gdviz.from_arrays(*data(), hidden=(3,), solver="adam", steps=9),
    ],
    ids=["formula", "large data", "network"],
)
def test_it_repeats_the_run_and_plots_it(made, scene):
    names, (true,) = run(made(scene)), gdviz.run(scene).runs
    np.testing.assert_allclose(*names["traces"].values(), true.w, rtol=1e-7, atol=1e-9)
    np.testing.assert_allclose(names["curves"].lines[0].get_ydata(), true.loss, rtol=1e-6)
    names["figure"].canvas.draw()


def test_an_exercise_tells_right_from_wrong(made, capsys):
    runs, view = (gdviz.Run("gd"), gdviz.Run("momentum")), gdviz.View(selected=1)
    cells = made(gdviz.from_arrays(*data(), runs=runs, view=view), exercise=True)
    with pytest.raises(NotImplementedError, match="Write the update"):
        run(cells)
    with pytest.raises(AssertionError, match="After step 2 your w is"):
        run(cells, "w - f.alpha * f.gradient(w)")
    run(cells, "w - f.alpha * v")
    assert "Right: your update" in capsys.readouterr().out


@pytest.mark.parametrize("solver", BUILT_IN)
def test_every_solver_leaves_a_blank_that_only_its_update_fills(made, solver):
    scene = scene_for(solver, steps=30)
    cells, whole = made(scene, exercise=True)[:-1], "\n".join(c.source for c in made(scene))
    (code,) = (c.source for c in cells if c.cell_type == "code" and " your_update()" in c.source
               and "def your_update" not in c.source)  # fmt: skip
    before, after = code.split("your_update()")
    answer = whole.partition(before)[2].partition(after or "\n")[0]
    assert not isinstance(ast.parse(answer, mode="eval").body, ast.Name)
    run(cells, answer)
    with pytest.raises(AssertionError):
        run(cells, f"1.01 * ({answer}) + 0.01")


@pytest.mark.parametrize("name", lesson_paths())
def test_a_goal_is_met_where_gdviz_meets_it(made, capsys, name):
    for scene in (scene for scene in gdviz.load(name) if scene.goal):
        # The lesson's goal is out of reach as it stands, so ask for what the run passes early on.
        trace, goal = gdviz.run(scene).runs[0].trace, scene.goal
        held_out = trace.plan.objective.fit.on_test_rows() if goal.test else None
        values = measured(goal.measure, trace.plan.analysis, trace.w[:9], held_out)
        values -= trace.plan.analysis.infimum if goal.measure == "gap" else 0
        side = "above" if goal.below is None else "below"
        easy = goal.replace(**{side: float(np.nanmin(values) + np.nanmax(values)) / 2})
        for posed in (scene, scene.replace(goal=easy)):
            run(made(posed))["figure"].canvas.draw()
            step, said = gdviz.run(posed).runs[0].goal_met_at, capsys.readouterr().out
            outcome = (
                "does not meet the goal." if step is None else f"meets the goal at step {step}."
            )
            assert f"{scene.run_names[0]} {outcome}" in said


def test_a_run_that_diverged_can_be_tuned_to_meet_its_goal(made, capsys):
    runs, goal = (gdviz.Run(step_size=1e6),), gdviz.Goal("norm", below=1e-3)
    cells = made(gdviz.Scene(gdviz.Function("x^2"), start=(1,), runs=runs, goal=goal))
    run(cells)["figure"].canvas.draw()
    assert "does not meet" in capsys.readouterr().out
    for cell in cells:
        cell.source = cell.source.replace("alpha=1000000.0", "alpha=0.025")
    run(cells)
    assert f"at step {np.ceil(np.log(1e-3) / np.log(0.95)):.0f}." in capsys.readouterr().out


def test_users_text_stays_text(made):
    text = '<img src="a.png"> ![b](b.png) """ *'
    notes = f"{text} and $a<b$, with `a < b` and **bold**"
    scene = gdviz.from_arrays(*data(), title=text, notes=notes, label=f"_$^$ {text}", steps=2)
    cells = made(scene)
    page = MarkdownIt().render(cells[0].source)
    assert "<img" not in page and "<code>a &lt; b</code>" in page and "<strong>bold" in page
    assert r"$a\lt b$" in page
    run(cells)["figure"].canvas.draw()


def test_dollars_that_are_not_maths_cannot_pair_up(made):
    notes = r"From $5 to \$6, with `$HOME` and $x$."
    page = MarkdownIt().render(made(gdviz.from_arrays(*data(), notes=notes, steps=2))[0].source)
    assert "<span>$</span>5 to <span>$</span>6, with <code>$HOME</code> and $x$." in page


@pytest.mark.parametrize("write", [write_notebook, write_script, write_trace])
def test_a_run_that_fails_is_not_blamed_on_the_file(tmp_path, write):
    scene = gdviz.Scene(gdviz.Function("x + y"), runs=(gdviz.Run(step_rule="polyak"),))
    with pytest.raises(gdviz.InputError, match=r"^the step rule `polyak` needs a minimum"):
        write(tmp_path / "a", scene)
    assert not list(tmp_path.iterdir())


def test_too_much_data_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(notebook, "MOST_CELLS", 20)
    with pytest.raises(gdviz.InputError, match="export a script"):
        write_notebook(tmp_path / "big.ipynb", gdviz.from_arrays(*data()))
    assert not list(tmp_path.iterdir())


def test_from_the_command_line(tmp_path):
    assert main(["export", "momentum", str(out := tmp_path / "a.ipynb"), "--exercise"]) == 0
    assert "## Your turn" in out.read_text()
