"""The data card, with the tools for placing points."""

from PySide6.QtCore import QSize, Qt

from gdviz.pictures.chart import Chart
from gdviz.scene.scene import Scene
from gdviz.ui.cards.card import Card, PairChoice
from gdviz.ui.context import Context
from gdviz.ui.controls.choices import Segments, options
from gdviz.ui.style.icons import icon
from gdviz.ui.views.data.editor import Editor, Tool
from gdviz.ui.views.data.plots import PointsView, PredictedView, WeightsView
from gdviz.ui.views.data.table import TableView

_VIEWS = {
    "points": PointsView,
    "table": TableView,
    "predicted": PredictedView,
    "weights": WeightsView,
}


class DataCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "data", _VIEWS)
        self.editor: Editor = self.view("points").editor
        self._title = self.title_choice("Data view", "data")
        self.classes = Segments("Class to place", {1.0: "+1", -1.0: "−1"}, self.choose_class)
        self.tools = Segments("Tool", {"spray": "spray", "erase": "erase"}, self.toggle_tool)
        self._features = PairChoice("Feature", self._choose_features)
        self.head(self._title, self.classes, self.tools)
        self.body.insertWidget(1, self._features)
        context.restyled.connect(self._restyle)
        self._restyle()

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        fit, shown = scene.fit, scene.view.data
        if not fit:
            return
        chart = Chart(fit, scene.view.features)
        self.show_view(shown)
        placing = shown == "points" and chart.shows_all_features
        self.classes.setVisible(placing and chart.is_pair)
        self.classes.show_value(self.editor.label)
        self.tools.show_value(self.editor.tool)
        self._features.setVisible(shown == "points" and not chart.shows_all_features)
        if not self._features.isHidden():
            self._features.offer(fit.data.features, tuple(chart.columns))

    def fit_title(self) -> None:
        scene = self.document.scene
        if not (fit := scene.fit):
            return
        chart = Chart(fit, scene.view.features)
        parts = self.classes, self.tools
        needed = self._title.width_for("Data") + sum(part.sizeHint().width() for part in parts)
        crowded = chart.is_pair and needed + self.context.theme.px(44) > self.width()
        placing = scene.view.data == "points" and chart.shows_all_features
        self.tools.setVisible(placing and not crowded)  # the Edit menu has them too
        points = "Data and boundary" if chart.is_pair else "Data and fit"
        titles = {
            "points": points if self.has_room_for(self._title.width_for(points)) else "Data",
            "table": "Table",
            "predicted": "Scores by class" if fit.classifies else "Predicted and actual",
            "weights": "Weights over time",
        }
        self._title.offer(options(titles), scene.view.data)

    def choose_class(self, label: float) -> None:
        self.editor.label = label
        if self.editor.tool == "erase":
            self.editor.tool = "place"
        self.sync(self.document.scene)

    def toggle_tool(self, tool: Tool) -> None:
        self.editor.tool = "place" if self.editor.tool == tool else tool
        self.sync(self.document.scene)

    def _choose_features(self, pair: tuple[int, int]) -> None:
        self.document.set_view(features=pair, data_x=None, data_y=None)

    def _restyle(self) -> None:
        theme = self.context.theme
        for label, shape, color in (
            (1, "circle", theme.positive),
            (-1, "triangle", theme.negative),
        ):
            self.classes.buttons[label].setIcon(icon(shape, color))
            self.classes.buttons[label].setIconSize(QSize(theme.px(15), theme.px(15)))
            self.classes.buttons[label].setToolButtonStyle(
                Qt.ToolButtonStyle.ToolButtonTextBesideIcon
            )
