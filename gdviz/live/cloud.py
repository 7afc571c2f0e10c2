"""A stochastic run repeated under other seeds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.engine.descent import Descent
from gdviz.engine.measures import measured
from gdviz.engine.plan import RunPlan
from gdviz.live.curves import affordable_steps
from gdviz.scene.scene import Scene
from gdviz.scene.view import Measure

SEEDS = 24


@dataclass(frozen=True, eq=False)
class Cloud:
    """The same run under other seeds."""

    steps: Indices
    w: Array  # by seed, then by step
    band: Array  # the 10th and 90th percentiles of the measure, by step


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
