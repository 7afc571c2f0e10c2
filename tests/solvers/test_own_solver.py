"""Solvers that users register."""

import re
from pathlib import Path

import numpy as np
import pytest

import gdviz
from gdviz.solvers.contract import SOLVERS
from gdviz.solvers.sampling import SAMPLINGS
from gdviz.solvers.step_rules import STEP_RULES
from gdviz.theory.arithmetic import worked_step
from tests.solvers.problems import BUILT_IN, records, scene_for

MANUAL = (Path(__file__).parents[2] / "docs" / "solvers.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def registry_restored():
    before = set(SOLVERS)
    yield
    for name in SOLVERS.keys() - before:
        del SOLVERS[name]


def test_the_manual_lists_everything():
    assert [
        name for name in (*BUILT_IN, *STEP_RULES, *SAMPLINGS) if f"`{name}`" not in MANUAL
    ] == []


def test_the_example_in_the_manual_runs():
    names = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], names)
    assert names["result"].runs[0].w[-1] == pytest.approx([0, 0], abs=0.1)
    lines = worked_step(records(names["scene"])[1][0])
    assert [(line.name, line.result) for line in lines] == [
        ("m", "(−1.2, 4)"),
        ("α", "0.05"),
        ("w⁽¹⁾", "(−2.95, 0.95)"),
    ]


def test_a_solver_with_no_rule_may_work_in_place_and_gets_a_generic_line():
    @gdviz.solver("Halving")
    def halving(f, w):
        w *= 0.5
        return w

    trace, steps = records(scene_for("halving", start=(4, -2, 1), steps=2))
    assert np.array_equal(trace.w, [[4, -2, 1], [2, -1, 0.5], [1, -0.5, 0.25]])
    (line,) = worked_step(steps[0])
    assert (line.numbers, line.result) == ("(4, −2, 1) + (−2, 1, −0.5)", "(2, −1, 0.5)")


@pytest.mark.parametrize(
    "arithmetic", ["w_next = mystery * w", "w_next = w.T", "w_next = w @ 2 @ f(w)"]
)
def test_arithmetic_that_cannot_be_followed_still_gives_the_result(arithmetic):
    @gdviz.solver("Odd", rule=[gdviz.Equation("w", arithmetic)])
    def odd(f, w):
        return w / 2

    step = records(scene_for("odd", start=(4, -2, 1), steps=1))[1][0]
    assert worked_step(step)[0].result == "(2, −1, 0.5)"


def test_mistakes_in_a_definition_are_named():
    with pytest.raises(gdviz.InputError, match="name = expression"):
        gdviz.Equation("w", "w - g")
    with pytest.raises(gdviz.InputError, match="built-in"):

        @gdviz.solver("Mine")
        def gd(f, w):
            return w

    @gdviz.solver("Broken")
    def broken(f, w):
        return w[7]

    with pytest.raises(gdviz.InputError, match="`broken` failed at step 0"):
        gdviz.run(scene_for("broken"))
