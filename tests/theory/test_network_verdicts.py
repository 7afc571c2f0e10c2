"""Verdicts on softmax and on networks."""

import numpy as np
import pytest

import gdviz
from gdviz.data.dataset import Dataset
from gdviz.data.generators import Recipe

XOR = Dataset([[-1, -1], [1, 1], [-1, 1], [1, -1]], [1, 1, -1, -1])
CIRCLES = Recipe("circles", size=40).generate()


def network(data, *model, solver="gd", step_size=0.5, steps=300, **settings):
    problem = gdviz.Fit(data, model=gdviz.Network(*model))
    run = gdviz.Run(solver, step_size=step_size)
    return gdviz.Scene(problem, runs=(run,), steps=steps, **settings)


# Of three ReLUs, the last two start switched off on every point.
DEAD = (0, 1, 1, -3, 1, -1, -3, -1, 1, 0, 0.5, 0.5, -0.5)
CASES = {
    "symmetric": (network(XOR, (4,), "tanh", 0), "start alike", "Random start"),
    "too small": (network(CIRCLES, (1,), "tanh"), "but 8 units do", "More units"),
    "dead": (network(XOR, (3,), "relu", start=DEAD, steps=2000), "2 of its 3", "Leaky ReLU"),
    "vanishing": (network(CIRCLES, (6,) * 5, "sigmoid", step_size=0.1), "vanishes", "Use ReLU"),
}


@pytest.mark.parametrize("name", CASES)
def test_what_holds_a_network_back_is_named_and_cured(name):
    scene, words, label = CASES[name]
    run = gdviz.run(scene).runs[0]
    assert words in run.verdict.text and not run.verdict.healthy
    assert "minim" not in run.verdict.full_text
    remedy = run.verdict.remedies[0]
    assert remedy.label == label
    assert gdviz.run(remedy.apply(scene)).runs[0].loss[-1] < run.loss[-1] / 2


@pytest.mark.parametrize("solver", ["gd", "adam"])
@pytest.mark.parametrize(("units", "too_small"), [(1, True), (8, False)])
def test_width_is_judged_fairly_on_noisy_targets(solver, units, too_small):
    fit = gdviz.Fit(Recipe("sine", 100).generate(), "squared", model=gdviz.Network((units,)))
    verdict = gdviz.run(gdviz.Scene(fit, runs=(gdviz.Run(solver),), steps=300)).runs[0].verdict
    assert (verdict.headline == "Too small to fit.") == too_small


def test_a_network_with_no_mistakes_fits_the_data():
    verdict = gdviz.run(network(XOR, (4,), "tanh")).runs[0].verdict
    assert verdict.headline == "Fits the data." and "minim" not in verdict.text


@pytest.mark.parametrize(
    ("centres", "settings", "words"),
    [
        ([0, 0.5, 1], {}, "reached the minimum"),
        ([0, 0.5, 20], {}, "Partly separable"),
        ([0, 20, 40], {}, "Separable"),
        ([0, 20, 40], {"l2": 0.1}, "reached the minimum"),
        ([500, 500.5, 501], {"standardize": False}, "unscaled"),
    ],
)
def test_softmax(centres, settings, words):
    y = np.arange(30) % 3
    x = np.random.default_rng(0).normal(size=30) + np.take(centres, y)
    problem = gdviz.Fit(Dataset(x[:, None], y), "softmax", **{"standardize": True} | settings)
    text = gdviz.run(gdviz.Scene(problem, steps=1000)).runs[0].verdict.full_text
    assert words in text and "collinear" not in text


@pytest.mark.parametrize("solver", ["gd", "sgd", "adam"])
def test_a_symmetric_start_is_named_even_if_the_run_bounces(solver):
    verdict = gdviz.run(network(CIRCLES, (4, 4), "tanh", 0, solver=solver)).runs[0].verdict
    assert verdict.headline == "Symmetric start." and verdict.remedies[0].label == "Random start"


@pytest.mark.parametrize(
    ("scene", "headline"),
    [
        (network(XOR, (1,), "relu", start=(-3, 1, 1, 0.5, 1)), "Dead units."),
        (network(CIRCLES, (6,), "identity"), "Only linear."),
        (network(CIRCLES, (4, 4, 4), "tanh", 0.02), "A poor start."),
    ],
)
def test_other_headlines(scene, headline):
    assert gdviz.run(scene).runs[0].verdict.headline == headline


def test_the_step_from_which_it_fits_is_exact():
    run = gdviz.run(scene := network(XOR, (4,), "tanh", step_size=0.1)).runs[0]
    wrong = [r for r, w in enumerate(run.w) if scene.problem.objective().mistakes(w, XOR).any()]
    assert f"right from step {max(wrong) + 1}." in run.verdict.text
