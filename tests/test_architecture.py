"""The manual's example of a new model does what the manual says."""

import numpy as np
import pytest

import gdviz
from gdviz.analysis.facts import Analysis
from gdviz.engine.descent import Descent
from gdviz.engine.plan import RunPlan
from gdviz.objectives.fit import FitObjective
from tests.test_docs import examples


def test_the_example_model_trains_and_has_the_right_hessian():
    exec(examples("architecture.md", "python")[0], names := {})
    x = np.linspace(-1, 1, 9)
    scene = gdviz.from_arrays(x, (1 + 2 * x) ** 2, step_size=0.05, steps=2000)
    linear = scene.problem.objective()
    fit = FitObjective(linear.train, names["SquaredModel"]((1, 1), True), linear.loss, linear.scale)
    run = scene.runs[0].replace(start=fit.model.start(0))
    assert Descent(RunPlan(scene, run, Analysis(fit))).finish().w[-1] == pytest.approx([1, 2])
    w = np.array([0.3, -0.7])
    bends = [(fit.gradient(w + d) - fit.gradient(w - d)) / 2e-6 for d in 1e-6 * np.eye(2)]
    assert fit.hessian(w) == pytest.approx(np.array(bends), rel=1e-6)
