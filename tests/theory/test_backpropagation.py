"""The sums that follow one example, checked on a calculator and against finite differences."""

import math
import re

import numpy as np
import pytest

import gdviz
from gdviz.engine.units import idle_units
from gdviz.models.activations import ACTIVATIONS
from gdviz.objectives.losses import LOSSES
from gdviz.theory.arithmetic import worked_step
from gdviz.theory.backpropagation import Backpropagation, Edge
from gdviz.theory.contributions import contributions
from tests.solvers.problems import records

KEYS = {name: getattr(math, name) for name in ("tanh", "exp", "log")} | {"sign": np.sign}
TYPED = str.maketrans({"−": "-", "·": "*", ";": ",", "²": "**2", "³": "**3"})


def calculator(text):
    return eval(text.translate(TYPED), KEYS.copy())


def problem(loss, model, seed=0, width=2, **settings):
    random = np.random.default_rng(seed)
    y = np.arange(6) % 3 if loss == "softmax" else np.resize([1, -1], 6)
    return gdviz.Fit(
        gdviz.Dataset(random.normal(size=(6, width)), y), loss, model=model, **settings
    )


CASES = [
    *((loss, gdviz.Network((3, 2)), {}) for loss in LOSSES),
    *(("logistic", gdviz.Network((2, 3), name), {}) for name in ACTIVATIONS),
    ("softmax", gdviz.Linear(), {}),
    ("softmax", gdviz.Network((12,), "relu"), {"width": 11, "standardize": True}),
    ("squared", gdviz.Network((2, 2)), {"intercept": False, "degree": 2}),
]


@pytest.mark.parametrize(("loss", "model", "settings"), CASES)
def test_a_calculator_gets_every_result_and_the_last_is_the_gradient(loss, model, settings):
    fit = problem(loss, model, **settings).objective()
    w = np.random.default_rng(1).normal(size=fit.dimension)
    for j in range(0, fit.dimension, 1 + fit.dimension // 25):
        row, edge = j % 6, Edge.of(fit.model, j)
        example = Backpropagation(fit, w, row)
        sums = [*example.forward(edge), *example.back(edge)]
        for line in filter(lambda line: line.numbers, sums):
            found, result = calculator(line.numbers), calculator(line.result)
            assert float(f"{found:.4g}") == pytest.approx(result, abs=1e-9), line.name
        nudged = w + np.outer([1e-6, -1e-6], np.arange(len(w)) == j)
        up, down = fit.loss_sum(nudged, np.array([row]))
        assert edge.place(fit.model) == j
        assert calculator(sums[-1].result) == pytest.approx((up - down) / 2e-6, rel=1e-3, abs=1e-8)


def test_huge_scores_stay_within_a_calculator():
    example = Backpropagation(
        problem("softmax", gdviz.Linear()).objective(), 900.0 * np.arange(9), 0
    )
    *_, loss = sums = list(example.forward(Edge(1, 0, 0)))
    assert all(math.isfinite(calculator(line.numbers)) for line in sums if line.numbers)
    assert calculator(loss.numbers) == pytest.approx(example.loss, rel=1e-3) and example.loss > 800


@pytest.mark.parametrize("model", [gdviz.Linear(), gdviz.Network((3,))])
def test_a_clipped_and_warming_step_adds_up(model):
    run = gdviz.Run("gd", step_size=0.5, clip=0.01, warmup=4, batch_size=4)
    record = records(gdviz.Scene(problem("softmax", model), runs=(run,), steps=3))[1][1]
    move = record.quantities["w"] - record.quantities["w_next"]
    assert np.linalg.norm(move) == pytest.approx(0.5 * 2 / 4 * 0.01)
    assert contributions(record).terms.sum(axis=0) == pytest.approx(move / 0.25)
    clipping = worked_step(record)[0]
    first = re.sub(r"^\(([^,]*),.*?…\)", r"\1", clipping.numbers)
    assert calculator(first) == pytest.approx(move[0] / 0.25, rel=1e-3)


@pytest.mark.parametrize(
    ("activation", "idle"),
    [("relu", [0, 1, 0]), ("leaky_relu", [0, 0, 0]), ("tanh", [0, 1, 1]), ("sigmoid", [0, 1, 1])],
)
def test_a_unit_is_idle_only_if_it_is_flat_at_every_point(activation, idle):
    data = gdviz.Dataset([[-1.0], [0.0], [1.0]], [1, -1, 1])
    fit = gdviz.Fit(data, model=gdviz.Network((3,), activation)).objective()
    w = np.array([0, 20, -9, 1, 9, 1, 0, 1, 1, 1.0])
    assert idle_units(fit, w)[0].tolist() == idle
