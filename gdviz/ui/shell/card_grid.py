"""Lays out the four cards."""

from PySide6.QtWidgets import QFrame, QGridLayout

from gdviz.pictures.frame import Frame
from gdviz.scene.view import Pane
from gdviz.ui.cards.card import Card
from gdviz.ui.cards.convergence import ConvergenceCard
from gdviz.ui.cards.data import DataCard
from gdviz.ui.cards.explain import ExplainCard
from gdviz.ui.cards.surface import SurfaceCard
from gdviz.ui.context import Context

Cell = tuple[int, int, int, int]  # row, column, and how many of each it spans

_WITH_DATA: dict[Pane, Cell] = {
    "data": (0, 0, 1, 1),
    "surface": (0, 1, 1, 1),
    "convergence": (1, 0, 1, 1),
    "explain": (1, 1, 1, 1),
}
_WITHOUT_DATA: dict[Pane, Cell] = {
    "surface": (0, 0, 2, 1),
    "convergence": (0, 1, 1, 1),
    "explain": (1, 1, 1, 1),
}


class CardGrid(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("card_grid")
        self._document = context.document
        self.data, self.surface = DataCard(context), SurfaceCard(context)
        self.convergence, self.explain = ConvergenceCard(context), ExplainCard(context)
        self.cards: tuple[Card, ...] = self.data, self.surface, self.convergence, self.explain
        self._cells: dict[Pane, Cell] = {}
        self._grid = QGridLayout(self)
        self._grid.setSpacing(8)
        self._grid.setContentsMargins(8, 8, 8, 8)
        for card in self.cards:
            card.setParent(self)
        self._document.sync_due.connect(self.sync)
        context.restyled.connect(self.sync)
        self.sync()

    def sync(self) -> None:
        scene = self._document.scene
        is_fit = scene.fit is not None
        cells = _WITH_DATA if is_fit else _WITHOUT_DATA
        if scene.view.maximized and scene.view.maximized in cells:
            cells = {scene.view.maximized: (0, 0, 2, 2)}
        if cells != self._cells:
            self._cells = cells
            if self.isAncestorOf(self.window().focusWidget() or self):
                self.setFocus()  # or it would pass to some button when a card is hidden
            for place, (across, down) in enumerate(
                ((1, 59), (1, 41)) if is_fit else ((56, 52), (44, 48))
            ):
                self._grid.setColumnStretch(place, across)
                self._grid.setRowStretch(place, down)
            for card in self.cards:
                self._grid.removeWidget(card)
                if card.pane in cells:
                    self._grid.addWidget(card, *cells[card.pane])
                card.setVisible(card.pane in cells)
        for card in self.cards:
            card.sync(scene)
            card.fit_title()

    def present(self, frame: Frame) -> None:
        for card in self.cards:
            card.present(frame)
