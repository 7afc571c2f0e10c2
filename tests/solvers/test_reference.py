"""Whole traces against the independent solvers of `reference`."""

import itertools

import numpy as np
import pytest

import gdviz
from gdviz.data.dataset import Dataset
from gdviz.scene.scene import objection
from gdviz.solvers.contract import SOLVERS
from gdviz.solvers.step_rules import STEP_RULES
from tests.solvers import reference
from tests.solvers.problems import BUILT_IN, data, trace_of

START = np.array([0.8, -0.7, 0.4, 1.1, -0.2])
PROBLEMS = {
    "plain": {"loss": "logistic"},
    "summed ridge": {"loss": "logistic", "reduction": "sum", "l2": 3.0},
    "all penalised": {"loss": "squared", "l2": 0.4, "penalize_intercept": True},
    "summed elastic net": {"loss": "squared", "reduction": "sum", "l2": 2.0, "l1": 5.0},
    "lasso": {"loss": "logistic", "l1": 0.05},
    "box": {"loss": "logistic", "l2": 0.1, "box": (-0.5, 0.6)},
    "summed box": {
        "loss": "squared",
        "reduction": "sum",
        "box": (-0.5, 0.6),
        "penalize_intercept": True,
    },
}
# A short memory lets the mean square fall within the run, which is where AMSGrad leaves Adam.
UNUSUAL = {
    "shrink": 0.02,
    "beta": 0.6,
    "beta1": 0.7,
    "beta2": 0.6,
    "eps": 0.01,
    "weight_decay": 0.5,
}


def both(problem, batch_size=None, clip=None):
    """The same problem, for gdviz and for the reference. Batches of 5 leave a short one."""
    settings = dict(PROBLEMS[problem])
    x, y = data(settings["loss"], seed=1, count=23, width=4)
    x = x @ (np.eye(4) + 0.4) * [1.0, 0.5, 1.2, 0.8]
    theirs = reference.Problem(x, y, **settings, batch_size=batch_size, clip=clip)
    box = settings.pop("box", None)
    return gdviz.Fit(Dataset(x, y), **settings, constraint=box and gdviz.Box(*box)), theirs


def assert_same_trace(solver, problem, parameters=None, alpha=0.1, steps=40, **settings):
    definition, parameters = SOLVERS[solver], parameters or {}
    batch_size = settings.get("batch_size", definition.batch_size)
    ours, theirs = both(problem, batch_size, settings.get("clip"))
    alpha /= (batch_size or theirs.n) if theirs.reduction == "sum" else 1
    sampling = "cyclic" if batch_size else None
    size = definition.auto_step and alpha
    run = gdviz.Run(solver, step_size=size, sampling=sampling, **parameters, **settings)
    if solver in ("bfgs", "cg") or run.rule_name in ("exact", "barzilai_borwein", "polyak"):
        steps = 5 if theirs.loss == "squared" else 8  # after that only rounding is left
    trace = trace_of(gdviz.Scene(ours, start=START, steps=steps, tolerance=0, runs=(run,)))
    step = reference.step_rule(run.rule_name, theirs, alpha, steps, settings.get("warmup"))
    iterates = getattr(reference, solver)(theirs, START, step, **parameters)
    expected = list(itertools.islice(iterates, steps))
    np.testing.assert_allclose(trace.w[1:], expected, rtol=1e-7, atol=1e-8)


def accepted(solvers):
    pairs = itertools.product(solvers, PROBLEMS)
    return [(s, p) for s, p in pairs if not objection(both(p)[0], gdviz.Run(s))]


def test_every_solver_is_tried_on_several_problems():
    tried = [solver for solver, _ in accepted(BUILT_IN)]
    assert min(map(tried.count, BUILT_IN)) >= 2


@pytest.mark.parametrize(("solver", "problem"), accepted(BUILT_IN))
def test_default_and_unusual_parameters(solver, problem):
    assert_same_trace(solver, problem)
    if unusual := {name: UNUSUAL[name] for name in SOLVERS[solver].parameters}:
        assert_same_trace(solver, problem, unusual)


@pytest.mark.parametrize(
    ("solver", "problem"), accepted(s for s in BUILT_IN if SOLVERS[s].batches == "any")
)
def test_batches(solver, problem):
    assert_same_trace(solver, problem, batch_size=5, alpha=0.05)


@pytest.mark.parametrize("problem", ["plain", "summed ridge", "all penalised"])
@pytest.mark.parametrize("rule", STEP_RULES)
def test_step_rules(rule, problem):
    alpha, steps = (8.0, 15) if rule == "backtracking" else (0.1, 40)
    assert_same_trace("gd", problem, alpha=alpha, steps=steps, step_rule=rule)


@pytest.mark.parametrize("problem", ["plain", "summed ridge"])
@pytest.mark.parametrize("solver", ["newton", "bfgs", "cg", "adagrad", "rmsprop"])
def test_backtracking_along_other_directions(solver, problem):
    """Only an inexact search tells BFGS from the rest of Broyden's family."""
    assert_same_trace(solver, problem, alpha=3.0, steps=5, step_rule="backtracking")


@pytest.mark.parametrize("solver", [s for s in BUILT_IN if "cosine" in SOLVERS[s].step_rules])
def test_warmup_multiplies_a_schedule(solver):
    assert_same_trace(solver, "summed ridge", step_rule="cosine", warmup=7)


@pytest.mark.parametrize("batch_size", [None, 5])
@pytest.mark.parametrize("solver", ["gd", "momentum", "nesterov", "adagrad", "adamw", "muon"])
def test_clipping_comes_before_the_solver(solver, batch_size):
    assert_same_trace(solver, "lasso", clip=0.4, batch_size=batch_size)


def test_muon_orthogonalises_each_layer_of_a_network():
    x, y = data("logistic", count=30, width=3)
    fit = gdviz.Fit(Dataset(x, y), model=gdviz.Network((5, 3)))
    trace = trace_of(gdviz.Scene(fit, steps=20, runs=(gdviz.Run("muon", step_size=0.05),)))
    problem, objective = reference.Problem(x, y, "logistic"), fit.objective()
    problem.gradient, problem.held = lambda w, r: objective.gradient(w), 0
    iterates = reference.muon(problem, trace.w[0], lambda *_: 0.05, shapes=[(5, 4), (3, 6), (1, 4)])
    np.testing.assert_allclose(trace.w[1:], list(itertools.islice(iterates, 20)), atol=1e-8)
