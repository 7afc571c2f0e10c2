"""Iterate averaging."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices, blocks
from gdviz.engine.measures import measured
from gdviz.engine.trace import Trace
from gdviz.live.curves import affordable_steps, most_iterates
from gdviz.scene.view import Measure


@dataclass(frozen=True, eq=False)
class Average:
    """The mean of all iterates so far (Polyak and Ruppert)."""

    steps: Indices
    w: Array
    values: Array


def average(trace: Trace, measure: Measure) -> Average:
    steps = affordable_steps(trace.plan, trace.steps, most_iterates(trace.plan), measure)
    means, total = np.empty((len(steps), trace.w.shape[1])), np.zeros(trace.w.shape[1])
    with np.errstate(all="ignore"):
        for rows in blocks(len(trace.w), 500_000 // len(total)):
            sums = total + np.cumsum(trace.w[rows], axis=0)
            here = (rows.start <= steps) & (steps < rows.stop)
            means[here], total = sums[steps[here] - rows.start] / (steps[here, None] + 1), sums[-1]
    return Average(steps, means, measured(measure, trace.plan.analysis, means))
