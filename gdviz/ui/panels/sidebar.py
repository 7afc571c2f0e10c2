"""The scene's settings: data, model and runs."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from gdviz.common.limits import MAX_RUNS
from gdviz.scene.edits import with_added_run
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, fill
from gdviz.ui.controls.form import Form
from gdviz.ui.controls.guides import Guides
from gdviz.ui.panels.model_section import ModelSection
from gdviz.ui.panels.problem_section import ProblemSection
from gdviz.ui.panels.run_card import RunCard

_WIDTH = 276


class Sidebar(QScrollArea):
    def __init__(self, context: Context, guides: Guides) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("sidebar")
        self.setAccessibleName("Settings")
        self._context, self._document, self._guides = context, context.document, guides
        self.problem, self._model = ProblemSection(context, guides), ModelSection(context)
        self._runs = Form(context)
        self.cards: list[RunCard] = []
        self._content = QWidget()
        self._content.setObjectName("sidebar_content")
        parts = (self.problem, self._model, self._runs, STRETCH)
        fill(QVBoxLayout(self._content), *parts, spacing=7, margins=(10, 6, 10, 4))
        self.setWidget(self._content)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        guides.due.connect(self._sync)

    def add_run(self) -> None:
        self._document.edit(with_added_run)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Left to itself, Tab would follow the order in which the controls were built."""
        for first, second in pairwise(_in_reading_order(self._content)):
            self.setTabOrder(first, second)
        return super().focusNextPrevChild(forward)

    def _sync(self) -> None:
        if self._context.presenting:
            return
        scene = self._document.scene
        self.setFixedWidth(self._context.theme.px(_WIDTH))
        self.problem.sync(scene)
        self._model.sync(scene)
        with self._runs as runs:
            with runs.line("heading") as line:
                line.label("RUNS", "section")
                line.gap()
                line.button("Add a run", "+ Add", self.add_run).setEnabled(
                    len(scene.runs) < MAX_RUNS
                )
            build = partial(RunCard, self._context, self._guides)
            self.cards = [runs.add(f"run {k}", partial(build, k)) for k in range(len(scene.runs))]
            for card in self.cards:
                card.sync(scene)


def _in_reading_order(holder: QWidget) -> Iterator[QWidget]:
    children = [child for child in holder.children() if isinstance(child, QWidget)]
    for child in sorted(filter(QWidget.isVisible, children), key=lambda c: c.x() + c.y()):
        takes_tab = child.focusPolicy() & Qt.FocusPolicy.TabFocus
        yield from [child] if takes_tab else _in_reading_order(child)
