"""Where a run ends, for every start in view."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import thread_time

import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.engine.ensemble import run_variants
from gdviz.engine.plan import RunPlan
from gdviz.engine.plane import Plane
from gdviz.engine.surface import Extent
from gdviz.theory.sweep import affordable_steps

LEAVES, UNSETTLED = -1, -2
SIDES = (16, 48, 144)  # starts along a side, in each picture
_FEWEST = 6  # where even the first of those would be slow
_MOST_ON_A_LINE = 1024  # starts, where there is one weight
_MOST_SECONDS = 10.0  # that a finer picture is expected to take
_MOST_WEIGHTS = 500_000  # runs × weights, since several arrays of that size are held at once
_MOST_BASINS = 64
_SAME_PLACE = 0.03  # of the view's size


@dataclass(frozen=True, eq=False)
class Basins:
    xs: Array  # the middles of the cells
    ys: Array  # one entry where there is one weight
    ends: Indices  # by y, then x: a row of `points`, or LEAVES (it blows up), or UNSETTLED
    points: Array  # where runs came to rest, one a row, in the order of their coordinates
    steps: int  # that each run took at most


def basins(plan: RunPlan, plane: Plane, extent: Extent) -> Iterator[Basins]:
    """Ever finer pictures. Every run has the plan's own step size, even if that is automatic."""
    plane, steps = plane.through(plan.start), affordable_steps(plan)
    spans = np.array(extent[: len(plane.axes)])
    size = float(np.ptp(spans, axis=1).max())
    # An even gap measures the drift without the bounce, and the last step the bounce.
    late = np.maximum.accumulate([2 * (3 * steps // 8) + steps % 2, max(steps - 1, 0), steps])
    seconds_a_run = 0.0
    for side in _sides(plan):
        count = side if len(spans) == 2 else min(side**2, _MOST_ON_A_LINE)
        if seconds_a_run * count ** len(spans) > _MOST_SECONDS:
            return
        began = thread_time()
        ticks = [low + (high - low) * ((np.arange(count) + 0.5) / count) for low, high in spans]
        starts = plane.points(np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, len(ticks)))
        paths = np.concatenate([w for _, w in run_variants(plan, {"start": starts}, late)])
        with np.errstate(all="ignore"):
            ends, points = _grouped(plan, starts, paths, size)
        seconds_a_run = (thread_time() - began) / len(starts)
        ys = ticks[1] if len(ticks) > 1 else np.zeros(1)
        yield Basins(ticks[0], ys, ends.reshape(len(ys), -1), points, steps)


def _sides(plan: RunPlan) -> list[int]:
    sides = [side for side in SIDES if side**2 * plan.objective.dimension <= _MOST_WEIGHTS]
    together = plan.solver.vectorized and plan.run.rule.vectorized
    return sides if together and sides else [_FEWEST, *sides[:2]]


def _grouped(plan: RunPlan, starts: Array, paths: Array, size: float) -> tuple[Indices, Array]:
    """A run is at rest if its last quarter hardly moved it, beside the view and beside its path.

    It may still jitter, as at a kink, but not so widely that it would count as two places.
    """
    late, before, last = paths.swapaxes(0, 1)
    values, reach = plan.objective.values(last), _SAME_PLACE * size
    drift, bounce, journey = (np.linalg.norm(last - w, axis=1) for w in (late, before, starts))
    ends = np.where(np.isfinite(values) & (journey < 1e6 * size), UNSETTLED, LEAVES)
    resting = (drift <= reach / 3) & (drift <= journey / 20) & (bounce <= reach)
    centres = list[Array]()
    while len(centres) < _MOST_BASINS and (open_ := resting & (ends == UNSETTLED)).any():
        centres.append(last[np.where(open_, values, np.inf).argmin()])
        near = np.linalg.norm(last - centres[-1], axis=1) <= reach
        ends[near & (ends == UNSETTLED)] = len(centres) - 1
    # An order by place keeps each basin's colour while the settings are dragged.
    points = np.reshape(centres, (-1, starts.shape[1]))
    order = np.lexsort(np.round(points / (2 * reach)).T[::-1])
    ends[ends >= 0] = np.argsort(order)[ends[ends >= 0]]
    return ends, points[order]
