"""A stochastic run repeated under other seeds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.engine.ensemble import run_variants
from gdviz.engine.measures import measured
from gdviz.engine.plan import RunPlan
from gdviz.live.curves import affordable_steps, most_iterates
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
    steps = affordable_steps(plan, plan.steps, most_iterates(plan, 300), measure)
    seeds = [(scene.seed + other) % 2**63 for other in range(1, SEEDS + 1)]
    paths, values = list[Array](), list[Array]()
    for _, iterates in run_variants(plan, {"seed": seeds}, steps):
        paths += list(iterates)
        values += [measured(measure, plan.analysis, path) for path in iterates]
        if len(iterates) > 1 or len(paths) in (4, 12, SEEDS):
            # A run that has diverged counts as the worst.
            ranked = np.nan_to_num(values, nan=np.inf, posinf=np.inf)
            yield Cloud(
                steps, np.array(paths), np.quantile(ranked, [0.1, 0.9], 0, method="nearest")
            )
