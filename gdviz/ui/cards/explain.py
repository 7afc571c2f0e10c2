"""The card that explains the selected run."""

from gdviz.live.moment import shown_explanation
from gdviz.pictures.choice import EXPLANATIONS, shown_in
from gdviz.pictures.frame import Frame
from gdviz.scene.scene import Scene
from gdviz.ui.cards.card import Card
from gdviz.ui.context import Context
from gdviz.ui.controls.choices import Choice, Option, options
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.style.icons import icon
from gdviz.ui.views.explain.step import StepView
from gdviz.ui.views.explain.tables import CoefficientsView, CurvatureView, ExamplesView
from gdviz.ui.views.explain.verdict import VerdictBox


def _diagram(context: Context, name: str) -> Plot:
    plot = Plot(context, name)
    plot.setMinimumSize(8, 8)  # it has no axes to make room for
    return plot


_VIEWS = {
    "step": StepView,
    "examples": ExamplesView,
    "coefficients": CoefficientsView,
    "curvature": CurvatureView,
    "scores": _diagram,
    "working": _diagram,
}


class ExplainCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "explain", _VIEWS)
        self._title = self.title_choice("Explanation", "explain")
        self.run = Choice(
            "Selected run", lambda index: self.document.set_view(selected=index), compact=True
        )
        self.run.setProperty("role", "quiet")
        self.verdict = VerdictBox(context)
        self.following = False  # an example, whose sums need the verdict's room
        self.head(self._title, self.run)
        self.body.addWidget(self.verdict)
        self.stack.setContentsMargins(4, 0, 4, 0)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        titles = [title for title in options(EXPLANATIONS) if scene.fit or title.value != "scores"]
        self._title.offer(titles, shown_explanation(scene.view, scene.problem.objective()))
        self.show_view(shown_in(scene, "explain"))
        colors = [self.context.theme.run_color(run.color) for run in scene.runs]
        runs = [
            Option(i, name[:28], icon=icon("circle", colors[i]))
            for i, name in enumerate(scene.run_names)
        ]
        self.run.offer(runs, scene.selected)

    def present(self, frame: Frame) -> None:
        if not frame.results.request.wordless:
            super().present(frame)
            self.following = shown_in(frame.scene, "explain") == "working"
            self.verdict.present(frame)
