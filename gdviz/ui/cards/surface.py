"""The surface card: the objective as a formula, over its map, its 3D shape or a sweep."""

from PySide6.QtWidgets import QWidget

from gdviz.engine.plane import weight_labels
from gdviz.scene.objective_latex import objective_latex
from gdviz.scene.scene import Scene
from gdviz.theory.sweep import sweepable
from gdviz.ui.cards.card import Card, PairChoice, menu_button
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import Check, ElidedLabel, row
from gdviz.ui.controls.choices import Choice, Option, Segments
from gdviz.ui.controls.formula_label import FormulaLabel
from gdviz.ui.frame import Frame
from gdviz.ui.views.surface.map import MapView
from gdviz.ui.views.surface.opengl import why_no_opengl
from gdviz.ui.views.surface.sweep import SweepView


def _solid_view(context: Context) -> QWidget:
    from gdviz.ui.views.surface.solid import SolidView  # OpenGL is slow to import

    return SolidView(context)


class SurfaceCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, "surface", {"map": MapView, "3d": _solid_view, "sweep": SweepView}
        )
        self.modes = Segments(
            "Surface view", {"map": "map", "3d": "3D", "sweep": "sweep"}, self.choose
        )
        show, self.menu = menu_button("Show", "What to show on the surface")
        self.formula = FormulaLabel(context, "Objective")
        self._weights = PairChoice("Weight", lambda pair: self._reframe(weights=pair))
        self._principal = Check(
            "Principal plane",
            lambda on: self._reframe(principal_plane=on),
            "The plane in which the selected run moves most",
        )
        self._slice = row(self._weights, self._principal)
        self._against = Choice("What to sweep", lambda name: self.document.set_view(sweep=name))
        self.head(ElidedLabel("Loss surface", "title"), self.modes, show)
        for place, part in enumerate((self.formula, self._slice, self._against), 1):
            self.body.insertWidget(place, part)
        self._labelled: object = None

    def choose(self, mode: str) -> None:
        if reason := self._objection(self.document.scene) if mode == "3d" else None:
            self.document.noted.emit(reason)
        else:
            self.document.set_view(surface=mode)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        view = scene.view
        mode = "map" if view.surface == "3d" and self._objection(scene) else view.surface
        self.modes.show_value(mode)
        self.show_view(mode)
        self.formula.show_latex(objective_latex(scene.problem, view.letter))
        self._slice.setVisible(
            len(scene.start) > 2 and mode != "sweep" and not self.context.presenting
        )
        self._principal.show_value(view.principal_plane)
        self._weights.setEnabled(not view.principal_plane)
        against = sweepable(scene, scene.selected) if mode == "sweep" else {}
        self._against.setVisible(bool(against) and not self.context.presenting)
        offered = [Option(name, f"Step size α × {label}") for name, label in against.items()]
        self._against.offer(
            [Option("", "Step size α alone"), *offered], view.sweep if view.sweep in against else ""
        )
        self.check_3d(probe=False)

    def check_3d(self, *, probe: bool) -> None:
        """Trying OpenGL takes a moment, so it waits until the pointer comes near."""
        reason = self._objection(self.document.scene, probe=probe)
        self.modes.buttons["3d"].setEnabled(not reason)
        self.modes.buttons["3d"].setToolTip(reason or "The surface in three dimensions")

    def enterEvent(self, event: object) -> None:
        self.check_3d(probe=True)

    def present(self, frame: Frame) -> None:
        super().present(frame)
        results = frame.results
        shown = results.objective, results.plane.weights
        if results.plane.is_slice and results.plane.weights and shown != self._labelled:
            self._labelled = shown
            self._weights.offer(weight_labels(results.objective), results.plane.weights)

    def _objection(self, scene: Scene, *, probe: bool = True) -> str | None:
        if len(scene.start) < 2:
            return "3D needs at least two weights"
        return why_no_opengl() if probe or why_no_opengl.cache_info().currsize else None

    def _reframe(self, **changes: object) -> None:
        self.document.set_view(**changes, surface_x=None, surface_y=None)
