"""Step rules, sampling and refusals."""

import numpy as np
import pytest

import gdviz
from gdviz.solvers.sampling import SAMPLINGS, Batches
from tests.solvers.problems import data, records, scene_for, trace_of

RHO = 1 + 2**0.5


def steps_taken(rule, formula="x^2 + 5y^2", step_size=0.01, solver="gd"):
    run = gdviz.Run(solver, step_rule=rule, step_size=step_size)
    scene = gdviz.Scene(gdviz.Function(formula), start=(1, 1), steps=4, tolerance=0, runs=(run,))
    return [record.quantities["alpha"] for record in records(scene)[1]]


@pytest.mark.parametrize(
    ("rule", "factors"),
    [
        ("constant", [1, 1, 1, 1]),
        ("inverse", [1, 1 / 2, 1 / 3, 1 / 4]),
        ("inverse_sqrt", [1, 2**-0.5, 3**-0.5, 1 / 2]),
        ("cosine", [1, 0.8535534, 0.5, 0.1464466]),
        ("silver", [2**0.5, 2, 2**0.5, 1 + RHO]),
    ],
)
def test_schedules(rule, factors):
    assert steps_taken(rule) == pytest.approx(0.01 * np.array(factors))


def test_rules_that_look_at_the_objective():
    # At (1, 1): F = 6, g = (2, 10) and g·Hg = 1008.
    assert steps_taken("exact")[0] == pytest.approx(104 / 1008)
    assert steps_taken("polyak")[0] == pytest.approx(6 / 104)
    assert steps_taken("barzilai_borwein")[:2] == pytest.approx([0.01, 104 / 1008])
    assert steps_taken("backtracking", step_size=1.0)[0] == 0.125


@pytest.mark.parametrize("rule", ["exact", "polyak", "barzilai_borwein", "backtracking"])
def test_a_zero_gradient_is_no_move(rule):
    scene = gdviz.Scene(gdviz.Function("x^2"), steps=3, tolerance=0)
    trace = trace_of(scene.replace(runs=(gdviz.Run(step_rule=rule),)))
    assert trace.w.ravel().tolist() == [0, 0, 0, 0]


def test_conjugate_gradient_solves_a_quadratic_in_one_step_a_weight():
    x, y = data(width=4)
    trace = trace_of(gdviz.from_arrays(x, y, intercept=False, solver="cg", steps=4))
    assert trace.w[4] == pytest.approx(np.linalg.lstsq(x, y)[0], rel=1e-8)


@pytest.mark.parametrize("sampling", ["shuffle", "cyclic"])
def test_an_epoch_sees_each_example_once(sampling):
    batches = Batches(SAMPLINGS[sampling], 10, 4, seed=1)
    epochs = [[batches.at(3 * epoch + r).tolist() for r in range(3)] for epoch in range(2)]
    for first, second, short in epochs:
        assert len(short) == 2
        assert sorted(first + second + short) == list(range(10))
    assert (epochs[0] == epochs[1]) == (sampling == "cyclic")


def test_random_batches_are_distinct_and_even():
    batches = Batches(SAMPLINGS["random"], 10, 4, seed=1)
    drawn = np.array([batches.at(r) for r in range(2000)])
    assert all(len(set(batch)) == 4 for batch in drawn)
    assert np.bincount(drawn.ravel()) == pytest.approx(800, rel=0.1)


@pytest.mark.parametrize("solver", ["ista", "fista", "coordinate", "svrg", "saga"])
def test_proximal_methods_agree_with_scikit_learn_on_the_lasso(solver):
    from sklearn.linear_model import Lasso

    x, y = data(width=4)
    lasso = Lasso(alpha=0.9, tol=1e-14).fit(x, y)
    trace = trace_of(scene_for(solver, "squared", xy=(x, y), l1=0.9, steps=5000))
    assert trace.w[-1] == pytest.approx([lasso.intercept_, *lasso.coef_], abs=1e-7)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"solver": "newton", "loss": "hinge"}, "kink"),
        ({"solver": "bfgs", "l1": 0.1}, "l1"),
        ({"solver": "adam", "constraint": gdviz.Ball(1.0)}, "box"),
        ({"solver": "frank_wolfe"}, "constraint"),
        ({"solver": "coordinate", "loss": "exponential"}, "smoothness L"),
        ({"solver": "sgd", "step_rule": "exact"}, "full batch"),
        ({"solver": "ista", "batch_size": 2}, "every example"),
        ({"solver": "coordinate", "step_size": 0.1}, "own steps"),
        ({"step_rule": "polyak", "loss": "sigmoid_squared"}, "known minimum"),
    ],
)
def test_a_pairing_that_makes_no_sense_is_refused(settings, reason):
    with pytest.raises(gdviz.InputError, match=reason):
        gdviz.from_arrays(*data("logistic"), **settings)


@pytest.mark.parametrize("solver", ["cg", "bfgs"])
def test_an_exact_search_stops_inside_the_formula_s_domain(solver):
    scene = gdviz.Scene(gdviz.Function("sqrt(x)"), start=(1.7,), runs=(gdviz.Run(solver),), steps=1)
    [run] = gdviz.run(scene).runs
    assert run.steps == 1 and 0 <= run.loss[-1] < 1e-6
