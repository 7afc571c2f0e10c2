"""A student with a calculator gets the numbers that "This step" shows."""

import re

import numpy as np
import pytest
import ziamath

import gdviz
from gdviz.solvers.contract import SOLVERS
from gdviz.solvers.step_rules import STEP_RULES
from gdviz.theory.arithmetic import worked_step
from gdviz.theory.contributions import contributions
from tests.solvers.problems import BUILT_IN, data, records, scene_for

FROM_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
NUMBER = r"-?[\d.]+(?:e-?\d+)?"


class Dot:
    """A vector as printed, for which · is the inner product and ⊙ goes entry by entry."""

    def __init__(self, value):
        self.value = np.asarray(getattr(value, "value", value), dtype=float)


def lifted(operation):
    return lambda *arguments: Dot(operation(*(Dot(a).value for a in arguments)))


for method, operation in {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.dot,
    "matmul": np.multiply,
    "truediv": np.divide,
    "pow": np.power,
}.items():
    setattr(Dot, f"__{method}__", lifted(operation))
    setattr(Dot, f"__r{method}__", lambda a, b, operation=operation: lifted(operation)(b, a))


def calculator(text, fit):
    """Works a line out from its printed characters alone."""
    text = text.replace("−", "-").replace("·", "*").replace("⊙", "@").replace("^", "**")
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda m: "**" + m[0].translate(FROM_SUPERSCRIPTS), text)
    text = re.sub(rf"\(({NUMBER}(?:, {NUMBER})+)\)", r"([\1])", text)
    text = re.sub(
        r"\[(\(\[.*?\]\))\]", lambda m: f"([[{m[1][2:-2]}]])".replace("]), ([", "], ["), text
    )
    text = text.replace("([", "(Dot([").replace("])", "]))").replace(";", ",")
    text = re.sub(r"√(\d+)", r"sqrt(\1)", text).replace("√", "sqrt").replace("π", "pi")
    text = re.sub("‖(.*)‖", r"norm(\1)", re.sub(r"^(.*)⁺", r"pinv(\1)", text))
    functions = {
        "sqrt": np.sqrt,
        "cos": np.cos,
        "max": np.maximum,
        "norm": np.linalg.norm,
        "pinv": np.linalg.pinv,
        "soft": lambda p, t: p - np.clip(p, -t, t),
        "project": lambda w: fit.project(w) if w.ndim else fit.constraint.project(w),
    }
    names = {name: lifted(function) for name, function in functions.items()}
    return Dot(eval(text, {"Dot": Dot, "pi": np.pi, **names})).value


def half_a_last_digit(values):
    return 0.5001e-3 * 10 ** np.floor(np.log10(np.abs(values) + 1e-300)) + 1e-9


BOX = gdviz.Box(-0.4, 0.3)
VARIANTS = [
    *({"solver": name} for name in BUILT_IN),
    *({"solver": "gd", "step_rule": rule, "step_size": 9.0} for rule in STEP_RULES),
    *({"solver": name, "l1": 0.05, "constraint": BOX} for name in ("adam", "fista", "coordinate")),
    {"solver": "frank_wolfe", "penalize_intercept": True},
    {"solver": "minibatch", "shrink": 0.1, "reduction": "sum", "constraint": gdviz.Ball(0.5)},
    {"solver": "saga", "batch_size": 3, "l1": 0.5, "reduction": "sum"},
    {"solver": "perceptron", "step_rule": "inverse"},
    {"solver": "adamw", "step_rule": "cosine"},
]


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
@pytest.mark.parametrize("seed", [0, 1])
def test_the_printed_numbers_give_the_next_iterate(settings, seed):
    trace, steps = records(scene_for(seed=seed, steps=6, tolerance=0, l2=0.1, **settings))
    fit = trace.plan.objective
    for record in steps:
        lines = worked_step(record)
        for line in lines:
            if line.numbers and "argmin" not in line.numbers:
                found, shown = calculator(line.numbers, fit), calculator(line.result, fit)
                assert (np.abs(found - shown) <= half_a_last_digit(shown)).all(), line
        expected = trace.w[record.r + 1]
        if settings["solver"] == "coordinate":
            expected = expected[record.r % 3]
        assert calculator(lines[-1].result, fit) == pytest.approx(expected, rel=5.01e-4)
        assert sum(bool(line.numbers) for line in lines) or settings["solver"] == "perceptron"


