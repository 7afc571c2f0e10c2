"""The scene's settings: data, model and runs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from gdviz.common.limits import MAX_RUNS
from gdviz.pictures.frame import Frame
from gdviz.scene.edits import with_added_run
from gdviz.scene.scene import Scene
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, button, fill, label, row
from gdviz.ui.panels.model_section import ModelSection
from gdviz.ui.panels.problem_section import ProblemSection
from gdviz.ui.panels.run_card import RunCard

_WIDTH = 276


class Sidebar(QScrollArea):
    def __init__(self, context: Context) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("sidebar")
        self.setAccessibleName("Settings")
        self._context, self._document = context, context.document
        self._presented: object = None
        self._synced: Scene = context.document.scene
        self._frame: Frame | None = None
        self.problem, self.model = ProblemSection(context), ModelSection(context)
        self.cards: list[RunCard] = []
        self._add = button("+ Add", self.add_run, "link", "Add a run")
        self._runs_heading = row(label("RUNS", "section"), STRETCH, self._add)
        self._runs = QWidget()
        self._runs_layout = fill(QVBoxLayout(self._runs), self._runs_heading, spacing=4)
        content = QWidget()
        content.setObjectName("sidebar_content")
        parts = (self.problem, self.model, self._runs, STRETCH)
        fill(QVBoxLayout(content), *parts, spacing=8, margins=(10, 8, 10, 8))
        self.setWidget(content)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._document.changed.connect(self._match_cards)
        self._document.sync_due.connect(self._sync_changes)
        context.restyled.connect(self.sync)
        self.sync()

    def add_run(self) -> None:
        self._document.edit("Add run", with_added_run)

    def _match_cards(self) -> None:
        """Even in a drag, no card may outlive its solver."""
        solvers = [run.definition for run in self._document.scene.runs]
        if self._document.dragging and solvers != [card.definition for card in self.cards]:
            self.sync()

    def _sync_changes(self) -> None:
        """A drag leaves most of the sidebar as it is."""
        old, scene = self._synced, self._document.scene
        if not self._document.dragging or len(scene.runs) != len(old.runs):
            self.sync()
            return
        self._synced = scene
        if (scene.problem, scene.runs) != (old.problem, old.runs):
            self.model.sync(scene)
        if scene.problem != old.problem:
            self.problem.sync(scene)
        for card, was, run in zip(self.cards, old.runs, scene.runs, strict=True):
            if run != was:
                card.sync(scene)
        self._present_results()

    def sync(self) -> None:
        scene = self._synced = self._document.scene
        self.setFixedWidth(self._context.theme.px(_WIDTH))
        self.problem.sync(scene)
        self.model.sync(scene)
        self._add.setEnabled(len(scene.runs) < MAX_RUNS)
        while len(self.cards) > len(scene.runs):
            self.cards.pop().discard()
        for index, run in enumerate(scene.runs):
            if index == len(self.cards) or self.cards[index].definition is not run.definition:
                self._renew_card(index)
            self.cards[index].sync(scene)
            self.cards[index].show()
        self._present_results()

    def present(self, frame: Frame) -> None:
        self._frame = frame
        document = self._document
        # In a drag, and after a click in a plot, it waits for the sync that follows the plots.
        if not document.dragging and self._synced.problem is document.scene.problem:
            self._present_results()

    def _present_results(self) -> None:
        if (frame := self._frame) and frame.results is not self._presented:
            self._presented = frame.results
            self.problem.present(frame)
            for card in self.cards:
                card.present(frame)

    def _renew_card(self, index: int) -> None:
        card = RunCard(self._context, index, self._document.scene.runs[index])
        self._runs_layout.insertWidget(index + 1, card)
        replaced = self.cards[index : index + 1]
        self.cards[index : index + 1] = [card]  # first, since hiding a held slider syncs again
        for old in replaced:
            if old.solver.hasFocus():
                card.show()
                card.solver.setFocus()
            self._runs_layout.removeWidget(old)
            old.discard()
