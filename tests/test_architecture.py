"""The manual's example of a new model does what the manual says."""

import runpy

import numpy as np
import pytest

import gdviz
from gdviz.files.script import write_script
from gdviz.scene import problems
from tests.test_docs import examples


@pytest.fixture
def scene(tmp_path, monkeypatch):
    """A scene whose linear model is swapped for the example, with automatic step sizes."""
    (path := tmp_path / "squared.py").write_text(examples("architecture.md", "python")[0])
    model = runpy.run_path(str(path), run_name="gdviz.models.squared")["SquaredModel"]((1, 1), True)
    monkeypatch.setattr(problems, "_built", lambda *shape: model)
    x, runs = np.linspace(-1, 1, 9), (gdviz.Run("gd"), gdviz.Run("adam"), gdviz.Run("sgd"))
    return gdviz.from_arrays(x, (1 + 2 * x) ** 2, runs=runs, steps=500)


def test_the_example_model_trains_and_has_the_right_hessian(scene):
    for run in gdviz.run(scene).runs:
        assert run.w[-1] == pytest.approx([1, 2], abs=0.01)
    fit, w = scene.problem.objective(), np.array([0.3, -0.7])
    bends = [(fit.gradient(w + d) - fit.gradient(w - d)) / 2e-6 for d in 1e-6 * np.eye(2)]
    assert fit.hessian(w) == pytest.approx(np.array(bends), rel=1e-6)


def test_the_example_model_is_exported(scene, tmp_path):
    scene = scene.replace(runs=(gdviz.Run("gd"), gdviz.Run("newton")), start=(0.8, 1.5), steps=4)
    write_script(path := tmp_path / "script.py", scene)
    with np.errstate():
        traces = runpy.run_path(str(path))["traces"]
    for w, run in zip(traces.values(), gdviz.run(scene).runs, strict=True):
        assert w == pytest.approx(run.w)
