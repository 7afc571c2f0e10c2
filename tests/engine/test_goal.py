"""Goals, against steps worked out by hand."""

import json
import math

import numpy as np
import pytest

import gdviz
from gdviz import Function, Goal, InputError, Run, Scene, View
from gdviz.analysis.facts import Analysis
from gdviz.engine import iterates
from gdviz.engine import plan as plans
from gdviz.engine.descent import Descent
from gdviz.engine.goal import goal_sentence, standing
from gdviz.files.scene_file import decode_deck, encode_deck
from gdviz.scene.edits import with_problem, with_run, with_view
from gdviz.scene.scene import Deck


def bowl(goal, step_size=0.1, steps=20, controls=("runs",)):
    """x shrinks by 1 − α a step, so the loss is 3 + (1 − α)^(2r) / 2."""
    runs, view = (Run(step_size=step_size),), View(controls=controls)
    problem = Function("3 + x^2/2")
    return Scene(problem, start=(1,), steps=steps, tolerance=0, runs=runs, view=view, goal=goal)


def met_at(scene):
    return [run.goal_met_at for run in gdviz.run(scene).runs]


def outcome(scene):
    return standing(scene, [run.trace for run in gdviz.run(scene).runs])


@pytest.mark.parametrize("step_size", [0.5, 0.01, 0.001])
def test_the_first_step_within_the_gap(step_size):
    first = math.ceil(math.log(2e-6) / (2 * math.log(1 - step_size)))
    goal = Goal("gap", below=1e-6)
    assert met_at(bowl(goal, step_size, steps=first)) == [first]
    assert met_at(bowl(goal, step_size, steps=first - 1)) == [None]


def test_above_and_the_start_itself():
    assert met_at(bowl(Goal("norm", above=100), step_size=3)) == [7]
    assert met_at(bowl(Goal("loss", below=4))) == [0]
    assert met_at(bowl(None)) == [None]


def test_a_kept_control_counts_and_no_other_edit_does():
    scene = bowl(Goal("gap", below=1e-6))
    assert met_at(scene) == [None]
    solved = with_run(scene, 0, step_size=1.0, label="Mine")
    assert met_at(solved) == [1]
    assert outcome(solved).text == "Met by Mine at step 1."
    cheats = {
        "the start": [scene.replace(start=(1e-9,)), with_run(scene, 0, start=(0,))],
        "the number of steps": [scene.replace(steps=500)],
        "the choice of solvers": [with_run(scene, 0, Run("newton"))],
        "the data or function": [with_problem(scene, formula="5x^2")],
        "a step size": [with_view(solved, controls=("nothing",))],
        "λ outside α": [with_run(with_view(solved, controls=()), 0, shrink=1e-9)],
    }
    for changed, edited in cheats.items():
        for cheat in edited:
            assert met_at(cheat) == [None]
            assert changed in outcome(cheat).text
            assert met_at(cheat.replace(goal=Goal("gap", below=1e-6))) != [None]
    assert met_at(solved.replace(steps=500).replace(steps=20)) == [1]


def test_a_kept_degree_may_add_weights():
    x, view = [[-1], [0], [1], [2]], View(controls=("degree",))
    scene = gdviz.from_arrays(x, [1, 0, 1, 4], goal=Goal("loss", below=0.01), view=view)
    assert met_at(scene) == [None]
    assert met_at(with_problem(scene, degree=2)) != [None]
    assert met_at(with_problem(scene, degree=2, intercept=False)) == [None]


def test_saving_keeps_a_foul_and_otherwise_writes_only_the_goal():
    scene = bowl(Goal("gap", below=1e-6))
    written = json.loads(encode_deck(Deck((scene,))))
    assert written["scenes"][0]["goal"] == {"measure": "gap", "below": 1e-6}
    cheat = scene.replace(steps=500)
    assert decode_deck(encode_deck(Deck((scene, cheat)))).scenes == (scene, cheat)


def test_a_hidden_outcome_waits_for_the_playhead():
    met = outcome(bowl(Goal("gap", below=1e-6), step_size=0.5))
    assert [met.said_at(time, reveals=False) for time in (9, 10)] == ["", "Met by GD at step 10."]
    assert met.said_at(0, reveals=True) == met.text


def test_a_gap_needs_a_known_best():
    scene = gdviz.from_arrays([[0], [1]], [0, 1], hidden=(2,), goal=Goal("gap", below=1e9))
    assert met_at(scene) == [None] and "not known" in outcome(scene).text


def test_a_goal_on_the_held_out_rows():
    x = np.linspace(0, 1, 20)[:, None]
    y, goal = np.sin(9 * x[:, 0]) + 5 * x[:, 0], Goal("loss", below=0.55, test=True)
    scene = gdviz.from_arrays(x, y, test_fraction=0.3, goal=goal)
    held, (run,) = scene.problem.objective().train.held_out, gdviz.run(scene).runs
    errors = run.w @ np.column_stack([np.ones(20), x])[held].T - y[held]
    assert 0 < run.goal_met_at == np.argmax((errors**2).mean(axis=1) / 2 < 0.55)
    assert run.goal_met_at != np.argmax(run.loss < 0.55)
    assert "the test loss below 0.55" in goal_sentence(scene)
    assert "no rows are held out" in outcome(gdviz.from_arrays(x, y, goal=goal)).text


def test_a_thinned_run_is_replayed_once(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20, 2))
    scene = gdviz.from_arrays(
        x, np.sign(x.prod(axis=1)), hidden=(4,), solver="momentum", steps=1500
    )
    whole = gdviz.run(scene).runs[0].loss
    scene = scene.replace(goal=Goal("loss", below=float(whole[1400])))
    monkeypatch.setattr(plans, "_MOST_KEPT", 100)
    monkeypatch.setattr(iterates, "_MOST_CELLS", 1100)  # so that bookmarks are far apart
    plan = plans.RunPlan(scene, scene.runs[0], Analysis(scene.problem.objective()))
    trace, taken, stepper = Descent(plan).finish(), [], plan.stepper

    def counting(f):
        advance = stepper(f)
        return lambda state, r: taken.append(r) or advance(state, r)

    plan.stepper = counting
    assert standing(scene, [trace]).steps == (np.argmax(whole < whole[1400]),)
    assert plan.thinned and len(taken) == len(set(taken)) > 1000


def test_the_sentence():
    assert goal_sentence(bowl(Goal("gap", below=1e-6))) == (
        "Get the loss to within 1e−6 of its best in at most 20 steps."
    )
    assert "below 10° in" in goal_sentence(gdviz.load("max-margin")[-1])


@pytest.mark.parametrize("sides", [{}, {"below": 1, "above": 0}])
def test_a_goal_has_one_side(sides):
    with pytest.raises(InputError, match="either `below` or `above`"):
        Goal("loss", **sides)
