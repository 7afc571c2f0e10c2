"""The selected run at the playhead: the loss's shape there, and the pieces of its next step."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.common.arrays import Array, norm
from gdviz.common.contours import Contours
from gdviz.common.text import number
from gdviz.engine.plane import Plane
from gdviz.engine.surface import grid_points
from gdviz.live.moment import Moment
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import ellipse, joined
from gdviz.pictures.picture import Page
from gdviz.pictures.shapes import Arrow, Caption, Label, Landmark, Line, Marker, Markers, Shape

_POINTS = ("at", "g", "u", "p", "scale", "vertex", "unprojected")


def step_shapes(frame: Frame, page: Page) -> Iterator[Shape]:
    moment, plane, overlays = frame.moment, frame.results.plane, frame.view.overlays
    if not moment or not moment.record:
        return
    if len(plane.axes) == 1:
        along = np.array([1.0, _slope(moment)])
        along *= 70 / np.hypot(*along / page.units)
        yield Line(np.array([-along, along]) + np.append(moment.w, moment.loss), "ink", 1.6)
        if "upper_model" in overlays:
            yield from _upper_model(frame, moment, page)
    elif moment.hessian is not None:
        hessian = plane.axes @ moment.hessian @ plane.axes.T
        yield from _hessian_axes(plane.coordinates(moment.w), hessian, page)
    if "arrows" in overlays and not moment.is_last:
        shapes = list(_arrows(moment, plane, page, frame.color))
        stale = moment.r != frame.steps[frame.scene.selected] and frame.partway is not None
        yield from _grown(
            shapes, 0.0 if stale and not frame.hurried else frame.growth, frame.hurried
        )


def _grown(shapes: list[Shape], growth: float, wordless: bool) -> Iterator[Shape]:
    """The arrows grow one after another. What follows an arrow appears when that is whole."""
    left = growth * sum(isinstance(shape, Arrow) for shape in shapes) if growth < 1 else np.inf
    for shape in shapes if growth else ():
        if isinstance(shape, Arrow):
            if left < 1:
                end = shape.start + left * (shape.end - shape.start)
                yield replace(shape, end=end, label="")
                return
            left -= 1
            yield replace(shape, label="") if wordless else shape
        elif not (wordless and isinstance(shape, Label)):
            yield shape


def _slope(moment: Moment) -> float:
    objective = moment.plan.objective
    return float((moment.gradient + objective.l1 * objective.penalized * np.sign(moment.w))[0])


def _upper_model(frame: Frame, moment: Moment, page: Page) -> Iterator[Shape]:
    """The parabola of curvature 1/α, whose lowest point is the next iterate of plain descent."""
    known, facts, color = _noted(moment), frame.results.facts, frame.color
    alpha, slope = known["alpha"], _slope(moment)
    if not np.allclose(known["w_next"], moment.w - alpha * slope, rtol=1e-9, atol=0) or not alpha:
        yield Caption("The upper model is for a plain full-batch gradient step", "muted")
        return
    moves = np.linspace(*page.window[0], 161) - moment.w[0]
    heights = moment.loss + slope * moves + moves**2 / (2 * alpha)
    yield Line(np.column_stack([moment.w[0] + moves, heights]), color, 1.8, dashed=True)
    landing = np.array([known["w_next"][0], moment.loss - alpha * slope * slope / 2])
    yield Line(np.array([landing, page.upright(landing[0])[0]]), color, 1.2, dashed=True)
    yield Markers(landing, Marker("diamond", 10, color, "card"))
    yield Label(landing, "next", color)
    if facts and facts.L and alpha * facts.L <= 1 + 1e-12 and not moment.plan.objective.l1:
        yield Caption("With α ≤ 1/(smoothness L) it lies above the loss", color)
    yield Caption("The step minimises this parabola", color)  # captions stack upwards


def _hessian_axes(centre: Array, hessian: Array, page: Page) -> Iterator[Shape]:
    if not np.isfinite(hessian).all():
        return
    curvatures, directions = np.linalg.eigh(hessian)
    for curvature, direction in zip(curvatures, directions.T, strict=True):
        # As on a contour, the flatter direction is the longer one.
        share = max(np.sqrt(np.abs(curvatures).min() / abs(curvature)), 0.3) if curvature else 1.0
        half = direction * 85 * share / np.hypot(*direction / page.units)
        ends, color = centre + np.array([half, -half]), "accent" if curvature >= 0 else "error"
        yield Line(ends, color, 2.0)
        yield Label(ends, f"curvature {number(curvature)}", color)


def _noted(moment: Moment) -> dict[str, Any]:
    """A solver may use any of these names for something else, such as its state or a number."""
    assert moment.record
    known, size = moment.record.quantities, len(moment.w)
    shapes = dict.fromkeys(_POINTS, (size,)) | {"hessian": (size, size)}
    return {
        name: known[name]
        for name in moment.record.noted
        if name not in shapes or np.shape(known[name]) == shapes[name]
    }


def _arrows(moment: Moment, plane: Plane, page: Page, color: str) -> Iterator[Shape]:
    """Reads the quantities that solvers note, so a user's solver gets arrows by noting them too."""
    known, w, objective = _noted(moment), moment.w, moment.plan.objective

    def at(point: Array) -> Array:
        """With one weight, arrows run level with the iterate."""
        return np.append(plane.coordinates(np.asarray(point)), moment.loss)[:2]

    after, foot = known["w_next"], known.get("at", w)
    if "hessian" in known:
        yield from _newton(moment, known["hessian"], after - w, plane, page)
    if "carried" in known:
        foot = w - known["alpha"] * known["carried"]
        yield Arrow(at(w), at(foot), "carried", "carried")
    if "u" in known:
        yield Arrow(at(w), at(known["u"]), "carried", "look-ahead")
    if trials := known.get("rejected", ()):
        yield from _rejected(moment, trials, plane)
    if "g" in known:
        g, step = known["g"], known["alpha"]
        if rescaled := known.keys() & {"scale", "hessian", "estimate", "vertex", "g_j"}:
            # These methods do not step by αg, so show its direction at the length of their move.
            step = norm(after - w) / (norm(g) or 1.0)
            yield Arrow(at(w), at(after), color, "step")
        batched = moment.record and moment.record.batch is not None
        # On a line it would lie on the step, and beside a best corner nearly so.
        if not rescaled or (len(plane.axes) == 2 and "vertex" not in known):
            tip = at(foot - step * g)
            yield Arrow(at(foot), tip, "downhill", "downhill (batch)" if batched else "downhill")
        if batched:
            summed = objective.fit and not objective.fit.mean
            share = moment.plan.pace.batch / objective.examples if summed else 1.0
            full = foot - step * share * moment.gradient
            yield Arrow(at(foot), at(full), "muted", "downhill (all data)", dashed=True)
    if "scale" in known and plane.weights and len(plane.weights) == 2:
        scales = known["scale"][list(plane.weights)]  # wider along the weight with the longer step
        outline = ellipse(at(w), np.diag(42 * page.units * scales / scales.max()))
        yield Line(outline, "accent", 1.6, dashed=True)
        yield Label(outline[72], "step scale", "accent")
    prox = "shrink" if objective.l1 else "project"
    if "vertex" in known:
        corner = at(known["vertex"])
        yield Line(np.array([corner, at(after)]), "shrink", 1.6, dashed=True)
        yield Markers(corner, Marker("diamond", 9, "card", "shrink", 1.8))
        yield Label(corner, "best corner", "shrink")
    for name, text in (("p", prox), ("unprojected", "project")):
        if name in known and not np.array_equal(known[name], after):
            yield Arrow(at(known[name]), at(after), "shrink", text)
            break
    yield Markers(at(after), Marker("circle", 9, None, color, 1.5))


