"""The exported script, run by itself, against gdviz's own trace."""

import ast
import re
import runpy
import subprocess
import sys
from math import sqrt

import numpy as np
import pytest
from numpy.linalg import norm

import gdviz
from gdviz.files.script import write_script
from gdviz.objectives.losses import LOSSES
from gdviz.scene.scene import objection
from gdviz.solvers.contract import SOLVERS
from gdviz.solvers.sampling import SAMPLINGS
from gdviz.solvers.step_rules import STEP_RULES
from tests.solvers.problems import BUILT_IN, classes, data, scene_for

CONSTRAINTS = [gdviz.Ball(0.4), gdviz.L1Ball(0.5), gdviz.Box(-0.3, 0.2)]


@pytest.fixture
def check(tmp_path):
    """Asserts that a scene's script gives its iterates and losses, and gives the script."""

    def check(scene):
        write_script(path := tmp_path / "script.py", scene)
        with np.errstate():
            names = runpy.run_path(str(path))
            assert list(names["traces"]) == scene.run_names
            for w, run in zip(names["traces"].values(), gdviz.run(scene).runs, strict=True):
                np.testing.assert_allclose(w, run.w, rtol=1e-7, atol=1e-9)
                assert names["objective"](w[-1]) == pytest.approx(run.loss[-1], rel=1e-6)
        text = path.read_text(encoding="utf-8")
        assert "import gdviz" not in text and "from gdviz" not in text
        return text

    return check


@pytest.mark.parametrize("solver", BUILT_IN)
@pytest.mark.parametrize("loss", ["logistic", "squared"])
def test_every_solver(check, solver, loss):
    labels = {"xy": data("logistic"), "task": "classification"}
    settings = {"l2": 0.1, "reduction": "sum"} if loss == "squared" else {}
    check(scene_for(solver, loss, steps=30, start=(0.2, 0.3, -0.4), **labels, **settings))


@pytest.mark.parametrize("rule", STEP_RULES)
@pytest.mark.parametrize("solver", ["gd", "fista"])
def test_every_step_rule(check, solver, rule):
    check(scene_for(solver, step_rule=rule, step_size=2.0, steps=8, l1=0.02))


@pytest.mark.parametrize("loss", LOSSES)
def test_every_loss(check, loss):
    check(scene_for("gd", loss, steps=10, huber_delta=0.3, intercept=False))


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_every_sampling_with_short_batches_and_penalties(check, sampling):
    runs = [gdviz.Run(s, batch_size=7, sampling=sampling) for s in ("minibatch", "svrg", "saga")]
    settings = {"l1": 0.3, "l2": 0.2, "reduction": "sum", "clock": "examples", "steps": 700}
    check(gdviz.from_arrays(*data(), runs=tuple(runs), seed=5, **settings))


@pytest.mark.parametrize("constraint", CONSTRAINTS)
@pytest.mark.parametrize("held", [False, True])
def test_every_constraint(check, constraint, held):
    runs = tuple(map(gdviz.Run, ("momentum", "ista", "frank_wolfe")))
    settings = {"constraint": constraint, "penalize_intercept": held, "start": (2, 2, 2)}
    check(gdviz.from_arrays(*data(), runs=runs, steps=10, **settings))


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(("degree", "standardize"), [(1, False), (1, True), (3, False), (2, True)])
def test_features_and_the_split(check, degree, standardize, intercept):
    settings = {"degree": degree, "standardize": standardize, "intercept": intercept}
    check(scene_for("gd", steps=10, shrink=0.01, test_fraction=0.3, split_seed=4, **settings))


@pytest.mark.parametrize("formula", ["(1-x)^2 + 100(y-x^2)^2", "abs(x) + sin(3x)", "sqrt(x)"])
def test_formulas(check, formula):
    solvers = ("gd", "adam", "newton") if "y" in formula else ("gd", "adam")
    start = (0.5, 1.0) if "y" in formula else (0.5,)
    runs = tuple(map(gdviz.Run, solvers))
    check(gdviz.Scene(gdviz.Function(formula), start=start, runs=runs, steps=12))


def test_runs_that_end_early_and_no_data(check):
    runs = gdviz.Run("newton"), gdviz.Run("gd", step_size=1e30)
    text = check(gdviz.from_arrays(*data(), runs=runs))
    assert "1 step: converged" in text and "diverged" in text
    check(gdviz.from_arrays(np.empty((0, 2)), [], loss="squared"))


