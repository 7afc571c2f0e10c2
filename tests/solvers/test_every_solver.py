"""The one table of tests that every registered solver and loss must pass."""

import itertools

import numpy as np
import pytest

import gdviz
from gdviz.analysis.facts import Analysis
from gdviz.engine import descent
from gdviz.engine.plan import RunPlan
from gdviz.engine.replay import Replay
from gdviz.objectives.linear_fit import LinearFit
from gdviz.objectives.losses import LOSSES
from gdviz.scene.scene import objection
from gdviz.solvers.contract import SOLVERS
from tests.solvers.problems import BUILT_IN, data, records, scene_for, trace_of

every_solver = pytest.mark.parametrize("solver", BUILT_IN)


def central_differences(function, w, h=1e-6):
    return np.array([(function(w + d) - function(w - d)) / (2 * h) for d in h * np.eye(len(w))])


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_derivatives_match_finite_differences(loss, reduction):
    objective = scene_for("gd", loss, reduction=reduction, l2=0.3).problem.objective()
    for w in np.random.default_rng(1).normal(size=(3, objective.dimension)):
        slopes = central_differences(objective.value, w)
        assert objective.gradient(w) == pytest.approx(slopes, rel=1e-5, abs=1e-6)
        bends = central_differences(objective.gradient, w)
        assert objective.hessian(w) == pytest.approx(bends, rel=1e-5, abs=1e-6)


