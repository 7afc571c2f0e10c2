"""Puts the cards where the scene's layout says."""

from PySide6.QtCore import QMargins, QPoint, QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QToolButton

from gdviz.pictures.frame import Frame
from gdviz.scene.layout import Place, places, possible_panes
from gdviz.scene.view import Pane
from gdviz.ui.cards.card import Card
from gdviz.ui.cards.convergence import ConvergenceCard
from gdviz.ui.cards.data import DataCard
from gdviz.ui.cards.explain import ExplainCard
from gdviz.ui.cards.network import NetworkCard
from gdviz.ui.cards.surface import SurfaceCard
from gdviz.ui.context import Context

_VERDICT_ON_STAGE = 150


class CardGrid(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("card_grid")
        self._context, self._document = context, context.document
        self.data, self.surface = DataCard(context), SurfaceCard(context)
        self.convergence, self.explain = ConvergenceCard(context), ExplainCard(context)
        self.network = NetworkCard(context)
        self.cards: tuple[Card, ...] = (
            self.data,
            self.network,
            self.surface,
            self.convergence,
            self.explain,
        )
        self._places: dict[Pane, Place] = {}
        for card in self.cards:
            card.setParent(self)
        # It hides the last scene's plots from a page turn until the new scene's arrive.
        self.curtain = QFrame(self)
        self.curtain.setObjectName("curtain")
        self.curtain.hide()
        self._turned_at = 0
        self._document.turned.connect(self._draw_curtain)
        self._document.sync_due.connect(self.sync)
        context.restyled.connect(self._restyle)
        self.sync()

    def sync(self) -> None:
        scene, staged = self._document.scene, self._context.presenting
        if (wanted := places(scene, staged=staged)) != self._places:
            self._places = wanted
            if self.isAncestorOf(self.window().focusWidget() or self):
                self.setFocus()  # or it would pass to some button when a card is hidden
            self._place_cards()
            for card in self.cards:
                card.setVisible(card.pane in wanted)
        for card in self.cards:
            card.sync(scene)
            card.fit_title()
        if staged:
            self._level_tops()

    def present(self, frame: Frame) -> None:
        for card in self.cards:
            if card is not self.network or card.pane in possible_panes(frame.scene):
                card.present(frame)
        due = not self._context.presenting or concluded(frame)
        self.explain.verdict.setVisible(due and not self.explain.following)
        if frame.results.request.framing >= self._turned_at:
            self.curtain.hide()

    def show_buttons(self, shown: bool) -> None:
        """On the stage, those that are left, such as a verdict's remedy."""
        self.setProperty("still", not shown)
        for button in self.findChildren(QToolButton):
            self.style().polish(button)
            button.update()

    def arrange(self, room: QRect, gap: int) -> None:
        room = room.marginsAdded(QMargins(0, 0, gap, gap))

        def corner(across: float, down: float) -> QPoint:
            return room.topLeft() + QPoint(
                round(across * room.width()), round(down * room.height())
            )

        for card in self.cards:
            if place := self._places.get(card.pane):
                far = corner(place.left + place.width, place.top + place.height)
                card.setGeometry(QRect(corner(*place[:2]), far - QPoint(gap + 1, gap + 1)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_cards()

    def _level_tops(self) -> None:
        """Cards beside the surface start below its formula, as its plot does."""
        formula, tops = self.surface.formula, {p for p, at in self._places.items() if not at.top}
        drop = 0 if formula.isHidden() or "surface" not in tops else formula.sizeHint().height()
        for card in self.cards:
            beside = card.pane in tops - {"surface", "explain"}
            card.body.setContentsMargins(0, (drop + card.body.spacing()) * beside, 0, 0)

    def _draw_curtain(self) -> None:
        self._turned_at = self._document.framing
        self.curtain.show()

    def _place_cards(self) -> None:
        self.curtain.setGeometry(self.rect())
        px, staged = self._context.theme.px, self._context.presenting
        margins = QMargins(px(10), 0, px(14), px(2)) if staged else QMargins(8, 8, 8, 8)
        self.arrange(self.rect().marginsRemoved(margins), px(6) if staged else 8)
        verdict = min(px(_VERDICT_ON_STAGE), int(0.5 * self.explain.height()))
        self.explain.verdict.setMinimumHeight(verdict * staged)

    def _restyle(self) -> None:
        self.sync()
        self._place_cards()
        if self.explain.frame:
            self.present(self.explain.frame)


def concluded(frame: Frame) -> bool:
    """The stage holds the verdict back until the runs are over and nothing is hidden."""
    return frame.time >= frame.results.end and not frame.view.hide_future
