"""A long run of a big network keeps few of its iterates, and still gives any of them."""

import tracemalloc

import numpy as np
import pytest

import gdviz
from gdviz.engine import plan as plans
from tests.solvers.problems import data, trace_of


def network_scene(hidden, steps, **run):
    fit = gdviz.Fit(gdviz.Dataset(*data("logistic")), model=gdviz.Network(hidden))
    return gdviz.Scene(fit, steps=steps, runs=(gdviz.Run(**run),))


@pytest.mark.parametrize(
    "run", [{"solver": "adam", "batch_size": 4}, {"step_rule": "barzilai_borwein"}]
)
def test_a_thinned_trace_reads_as_the_whole_one(monkeypatch, run):
    scene = network_scene((3,), 700, **run)
    whole = trace_of(scene)
    monkeypatch.setattr(plans, "_MOST_KEPT", 0)
    thin = trace_of(scene)
    assert thin.plan.thinned and thin.w.shape == whole.w.shape
    for chosen in (
        -1,
        333,
        [700, 5, 431, 431],
        slice(None),
        slice(-9, None, 2),
        (555, 2),
        slice(0),
    ):
        assert np.array_equal(thin.w[chosen], whole.w[chosen])
    assert thin.losses() == pytest.approx(whole.losses(), rel=1e-12)
    assert gdviz.run(scene).as_json()["runs"][0]["w"] == whole.w.tolist()


def test_the_steps_that_are_shown_need_no_replay(monkeypatch):
    monkeypatch.setattr(plans, "_MOST_KEPT", 0)
    trace = trace_of(network_scene((3,), 3001))
    monkeypatch.setattr(trace.bookmarks, "before", None)
    shown = [trace.step_at(time, "steps") for time in range(3002)]
    assert all(0.96 * time <= step <= time for time, step in enumerate(shown))
    assert shown[:65] == list(range(65)) and shown[-1] == 3001
    assert len(trace.w[shown]) and len(trace.w[trace.sampled(400)]) > 150


def test_memory_does_not_follow_the_steps():
    scene = network_scene((64, 64, 64), 4000, solver="sgd")
    tracemalloc.start()
    try:
        trace = trace_of(scene)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert trace.steps == 4000 and peak < 8 * np.prod(trace.w.shape) / 3