def test_one_step_reads_as_on_the_blackboard():
    scene = gdviz.from_arrays([[1], [2]], [1, -1], intercept=False, step_size=0.1, steps=1)
    (line,) = worked_step(records(scene)[1][0])
    assert (line.name, line.numbers, line.result) == ("w⁽¹⁾", "0 − 0.1 · 0.25", "−0.025")


def test_sgd_on_summed_squares_reads_as_the_lms_rule():
    settings = {"loss": "squared", "reduction": "sum", "solver": "sgd", "step_size": 0.1}
    scene = gdviz.from_arrays([[2]], [3], intercept=False, start=[0.5], steps=1, **settings)
    (line,) = worked_step(records(scene)[1][0])
    assert (line.numbers, line.result) == ("0.5 + 0.1 · (3 − 0.5 · 2) · 2", "0.9")


def test_more_digits_are_shown_where_they_cancel():
    run = gdviz.Run(step_size=0.5)
    scene = gdviz.Scene(gdviz.Function("(x - 0.001)^2"), start=(1.2345678,), steps=1, runs=(run,))
    (line,) = worked_step(records(scene)[1][0])
    assert (line.numbers, line.result) == ("1.23457 − 0.5 · 2.46714", "0.001")


@pytest.mark.parametrize("solver", ["adam", "newton", "bfgs", "perceptron"])
def test_long_vectors_are_cut_short(solver):
    scene = scene_for(solver, xy=data("logistic", count=200, width=40), steps=2)
    lines = worked_step(records(scene)[1][1])
    assert max(len(line.numbers) for line in lines) < 250
    assert lines[-1].result.endswith(", …)")


def test_every_rule_typesets():
    sources = {line.latex for name in BUILT_IN for line in SOLVERS[name].rule}
    for settings in VARIANTS:
        sources.update(
            line.latex for line in worked_step(records(scene_for(steps=1, **settings))[1][0])
        )
    for source in sources:
        mathml = ziamath.zmath.tex2mml(source)
        assert "\\" not in mathml, source
        assert ziamath.Latex(source).getsize()[0] > 0


@pytest.mark.parametrize("solver", ["gd", "minibatch", "nesterov", "saga"])
@pytest.mark.parametrize(("loss", "reduction"), [("logistic", "mean"), ("squared", "sum")])
def test_contributions_add_up_to_the_gradient(solver, loss, reduction):
    scene = scene_for(solver, loss, reduction=reduction, test_fraction=0.25, steps=3)
    record = records(scene)[1][2]
    table, (x, y) = contributions(record), data(loss)
    assert table.terms.sum(axis=0) == pytest.approx(record.quantities["g"])
    assert table.shares.sum() == pytest.approx(1)
    assert table.in_batch.sum() == record.plan.pace.batch
    assert not table.terms[~table.in_batch].any()
    at = record.quantities["at"]
    scores, targets = at[0] + x[table.rows] @ at[1:], y[table.rows]
    expected = {"margin": scores * targets, "residual": scores - targets}[table.heading]
    assert table.values == pytest.approx(expected)


def test_the_perceptron_contributes_its_own_update():
    trace, steps = records(scene_for("perceptron", "squared", xy=data("logistic"), steps=8))
    for record, move in zip(steps, np.diff(trace.w, axis=0), strict=True):
        assert -contributions(record).terms.sum(axis=0) == pytest.approx(move)


def test_no_table_for_a_formula_or_much_data():
    for scene in (
        gdviz.Scene(gdviz.Function("x^2"), start=(1,), steps=1),
        scene_for("gd", xy=data("logistic", count=201), steps=1),
    ):
        assert contributions(records(scene)[1][0]) is None


@pytest.mark.parametrize("step_rule", ["constant", "inverse"])
def test_warm_up_and_clipping_are_shown(step_rule):
    settings = {"step_size": 0.6, "step_rule": step_rule, "warmup": 3, "clip": 0.01}
    trace, steps = records(scene_for("gd", steps=4, **settings))
    for record in steps:
        lines, r = worked_step(record), record.r
        assert "clip" in lines[0].latex
        assert any("warmup" in line.latex for line in lines) == (r < 2)
        for line in lines[1:]:
            found = calculator(line.numbers, trace.plan.objective)
            assert found == pytest.approx(calculator(line.result, trace.plan.objective), rel=1e-3)
