import pytest

import gdviz
from gdviz.solvers.contract import SOLVERS


def test_every_diverging_run_is_named_whether_or_not_it_is_selected(open_scenes):
    runs = tuple(gdviz.Run(step_size=alpha) for alpha in (0.9, 1.0, 1.1))
    user = open_scenes(gdviz.from_arrays([1, 2], [1.0, 2.5], intercept=False, runs=runs, steps=20))
    assert user.window.status.outcome.text().count("diverging (safe below α = 0.8)") == 3


def test_a_run_that_cannot_step_says_so_and_leaves_the_others_on_show(open_scenes):
    runs = gdviz.Run(step_rule="polyak"), gdviz.Run()
    scene = gdviz.Scene(gdviz.Function("exp(x)"), start=(1,), runs=runs, steps=20)
    results = open_scenes(scene).frame.results
    assert [trace.steps for trace in results.traces] == [0, 20]
    assert "needs a minimum" in results.verdict.text
    with pytest.raises(gdviz.InputError, match="needs a minimum"):
        gdviz.run(scene)


def test_a_solver_that_raises_is_shown_as_far_as_it_got(open_scenes, monkeypatch):
    monkeypatch.setitem(SOLVERS, "brittle", None)  # so that it is forgotten afterwards
    del SOLVERS["brittle"]

    @gdviz.solver("Brittle")
    def brittle(f, w):
        return w / 2 if f.r < 3 else w[5]

    scene = gdviz.Scene(gdviz.Function("x^2"), start=(8,), runs=(gdviz.Run("brittle"),))
    user = open_scenes(scene)
    user.press("End")
    results = user.settle().frame.results
    assert results.selected.w.ravel().tolist() == [8, 4, 2, 1]
    assert "failed at step 3: IndexError" in results.verdict.text


def test_a_challenge_does_not_name_the_safe_step(open_scenes):
    scene = gdviz.Scene(gdviz.Function("x^2"), start=[1], runs=[gdviz.Run(step_size=1.5)])
    user = open_scenes(scene, scene.replace(goal=gdviz.Goal("loss", below=1e-6)))
    assert "safe below" in user.window.status.outcome.text()
    user.document.go_to(1)
    assert "safe below" not in user.settle().window.status.outcome.text()


def test_undo_takes_back_an_edits_note_and_leaves_a_lasting_warning(user):
    user.push("Model: network")
    assert "network is trained" in user.message
    user.press("Ctrl+Z")
    assert not user.scene.fit.network and not user.message
    user.window.status.warn("The disk is full.", stays=True)
    user.press("Ctrl+Shift+Z")
    assert user.scene.fit.network and user.message == "The disk is full."
