"""With no step size given, every solver gets somewhere on everything that is built in."""

import numpy as np
import pytest

import gdviz
from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.data.generators import GENERATORS, Recipe
from gdviz.objectives.gallery import GALLERY
from gdviz.scene.scene import objection
from gdviz.solvers.contract import SOLVERS
from tests.solvers.problems import BUILT_IN

# Pure Newton's overshoot is a lesson, and the perceptron rule minimises no loss of the scene's.
TUNED = [name for name in BUILT_IN if name not in ("newton", "perceptron")]


def fit_of(name, **settings):
    if entry := BUILTIN_DATASETS.get(name):
        data = entry.load()
        return gdviz.Fit(
            data.without(np.arange(100 if name == "digits" else len(data), len(data))),
            entry.loss,
            **settings,
        )
    recipe = {
        "three spirals": Recipe("spirals", 100, classes=3),
        "clean sine": Recipe("sine", 60, noise=0.2),
    }.get(name) or Recipe(name, 100, noise=0.3)
    return gdviz.Fit(recipe.generate(), recipe.loss, **settings)


def run_of(problem, solver, **settings):
    scene = gdviz.Scene(problem, runs=(gdviz.Run(solver),), tolerance=0, **settings)
    return gdviz.run(scene).runs[0]


def surveyed(problem, steps, **settings):
    for solver in TUNED:
        if not objection(problem, gdviz.Run(solver)):
            budget = steps * (5 if SOLVERS[solver].batch_size else 1)
            budget //= 4 if solver in ("bfgs", "cg") else 1  # each step is a whole line search
            run = run_of(problem, solver, steps=budget, **settings)
            assert run.status != "diverged", solver
            yield run


@pytest.mark.parametrize("name", GALLERY)
def test_the_gallery(name):
    entry = GALLERY[name]
    for run in surveyed(gdviz.Function(entry.formula), min(entry.steps, 300), start=entry.start):
        assert run.loss[-10:].min() < 0.55 * run.loss[0], run.solver
        if run.trace.plan.solver.inertia and name != "absolute":
            assert run.step_size * run.sharpness < 4, run.solver


@pytest.mark.parametrize("name", [*GENERATORS, *BUILTIN_DATASETS])
def test_generated_and_real_data(name):
    problem = fit_of(name, degree=GENERATORS[name].degree if name in GENERATORS else 1)
    for run in surveyed(problem, 100):
        assert np.median(run.loss[len(run.loss) // 2 :]) < 0.97 * run.loss[0], run.solver


@pytest.mark.parametrize("solver", ["gd", "momentum", "nesterov", "ista", "fista"])
@pytest.mark.parametrize(
    ("formula", "start", "minimum"),
    [
        (GALLERY["himmelblau"].formula, GALLERY["himmelblau"].start, 0),
        (GALLERY["plateau"].formula, GALLERY["plateau"].start, 0),
        ("xy + 2/x + 2/y", (2, 1.5), 3 * 4 ** (1 / 3)),
        ("x + 1/x", (3,), 2),
        ("x log(x) + y^2", (2, 1), -1 / np.e),
    ],
)
def test_a_steep_well_or_a_pole_nearby(formula, start, minimum, solver):
    run = run_of(gdviz.Function(formula), solver, start=start, steps=300)
    assert run.loss[-1] == pytest.approx(minimum, abs=1e-4)


def learnt(run):
    scores = run.scores.train
    return scores.r2 if run.trace.plan.objective.fit.loss.quadratic else scores.accuracy


@pytest.mark.parametrize("name", ["xor", "circles", "spirals", "three spirals", "clean sine"])
@pytest.mark.parametrize("activation", ["tanh", "relu", "leaky_relu", "sigmoid"])
def test_adam_trains_a_network_of_any_shape(name, activation):
    for seed, hidden in enumerate([(16,), (8, 8), (32, 32), (12, 12, 12)]):
        problem = fit_of(name, model=gdviz.Network(hidden, activation))
        assert learnt(run_of(problem, "adam", steps=300, seed=seed)) > 0.93, hidden


@pytest.mark.parametrize("name", ["spirals", "clean sine"])
def test_every_solver_trains_a_network(name):
    for run in surveyed(fit_of(name, model=gdviz.Network((12, 12))), 400):
        assert learnt(run) > (0.75 if run.trace.plan.stochastic else 0.85), run.solver


@pytest.mark.parametrize("name", BUILTIN_DATASETS)
@pytest.mark.parametrize("activation", ["tanh", "relu", "identity"])
def test_a_network_does_not_blow_up_on_raw_units(name, activation):
    problem = fit_of(name, model=gdviz.Network((8, 8), activation))
    for seed, solver in enumerate(["gd", "minibatch", "momentum", "adam", "rmsprop", "muon"]):
        run = run_of(problem, solver, steps=100, seed=seed)
        assert run.status != "diverged" and run.loss[-20:].min() < run.loss[0], solver


@pytest.mark.parametrize("solver", ["gd", "adam", "muon"])
def test_a_network_s_step_follows_a_dragged_point_without_jumping(solver):
    problem, sizes = fit_of("xor", model=gdviz.Network((8,))), []
    for x in np.linspace(0, 40, 80):
        moved = problem.replace(data=problem.data.with_example(0, (x, 1), 1))
        sizes.append(run_of(moved, solver, steps=1).step_size)
    assert np.abs(np.diff(np.log(sizes))).max() < 0.05 and sizes[-1] < sizes[0]


@pytest.mark.parametrize("solver", ["sgd", "saga", "svrg"])
def test_a_rare_pixel_does_not_hold_back_single_examples(solver):
    problem = gdviz.Fit(BUILTIN_DATASETS["digits"].load(), "softmax", standardize=True)
    run = run_of(problem, solver, steps=200)
    assert run.loss[-1] < 0.8 * run.loss[0]
