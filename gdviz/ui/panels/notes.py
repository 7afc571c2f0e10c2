"""The scene's notes and its goal, in a strip above the cards."""

import re
from math import ceil

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout

from gdviz.engine.goal import goal_sentence
from gdviz.pictures.frame import Frame
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import fill, label
from gdviz.ui.panels.notes_text import NotesText

_LINE = 125  # characters, of the large type that the stage gives notes of two lines at most
_MARKUP = re.compile(
    r"(?<=\\)[a-zA-Z]+|[$*{}^_]"
)  # a command such as \alpha shows as one character
_SHARE = 0.22  # of the window's height, at most


class NotesView(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("notes")
        self._context, self._document = context, context.document
        self.text = NotesText(context, "Notes")
        self.goal = label()
        self.goal.setObjectName("goal")
        self.goal.setAccessibleName("Goal")
        self.goal.setMinimumWidth(1)
        self._has = False, False
        self._layout = fill(QVBoxLayout(self), self.text, self.goal, spacing=4)
        # Queued, since the text also reflows in the middle of being resized.
        self.text.reflowed.connect(self._fit, Qt.ConnectionType.QueuedConnection)
        self._document.sync_due.connect(self.sync)
        context.restyled.connect(self.sync)
        self._document.turned.connect(self._turn)
        self.hide()

    def sync(self) -> None:
        scene, following = self._document.scene, self._document.scenes[self._document.index + 1 :]
        paragraphs = _MARKUP.sub("", scene.notes).split("\n\n")
        lines = sum(ceil(len(paragraph) / _LINE) for paragraph in paragraphs)
        size = 14 if not self._context.presenting else 18 if lines <= 2 else 15
        rewritten = scene.notes != self.text.notes
        self.text.show_notes(scene, following[0].notes if following else "", size)
        has_notes, has_goal = bool(scene.notes.strip()), scene.goal is not None
        if rewritten or (has_notes, has_goal) != self._has:
            self._has = has_notes, has_goal
            self.text.setVisible(has_notes)
            self.goal.setVisible(has_goal)
            self.setVisible(has_notes or has_goal)
            self._fit()

    def present(self, frame: Frame) -> None:
        standing = frame.results.standing if frame.scene.goal else None
        own = frame.results.request.framing == self._document.framing
        if not own or not frame.scene.goal or (frame.dragging and not standing):
            return
        said = standing.said_at(frame.time, reveals=frame.reveals) if standing else ""
        met = bool(said and standing and standing.time is not None)
        self.goal.setText(f"Goal: {goal_sentence(frame.scene)}   {'✓ ' * met}{said}".strip())
        if met != self.goal.property("met"):
            self.goal.setProperty("met", met)
            self.style().polish(self.goal)

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _turn(self) -> None:
        self.text.verticalScrollBar().setValue(0)
        self.goal.clear()

    def _fit(self) -> None:
        theme = self._context.theme
        staged, (has_notes, has_goal) = self._context.presenting, self._has
        top, bottom, side = (
            theme.px(2 if staged else 4),
            theme.px(6),
            theme.px(28 if staged else 18),
        )
        self._layout.setContentsMargins(side, top, side, bottom)
        needed = ceil(self.text.document().size().height()) * has_notes + top + bottom + 1
        most = round(_SHARE * self.window().height())
        policy = Qt.ScrollBarPolicy
        self.text.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if needed > most else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(needed, most) + (self.goal.sizeHint().height() + 4) * has_goal)
