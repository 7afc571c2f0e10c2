"""Which plane and window the surface view shows."""

from collections.abc import Sequence

import numpy as np

from gdviz.common.arrays import Array
from gdviz.engine.plane import Plane, principal_plane, weight_plane
from gdviz.engine.surface import Extent, rough_grid
from gdviz.engine.trace import Trace
from gdviz.live.contour_map import ContourMap
from gdviz.live.curves import most_iterates
from gdviz.live.facts import Facts
from gdviz.live.framing import around_curve, around_runs, with_aspect
from gdviz.objectives.objective import Objective
from gdviz.scene.scene import Scene
from gdviz.scene.view import View


def shown_window(view: View, fitted: Extent, plane: Plane, aspect: float) -> Extent:
    window = view.surface_x or fitted[0], view.surface_y or fitted[1]
    return with_aspect(window, aspect) if view.equal_aspect and len(plane.axes) == 2 else window


def is_principal(view: View, objective: Objective) -> bool:
    """No two weights of softmax or a network say much, so they show their path's plane."""
    usual = bool(objective.fit) and not objective.linear and view.weights is None
    return objective.dimension > 2 and (view.principal_plane or usual)


@np.errstate(all="ignore")
def held_motion(plane: Plane, trace: Trace) -> float | None:
    """The share of the path's squared distance from its end that lies along a principal plane."""
    if plane.weights is not None:
        return None
    spread = _path(trace) - trace.w[-1]
    spread /= np.abs(spread).max()
    share = float(np.square(plane.coordinates(spread)).sum() / np.square(spread).sum())
    return share if share >= 0 else None


def _path(trace: Trace) -> Array:
    return trace.w[trace.sampled(most_iterates(trace.plan, 400))]


class Framer:
    """Ranges follow the results until all are in or the user starts to play. Then they hold.

    Each run of a network has a plane of its own, fitted again whenever its steps have doubled.
    """

    def __init__(self) -> None:
        self._held: dict[object, tuple[Plane, Extent]] = {}
        self._anchor: Array = np.zeros(0)
        self._stage: object = None

    def frame(
        self,
        scene: Scene,
        traces: Sequence[Trace],
        facts: Facts | None,
        framing: int,
        *,
        holding: bool,
    ) -> tuple[Plane, str, Extent]:
        """The plane, the name of what it passes through, and ranges that fit the runs."""
        view, selected = scene.view, traces[scene.selected]
        key = framing, selected.plan.objective.names, view.weights, view.principal_plane
        ended, network = all(t.status for t in traces), not selected.plan.objective.finds_minimum
        stage = selected.plan, selected.steps.bit_length(), selected.status, ended
        if network and not holding and stage != self._stage:
            self._held, self._stage = {}, stage
        plane, window = self._held.get(key) or _fitted(scene, traces, facts)
        if holding or network or (facts and ended):
            self._held = {key: (plane, window)}
        self._anchor, name = self._anchored(selected, facts)
        return plane.through(self._anchor) if plane.is_slice else plane, name, window

    def _anchored(self, selected: Trace, facts: Facts | None) -> tuple[Array, str]:
        """The minimiser, or else the run's last iterate. Until one is known, the last anchor."""
        start = selected.w[0]
        if facts and facts.minimizer is not None:
            return facts.minimizer, "w*" if facts.exact else "the lowest known point"
        if facts and selected.status == "diverged":
            return start, "the start"
        if facts and selected.status:
            return selected.w[-1], "the run's end"
        return self._anchor if len(self._anchor) == len(start) else start, "the weights"


def _fitted(scene: Scene, traces: Sequence[Trace], facts: Facts | None) -> tuple[Plane, Extent]:
    view, selected = scene.view, traces[scene.selected]
    objective = selected.plan.objective
    minima = selected.w[:0]
    if facts and facts.minimizer is not None:
        minima = facts.minimizer[None] if objective.convex else facts.local_minima[:8]
    if is_principal(view, objective):
        plane = principal_plane(np.vstack([_path(selected), minima]))
    else:
        plane = weight_plane(objective, view.weights)
    with np.errstate(all="ignore"):
        x, y = around_runs(plane, traces, minima, paths_hidden=view.hide_future)
        if objective.dimension == 1:
            x = view.surface_x or x
            curve = ContourMap(objective, plane, rough_grid(objective, plane, (x, x))).values
            y = around_curve(curve, float(selected.losses([0])[0]))
    return plane, (x, y)
