"""Runs that advance together give what each gives alone."""

import numpy as np
import pytest

import gdviz
from gdviz.engine.ensemble import run_variants
from gdviz.engine.plane import weight_plane
from gdviz.scene.scene import objection
from gdviz.theory.basins import LEAVES, UNSETTLED, basins
from tests.solvers.problems import BUILT_IN, classes, data, trace_of

PROBLEMS = [
    gdviz.Fit(gdviz.Dataset(*data("logistic")), l2=0.1),
    gdviz.Fit(gdviz.Dataset(*data()), "squared", reduction="sum", l1=0.3),
    gdviz.Fit(gdviz.Dataset(*data()), "huber", constraint=gdviz.L1Ball(0.8)),
    gdviz.Fit(gdviz.Dataset(*classes()), "softmax", constraint=gdviz.Ball(0.8)),
    gdviz.Fit(gdviz.Dataset(*classes()), "softmax", l2=0.1, model=gdviz.Network((2,))),
    gdviz.Function("x^4 + xy + 2y^2"),
]
PAIRINGS = [(p, s) for p in PROBLEMS for s in BUILT_IN if not objection(p, gdviz.Run(s))]


@pytest.mark.parametrize(("problem", "solver"), PAIRINGS)
def test_each_variant_is_the_run_with_those_settings(problem, solver):
    scene = gdviz.Scene(problem, steps=5, tolerance=0, runs=(run := gdviz.Run(solver),))
    plan, rng = trace_of(scene).plan, np.random.default_rng(0)
    variants = {"start": rng.normal(size=(3, len(plan.start))), "seed": [4, 5, 6]}
    if plan.solver.auto_step:
        variants["step_size"] = plan.step_size * np.array([0.1, 0.5, 1.0])
    for name, parameter in plan.solver.parameters.items():
        if parameter.log is None:
            variants[name] = np.array([0.2, 0.5, 0.8])
    steps = np.array([0, 2, 5])
    together = np.concatenate([w for _, w in run_variants(plan, variants, steps)])
    for i, iterates in enumerate(together):
        own = {name: values[i] for name, values in variants.items()}
        alone = scene.replace(seed=own.pop("seed"), runs=(run.replace(**own),))
        assert iterates == pytest.approx(trace_of(alone).w[steps], rel=1e-7, abs=1e-10)


def test_a_variant_stops_where_it_would_alone():
    scene = gdviz.Scene(gdviz.Function("x^2 + 3y^2"), start=(1, 1), steps=80, tolerance=0.01)
    sizes = np.array([0.01, 0.1, 0.3])
    ((_, together),) = run_variants(trace_of(scene).plan, {"step_size": sizes}, np.array([80]))
    alone = [trace_of(scene.replace(runs=(gdviz.Run(step_size=size),))) for size in sizes]
    assert [trace.status for trace in alone] == ["finished", "converged", "converged"]
    assert together[:, 0] == pytest.approx(np.array([trace.w[-1] for trace in alone]))


def last_basins(formula, extent, **run):
    plan = trace_of(gdviz.Scene(gdviz.Function(formula), runs=(gdviz.Run(**run),))).plan
    return list(basins(plan, weight_plane(plan.objective, None), extent))[-1]


def test_each_well_collects_its_own_quadrant():
    found = last_basins("(x^2-1)^2 + (y^2-1)^2", ((-1.5, 1.5), (-1.5, 1.5)), step_size=0.05)
    assert found.points == pytest.approx(np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]), abs=1e-6)
    assert np.array_equal(found.ends, 2 * (found.xs > 0) + (found.ys > 0)[:, None])


def test_starts_that_blow_up_or_have_not_settled_get_no_basin():
    # x ← x − 0.1x³ shrinks x just when |x| < √20.
    found = last_basins("x^4/4", ((-6, 6), (-6, 6)), step_size=0.1)
    assert np.array_equal(found.ends[0] == LEAVES, np.abs(found.xs) > 20**0.5)
    assert (last_basins("x^2", ((1, 6), (1, 6)), step_size=1e-4).ends == UNSETTLED).all()


XOR = gdviz.Dataset([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1])


@pytest.mark.parametrize(
    ("hidden", "seconds_a_run", "sides"),
    [
        ((2,), 0.0, [16, 48, 144]),
        ((8, 8), 0.0, [16, 48]),  # 144 × 144 starts would hold two million weights
        ((64, 64), 0.0, [6]),
        ((2,), 0.001, [16, 48]),
        ((2,), 1.0, [16]),
    ],
)
def test_basins_sharpen_only_as_far_as_can_be_afforded(monkeypatch, hidden, seconds_a_run, sides):
    runs = []

    def staying(plan, variants, late):
        runs.extend(variants["start"])
        yield slice(None), np.stack([variants["start"]] * len(late), axis=1)

    monkeypatch.setattr("gdviz.theory.basins.run_variants", staying)
    monkeypatch.setattr("gdviz.theory.basins.thread_time", lambda: seconds_a_run * len(runs))
    scene = gdviz.Scene(gdviz.Fit(XOR, model=gdviz.Network(hidden)), steps=2)
    plan = trace_of(scene).plan
    pictures = basins(plan, weight_plane(plan.objective, None), ((-1, 1), (-1, 1)))
    assert [len(picture.xs) for picture in pictures] == sides


@pytest.mark.parametrize(
    ("problem", "start", "solver", "sizes"),
    [
        (gdviz.Function("x^10"), (0.12,), "adam", [0.01, 1.96, 3.38]),  # flat, but not at rest
        (gdviz.Function("x^2 + 10y^2", gdviz.Box(1, 3)), (4, 4), "nesterov", [0.01, 0.3, 0.4]),
        (gdviz.Fit(XOR), (0, 0, 0), "sgd", [0.1, 1.0]),  # it starts at the minimum
    ],
)
def test_a_variant_is_judged_at_rest_as_it_would_be_alone(problem, start, solver, sizes):
    scene = gdviz.Scene(problem, start=start, steps=40, runs=(gdviz.Run(solver),))
    variants = {"step_size": np.array(sizes)}
    ((_, together),) = run_variants(trace_of(scene).plan, variants, np.array([40]))
    alone = [trace_of(scene.replace(runs=(gdviz.Run(solver, step_size=s),))).w[-1] for s in sizes]
    assert together[:, 0] == pytest.approx(np.array(alone))


def test_a_run_that_swings_between_two_places_rests_at_neither():
    # The wells curve by 8, so α = 0.28 is past the limit 2/8, and a cycle of two steps takes over.
    found = last_basins("(x^2-1)^2", ((-1.3, 1.3), (-1.3, 1.3)), step_size=0.28)
    assert not len(found.points) and (found.ends == UNSETTLED).all()
