"""The final loss of a run over a range of step sizes, and of one other setting."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from gdviz.analysis.curvature import excited_curvatures
from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array, Indices, Mask, read_only
from gdviz.common.errors import InputError, unknown
from gdviz.common.interrupt import checkpoint
from gdviz.engine.ensemble import run_variants
from gdviz.engine.plan import RunPlan
from gdviz.objectives.objective import Objective
from gdviz.scene.pace import Pace
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.solvers.scales import Scales
from gdviz.theory.stability import is_linear_recurrence

MOST_STEPS = 1000  # of one run
BLOWN_UP = 1000  # times the start's loss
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


def sweepable(scene: Scene, index: int) -> dict[str, str]:
    """The settings that can be swept beside the step size, with their labels."""
    run = scene.runs[index]
    if not run.has_step_size:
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
    """Ever finer pictures, of which the last is complete. None without a step size."""
    run = scene.runs[index]
    if size < 2:
        raise InputError("a sweep's `size` must be at least 2")
    if against and against not in (choices := sweepable(scene, index)):
        raise unknown("setting to sweep", against, choices)
    if not run.has_step_size:
        return
    budget = _budget(scene, run, analysis, against)
    scene = scene.replace(steps=budget, runs=(run,))
    settings = read_only(_settings(scene, analysis, against, size))
    rows = [run.replace(**{against: value}) for value in settings.tolist()] or [run]
    step_sizes = read_only(_step_sizes(scene, [rows[0], rows[-1]], analysis, size))
    with np.errstate(all="ignore"):
        start_loss = analysis.objective.value(scene.starting_weights(analysis.objective, run))
    losses, computed = np.empty((len(rows), size)), np.zeros((len(rows), size), dtype=bool)
    shown_at = perf_counter()
    for cells, final in _final_losses(scene, analysis, against, settings, step_sizes):
        losses[*cells.T], computed[*cells.T] = final, True
        checkpoint(done := float(computed.mean()))
        if done == 1 or perf_counter() - shown_at > _PICTURE_SECONDS:
            picture = _filled(losses, computed)
            yield Sweep(step_sizes, against, settings, picture, start_loss, budget, done)
            shown_at = perf_counter()


def _final_losses(
    scene: Scene, analysis: Analysis, against: str, settings: Array, step_sizes: Array
) -> Iterator[tuple[Indices, Array]]:
    """A few cells at a time, coarse ones first, with the loss of each."""
    run = scene.runs[0].replace(step_size=step_sizes[0])
    cells = _coarse_to_fine(max(len(settings), 1), len(step_sizes))
    groups = [(run, cells)]
    if against == "batch_size":  # runs that advance together share their batches
        rows = dict.fromkeys(cells[:, 0].tolist())
        groups = [(run.replace(batch_size=settings[i]), cells[cells[:, 0] == i]) for i in rows]
    for run, group in groups:
        plan, variants = RunPlan(scene, run, analysis), {"step_size": step_sizes[group[:, 1]]}
        if against in run.parameters:
            variants[against] = settings[group[:, 0]]
        with np.errstate(all="ignore"):
            unstable, first = _unstable(plan, variants), plan.objective.value(plan.start)
        for some, w in run_variants(plan, variants, np.array([plan.steps])):
            with np.errstate(all="ignore"):
                losses = plan.objective.values(w[:, 0])
                tame = np.isfinite(losses) & (losses - first <= BLOWN_UP * (abs(first) or 1.0))
            yield group[some], np.where(tame & ~unstable[some], losses, np.inf)


def _unstable(plan: RunPlan, variants: dict[str, Array]) -> Mask:
    """Which of the runs are bound to diverge, even if their loss still falls."""
    objective, run, step_sizes = plan.objective, plan.run, variants["step_size"]
    if not (plan.solver.inertia and is_linear_recurrence(plan)) or run.value_for("shrink"):
        return np.zeros(len(step_sizes), dtype=bool)
    parameters = {name: variants.get(name, value) for name, value in run.parameters.items()}
    steepest = excited_curvatures(objective, plan.start[None]).max(initial=0.0)
    return step_sizes * steepest > plan.solver.inertia(**parameters).edge


def _filled(losses: Array, computed: Mask) -> Array:
    """Each cell still to come takes a computed one's value: from its own row if it can."""
    picture, rows = losses.copy(), np.flatnonzero(computed.any(axis=1))
    for i in np.flatnonzero(~computed.all(axis=1)):
        source = rows[np.abs(rows - i).argmin()]
        known = np.flatnonzero(computed[source])
        nearest = np.abs(known - np.arange(losses.shape[1])[:, None]).argmin(axis=1)
        picture[i] = losses[source, known[nearest]]
    return read_only(picture)


def affordable_steps(plan: RunPlan) -> int:
    """The plan's steps, or as many as each of a great many runs can take."""
    return min(plan.steps, _most_steps(plan.objective, plan.pace.batch, plan.pace.batch))


def _most_steps(objective: Objective, batch: int, rows: int) -> int:
    if objective.quadratic and batch == objective.examples:
        rows = objective.dimension
    return int(np.clip(_MOST_WORK // (max(rows, 1) * objective.dimension), 20, MOST_STEPS))


def _budget(scene: Scene, run: Run, analysis: Analysis, against: str) -> int:
    objective, varies = analysis.objective, against == "batch_size"
    pace = Pace.of(run.replace(batch_size=1) if varies else run, objective.examples)
    rows = objective.examples if varies and scene.clock == "steps" else pace.batch
    return min(scene.steps, pace.time_of(_most_steps(objective, pace.batch, rows), scene.clock))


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