def _rejected(moment: Moment, trials: list[Array], plane: Plane) -> Iterator[Shape]:
    """Backtracking's trials, each half as far as the one before."""
    count, points = len(trials), plane.coordinates(np.vstack([*trials[-12:], moment.w]))
    if len(plane.axes) == 1:
        points = np.column_stack([points, np.full(len(points), moment.loss)])
    yield Line(points[[-1, 0]], "error", 1.8, dashed=True)
    cross = Marker("cross", 12, None, "error", 2.8)
    yield Markers(points[:-2], cross)
    yield Landmark(points[-2], cross, "error", f"{count} rejected", "bold")


def _newton(
    moment: Moment, hessian: Array, move: Array, plane: Plane, page: Page
) -> Iterator[Shape]:
    """The graph of its quadratic model, or with two weights a few of the model's contours."""
    xs = np.linspace(*page.window[0], 81)
    ys = np.linspace(*page.window[1], 81) if len(plane.axes) == 2 else np.zeros(1)
    moves = grid_points(plane.through(moment.w), xs, ys) - moment.w
    rise = moves @ moment.gradient + 0.5 * ((moves @ hessian) * moves).sum(axis=1)
    if len(ys) == 1:
        parabola = np.column_stack([xs, moment.loss + rise])
        yield Line(parabola, "carried", 2.4, dashed=True)
        if hessian[0, 0]:
            reach = -moment.gradient[0] / hessian[0, 0]
            vertex = np.array([moment.w[0] + reach, moment.loss + reach * moment.gradient[0] / 2])
            yield Line(np.array([vertex, (vertex[0], moment.loss)]), "carried", 1.2, dashed=True)
            yield Markers(vertex, Marker("diamond", 11, "carried", "card"))
        yield Label(parabola[page.holds(parabola)][::3], "Newton's parabola", "carried")
        return
    fall = move @ moment.gradient + 0.5 * move @ hessian @ move
    contours = Contours(xs, ys, rise.reshape(81, 81))
    levels = fall * np.array([0.0, 0.55, 0.9]) if np.isfinite(fall) else ()
    model = joined([contours.line(level) for level in levels])
    yield Line(model, "carried", 1.8, dashed=True)
    yield Caption("Dashed: Newton's quadratic model", "carried")
