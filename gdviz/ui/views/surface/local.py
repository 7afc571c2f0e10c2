"""The objective's shape at the playhead: its tangent, its curvature, and a step's model of it."""

import numpy as np
from PySide6.QtCore import QRectF

from gdviz.common.text import number
from gdviz.engine.plane import Plane
from gdviz.live.moment import Moment
from gdviz.live.results import Facts
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.marks import Marker


def _slope(moment: Moment) -> float:
    objective = moment.plan.objective
    return float((moment.gradient + objective.l1 * objective.penalized * np.sign(moment.w))[0])


def draw_tangent(ink: Ink, moment: Moment) -> None:
    along = np.array([1.0, _slope(moment)])
    along *= ink.theme.px(70) / np.hypot(*along / ink.mapping.units)
    point = np.array([moment.w[0], moment.loss])
    ink.line([point - along, point + along], ink.theme.ink, 1.6)


def draw_upper_model(ink: Ink, moment: Moment, facts: Facts | None, color: str) -> None:
    """The parabola of curvature 1/α, whose lowest point is the next iterate of plain descent."""
    assert moment.record
    known, plan = moment.record.quantities, moment.plan
    alpha, slope = known["alpha"], _slope(moment)
    if not np.allclose(known["w_next"], moment.w - alpha * slope, rtol=1e-9, atol=0) or not alpha:
        ink.caption(
            "The upper model is for a plain full-batch gradient step", color=ink.theme.muted
        )
        return
    moves = np.linspace(*ink.mapping.window[0], 161) - moment.w[0]
    heights = moment.loss + slope * moves + moves**2 / (2 * alpha)
    ink.line(np.column_stack([moment.w[0] + moves, heights]), color, 1.8, dashed=True)
    landing = np.array([known["w_next"][0], moment.loss - alpha * slope**2 / 2])
    foot = np.array([landing[0], ink.mapping.window[1][0]])
    ink.line([landing, foot], color, 1.2, dashed=True)
    ink.marks(landing, Marker("diamond", 10, color, ink.theme.card))
    ink.label(landing, "next", color, 12)
    above = facts and facts.L and alpha * facts.L <= 1 + 1e-12 and not plan.objective.l1
    ink.caption("The step minimises this parabola", color=color)
    if above:
        ink.caption("With α ≤ 1/L it lies above the loss", color=color)


def draw_hessian_axes(ink: Ink, moment: Moment, plane: Plane) -> None:
    assert moment.hessian is not None
    hessian = plane.axes @ moment.hessian @ plane.axes.T
    if not np.isfinite(hessian).all():
        return
    curvatures, directions = np.linalg.eigh(hessian)
    centre, sizes = plane.coordinates(moment.w), np.abs(curvatures)
    for curvature, direction in zip(curvatures, directions.T, strict=True):
        # As on a contour, the flatter direction is the longer one.
        share = max(np.sqrt(sizes.min() / abs(curvature)), 0.3) if curvature else 1.0
        half = direction * ink.theme.px(85) * share / np.hypot(*direction / ink.mapping.units)
        color = ink.theme.accent if curvature >= 0 else ink.theme.error
        ink.line([centre - half, centre + half], color, 2.0)
        ends = [centre + half, centre - half]
        crowds = [
            ink.crowd.count_in(QRectF(x - 60, y - 30, 120, 60)) for x, y in ink.mapping.pixels(ends)
        ]
        ink.label(ends[np.argmin(crowds)], f"curvature {number(curvature)}", color, 12)
