"""What can be drawn beside a run: other seeds, its running average, and a ghost of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices, blocks
from gdviz.engine.descent import Descent
from gdviz.engine.measures import MEASURES, measured
from gdviz.engine.plan import RunPlan
from gdviz.engine.trace import Trace
from gdviz.live.curves import affordable_steps
from gdviz.scene.scene import Scene
from gdviz.scene.view import Ghost, Measure

SEEDS = 24


@dataclass(frozen=True, eq=False)
class Cloud:
    """The same run under other seeds."""

    steps: Indices
    w: Array  # by seed, then by step
    band: Array  # the 10th and 90th percentiles of the measure, by step


@dataclass(frozen=True, eq=False)
class Average:
    """The mean of all iterates so far (Polyak and Ruppert)."""

    steps: Indices
    w: Array
    values: Array


def clouds(scene: Scene, plan: RunPlan, measure: Measure) -> Iterator[Cloud]:
    steps = affordable_steps(plan, plan.steps, 300)
    paths, values = [], []
    for other in range(1, SEEDS + 1):
        reseeded = scene.replace(seed=(scene.seed + other) % 2**63)
        trace = Descent(RunPlan(reseeded, plan.run, plan.analysis)).finish()
        paths.append(trace.w[np.minimum(steps, trace.steps)])
        values.append(measured(measure, plan.analysis, paths[-1]))
        if other in (4, 12, SEEDS):
            band = np.quantile(values, [0.1, 0.9], axis=0, method="nearest")
            yield Cloud(steps, np.array(paths), band)


def average(trace: Trace, measure: Measure) -> Average:
    steps = affordable_steps(trace.plan, trace.steps)
    means, total = np.empty((len(steps), trace.w.shape[1])), np.zeros(trace.w.shape[1])
    with np.errstate(all="ignore"):
        for rows in blocks(len(trace.w), 500_000 // len(total)):
            sums = total + np.cumsum(trace.w[rows], axis=0)
            here = (rows.start <= steps) & (steps < rows.stop)
            means[here], total = sums[steps[here] - rows.start] / (steps[here, None] + 1), sums[-1]
    return Average(steps, means, measured(measure, trace.plan.analysis, means))


def ghost(trace: Trace, label: str, color: int) -> Ghost:
    plan = trace.plan
    steps = affordable_steps(plan, trace.steps, 400)
    steps = steps[np.abs(trace.w[steps]).max(axis=1) <= 1e300]
    curves = {measure: measured(measure, plan.analysis, trace.w[steps]) for measure in MEASURES}
    best = plan.analysis.infimum
    curves["gap"] = curves["gap"] - (np.nan if best is None else best)
    kept = tuple(
        (measure, tuple(float(v) if np.isfinite(v) else None for v in values))
        for measure, values in curves.items()
        if np.isfinite(values).any()
    )
    examples = plan.pace.examples_after(steps).tolist()
    return Ghost(label, color, steps.tolist(), examples, trace.w[steps].tolist(), kept)
