"""The sidebar's model, loss, penalties, features and constraint."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdviz.objectives.constraints import Ball, Box, Constraint, L1Ball
from gdviz.objectives.losses import LOSSES
from gdviz.scene import ridge
from gdviz.scene.edits import loss_objection, with_problem
from gdviz.scene.kept import with_bound
from gdviz.scene.problems import Fit
from gdviz.scene.scene import Scene
from gdviz.scene.span import Span
from gdviz.scene.view import Control
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, Check, Disclosure, fill, label, named, row
from gdviz.ui.controls.choices import Choice, Option, Segments, options
from gdviz.ui.controls.dial import Dial, Setter
from gdviz.ui.panels.network_rows import NetworkRows

_PENALTY = Span(1e-4, 100, log=True, from_zero=True)
_OUTSIDE = Span(1e-5, 1, log=True, from_zero=True)
_PLACES = {False: "w ← w − α(g + λw)", True: "w ← w − αg − λw"}
_CONSTRAINTS = options(
    {
        type(None): "No constraint",
        Ball: "Ball: ‖w‖ ≤ R",
        L1Ball: "L1 ball: ‖w‖₁ ≤ R",
        Box: "Box: a ≤ w ≤ b",
    }
)


class ModelSection(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._document = context.document
        self._heading = label("MODEL", "section")
        self.network = NetworkRows(context)
        self.loss = Choice("Loss", lambda loss: self._set("Change loss", loss=loss))
        self._delta = Dial(
            context, "δ", "Huber threshold", Span(0.01, 10, log=True), _field("huber_delta")
        )
        self.l2 = Dial(context, "L2  λ", "Penalty L2", _PENALTY, ridge.with_lambda)
        self._place = Segments(
            "Place of λ", {False: "λ inside α", True: "λ outside α"}, self._place_lambda
        )
        for outside, half in self._place.buttons.items():
            half.setToolTip(_PLACES[outside])
        self._place.fill_width()
        self._l1 = Dial(context, "L1  λ₁", "Penalty L1", _PENALTY, _field("l1"))
        self._degree = Dial(context, "degree", "Degree", Span(1, 12, whole=True), _field("degree"))
        self._intercept = self._check("Intercept", "intercept", "Adds a weight w₀ on a constant 1")
        self._penalized = self._check(
            "Penalise the intercept", "penalize_intercept", "Treats w₀ as a weight like any other"
        )
        self._standardize = self._check(
            "Standardise features",
            "standardize",
            "Centres each feature and divides it by its deviation",
        )
        self._reduction = Segments(
            "Reduction",
            {"mean": "mean", "sum": "sum"},
            lambda r: self._set("Change reduction", reduction=r),
        )
        self.constraint = Choice("Constraint", self._choose_constraint)
        self._bounds = {
            "radius": Dial(context, "R", "Radius", Span(0.01, 100, log=True), _bound("radius")),
            "lower": Dial(context, "a", "Lower bound", Span(-5, 5), _bound("lower")),
            "upper": Dial(context, "b", "Upper bound", Span(-5, 5), _bound("upper")),
        }
        self._plain = row(self._intercept, STRETCH, self._reduction)
        loss, constraint = QWidget(), QWidget()
        named_loss = named("Loss", self.loss)
        fill(QVBoxLayout(loss), named_loss, self._delta, spacing=4)
        bounds = self._bounds.values()
        fill(QVBoxLayout(constraint), self.constraint, *bounds, spacing=4)
        self._parts: dict[Control, QWidget] = {
            "model": self.network,
            "loss": loss,
            "l2": self.l2,
            "l1": self._l1,
            "degree": self._degree,
            "standardize": self._standardize,
            "constraint": constraint,
        }
        self._more = Disclosure("More about the model", self._penalized)
        self._more.beside(self.network.start)
        layout = fill(QVBoxLayout(self), self._heading, *self._parts.values(), spacing=4)
        for place, part in enumerate((self._place, self.network.scale, self._plain), 4):
            layout.insertWidget(place, part)
        layout.addWidget(self._more)
        self._more.toggled.connect(lambda: self.sync(self._document.scene))
        self._in_use: set[str] = set()
        self._used_on: object = None

    def sync(self, scene: Scene) -> None:
        """A setting in force is always in sight."""
        problem, fit = scene.problem, scene.fit
        self.constraint.offer(_CONSTRAINTS, type(problem.constraint))
        for name, dial in self._bounds.items():
            dial.setVisible(hasattr(problem.constraint, name))
            dial.show_value(getattr(problem.constraint, name, 1.0))
        in_force: dict[str, object] = {"constraint": problem.constraint or not fit}
        if fit:
            self._sync_fit(scene, fit)
            in_force |= {
                "model": 1,
                "scale": fit.network and fit.network.init_scale != 1,
                "loss": 1,
                "l2": 1,
                "l1": fit.l1,
                "degree": fit.degree > 1,
                "standardize": fit.standardize,
            }
        if self._used_on != (used_on := (self._document.data_framing, bool(fit and fit.network))):
            self._used_on, self._in_use = used_on, set()
        # Once shown, a control stays, or it would vanish from under a hand that drags it to zero.
        self._in_use |= {
            name for name, used in in_force.items() if used and (fit or problem.constraint)
        }
        for name, part in self._parts.items():
            wanted = in_force.get(name) or name in self._in_use or self._more.is_open
            wanted = wanted or name in scene.view.controls  # its notes may say to try it
            part.setVisible(name in in_force and bool(wanted))
        is_fit, more = fit is not None, self._more.is_open
        for part in (self._heading, self._more):
            part.setVisible(is_fit)
        network = bool(fit and fit.network)
        usual = bool(fit and fit.intercept and fit.reduction == "mean")
        self._plain.setVisible(is_fit and (more or not (network and usual)))
        self.network.start.setVisible(network)
        self.network.scale.setVisible(network and (more or "scale" in self._in_use))
        is_ridge = bool(fit and fit.loss == "squared" and not network)
        offered = more or is_ridge or ridge.outside_lambda(scene) is not None
        self._place.setVisible(offered and ridge.can_go_outside(scene))

    def _sync_fit(self, scene: Scene, fit: Fit) -> None:
        self.network.sync(fit)
        losses = [
            Option(name, loss.label, loss_objection(fit, name)) for name, loss in LOSSES.items()
        ]
        self.loss.offer(losses, fit.loss)
        self._delta.setVisible(LOSSES[fit.loss].uses_delta)
        self._delta.show_value(fit.huber_delta)
        outside = ridge.outside_lambda(scene)
        self._place.show_value(outside is not None)
        self.l2.span = _PENALTY if outside is None else _OUTSIDE
        self.l2.show_value(outside or fit.l2)
        self._l1.show_value(fit.l1)
        self._degree.show_value(fit.degree)
        self._intercept.show_value(fit.intercept)
        self._penalized.show_value(fit.penalize_intercept)
        self._penalized.setVisible(fit.intercept)
        self._standardize.show_value(fit.standardize)
        self._reduction.show_value(fit.reduction)

    def _check(self, text: str, field: str, about: str) -> Check:
        return Check(text, lambda on: self._set(f"Switch “{text}”", **{field: on}), about)

    def _set(self, action: str, **changes: Any) -> None:
        self._document.edit(action, lambda scene: with_problem(scene, **changes))

    def _place_lambda(self, outside: bool) -> None:
        def change(scene: Scene) -> Scene:
            value = ridge.outside_lambda(scene) or (scene.fit.l2 if scene.fit else 0.0)
            return ridge.with_lambda(scene, value, outside=outside)

        self._document.edit("Move λ", change)

    def _choose_constraint(self, kind: type) -> None:
        radius = getattr(self._document.scene.problem.constraint, "radius", 1.0)
        made: dict[type, Constraint] = {Ball: Ball(radius), L1Ball: L1Ball(radius), Box: Box(-1, 1)}
        self._set("Change constraint", constraint=made.get(kind))


def _field(name: str) -> Setter:
    return lambda scene, value: with_problem(scene, **{name: value})


def _bound(name: str) -> Setter:
    return partial(with_bound, name)
