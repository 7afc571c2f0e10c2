"""The network card, with its choice of what the edges show."""

from gdviz.scene.layout import possible_panes
from gdviz.scene.scene import Scene
from gdviz.ui.cards.card import Card
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import ElidedLabel
from gdviz.ui.controls.choices import Segments
from gdviz.ui.views.network import NetworkView


class NetworkCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "network", {"network": NetworkView})
        self.edges = Segments(
            "Edges",
            {"weights": "weights", "gradients": "gradients"},
            lambda shown: self.document.set_view(network=shown),
        )
        self._title = ElidedLabel("Network", "title")
        self.head(self._title, self.edges)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        if self.pane in possible_panes(scene):
            self.show_view("network")
        self._title.setText("Network" if scene.fit and scene.fit.network else "Weights")
        self.edges.show_value(scene.view.network)
