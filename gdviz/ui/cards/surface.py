"""The surface card: the objective as a formula, over its map, its 3D shape or a sweep."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from gdviz.pictures.choice import shown_in
from gdviz.scene.layout import explains_briefly
from gdviz.scene.objective_latex import objective_latex
from gdviz.scene.scene import Scene
from gdviz.theory.capacity import capacities
from gdviz.theory.sweep import sweepable
from gdviz.ui.cards.card import Card, menu_button
from gdviz.ui.cards.slice_menu import fill_slice_menu
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import label
from gdviz.ui.controls.choices import Choice, Option, Segments
from gdviz.ui.controls.formula_label import FormulaLabel
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.views.picking import CapacityView, SweepView
from gdviz.ui.views.surface.map import MapView
from gdviz.ui.views.surface.opengl import Effort, why_no_opengl


def _terrain_view(context: Context) -> QWidget:
    from gdviz.ui.views.three_d.view import TerrainView  # OpenGL is slow to import

    return TerrainView(context)


_LOW = 230
_VIEWS = {
    "surface": MapView,
    "3d": _terrain_view,
    "between": Plot,
    "sweep": SweepView,
    "capacity": CapacityView,
}


class SurfaceCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "surface", _VIEWS)
        self.modes = Segments(
            "Surface view", {"map": "map", "3d": "3D", "sweep": "sweep"}, self.choose
        )
        self.modes.installEventFilter(self)
        show, self.menu = menu_button("Show", "What to show on the surface")
        self.formula = FormulaLabel(context)
        self._slice, self.slice_menu = menu_button("Slice", "Which plane of the weights to show")
        self.slice_menu.aboutToShow.connect(lambda: fill_slice_menu(self.document, self.slice_menu))
        self._against = Choice("What to sweep", lambda name: self.document.set_view(sweep=name))
        title = label("Loss surface", "title")
        self.head(title, self.modes, self._slice, show, short="Surface")
        for place, part in enumerate((self.formula, self._against), 1):
            self.body.insertWidget(place, part)

    def fit_title(self) -> None:
        """In a low card the plot needs the formula's room. On the stage it joins the rule."""
        if self.context.presenting:
            self.formula.setVisible(not explains_briefly(self.document.scene))
        else:
            self.formula.setVisible(self.height() >= self.context.theme.px(_LOW))
        super().fit_title()

    def choose(self, mode: str) -> None:
        if reason := self._objection(self.document.scene) if mode == "3d" else None:
            self.document.noted.emit(reason)
            self.sync(self.document.scene)
        else:
            self.document.set_view(surface=mode)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        view = scene.view
        mode = "map" if view.surface == "3d" and self._objection(scene) else view.surface
        self.modes.show_value(mode)
        shown = shown_in(scene, "surface")
        self.show_view("3d" if (shown, mode) == ("surface", "3d") else shown)
        self.formula.show_latex(objective_latex(scene))
        has_planes = scene.problem.objective().dimension > 2 or shown == "between"
        self._slice.setVisible(has_planes and mode != "sweep")
        against = sweepable(scene, scene.selected) if mode == "sweep" else {}
        errors = capacities(scene) if mode == "sweep" else {}
        self._against.setVisible(bool(against or errors) and not self.context.presenting)
        offered = [Option(name, f"Step size α × {text}") for name, text in against.items()]
        offered += [Option(name, f"Error against {text}") for name, text in errors.items()]
        chosen = view.sweep if view.sweep in against | errors else ""
        self._against.offer([Option("", "Step size α alone"), *offered], chosen)
        self.check_3d(Effort.NONE)

    def check_3d(self, effort: Effort) -> None:
        """Trying OpenGL takes time and memory, so it waits until the pointer is on the switch."""
        reason = self._objection(self.document.scene, effort)
        self.modes.buttons["3d"].setEnabled(not reason)
        self.modes.buttons["3d"].setToolTip(reason or "The surface in three dimensions")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter:
            self.check_3d(Effort.ASK)
        return False

    def _objection(self, scene: Scene, effort: Effort = Effort.TRY) -> str | None:
        if scene.problem.objective().dimension < 2:
            return "3D needs at least two weights"
        return why_no_opengl(effort)
