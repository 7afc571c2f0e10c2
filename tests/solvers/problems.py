"""Small seeded problems, and a scene on which any solver is allowed."""

import numpy as np

import gdviz
from gdviz.engine.replay import Replay
from gdviz.objectives.losses import LOSSES
from gdviz.solvers.contract import SOLVERS

BUILT_IN = [name for name, solver in SOLVERS.items() if solver.built_in]


def data(loss="squared", seed=0, count=24, width=2):
    """Noisy enough that the classes overlap."""
    if LOSSES[loss].multiclass:
        return classes(seed, count, width)
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, width))
    score = 0.5 + x @ np.resize([1.0, -2.0], width)
    if not LOSSES[loss].on_margin:
        return x, score + 0.3 * rng.normal(size=count)
    y = np.sign(score + rng.normal(size=count))
    x[:2], y[:2] = x[2:4], -y[2:4]
    return x, y


def classes(seed=0, count=30, width=2, kinds=3):
    """Overlapping clouds, labelled from 0."""
    rng = np.random.default_rng(seed)
    y = np.arange(count) % kinds
    return rng.normal(size=(kinds, width))[y] + 1.5 * rng.normal(size=(count, width)), y


def scene_for(solver, loss="logistic", seed=0, xy=None, **settings):
    if solver == "frank_wolfe":
        settings.setdefault("constraint", gdviz.Ball(1.0))
    return gdviz.from_arrays(*xy or data(loss, seed), loss=loss, solver=solver, **settings)


def trace_of(scene):
    return gdviz.run(scene).runs[0].trace


def records(scene):
    trace = trace_of(scene)
    replay = Replay(trace.plan)
    return trace, [replay.record(trace, r) for r in range(trace.steps)]
