"""The run loop, its replay, and cancelling it."""

import itertools

import numpy as np
import pytest

import gdviz
from gdviz.analysis.facts import Analysis
from gdviz.common.interrupt import Cancelled, watched_by
from gdviz.engine import descent, iterates
from gdviz.engine.plan import RunPlan
from gdviz.engine.replay import Replay
from gdviz.solvers.contract import SOLVERS
from tests.solvers.problems import scene_for, trace_of


def course_of(**settings):
    x = np.random.default_rng(0).normal(size=(9, 2))
    scene = gdviz.from_arrays(
        x, np.sign(x[:, 0] ** 2 - 0.3), **{"l2": 0.1, "steps": 300} | settings
    )
    return RunPlan(scene, scene.runs[0], Analysis(scene.problem.objective()))


@pytest.mark.parametrize("solver", ["nesterov", "saga"])
def test_cancelling_at_any_checkpoint_loses_nothing(solver, monkeypatch):
    plan = course_of(solver=solver)
    whole = descent.Descent(plan).finish()
    monkeypatch.setattr(descent, "_SLICE_SECONDS", 0)
    run, calls = descent.Descent(plan), itertools.count()

    def sometimes(progress):
        if next(calls) % 7 == 0:
            raise Cancelled

    while not run.trace.status:
        with pytest.raises(Cancelled), watched_by(sometimes):
            run.finish()
            raise Cancelled
    assert run.trace.status == whole.status
    np.testing.assert_array_equal(run.trace.w, whole.w)


@pytest.mark.parametrize("settings", [{"solver": "saga"}, {"step_rule": "barzilai_borwein"}])
def test_any_step_can_be_replayed_in_any_order_from_thinned_bookmarks(settings, monkeypatch):
    monkeypatch.setattr(descent, "_SLICE_SECONDS", 0)
    monkeypatch.setattr(iterates, "_MOST_CELLS", 4000)
    plan = course_of(tolerance=0, **settings)
    whole, replay = descent.Descent(plan).finish(), Replay(plan)
    for r in (250, 3, 4, 299, 0, 120, 119):
        np.testing.assert_array_equal(replay.record(whole, r).quantities["w_next"], whole.w[r + 1])


def test_a_users_solver_may_work_in_place_and_its_faults_are_named(monkeypatch):
    for name in ("in_place", "broken"):
        monkeypatch.setitem(SOLVERS, name, None)
        del SOLVERS[name]

    @gdviz.solver("In place")
    def in_place(f, w):
        w -= f.alpha * f.gradient(w)
        return w

    @gdviz.solver("Broken")
    def broken(f, w):
        return w[5] if f.r == 3 else w

    own, plain = (descent.Descent(course_of(solver=name)).finish() for name in ("in_place", "gd"))
    np.testing.assert_array_equal(own.w, plain.w)
    with pytest.raises(gdviz.InputError, match="`broken` failed at step 3: IndexError"):
        descent.Descent(course_of(solver="broken")).finish()


def test_a_run_that_leaves_a_formulas_domain_ends_and_says_why():
    scene = gdviz.Scene(gdviz.Function("sqrt(x)"), start=[1], runs=[gdviz.Run(step_size=1.5)])
    [run] = gdviz.run(scene).runs
    assert (run.status, run.w.ravel().tolist()) == ("diverged", [1, 0.25])
    assert "root" in run.verdict.full_text or "sqrt" in run.verdict.full_text


def test_sampled_steps_span_the_run_and_show_a_zigzag():
    steps = trace_of(scene_for("gd")).plan.sampled(1_000_000, 1600)
    assert len(steps) <= 1600 and (steps[0], steps[-1]) == (0, 1_000_000)
    assert np.mean(steps[-600:] % 2) == pytest.approx(0.5, abs=0.02)
