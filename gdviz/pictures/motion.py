"""How fast the playhead goes, and where a run is drawn between two of its iterates."""

import math

import numpy as np

from gdviz.common.arrays import Array
from gdviz.engine.trace import Trace
from gdviz.scene.pace import Clock
from gdviz.scene.view import View

SLOW = 3.0  # clock units a second, up to which each step is shown on its own
ARROWS_SHARE = 0.55  # of a slow step, for which the dot waits while the arrows grow
_HOP = 0.2  # seconds, for the move of a run that has waited for its batch


def speed_at(view: View, time: float, end: int) -> float:
    """On a log axis the playhead crosses the plot evenly, and takes as long in all."""
    speed = view.speed or math.inf
    return speed * (1 + time) * math.log1p(end) / end if view.log_x and end else speed


def times_across(view: View, end: int, count: int) -> Array:
    """Times from 0 to `end` that playback reaches at even intervals."""
    times = np.geomspace(1, end + 1, count) - 1 if view.log_x else np.linspace(0, end, count)
    return times.round(6)


def progress(trace: Trace, time: float, clock: Clock, pace: float, wait: float) -> float:
    """The step at `time`, with the share of the next move that is made."""
    step = trace.step_at(max(math.floor(time), 0), clock)
    if step >= trace.steps or (trace.plan.thinned and trace.plan.kept(step + 1) == step):
        return step
    left, due = (trace.plan.pace.time_of(r, clock) for r in (step, step + 1))
    lasts = min(due - left, max(1 - wait, _HOP * pace * (due - left > 1)))
    share = min(max(1 - (due - time) / lasts, 0.0), 1.0)
    return step + float(share * share * (3 - 2 * share) if pace <= SLOW * lasts else share)


def row_at(rows: Array, place: float) -> Array:
    """A row, or a point on the way from it to the next."""
    whole, share = int(place), place % 1
    return np.asarray(
        rows[whole] + share * (rows[whole + 1] - rows[whole]) if share else rows[whole]
    )
