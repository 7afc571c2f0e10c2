"""Chooses ranges that show what matters."""

from collections.abc import Sequence

import numpy as np

from gdviz.common.arrays import Array, norm, norms
from gdviz.engine.plane import Plane
from gdviz.engine.surface import Extent
from gdviz.engine.trace import Trace
from gdviz.live.curves import most_iterates
from gdviz.objectives.constraints import Box
from gdviz.scene.view import Range

_FARTHEST = 1e155


def padded(values: Array, margin: float = 0.1, empty: Range = (-3.0, 3.0)) -> Range:
    values = values[np.abs(values) < 1e300]
    if not len(values):
        return empty
    low, high = float(values.min()), float(values.max())
    if high - low <= 1e-9 * abs(low) + 1e-300:
        reach = abs(low) if abs(low) > 1e3 or 1e-300 < abs(low) < 1e-3 else 2.0
        return low - reach, high + reach
    return low - margin * (high - low), high + margin * (high - low)


def with_aspect(window: Extent, aspect: float) -> Extent:
    """The smallest window around this one whose width is `aspect` times its height."""
    (left, right), (bottom, top) = window
    width = max(right - left, (top - bottom) * aspect)
    x, y = (left + right) / 2, (bottom + top) / 2
    return (x - width / 2, x + width / 2), (y - width / aspect / 2, y + width / aspect / 2)


def around_runs(
    plane: Plane, traces: Sequence[Trace], minima: Array, *, paths_hidden: bool
) -> Extent:
    """The start, the minima, the constraint, and as much of each path as stays near them.

    Hidden paths get no room of their own, which would give a divergence away.
    """
    objective = traces[0].plan.objective
    paths = [
        plane.coordinates(trace.w[trace.sampled(most_iterates(trace.plan, 200))])
        for trace in traces
    ]
    start, goals = paths[0][0], plane.coordinates(minima)
    ends = [path[-1] for path, trace in zip(paths, traces, strict=True) if _went_down(trace)]
    if not objective.convex or not len(goals):
        reach = norms(np.array([*ends, start]) - start).max() + max(norm(start), 1.0)
        goals = np.vstack([goals[norms(goals - start) < 3 * reach], *ends])
    key_points = np.vstack([start, goals, goals + 0.3 * (goals - start)])
    centre = key_points.mean(axis=0)
    radius = norms(key_points - centre).max() or max(norm(start), 1.0)
    others = np.vstack([*(() if paths_hidden else paths), _corners(plane, traces[0])])
    shown = np.vstack([key_points, others[norms(others - centre) < 2.2 * radius]])
    shown = np.clip(shown, -_FARTHEST, _FARTHEST)
    x = padded(shown[:, 0], 0.14 if len(plane.axes) == 2 else 0.45)
    if len(plane.axes) == 1:
        return x, x
    # A coordinate that never changes takes its scale from the other.
    moves = np.ptp(shown, axis=0) > 1e-9 * np.abs(shown).max(axis=0)
    y = padded(shown[:, 1], 0.14)
    if moves[0] != moves[1]:
        half = np.ptp(x if moves[0] else y) / 4
        flat = shown[0, int(moves[0])] - half, shown[0, int(moves[0])] + half
        return (x, flat) if moves[0] else (flat, y)
    return x, y


def around_curve(values: Array, start_value: float) -> Range:
    """Room for the valley and the start, without letting a steep wall flatten them."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return -1.0, 1.0
    low = finite.min()
    typical = np.nanmax([np.quantile(finite, 0.7), start_value if start_value < np.inf else low])
    return padded(np.array([low, min(finite.max(), low + 2 * (typical - low))]), 0.12)


def _went_down(trace: Trace) -> bool:
    first, last = trace.losses([0, -1])
    return (
        trace.status != "diverged"
        and last <= first
        and np.abs(trace.w[-1]).max() < 1e6 * (1 + np.abs(trace.w[min(1, trace.steps)]).max())
    )


def _corners(plane: Plane, trace: Trace) -> Array:
    constraint, axes = trace.plan.objective.constraint, np.eye(len(plane.axes))
    if constraint is None:
        return axes[:0]
    if isinstance(constraint, Box):
        return np.outer([constraint.lower, constraint.upper], axes.sum(axis=0))
    return constraint.radius * np.vstack([axes, -axes])