def share_left(scene):
    """How much of the first gap to the minimum is left, on average, over the last tenth."""
    result = gdviz.run(scene)
    run, best = result.runs[0], result.analysis.minimum
    late = run.loss[-1:] if run.status == "converged" else run.loss[-len(run.loss) // 10 :]
    return (late.mean() - best) / (run.loss[0] - best)


def pairings():
    for solver, loss in itertools.product(BUILT_IN, LOSSES):
        problem = scene_for("gd", loss).problem
        if solver == "frank_wolfe":
            problem = problem.replace(constraint=gdviz.Ball(1.0))
        # Pure Newton is lost wherever the loss is straight or concave, and the perceptron rule
        # minimises no loss of the scene's.
        lost = solver == "newton" and loss in ("huber", "sigmoid_squared")
        if not lost and solver != "perceptron" and not objection(problem, gdviz.Run(solver)):
            yield solver, loss


@pytest.mark.parametrize(("solver", "loss"), list(pairings()))
def test_default_settings_converge_on_every_loss(solver, loss):
    stochastic = SOLVERS[solver].batch_size is not None
    scene = scene_for(solver, loss, steps=1000 if stochastic else 300)
    scene = scene.replace(start=np.resize([0.3, -0.5, 0.5, 0.1], len(scene.start)))
    assert share_left(scene) < (0.15 if stochastic else 0.03)


@every_solver
@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize(("unit", "reduction"), [(1, "sum"), (1e4, "mean"), (1e-4, "sum")])
def test_default_settings_converge_in_any_units(solver, loss, unit, reduction):
    x, y = data(loss, seed=3)
    settings = {"reduction": reduction, "intercept": False, "steps": 300}
    if solver == "perceptron":
        separable = unit * x, np.sign(x @ [1.0, -1.0])
        assert trace_of(scene_for(solver, xy=separable, **settings)).status == "converged"
        return
    if solver == "frank_wolfe":
        settings["constraint"] = gdviz.Ball(1 / unit)
    if solver == "adamw" and unit < 1:  # the decay would hold every weight below 100
        settings["weight_decay"] = 1e-7
    assert share_left(scene_for(solver, loss, xy=(unit * x, y), **settings)) < 0.2


@pytest.mark.parametrize(
    ("solver", "loss"),
    [p for p in pairings() if p[1] in ("squared", "hinge") and SOLVERS[p[0]].auto_step],
)
@pytest.mark.parametrize("units", [(300, 1), (1e-4, 1e-4)])
def test_default_settings_do_no_harm_on_badly_scaled_data(solver, loss, units):
    x, y = data(loss)
    scene = scene_for(solver, loss, xy=((x + np.array([3, 0])) * units, y), steps=100)
    assert share_left(scene) < (1.5 if SOLVERS[solver].batch_size else 1.1)


# F = ½(2w − 2)² from w = 3 with α = 0.1, so that g = 8 and L = 4.
BY_HAND = {
    "gd": (2.2, 1.72),
    "sgd": (2.2, 1.72),
    "minibatch": (2.2, 1.72),
    "momentum": (2.2, 2.2 - 0.1 * (0.9 * 8 + 4.8)),
    "nesterov": (2.2, 1.48 - 0.1 * 1.92),
    "adagrad": (2.9, 2.9 - 0.76 / (64 + 7.6**2) ** 0.5),
    "rmsprop": (3 - 0.8 / 6.4**0.5,),
    "adadelta": (3 - 0.8 * 1e-3 / 6.4**0.5,),
    "adam": (2.9, 2.9 - 0.1 * (1.48 / 0.19) / ((0.999 * 64 + 7.6**2) / 1.999) ** 0.5),
    "amsgrad": (2.9, 2.9 - 0.1 * (1.48 / 0.19) / ((0.999 * 64 + 7.6**2) / 1.999) ** 0.5),
    "adamw": (2.9 - 0.1 * 0.01 * 3,),
    "muon": (2.9, 2.8),
    "ista": (2.2, 1.72),
    "fista": (2.2, 1.72, 1 + 0.6 * (0.72 - 0.48 * 0.618034 / 2.193527)),
    "svrg": (2.2, 1.72),
    "saga": (2.2, 1.72),
    "newton": (2.8, 2.62),
    "bfgs": (1.0,),
    "cg": (1.0,),
    "coordinate": (1.0,),
    "frank_wolfe": (-5.0, -5 + 2 / 3 * 10),
    "perceptron": (2.8, 2.6),
}


@every_solver
def test_first_steps_by_hand(solver):
    settings = {"intercept": False, "start": (3.0,), "steps": len(BY_HAND[solver]), "tolerance": 0}
    if SOLVERS[solver].auto_step:
        settings["step_size"] = 0.1
    if solver == "frank_wolfe":
        settings["constraint"] = gdviz.Ball(5.0)
    y = [-1.0] if solver == "perceptron" else [2.0]
    trace = trace_of(scene_for(solver, "squared", xy=([[2.0]], y), **settings))
    assert trace.w[1:, 0] == pytest.approx(BY_HAND[solver], rel=1e-6)


@every_solver
def test_a_step_uses_only_its_batch(solver, monkeypatch):
    scene = scene_for(solver, steps=6, tolerance=0)
    trace, steps = records(scene)
    size = {"sgd": 1, "perceptron": 1, "svrg": 1, "saga": 1, "minibatch": 8}.get(solver)
    assert [None if s.batch is None else len(set(s.batch)) for s in steps] == [size] * 6
    assert trace.plan.pace.examples_after(6) == 6 * (size or 24) + 24 * (solver == "svrg")
    if size:
        replay, seen, batch_slopes = Replay(trace.plan), set(), LinearFit.batch_slopes
        replay.record(trace, 2)

        def spy(self, w, batch):
            seen.update(np.arange(24)[batch])
            return batch_slopes(self, w, batch)

        monkeypatch.setattr(LinearFit, "batch_slopes", spy)
        assert seen <= set(replay.record(trace, 3).batch)


@every_solver
def test_the_trace_depends_on_the_seed_and_not_on_slicing(solver, monkeypatch):
    scene = scene_for(solver, steps=80, l2=0.01).replace(seed=5)
    whole = trace_of(scene)
    reseeded = trace_of(scene.replace(seed=6))
    assert np.array_equal(whole.w, reseeded.w) != whole.plan.stochastic
    monkeypatch.setattr(descent, "_SLICE_SECONDS", 0.0)
    sliced = trace_of(scene)
    assert np.array_equal(whole.w, sliced.w)
    assert whole.status == sliced.status


@every_solver
def test_replaying_in_any_order_gives_the_trace(solver):
    trace = trace_of(scene_for(solver, steps=150, tolerance=0))
    replay = Replay(trace.plan)
    for r in (149, 3, 70, 69, 0, 71):
        assert np.array_equal(replay.record(trace, r).quantities["w_next"], trace.w[r + 1])


@every_solver
def test_no_iterate_is_changed_in_place(solver):
    scene = scene_for(solver, start=(0.1, 0.2, -0.3))
    plan = RunPlan(scene, scene.runs[0], Analysis(scene.problem.objective()))
    advance, state = plan.stepper(plan.oracle(descent.Oracle)), (plan.start,)
    for r in range(4):
        state[0].setflags(write=False)  # so that a change raises
        state = advance(state, r)
    assert plan.start.tolist() == [0.1, 0.2, -0.3]
