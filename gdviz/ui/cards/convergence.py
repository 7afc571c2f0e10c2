"""The convergence card, with its choice of measure and axis."""

from gdviz.engine.measures import MEASURES, objection, shown_measure
from gdviz.scene.scene import Scene
from gdviz.ui.cards.card import Card, menu_button
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import label
from gdviz.ui.controls.choices import Choice, Option, options
from gdviz.ui.views.picking import ConvergenceView

_AXES = options({"steps": "per step", "epochs": "per epoch", "examples": "per example"})


class ConvergenceCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "convergence", {"convergence": ConvergenceView})
        self.measure = Choice("Measure", lambda m: self.document.set_view(measure=m), compact=True)
        self.axis = Choice(
            "Horizontal axis", lambda a: self.document.set_view(axis=a), compact=True
        )
        show, self.menu = menu_button("Show", "What to show with the curves")
        self.head(label("Convergence", "title"), self.measure, self.axis, show, short="Curves")
        self.show_view("convergence")

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        objective = scene.problem.objective()
        measures = [
            Option(name, q.label, objection(name, objective))
            for name, q in MEASURES.items()
            if name != "layers" or not objection(name, objective)
        ]
        self.measure.offer(measures, shown_measure(scene.view, objective))
        self.axis.offer(_AXES, scene.view.axis or scene.clock)
        self.axis.setVisible(bool(scene.fit))
