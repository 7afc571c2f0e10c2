"""A titled panel that shows one of several views."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QMenu,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gdviz.pictures.choice import PICTURES
from gdviz.pictures.frame import Frame
from gdviz.scene.scene import Scene
from gdviz.scene.view import Pane
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, IconButton, button, fill, label
from gdviz.ui.controls.choices import Choice

_MARGINS = (8, 5, 6, 6)
_AROUND_TITLE = 22  # the header's margins and gaps


class Card(QFrame):
    """A view is a widget with `present(frame)`, built when first shown. A plot is told its name."""

    def __init__(self, context: Context, pane: Pane, builders: Mapping[str, Any]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.context, self.document, self.pane = context, context.document, pane
        self.builders = builders
        self.views: dict[str, Any] = {}
        self.frame: Frame | None = None
        self.stack = QStackedWidget()
        self.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._maximize = IconButton(
            context, "maximize", f"Maximise the {pane} view", self.toggle_maximized, 13
        )
        self._head = QWidget()
        self.header = fill(QHBoxLayout(self._head), spacing=4)
        self.body = fill(QVBoxLayout(self), self._head, self.stack, spacing=2, margins=_MARGINS)
        context.restyled.connect(self._dress)
        self.body.setStretchFactor(self.stack, 1)
        self.switches = QWidget()
        self.switches.setObjectName("switches")
        self._short_title: QWidget | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def _dress(self) -> None:
        """On the stage a card is its view and nothing more."""
        staged = self.context.presenting
        self._head.setVisible(not staged)
        self.body.setContentsMargins(*(0, 0, 0, 0) if staged else _MARGINS)

    def head(self, title: QWidget, *switches: QWidget, short: str = "") -> None:
        """`short` stands in for a title that has no room."""
        self.title, self._short_title = title, label(short, "name") if short else None
        fill(QHBoxLayout(self.switches), *switches, spacing=3)
        titles = filter(None, (title, self._short_title))
        fill(self.header, *titles, STRETCH, self.switches, self._maximize, spacing=3)

    def fit_title(self) -> None:
        """No title is better than half of one."""
        if short := self._short_title:
            taken = self.switches.sizeHint().width() + self._maximize.sizeHint().width()
            room = self.width() - taken - _AROUND_TITLE
            self.title.setVisible(self.title.sizeHint().width() <= room)
            short.setVisible(self.title.isHidden() and short.sizeHint().width() <= room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_title()

    def title_choice(self, name: str, field: str) -> Choice:
        """A title that is also the list of this card's views."""
        choice = Choice(name, lambda view: self.document.set_view(**{field: view}), compact=True)
        choice.setProperty("role", "title")
        return choice

    def view(self, name: str) -> Any:
        if name not in self.views:
            build, context = self.builders[name], self.context
            self.views[name] = build(context, name) if name in PICTURES else build(context)
            self.stack.addWidget(self.views[name])
        return self.views[name]

    @property
    def shown(self) -> Any:
        return self.stack.currentWidget()

    def show_view(self, name: str) -> None:
        shown, view = self.shown, self.view(name)
        if view is not shown:
            self.stack.setCurrentWidget(view)
            if self.frame:
                view.present(self.frame)

    def sync(self, scene: Scene) -> None:
        self._maximize.set_shape("restore" if scene.view.maximized == self.pane else "maximize")

    def present(self, frame: Frame) -> None:
        self.frame = frame
        if view := self.shown:
            view.present(frame)

    def toggle_maximized(self) -> None:
        restoring = self.document.scene.view.maximized == self.pane
        self.document.set_view(maximized=None if restoring else self.pane)


def menu_button(text: str, name: str) -> tuple[QToolButton, QMenu]:
    opener = button(f"{text} ▾", lambda: None, name=name)
    menu = QMenu(opener, toolTipsVisible=True)
    opener.setMenu(menu)
    opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return opener, menu


def with_axis(pair: tuple[int, int], place: int, index: int) -> tuple[int, int]:
    """`pair` with `index` at `place`. If it was at the other place, the two swap."""
    other = pair[place] if index == pair[1 - place] else pair[1 - place]
    return (other, index) if place else (index, other)
