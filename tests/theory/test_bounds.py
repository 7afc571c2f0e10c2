"""No run crosses a bound that is drawn for it."""

import numpy as np
import pytest

import gdviz
from gdviz.theory.bounds import bounds_for
from gdviz.theory.tuning import parameter_marks, step_marks
from tests.solvers.problems import data, scene_for, trace_of

SMOOTH = ["squared", "squared", "logistic", "huber", "squared_hinge"]
CONSTRAINTS = [None, gdviz.Ball(0.7), gdviz.L1Ball(1.0), gdviz.Box(-0.5, 0.3)]


def random_scene(rng, solver, losses, composite=False, **settings):
    loss, width = str(rng.choice(losses)), int(rng.integers(1, 4))
    x, y = data(loss, rng.integers(1000), int(rng.integers(8, 30)), width)
    if composite:
        settings |= {"l1": rng.choice([0, 0.1]), "constraint": CONSTRAINTS[rng.integers(4)]}
    defaults = {
        "reduction": str(rng.choice(["mean", "sum"])),
        "l2": rng.choice([0.0, 0.01, 1.0]),
        "penalize_intercept": bool(rng.random() < 0.7),
        "start": tuple(3 * rng.normal(size=width + 1)),
        "steps": 130,
        "tolerance": 0,
    }
    xy = x * 10 ** rng.uniform(-1, 1, width), y
    return scene_for(solver, loss, xy=xy, **defaults | settings)


def tuned(scene, mark, factor=1.0):
    """With α at a mark of its slider, and β at its own."""
    marks = dict(step_marks(trace_of(scene.replace(steps=0)).plan))
    run = scene.runs[0].replace(step_size=factor * marks.get(mark, marks["1/L"]))
    betas = parameter_marks(trace_of(scene.replace(steps=0, runs=(run,))).plan, "beta")
    return scene.replace(runs=(run.replace(beta=betas[0][1]) if betas else run,))


SCENES = {
    "1/r bound": lambda rng: tuned(random_scene(rng, "gd", SMOOTH), "1/L", rng.choice([1, 0.3])),
    "linear rate": lambda rng: tuned(
        random_scene(rng, solver := str(rng.choice(["gd", "ista"])), SMOOTH, solver == "ista"),
        "2/L",
        rng.uniform(0.1, 0.999),
    ),
    "ISTA 1/r bound": lambda rng: random_scene(rng, "ista", SMOOTH, composite=True),
    "FISTA 1/r² bound": lambda rng: random_scene(rng, "fista", SMOOTH, composite=True),
    "Nesterov rate": lambda rng: tuned(random_scene(rng, "nesterov", SMOOTH), "1/L"),
    "heavy-ball rate": lambda rng: tuned(random_scene(rng, "momentum", ["squared"]), "best"),
    "silver bound": lambda rng: random_scene(rng, "gd", SMOOTH, step_rule="silver"),
    "subgradient bound": lambda rng: random_scene(
        rng, "gd", ["absolute", "hinge"], True, l2=0, step_size=10 ** rng.uniform(-3, 0)
    ),
}


@pytest.mark.parametrize("name", SCENES)
def test_no_run_crosses_its_bounds(name):
    rng, drawn = np.random.default_rng(len(name)), 0
    for _ in range(25):
        trace = trace_of(SCENES[name](rng))
        analysis = trace.plan.analysis
        for bound in bounds_for(trace.plan):
            limit = bound.at(np.arange(trace.steps + 1))
            if bound.failure:
                assert np.isnan(limit).all()
                continue
            measured = np.linalg.norm(trace.w - analysis.minimizer, axis=1)
            if bound.measure == "gap":
                measured = trace.losses() - analysis.minimum
            if bound.best_so_far:
                measured = np.minimum.accumulate(measured)
            assert not (measured > limit * 1.02).any()
            clear = limit > 1e-6  # of rounding
            assert (measured[clear] <= limit[clear] * (1 + 1e-6)).all()
            drawn += bound.name == name and np.isfinite(limit).any()
    assert drawn >= 10


def bounds_of(formula="x^2/2 + 2y^2", **run):
    scene = gdviz.Scene(gdviz.Function(formula), start=(3, 4), runs=(gdviz.Run(**run),))
    return {bound.name: bound for bound in bounds_for(trace_of(scene).plan)}


def test_values_by_hand():
    # L = 4, μ = 1, R = 5, Δ₀ = 36.5 and q = 1/3.
    two = np.array([2])
    plain = bounds_of(step_size=0.25)
    assert plain["1/r bound"].at(two) == pytest.approx(100 / 10)
    assert plain["linear rate"].at(two) == pytest.approx(5 * 0.75**2)
    assert bounds_of(solver="ista")["ISTA 1/r bound"].at(two) == pytest.approx(25)
    assert bounds_of(solver="fista")["FISTA 1/r² bound"].at(two) == pytest.approx(200 / 9)
    nesterov = bounds_of(solver="nesterov", beta=1 / 3)["Nesterov rate"]
    assert nesterov.at(two) == pytest.approx(49 / 4)
    ball = bounds_of(solver="momentum", step_size=4 / 9, beta=1 / 9)["heavy-ball rate"]
    assert ball.at(two) == pytest.approx((1 + 8 / 3) / 9 * 5)


def test_silver_steps_have_markers_only():
    bound = bounds_of(step_rule="silver")["silver bound"]
    assert bound.markers
    assert np.flatnonzero(np.isfinite(bound.at(np.arange(21)))).tolist() == [1, 3, 7, 15]
    assert bound.marked_steps(15).tolist() == [1, 3, 7, 15]


@pytest.mark.parametrize(
    ("settings", "failure"),
    [
        ({"step_size": 100}, "α ≤ 1/L"),
        ({"batch_size": 2}, "full batch"),
        ({"shrink": 0.1}, "shrink"),
        ({"step_rule": "cosine"}, "constant step"),
        ({"l1": 0.1}, "no L1"),
        ({"constraint": gdviz.Ball(1.0)}, "no constraint"),
        ({"loss": "sigmoid_squared"}, "convex"),
        ({"loss": "exponential"}, "smoothness L"),
        ({"xy": ([[-1], [1]], [-1, 1])}, "minimiser"),
    ],
)
def test_the_condition_that_fails_is_named(settings, failure):
    assert failure in bounds_for(trace_of(scene_for("gd", steps=1, **settings)).plan)[0].failure
