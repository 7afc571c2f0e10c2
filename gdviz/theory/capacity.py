"""Training and test error as a model is given more or less freedom: by λ, degree or width."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array
from gdviz.common.errors import InputError
from gdviz.common.limits import MAX_DEGREE
from gdviz.engine.descent import Descent
from gdviz.engine.plan import RunPlan
from gdviz.engine.scores import ClassScores, RegressionScores, scores
from gdviz.scene.edits import with_problem
from gdviz.scene.problems import Fit
from gdviz.scene.scene import Scene

_PENALTIES = [float(f"{value:.2g}") for value in np.logspace(-6, 1, 15)]
_WIDTHS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]
_LABELS = {
    "l2": "L2 penalty λ",
    "l1": "L1 penalty λ",
    "degree": "degree",
    "width": "units in each layer",
}


@dataclass(frozen=True, eq=False)
class Errors:
    """The share of points that are wrong, or the RMSE. NaN is still to come, or blew up."""

    setting: str
    values: Array
    train: Array
    test: Array | None
    by_run: int  # how many are at the run's end; the others are at the minimiser
    done: bool


def capacities(scene: Scene) -> dict[str, str]:
    """The settings that the error can be swept against, with their labels."""
    if not (fit := scene.fit):
        return {}
    names = "l2", *["l1"] * bool(fit.l1), "width" if fit.network else "degree"
    return {name: _LABELS[name] for name in names}


def capacity_of(fit: Fit, setting: str) -> float:
    return max(fit.network.hidden) if fit.network and setting == "width" else getattr(fit, setting)


def with_capacity(scene: Scene, setting: str, value: float) -> Scene:
    if setting == "width" and scene.fit and (network := scene.fit.network):
        hidden = (int(value),) * len(network.hidden)
        return with_problem(scene, model=network.replace(hidden=hidden))
    return with_problem(scene, **{setting: int(value) if setting == "degree" else value})


def errors_key(scene: Scene, setting: str) -> object:
    """All that `errors` depends on. What it sweeps is left out, so loading a value keeps it."""
    plain = with_capacity(scene, setting, 1 if setting in ("degree", "width") else 0.0)
    budget = scene.steps, scene.clock, scene.tolerance, scene.seed
    return setting, plain.problem, plain.runs[scene.selected].computation, plain.start, budget


def errors(scene: Scene, setting: str) -> Iterator[Errors]:
    """Of the minimiser where there is one, and otherwise of the selected run's last iterate."""
    fit, index = scene.fit, scene.selected
    assert fit
    degrees = range(1, min(max(12, fit.degree + 3), MAX_DEGREE) + 1)
    scenes = {}
    for value in {"width": _WIDTHS, "degree": degrees}.get(setting, _PENALTIES):
        try:
            scenes[value] = with_capacity(scene, setting, value)
        except InputError:  # past a limit
            break
    found, by_run = np.full((2, len(scenes)), np.nan), 0
    for place, varied in enumerate(scenes.values()):
        analysis = Analysis(varied.problem.objective())
        if (w := analysis.minimizer if analysis.objective.convex else None) is None:
            trace = Descent(RunPlan(varied, varied.runs[index], analysis)).finish()
            w, by_run = None if trace.status == "diverged" else trace.w[-1], by_run + 1
        if w is not None and (scored := scores(analysis.objective.fit, w)):
            found[:, place] = _error(scored.train), _error(scored.test)
        train, test = found.copy()
        tested, done = fit.objective().train.test_count, place == len(scenes) - 1
        yield Errors(setting, np.array(list(scenes)), train, test if tested else None, by_run, done)


def _error(scored: ClassScores | RegressionScores | None) -> float:
    if isinstance(scored, ClassScores):
        return 1 - scored.accuracy
    return scored.rmse if scored else np.nan
