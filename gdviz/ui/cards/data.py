"""The data card, with the tools for placing points."""

from functools import lru_cache, partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton

from gdviz.common.limits import MAX_CLASSES
from gdviz.pictures.by_hand import why_not_by_hand
from gdviz.pictures.chart import Chart
from gdviz.pictures.choice import shown_in
from gdviz.pictures.examples import class_marker
from gdviz.scene.class_edits import with_added_class, without_class
from gdviz.scene.edits import with_view
from gdviz.scene.scene import Scene
from gdviz.ui.cards.card import Card, with_axis
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import button, plain_tip
from gdviz.ui.controls.choices import Choice, Option, Segments, options
from gdviz.ui.controls.form import Form
from gdviz.ui.drawing.marks import sprite
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.style.theme import Theme
from gdviz.ui.views.data.editor import Editor, Tool
from gdviz.ui.views.data.hand import Hand
from gdviz.ui.views.data.images import ImagesView
from gdviz.ui.views.data.plots import PointsView, PredictedView
from gdviz.ui.views.data.table import TableView

_VIEWS = {
    "data": PointsView,
    "images": ImagesView,
    "table": TableView,
    "predicted": PredictedView,
    "weights": Plot,
    "losses": Plot,
}


class DataCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "data", _VIEWS)
        self.editor: Editor = self.view("data").editor
        self.hand: Hand = self.view("data").hand
        self._title = self.title_choice("Data view", "data")
        self.classes = Form(context, across=True, spacing=2)
        self.tools = Segments("Tool", {"spray": "spray", "erase": "erase"}, self.toggle_tool)
        self._by_hand = button("by hand", self.toggle_hand, name="Fit by hand")
        self._by_hand.setCheckable(True)
        self._features = Form(context, across=True)
        self.head(self._title, self.classes, self.tools, self._by_hand)
        self.body.insertWidget(1, self._features)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        if not (fit := scene.fit):
            return
        chart = Chart(fit, scene.view.features)
        shown = "table" if scene.view.data == "table" else shown_in(scene, "data")
        self.show_view(shown)
        self.classes.setVisible(shown == "data" and chart.shows_all_features and chart.is_pair)
        self._by_hand.setChecked(self.hand.is_on)
        self.tools.show_value(self.editor.tool)
        self._features.setVisible(shown == "data" and not chart.shows_all_features)
        with self._features as line:
            for place, column in enumerate(() if line.isHidden() else chart.columns):
                name, arrow = (("Feature across", "→"), ("Feature up", "↑"))[place]
                offered = [Option(j, f"{arrow} {text}") for j, text in enumerate(fit.data.features)]
                build = partial(Choice, name, partial(self._choose_feature, place))
                line.add(name, build).offer(offered, column)

    def fit_title(self) -> None:
        scene = self.document.scene
        if not (fit := scene.fit):
            return
        chart = Chart(fit, scene.view.features)
        placing = scene.view.data == "points" and chart.shows_all_features
        # What has no room gives way, the last first. The Edit menu has the tools too.
        short = self._title.width_for("Data")
        room = self.width() - short - self.context.theme.px(44)
        if chart.is_pair and placing:
            count = len(fit.data.classes)
            needed = self.context.theme.px(26) * (count + 1 + (count > 2))  # with + and −
            as_list = needed > room - self.tools.buttons["spray"].sizeHint().width()
            self._list_classes(fit.data.classes, as_list=as_list)
            room -= self.classes.sizeHint().width() if as_list else needed
        self.tools.setVisible(placing)
        for part in (*self.tools.buttons.values(), self._by_hand):
            applies = placing and (part is not self._by_hand or not why_not_by_hand(scene))
            room -= part.sizeHint().width() * applies
            part.setVisible(applies and room >= 0)
        points = "Data and boundary" if chart.is_pair else "Data and fit"
        if shown_in(with_view(scene, data="points"), "data") == "images":
            points = "Images"
        titles = {
            "points": points if self._title.width_for(points) - short <= room else "Data",
            "table": "Table",
            "predicted": "Scores by class" if fit.classifies else "Predicted and actual",
            "weights": "Weights over time",
            "losses": "Loss of each example",
        }
        self._title.offer(options(titles), scene.view.data)

    def choose_class(self, label: int) -> None:
        """By its place in the data's classes, going round after the last."""
        fit = self.document.scene.fit
        self.editor.label = label % (len(fit.data.classes) if fit else 2)
        if self.editor.tool == "erase":
            self.editor.tool = "place"
        self.sync(self.document.scene)
        self.fit_title()

    def add_class(self) -> None:
        if self.document.edit(with_added_class):
            self.choose_class(-1)
            self.document.noted.emit("Click to place points of the new class. The loss is softmax.")

    def remove_class(self) -> None:
        self.document.edit(without_class, self.editor.label)

    def toggle_tool(self, tool: Tool) -> None:
        self.editor.tool = "place" if self.editor.tool == tool else tool
        self.sync(self.document.scene)

    def toggle_hand(self) -> None:
        self.editor.tool = "place"
        self.hand.toggle()
        self.sync(self.document.scene)

    def _list_classes(self, names: tuple[str, ...], *, as_list: bool) -> None:
        """A button for each class, or a list where there is no room for them."""
        theme, label = self.context.theme, self.editor.label
        with self.classes as line:
            if as_list:
                listed = [Option(k, n[:10], icon=_icon(k, theme)) for k, n in enumerate(names)]
                build = partial(Choice, "Class to place", self.choose_class, compact=True)
                line.add("list", build).offer(listed, label)
            else:
                for k, name in enumerate(names):
                    one = line.add(f"{k} {name} {theme.dark}", partial(self._class_button, k, name))
                    one.setChecked(k == label)
            if len(names) > 2:
                line.button("Remove this class and its points", "−", self.remove_class, role="")
            if len(names) < MAX_CLASSES:
                line.button("Add a class", "+", self.add_class, role="")

    def _class_button(self, label: int, name: str) -> QToolButton:
        one = button("", partial(self.choose_class, label), "class", f"Class to place: {name}")
        one.setCheckable(True)
        one.setToolTip(plain_tip(one.accessibleName()))
        one.setIcon(_icon(label, self.context.theme))
        return one

    def _choose_feature(self, place: int, column: int) -> None:
        if fit := self.document.scene.fit:
            across, *up = Chart(fit, self.document.scene.view.features).columns
            pair = with_axis((across, up[0] if up else int(not across)), place, column)
            self.document.set_view(features=pair, data_x=None, data_y=None)


@lru_cache(maxsize=4 * MAX_CLASSES)
def _icon(label: int, theme: Theme) -> QIcon:
    return QIcon(sprite(class_marker(label, 48), theme, 1.0))
