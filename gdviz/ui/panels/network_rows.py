"""The sidebar's switch between a linear model and a network, and the network's settings."""

import re
from functools import partial

from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from gdviz.common.errors import InputError
from gdviz.common.text import counted
from gdviz.models.activations import ACTIVATIONS
from gdviz.scene import network_edits
from gdviz.scene.problems import Fit
from gdviz.scene.scene import Scene
from gdviz.scene.span import Span
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import button, column, fill, label, named, row
from gdviz.ui.controls.choices import Choice, Segments, options
from gdviz.ui.controls.dial import Dial
from gdviz.ui.controls.text_entry import TextBox

_ACTIVATIONS = options({name: activation.label for name, activation in ACTIVATIONS.items()})


class NetworkRows(QWidget):
    """`start` and `scale` are for the model's section to place."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._document = document = context.document
        self.switch = Segments("Model", {False: "linear", True: "network"}, self._switch)
        self.switch.fill_width()
        self.layers = TextBox("Layers", self._type_layers)
        self.layers.setToolTip("The units in each hidden layer, such as 8, 4")
        document.turning.connect(self.layers.drop_typing)
        self.activation = Choice("Activation", self._choose_activation)
        fewer = self._depth_button("−", "Remove the last layer", -1)
        more = self._depth_button("+", "Add a layer", 1)
        self._settings = column(
            named("Layers", row(self.layers, fewer, more, spacing=2)),
            named("Activation", self.activation),
            spacing=4,
        )
        fill(QVBoxLayout(self), self.switch, self._settings, spacing=4)
        self._count = label("", "hint")
        redraw = partial(document.edit, "New start", network_edits.with_new_start)
        self.start = row(self._count, button("New start", redraw, "link", "Draw a new start"))
        self.scale = Dial(
            context,
            "start ×",
            "Scale of the start",
            Span(0.01, 30, log=True, from_zero=True),
            network_edits.with_start_scale,
            "Multiplies the random starting weights. At 0 they are all zero.",
        )

    def sync(self, fit: Fit) -> None:
        self.switch.show_value(bool(fit.network))
        self._settings.setVisible(bool(fit.network))
        if network := fit.network:
            self.layers.show_text(", ".join(map(str, network.hidden)))
            self.activation.offer(_ACTIVATIONS, network.activation)
            self._count.setText(counted(fit.objective().dimension, "weight"))
            self.scale.show_value(network.init_scale)

    def _depth_button(self, text: str, name: str, more: int) -> QToolButton:
        change = partial(network_edits.with_depth, more=more)
        return button(text, partial(self._document.edit, name, change), name=name)

    def _switch(self, to_network: bool) -> None:
        document, before = self._document, self._document.scene
        change = network_edits.with_network if to_network else network_edits.with_linear_model
        document.edit("Switch model", change)
        if to_network and (fit := document.scene.fit) and document.scene is not before:
            how = "Drag" if len(fit.data) else "Place"
            hint = f"{how} a point: the network is trained again as you do."
            if dropped := network_edits.dropped(before, document.scene):
                hint += f" Undo brings back what was dropped: {', '.join(dropped)}."
            document.noted.emit(hint)

    def _choose_activation(self, name: str) -> None:
        self._document.edit("Change activation", lambda s: network_edits.with_activation(s, name))

    def _type_layers(self, text: str) -> None:
        def change(scene: Scene) -> Scene:
            return network_edits.with_layers(scene, _typed_layers(text))

        self._document.edit("Change layers", change)


def _typed_layers(text: str) -> tuple[int, ...]:
    widths = re.findall(r"[^\s,;()\[\]]+", text)
    if not widths or not all(width.isdecimal() and int(width) for width in widths):
        raise InputError("type the number of units in each hidden layer, such as 8, 4")
    return tuple(map(int, widths))
