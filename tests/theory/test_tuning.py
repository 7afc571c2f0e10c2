"""Curvature, slider marks and the edge of stability."""

import numpy as np
import pytest

import gdviz
from gdviz.theory.tuning import Tuning, describe_curvature, parameter_marks, step_marks
from tests.solvers.problems import data, scene_for, trace_of


def bowl(solver="gd", **settings):
    """L = 4 and μ = 1."""
    run = gdviz.Run(solver, **settings)
    problem = gdviz.Function("x^2/2 + 2y^2")
    return trace_of(gdviz.Scene(problem, start=(3, 4), steps=400, tolerance=0, runs=(run,)))


def test_a_quadratic_by_hand():
    facts = Tuning(bowl().plan.analysis)
    assert (facts.L, facts.mu, facts.kappa, facts.best_step) == pytest.approx((4, 1, 4, 0.4))
    assert facts.best_momentum == pytest.approx((4 / 9, 1 / 9))
    assert dict(step_marks(bowl().plan)) == pytest.approx({"1/L": 0.25, "best": 0.4, "2/L": 0.5})
    fastest = bowl("momentum", step_size=4 / 9).plan
    assert parameter_marks(fastest, "beta") == [("best", pytest.approx(1 / 9))]
    assert parameter_marks(bowl("nesterov").plan, "beta") == [("best", pytest.approx(1 / 3))]
    assert describe_curvature(facts.analysis)[0] == ("smoothness L", "4")


@pytest.mark.parametrize("solver", ["gd", "ista", "momentum", "nesterov", "fista"])
def test_the_last_mark_is_the_edge_of_stability(solver):
    _, limit = step_marks(bowl(solver).plan)[-1]
    assert bowl(solver, step_size=0.97 * limit).losses()[-1] < 1e-3
    assert bowl(solver, step_size=1.03 * limit).losses()[-1] > 1e3


@pytest.mark.parametrize(
    ("solver", "alpha"),
    [("momentum", 0.02), ("momentum", 0.3), ("momentum", 0.8), ("nesterov", 0.05)],
)
def test_the_marked_momentum_has_the_fastest_rate_at_the_runs_own_step(solver, alpha):
    def rate(beta):
        shrinks = 1 - alpha * np.array([1.0, 4.0])
        if solver == "momentum":
            return max(abs(np.roots([1, -(s + beta), beta])).max() for s in shrinks)
        return max(abs(np.roots([1, -s * (1 + beta), s * beta])).max() for s in shrinks)

    ((_, marked),) = parameter_marks(bowl(solver, step_size=alpha).plan, "beta")
    assert marked == pytest.approx(min(np.arange(0, 1, 0.005), key=rate), abs=0.006)


def test_local_curvature_of_logistic_regression():
    x, _ = data("logistic")
    analysis = trace_of(scene_for("gd")).plan.analysis
    design = np.column_stack([np.ones(len(x)), x])
    p = 1 / (1 + np.exp(-design @ analysis.minimizer))
    expected = np.linalg.eigvalsh(design.T * (p * (1 - p)) @ design / len(x))[[0, -1]]
    facts = Tuning(analysis)
    assert facts.local_curvatures == pytest.approx(expected)
    assert (facts.kappa, facts.best_step, facts.best_momentum) == (None, None, None)


@pytest.mark.parametrize(
    "settings",
    [
        {"solver": "adam"},
        {"solver": "sgd"},
        {"solver": "gd", "loss": "hinge"},
        {"solver": "newton"},
    ],
)
def test_no_marks_where_they_would_mislead(settings):
    assert step_marks(trace_of(scene_for(steps=0, **settings)).plan) == []


@pytest.mark.parametrize("beta", [0, 0.1, 0.3, 0.444, 0.9])
def test_the_best_step_is_the_fastest_for_the_runs_own_momentum(beta):
    def rate(alpha):
        return max(np.abs(np.roots([1, alpha * h - 1 - beta, beta])).max() for h in (1, 25))

    run = gdviz.Run("momentum", beta=beta)
    scene = gdviz.Scene(gdviz.Function("(x^2 + 25y^2)/2"), start=(1, 1), runs=(run,))
    best = dict(step_marks(gdviz.run(scene).runs[0].trace.plan))["best"]
    assert rate(best) <= min(map(rate, np.linspace(0.001, 0.16, 300))) + 1e-6


def test_a_convex_fit_whose_mu_is_lost_in_rounding_is_not_called_doubtful():
    x = np.linspace(1950, 2020, 45)
    scene = gdviz.from_arrays(x, np.sin(x), degree=14, steps=1)
    rows = dict(describe_curvature(gdviz.run(scene).analysis))
    assert rows["strong convexity μ"] == "lost in rounding"
