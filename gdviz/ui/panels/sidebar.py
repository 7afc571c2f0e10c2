"""The scene's settings: data, model and runs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from gdviz.common.limits import MAX_RUNS
from gdviz.pictures.frame import Frame
from gdviz.scene.edits import with_added_run
from gdviz.scene.scene import Scene
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, button, fill, label, row, turn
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
        self._column = fill(QVBoxLayout(content), *parts, spacing=8, margins=(10, 8, 10, 8))
        self.strip = QFrame()  # for the window to put under the cards
        self.strip.setObjectName("strip")
        self._strip_row = fill(QHBoxLayout(self.strip), STRETCH, STRETCH, margins=(10, 5, 10, 3))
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
        if not self._document.dragging or (scene.problem, scene.view) != (old.problem, old.view):
            self.sync()
        else:
            self._synced = scene
            for card, was, run in zip(self.cards, old.runs, scene.runs, strict=True):
                if run != was:
                    card.sync(scene)
        if self._document.dragging:
            self._present_results()

    def sync(self) -> None:
        """In presenter mode only the controls that the scene keeps are left, if any."""
        scene = self._synced = self._document.scene
        kept = scene.view.controls if self._context.presenting else None
        self.setFixedWidth(self._context.theme.px(_WIDTH - 30 * self._context.presenting))
        in_strip = bool(kept) and self._fits_a_strip(scene)
        if in_strip != (self.model.parent() is self.strip):
            self._lay_out(across=in_strip)
        if self.parent():
            self.setVisible(kept != () and not in_strip)
            self.strip.setVisible(in_strip)
        self.problem.setVisible(kept is None or "data" in kept)
        self.problem.sync(scene)
        self.model.sync(scene, kept)
        self.model.setVisible(kept is None or bool(set(kept) - {"data", "runs"}))
        self._runs.setVisible(kept is None or "runs" in kept)
        self._runs_heading.setVisible(kept is None)
        self._add.setEnabled(len(scene.runs) < MAX_RUNS)
        while len(self.cards) > len(scene.runs):
            self.cards.pop().discard()
        for index, run in enumerate(scene.runs):
            if index == len(self.cards) or self.cards[index].definition is not run.definition:
                self._renew_card(index)
            self.cards[index].lay_out(across=in_strip and len(scene.runs) == 1)
            self.cards[index].sync(scene)
            self.cards[index].show()

    def present(self, frame: Frame) -> None:
        self._frame = frame
        if not self._document.dragging:  # or else it waits for the next sync
            self._present_results()

    def _present_results(self) -> None:
        if (frame := self._frame) and frame.results is not self._presented:
            self._presented = frame.results
            self.problem.present(frame)
            for card in self.cards:
                card.present(frame)

    def _fits_a_strip(self, scene: Scene) -> bool:
        """A few dials need no sidebar, and nor do a few runs where width is scarce."""
        kept, function, screen = scene.view.controls, scene.function, self.screen().size()
        if "data" in kept:
            return len(kept) == 1 and bool(function and function.quadratic)
        narrow = screen.width() < 1.5 * screen.height()
        return "runs" not in kept or (narrow and len(scene.runs) + len(kept) <= 4)

    def _lay_out(self, *, across: bool) -> None:
        self.problem.lay_out(across=across)
        self.model.lay_out(across=across)
        turn(self._runs_layout, across=across, spacing=2 if across else 4)
        home = self._strip_row if across else self._column
        for place, (part, share) in enumerate(
            ((self.problem, 4), (self.model, 4), (self._runs, 16))
        ):
            home.insertWidget(place + across, part, share * across)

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