def test_it_holds_the_solvers_own_lines_once_and_nothing_that_is_not_used(check):
    runs = gdviz.Run(step_size=0.1), gdviz.Run(step_size=0.2)
    text = check(gdviz.from_arrays(*data("logistic", count=6), runs=runs, steps=5))
    assert text.count("def gd(f, w, *, shrink=0.0):") == 1
    assert "    w_next = w - f.step_size(w, g) * g\n" in text
    assert len([line for line in text.splitlines() if line]) < 125
    assert not any(word in text for word in ("Batches", "hessian", "prox(", "note", "-> "))


@pytest.mark.parametrize("solver", BUILT_IN)
@pytest.mark.parametrize(
    "problem",
    [
        gdviz.Function("x^2 + xy + 3y^2"),
        gdviz.Function("(x-2)^2 + xy + y^2", gdviz.Box(-1, 1)),
        gdviz.Function("(x-2)^4", gdviz.Ball(1)),
        gdviz.Fit(gdviz.Dataset(*classes()), "softmax", l2=0.1, standardize=True),
        gdviz.Fit(gdviz.Dataset(*classes()), "softmax", constraint=gdviz.L1Ball(1)),
        gdviz.Fit(gdviz.Dataset(*classes()), "softmax", model=gdviz.Network((3, 2))),
        gdviz.Fit(
            gdviz.Dataset(*data()), "huber", intercept=False, model=gdviz.Network((3,), "relu")
        ),
    ],
)
def test_every_accepted_pairing(check, problem, solver):
    if reason := objection(problem, run := gdviz.Run(solver)):
        with pytest.raises(gdviz.InputError, match=re.escape(reason)):
            gdviz.Scene(problem, runs=(run,))
    else:
        start = np.linspace(0.7, -0.4, problem.objective().dimension) ** 3
        check(gdviz.Scene(problem, start=start, runs=(run,), steps=3))


@pytest.mark.parametrize("solvers", [["ista"], ["gd"], ["ista", "gd"]])
def test_only_runs_that_need_it_are_projected(check, solvers):
    runs = tuple(map(gdviz.Run, solvers))
    text = check(gdviz.Scene(gdviz.Function("(x-3)^2", gdviz.Ball(1)), runs=runs, steps=5))
    assert "w = w\n" not in text
    assert ("w = project(w)" in text) == ("gd" in solvers)


def test_a_runs_own_start_clipping_and_warm_up(check):
    runs = gdviz.Run("adam", clip=0.1, warmup=4, start=(1, 2, 3)), gdviz.Run("sgd", clip=0.2)
    check(gdviz.from_arrays(*data(), runs=runs, steps=8))


def test_large_data_goes_to_the_foot_and_the_script_stands_alone(check, tmp_path):
    text = check(gdviz.from_arrays(*data(count=900), steps=5))
    assert text.count("\n#| ") == 900
    code = "import runpy, sys; sys.modules['gdviz'] = None; runpy.run_path('script.py')"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout.startswith(b"GD: w = [")


def test_users_text_stays_text(check):
    text = 'a"""\nraise SystemExit\r1/0\x00\u2028\\ {w} coding: ascii'
    names = {"features": (text, "#| 1"), "target": "é'"}
    script = check(gdviz.from_arrays(*data(), title=text, label=text, steps=2, **names))
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(ast.parse(script)))


LONGEST = 0.5


def clipped(g, most=LONGEST):
    return g * min(1, most / norm(g))


def downhill(oracle, at):
    return clipped(oracle.gradient(at))


class TestOwnSolver:
    @pytest.fixture(autouse=True)
    def registry_restored(self):
        yield
        SOLVERS.pop("own", None)

    def test_its_helpers_imports_and_constants_come_along(self, check):
        memory = np.array([0.5, 0.6, 0.7])

        @gdviz.solver("Own\n1/0")
        def own(oracle, w, m=0.0, *, scale=2.0, n=0.5):
            n *= 2
            gradient = downhill(oracle, w)
            m = memory * m + gradient
            w -= oracle.step_size(w, m) * m * scale / sqrt(oracle.r + n)
            return w, m

        check(scene_for("own", batch_size=3, scale=1.5, n=0.75, step_rule="cosine", steps=12))

    def test_one_that_cannot_be_copied_is_refused(self, tmp_path):
        rng = np.random.default_rng(0)

        @gdviz.solver("Own")
        def own(f, w):
            return w + rng.normal(size=3)

        with pytest.raises(gdviz.InputError, match="uses a Generator"):
            write_script(tmp_path / "script.py", scene_for("own", steps=2))
        assert not list(tmp_path.iterdir())
