"""The card that explains the selected run."""

from gdviz.pictures.frame import Frame
from gdviz.scene.scene import Scene
from gdviz.ui.cards.card import Card
from gdviz.ui.context import Context
from gdviz.ui.controls.choices import Choice, Option, options
from gdviz.ui.style.icons import icon
from gdviz.ui.views.explain.step import StepView
from gdviz.ui.views.explain.tables import CoefficientsView, CurvatureView, ExamplesView
from gdviz.ui.views.explain.verdict import VerdictBox

_VIEWS = {
    "step": StepView,
    "examples": ExamplesView,
    "coefficients": CoefficientsView,
    "curvature": CurvatureView,
}
_TITLES = options(
    {
        "step": "This step",
        "examples": "Each example",
        "coefficients": "Coefficients",
        "curvature": "Curvature",
    }
)


class ExplainCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "explain", _VIEWS)
        self._title = self.title_choice("Explanation", "explain")
        self.run = Choice(
            "Selected run", lambda index: self.document.set_view(selected=index), compact=True
        )
        self.run.setProperty("role", "quiet")
        self.verdict = VerdictBox(context)
        self.head(self._title, self.run)
        self.body.addWidget(self.verdict)
        self.stack.setContentsMargins(4, 0, 4, 0)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        self._title.offer(_TITLES, scene.view.explain or "step")
        self.show_view(scene.view.explain or "step")
        colors = [self.context.theme.run_color(run.color) for run in scene.runs]
        runs = [
            Option(i, name[:28], icon=icon("circle", colors[i]))
            for i, name in enumerate(scene.run_names)
        ]
        self.run.offer(runs, scene.selected)

    def present(self, frame: Frame) -> None:
        super().present(frame)
        self.verdict.present(frame)
