"""How the selected method thinks: the pieces of the step that it is about to take."""

from typing import Any

import contourpy
import numpy as np

from gdviz.common.arrays import Array, norm
from gdviz.engine.plane import Plane
from gdviz.engine.replay import StepRecord
from gdviz.engine.surface import grid_points
from gdviz.live.moment import Moment
from gdviz.objectives.fit import FitObjective
from gdviz.ui.drawing.geometry import ellipse
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.marks import Marker

_POINTS = ("at", "g", "u", "p", "scale", "vertex", "unprojected")


def _drawable(record: StepRecord) -> dict[str, Any]:
    """A solver may use any of these names for something else, such as its state or a number."""
    known, size = record.quantities, record.plan.objective.dimension
    shapes = dict.fromkeys(_POINTS, (size,)) | {"hessian": (size, size)}
    return {
        name: known[name]
        for name in record.noted
        if name not in shapes or np.shape(known[name]) == shapes[name]
    }


class Arrows:
    """Reads the quantities that solvers note, so a user's solver gets arrows by noting them too."""

    def __init__(self, ink: Ink, plane: Plane, moment: Moment, color: str) -> None:
        assert moment.record
        self._ink, self._plane, self._moment, self._color = ink, plane, moment, color
        self._known = _drawable(moment.record)
        self._batched = moment.record.batch is not None

    def draw(self) -> None:
        ink, known, theme, w = self._ink, self._known, self._ink.theme, self._moment.w
        if "hessian" in known:
            self._quadratic_model(known["hessian"])
        foot = known.get("at", w)
        if "carried" in known:
            foot = w - known["alpha"] * known["carried"]
            self._arrow(w, foot, theme.accent, "momentum")
        if "u" in known:
            self._arrow(w, known["u"], theme.accent, "look-ahead")
        if "g" in known:
            self._gradients(foot)
        if "scale" in known:
            self._scales(known["scale"])
        for trial in known.get("rejected", ())[-12:]:
            ink.marks(self._place(trial), Marker("cross", 9, None, theme.error, 2.0))
        if known.get("rejected"):
            ink.label(self._place(known["rejected"][-1]), "rejected", theme.error, 12)
        self._waypoint(known.get("vertex"), "best corner")
        self._waypoint(known.get("unprojected"), "before projection")
        self._waypoint(
            known.get("p"),
            "before prox" if self._moment.plan.objective.l1 else "before projection",
        )
        ink.marks(self._place(known["w_next"]), Marker("circle", 9, theme.card, self._color, 2.0))

    def _place(self, w: Array) -> Array:
        """With one weight, arrows run level with the iterate."""
        coordinates = self._plane.coordinates(np.asarray(w))
        return coordinates if len(coordinates) == 2 else np.append(coordinates, self._moment.loss)

    def _arrow(
        self, start: Array, end: Array, color: str, label: str, *, dashed: bool = False
    ) -> None:
        self._ink.arrow(self._place(start), self._place(end), color, label, dashed=dashed)

    def _gradients(self, foot: Array) -> None:
        known, plan, theme = self._known, self._moment.plan, self._ink.theme
        g, step, label = known["g"], known["alpha"], "−αg"
        if known.keys() & {"scale", "hessian", "estimate", "vertex", "g_j"}:
            # These methods do not step by αg, so show its direction at the length of their move.
            step, label = norm(known["w_next"] - known["w"]) / (norm(g) or 1.0), "downhill"
            self._arrow(known["w"], known["w_next"], self._color, "step")
        self._arrow(
            foot, foot - step * g, theme.ink, f"{label} (batch)" if self._batched else label
        )
        if self._batched:
            objective = plan.objective
            summed = isinstance(objective, FitObjective) and not objective.mean
            share = plan.pace.batch / objective.examples if summed else 1.0
            full = foot - step * share * self._moment.gradient
            self._arrow(foot, full, theme.muted, "full gradient", dashed=True)

    def _scales(self, scale: Array) -> None:
        """An ellipse that is wider along the weight that gets the longer step."""
        weights = self._plane.weights
        if weights is None or len(weights) < 2:
            return
        shares = scale[list(weights)] / scale[list(weights)].max()
        radii = np.diag(shares * self._ink.mapping.units * self._ink.theme.px(42))
        outline = ellipse(self._place(self._moment.w), radii)
        self._ink.line(outline, self._ink.theme.accent, 1.6, dashed=True)
        self._ink.label(outline[24], "step scale", self._ink.theme.accent, 12)

    def _waypoint(self, point: Array | None, label: str) -> None:
        after = self._known["w_next"]
        if point is not None and not np.array_equal(point, after):
            ink, theme = self._ink, self._ink.theme
            ink.line([self._place(point), self._place(after)], theme.ink, 1.4, dashed=True)
            ink.marks(self._place(point), Marker("diamond", 9, theme.card, theme.ink, 1.6))
            ink.label(self._place(point), label, theme.ink, 12)

    def _quadratic_model(self, hessian: Array) -> None:
        ink, moment, window = self._ink, self._moment, self._ink.mapping.window
        flat = len(self._plane.axes) == 1
        xs = np.linspace(*window[0], 81)
        ys = np.zeros(1) if flat else np.linspace(*window[1], 81)
        moves = grid_points(self._plane.through(moment.w), xs, ys) - moment.w
        rise = moves @ moment.gradient + 0.5 * ((moves @ hessian) * moves).sum(axis=1)
        if flat:
            lines = [np.column_stack([xs, moment.loss + rise])]
        else:
            move = self._known["w_next"] - moment.w
            fall = move @ moment.gradient + 0.5 * move @ hessian @ move
            contours = contourpy.contour_generator(
                xs, ys, rise.reshape(81, 81), line_type="Separate"
            )
            levels = fall * np.array([0.0, 0.55, 0.9]) if np.isfinite(fall) else ()
            lines = [np.asarray(line) for level in levels for line in contours.lines(level)]
        for line in lines:
            ink.line(line, ink.theme.accent, 1.5, dashed=True)
        ink.caption("Dashed: Newton's quadratic model", color=ink.theme.accent)
