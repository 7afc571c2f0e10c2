"""Which plane and window the surface view shows, and the contour map over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.common.arrays import Array
from gdviz.engine.measures import sampled_steps
from gdviz.engine.plane import Plane, principal_plane, weight_plane
from gdviz.engine.surface import Extent, finer_grids, rough_grid
from gdviz.engine.trace import Trace
from gdviz.live.contour_map import ContourMap
from gdviz.live.framing import around_curve, around_runs, with_aspect
from gdviz.live.memo import Memo
from gdviz.live.results import Facts, Request
from gdviz.scene.problems import Fit, Problem
from gdviz.scene.view import View


@dataclass(frozen=True)
class _Framed:
    plane: Plane
    window: Extent


def shown_window(view: View, fitted: Extent, plane: Plane, aspect: float) -> Extent:
    window = view.surface_x or fitted[0], view.surface_y or fitted[1]
    return with_aspect(window, aspect) if view.equal_aspect and len(plane.axes) == 2 else window


def landscape(
    memo: Memo, request: Request, traces: Sequence[Trace], facts: Facts | None
) -> tuple[Plane, str, Extent, ContourMap]:
    scene, view = request.scene, request.scene.view
    selected = traces[scene.selected]
    objective = selected.plan.objective
    # Ranges follow the results until all are in or the user starts to play. Then they hold still.
    key: object = request.framing, objective.names, view.weights, view.principal_plane
    framed = memo.known("framed", key) or _frame(request, traces, facts)
    if request.holding or (facts and all(trace.status for trace in traces)):
        memo.keep("framed", key, framed)
    anchor, anchor_name = _anchor(memo, selected, facts)
    plane = framed.plane.through(anchor) if framed.plane.is_slice else framed.plane
    window = shown_window(view, framed.window, plane, request.aspect)

    # The penalties are added afterwards, so that dragging λ keeps a refined grid.
    key = _loss_of(scene.problem), plane.key, window if len(plane.axes) == 2 else window[0]
    grid = memo.known("fine grid", key)
    grid = grid or memo.now("rough grid", key, lambda: rough_grid(objective, plane, window))
    if not grid.final and view.surface != "sweep":
        memo.later("fine grid", key, lambda: finer_grids(objective, plane, window))
    penalties = objective.l2, objective.l1, objective.free_intercept
    key = grid, penalties
    contour_map = None
    if (quick := grid.thinned()) is not grid and view.surface != "sweep":
        contour_map = memo.later(
            "contour map", key, lambda: iter([ContourMap(objective, plane, grid)])
        )
    contour_map = contour_map or memo.now(
        "quick contour map", key, lambda: ContourMap(objective, plane, quick)
    )
    return plane, anchor_name, framed.window, contour_map


def _loss_of(problem: Problem) -> Any:
    if isinstance(problem, Fit):
        return problem.preparation, problem.loss, problem.huber_delta, problem.reduction
    return problem.formula


def _anchor(memo: Memo, selected: Trace, facts: Facts | None) -> tuple[Array, str]:
    """The minimiser, or else the run's last iterate. Until one is known, the last anchor."""
    size = selected.w.shape[1]
    if facts and facts.minimizer is not None:
        return memo.keep("anchor", size, facts.minimizer), "w*" if facts.exact else "the best found"
    if facts and selected.status == "diverged":
        return memo.keep("anchor", size, selected.w[0]), "the start"
    if facts and selected.status:
        return memo.keep("anchor", size, selected.w[-1]), "the run's end"
    return memo.now("anchor", size, lambda: selected.w[0]), "the weights"


def _frame(request: Request, traces: Sequence[Trace], facts: Facts | None) -> _Framed:
    view, selected = request.scene.view, traces[request.scene.selected]
    objective = selected.plan.objective
    minima = selected.w[:0]
    if facts and facts.minimizer is not None:
        minima = facts.minimizer[None] if objective.convex else facts.local_minima[:8]
    if view.principal_plane and objective.dimension > 2:
        plane = principal_plane(np.vstack([selected.w[sampled_steps(selected.steps, 400)], minima]))
    else:
        plane = weight_plane(objective, view.weights)
    with np.errstate(all="ignore"):
        x, y = around_runs(plane, traces, minima)
        if objective.dimension == 1:
            x = view.surface_x or x
            curve = ContourMap(objective, plane, rough_grid(objective, plane, (x, x))).values
            y = around_curve(curve, float(selected.losses([0])[0]))
    return _Framed(plane, (x, y))
