"""Every loss with every solver, and a user's own solver, through the window's own controls."""

import numpy as np
import pytest

import gdviz
from gdviz.data.generators import Recipe
from gdviz.objectives.losses import LOSSES
from gdviz.scene.edits import with_view
from gdviz.solvers.contract import SOLVERS
from gdviz.ui.drawing.lettering import Lettering


@pytest.mark.parametrize("loss", LOSSES)
def test_each_pairing_runs_or_is_disabled_with_its_reason(open_scenes, loss):
    data = Recipe("overlapping", size=12).generate()
    scene = gdviz.from_arrays(data.x, data.y, intercept=False, steps=6, start=[0.5, -0.5])
    user = open_scenes(with_view(scene, overlays=("arrows", "bounds"), playhead=2))
    user.control("Loss").choose(loss)
    user.push("More about the model")
    for name, solver in SOLVERS.items():
        user.control("Constraint").choose("box" if name == "frank_wolfe" else "none")
        choice = user.control("Solver of run 1")
        item = choice.model().item(choice.findText(solver.label))
        if reason := solver.objection(user.scene.problem.objective()):
            assert not item.isEnabled() and reason.split(",")[0] in item.toolTip()
            continue
        choice.choose(name)
        assert (
            user.scene.runs[0].solver == name
            and (user.scene.fit.data.labels == scene.fit.data.labels).all()
        )
        trace = user.settle().frame.results.selected
        np.testing.assert_array_equal(trace.w, gdviz.run(user.scene).runs[0].w)
        assert user.view("step_view").text_lines()
        for step in (0, 2):  # at first a solver's state is only its defaults
            user.document.seek(step)
            user.settle().window.grab()


def test_a_solvers_state_is_not_taken_for_a_point_to_draw(open_scenes, monkeypatch):
    labels = []
    monkeypatch.setattr(Lettering, "beside", lambda ink, point, text, *_, **__: labels.append(text))
    scene = gdviz.Scene(gdviz.Function("x^2+y^2"), start=[1, 1], runs=[gdviz.Run("amsgrad")])
    open_scenes(with_view(scene, overlays=("arrows",), playhead=2)).window.grab()
    assert "step scale" in labels and "before projection" not in labels


def test_a_loss_that_a_solver_cannot_take_replaces_it_and_says_why(open_scenes):
    user = open_scenes(gdviz.from_arrays([1, 2], [1, -1], solver="newton"))
    user.control("Loss").choose("hinge")
    assert user.scene.runs[0].solver == "gd" and "Newton needs a smooth loss" in user.message
    user.press("Ctrl+Z")
    assert user.scene.runs[0].solver == "newton"


def test_a_registered_solver_gets_controls(open_scenes, monkeypatch):
    monkeypatch.setitem(SOLVERS, "clipped", SOLVERS["gd"])  # so that it is taken out afterwards
    del SOLVERS["clipped"]

    @gdviz.solver("Clipped", parameters={"limit": gdviz.Parameter("limit", 0, 5)})
    def clipped(f, w, *, limit=1.0):
        g = np.clip(f.gradient(w), -limit, limit)
        return w - f.step_size(w, g) * g

    user = open_scenes(gdviz.Scene(gdviz.Function("x^2"), start=[10], steps=2))
    user.control("Solver of run 1").choose("clipped")
    user.type_into("Limit of run 1", "3")
    assert user.settle().frame.results.selected.w.ravel().tolist() == [10, 8.5, 7]
