"""The final loss of a run over a range of step sizes, and of one other setting."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array, Indices
from gdviz.common.errors import InputError, unknown
from gdviz.common.interrupt import checkpoint
from gdviz.engine.descent import Descent
from gdviz.engine.plan import RunPlan
from gdviz.scene.pace import Pace
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.solvers.scales import Scales
from gdviz.theory.growth import blows_up

MOST_STEPS = 1000  # of one run
_MOST_WORK = 50_000_000  # steps × examples × weights, of one run
_PICTURE_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Sweep:
    step_sizes: Array  # evenly spaced on a log axis
    against: str
    settings: Array  # rising; empty when there is no `against`
    losses: Array  # a row a setting, a column a step size; infinite where the run blows up
    start_loss: float
    steps: int  # the budget of each run, in units of the scene's clock
    done: float  # the share of cells computed; the others copy their nearest


def has_sweep(run: Run) -> bool:
    """Whether the run has a step size to sweep."""
    return run.definition.auto_step is not None and not run.rule.uses_minimum


def sweepable(scene: Scene, index: int) -> dict[str, str]:
    """The settings that can be swept beside the step size, with their labels."""
    run = scene.runs[index]
    if not has_sweep(run):
        return {}
    names = {name: p.label for name, p in run.definition.parameters.items() if p.log is None}
    batches = run.definition.batches == "any" and not run.rule.full_batch
    if batches and scene.problem.objective().examples > 1:
        names["batch_size"] = "batch size"
    return names


def sweep_key(scene: Scene, index: int, against: str = "") -> Hashable:
    """All that a sweep depends on besides the analysis. What it sweeps is left out."""
    run = scene.runs[index].replace(step_size=None, **{against: None} if against else {})
    budget = scene.steps, scene.clock, scene.tolerance
    return run.computation, against, scene.start, scene.seed, budget


def sweep(
    scene: Scene, index: int, analysis: Analysis, against: str = "", size: int = 64
) -> Iterator[Sweep]:
    """Ever finer pictures, of which the last is complete. None unless `has_sweep`."""
    run = scene.runs[index]
    if size < 2:
        raise InputError("a sweep's `size` must be at least 2")
    if against and against not in (choices := sweepable(scene, index)):
        raise unknown("setting to sweep", against, choices)
    if not has_sweep(run):
        return
    budget = _budget(scene, run, analysis, against)
    scene = scene.replace(steps=budget, runs=(run,))
    settings = _settings(scene, analysis, against, size)
    rows = [run.replace(**{against: value}) for value in settings.tolist()] or [run]
    step_sizes = _step_sizes(scene, [rows[0], rows[-1]], analysis, size)
    with np.errstate(all="ignore"):
        start_loss = analysis.objective.value(np.array(scene.start))
    step_sizes.setflags(write=False)
    settings.setflags(write=False)

    losses, nearest = np.empty((len(rows), size)), np.full((len(rows), size), np.inf)
    down, across = np.indices(losses.shape)
    cells, shown_at = _coarse_to_fine(*losses.shape), perf_counter()
    for count, (i, j) in enumerate(cells.tolist(), 1):
        checkpoint(count / len(cells))
        loss = _final_loss(RunPlan(scene, rows[i].replace(step_size=step_sizes[j]), analysis))
        distance = (down - i) ** 2 + (across - j) ** 2
        closer = distance < nearest
        losses[closer], nearest[closer] = loss, distance[closer]
        if count == len(cells) or perf_counter() - shown_at > _PICTURE_SECONDS:
            picture = losses.copy()
            picture.setflags(write=False)
            done = count / len(cells)
            yield Sweep(step_sizes, against, settings, picture, start_loss, budget, done)
            shown_at = perf_counter()


def _final_loss(plan: RunPlan) -> float:
    descent = Descent(plan)
    while descent.trace.status is None:
        checkpoint()
        descent.extend()
    with np.errstate(all="ignore"):
        return np.inf if blows_up(descent.trace) else float(descent.trace.losses([-1])[0])


def _budget(scene: Scene, run: Run, analysis: Analysis, against: str) -> int:
    objective, varies = analysis.objective, against == "batch_size"
    pace = Pace.of(run.replace(batch_size=1) if varies else run, objective.examples)
    rows = objective.examples if varies and scene.clock == "steps" else pace.batch
    if objective.quadratic and pace.batch == objective.examples:
        rows = objective.dimension
    most = int(np.clip(_MOST_WORK // (max(rows, 1) * objective.dimension), 20, MOST_STEPS))
    return min(scene.steps, pace.time_of(most, scene.clock))


def _settings(scene: Scene, analysis: Analysis, against: str, size: int) -> Array:
    if not against:
        return np.empty(0)
    if against == "batch_size":
        largest = analysis.objective.examples
        if scene.clock == "examples":  # a batch beyond the budget would take no step
            largest = max(min(largest, scene.steps), 1)
        return np.unique(np.geomspace(1, largest, size).round())
    parameter = scene.runs[0].definition.parameters[against]
    return np.linspace(parameter.low, parameter.high, size, endpoint=False)


def _step_sizes(scene: Scene, extremes: list[Run], analysis: Analysis, size: int) -> Array:
    """From far too small to far too large, around the automatic steps of the extreme settings."""
    plans = [RunPlan(scene, run.replace(step_size=None), analysis) for run in extremes]
    usual = [plan.step_size for plan in plans]
    for plan in plans if plans[0].solver.inertia else ():
        with np.errstate(all="ignore"):
            scales = Scales(plan.objective, plan.start, plan.pace.batch, plan.steps)
            if 0 < scales.smoothness < np.inf:
                usual.append(1 / scales.smoothness)
    sharp_edge = analysis.objective.quadratic and plans[0].solver.inertia is not None
    low, high = max(usual) / (30 if sharp_edge else 300), max(usual) * (8 if sharp_edge else 100)
    low = min(low, min(usual) / 3)
    return np.geomspace(max(low, 1e-299), min(high, 1e299), size)


def _coarse_to_fine(rows: int, columns: int) -> Indices:
    """Every cell, in an order whose every beginning is spread evenly over the grid."""
    down, across = np.indices((rows, columns)).reshape(2, -1)
    # Interleaving the reversed bits of the two indices gives a dithering order.
    rank = np.zeros(rows * columns, dtype=np.intp)
    for bit in range(max(rows, columns).bit_length()):
        rank = 4 * rank + 2 * ((down ^ across) >> bit & 1) + (down >> bit & 1)
    return np.column_stack([down, across])[np.argsort(rank)]
