"""The card that explains the selected run."""

from functools import partial

from PySide6.QtCore import QTimer

from gdviz.live.moment import shown_explanation
from gdviz.pictures.choice import explain_picture
from gdviz.pictures.frame import Frame
from gdviz.pictures.network.working import WorkingPicture
from gdviz.pictures.picture import Picture
from gdviz.pictures.scores import ScoresPicture
from gdviz.scene.scene import Scene
from gdviz.ui.cards.card import Card
from gdviz.ui.context import Context
from gdviz.ui.controls.choices import Choice, Option, options
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.style.icons import icon
from gdviz.ui.views.explain.step import StepView
from gdviz.ui.views.explain.tables import CoefficientsView, CurvatureView, ExamplesView
from gdviz.ui.views.explain.verdict import VerdictBox

_DRAG_MS = 70


def _diagram(picture: type[Picture], name: str, title: str, context: Context) -> Plot:
    plot = Plot(context, picture(), name, title)
    plot.setMinimumSize(8, 8)  # it has no axes to make room for
    return plot


_VIEWS = {
    "step": StepView,
    "examples": ExamplesView,
    "coefficients": CoefficientsView,
    "curvature": CurvatureView,
    "scores": partial(_diagram, ScoresPicture, "scores_view", "Scores"),
    "working": partial(_diagram, WorkingPicture, "working_view", "Backpropagation"),
}
_TITLES = options(
    {
        "step": "This step",
        "scores": "Scores",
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
        self.following = False  # an example, whose sums need the verdict's room
        self._due = QTimer(self, interval=_DRAG_MS)
        self._due.timeout.connect(self._show_latest)
        self.head(self._title, self.run)
        self.body.addWidget(self.verdict)
        self.stack.setContentsMargins(4, 0, 4, 0)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        shown = shown_explanation(scene.view, scene.problem.objective())
        self._title.offer(
            [title for title in _TITLES if scene.fit or title.value != "scores"], shown
        )
        self.show_view("working" if explain_picture(scene) is WorkingPicture else shown)
        colors = [self.context.theme.run_color(run.color) for run in scene.runs]
        runs = [
            Option(i, name[:28], icon=icon("circle", colors[i]))
            for i, name in enumerate(scene.run_names)
        ]
        self.run.offer(runs, scene.selected)

    def present(self, frame: Frame) -> None:
        """A drag changes words faster than they can be read, and the plots need the time."""
        self.frame = frame
        if not frame.dragging or self.context.presenting:
            self._show_latest()
        elif not self._due.isActive():
            self._due.start()

    def _show_latest(self) -> None:
        self._due.stop()
        if frame := self.frame:
            super().present(frame)
            self.following = explain_picture(frame.scene) is WorkingPicture
            self.verdict.present(frame)
