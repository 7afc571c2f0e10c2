"""The menus, undo and redo, the scene's title and the way through the deck."""

from math import ceil

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenuBar, QSizePolicy, QWidget

from gdviz.ui.cards.card import menu_button
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, IconButton, button, fill, label, row
from gdviz.ui.faults import reporting_faults
from gdviz.ui.keys import hint
from gdviz.ui.shell.pen import Pen
from gdviz.ui.shell.presenter import Presenter
from gdviz.ui.style.title import Title


class TitleLabel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("Title")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._context, self.text = context, ""
        context.typesetter.ready.connect(self._reshape)
        context.restyled.connect(self._reshape)

    def show_title(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self._reshape()

    def sizeHint(self) -> QSize:
        return QSize(ceil(self._title().width()) + 2, self._context.theme.px(1.4 * self._size))

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._title().draw(painter, QRectF(self.rect()))

    @property
    def _size(self) -> int:
        return 27 if self._context.presenting else 15

    def _title(self) -> Title:
        return Title(self.text, self._size, self._context.theme, self._context.typesetter)

    def _reshape(self) -> None:
        self.updateGeometry()
        self.update()


class TopBar(QFrame):
    def __init__(self, context: Context, presenter: Presenter, pen: Pen) -> None:
        super().__init__()
        self.setObjectName("top_bar")
        self._context, self._presenter, document = context, presenter, context.document
        self.menus = QMenuBar()
        self.menus.setAccessibleName("Menus")
        self.menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._undo = IconButton(context, "undo", "Undo", document.undo)
        self._redo = IconButton(context, "redo", "Redo", document.redo)
        self._previous, self._next = (
            IconButton(context, shape, f"{shape.title()} scene ({hint(key)})", turn)
            for shape, key, turn in (
                ("previous", "Ctrl+[", lambda: document.go_to(document.index - 1)),
                ("next", "Ctrl+]", lambda: document.go_to(document.index + 1)),
            )
        )
        self.title, self._place = TitleLabel(context), label("", "hint")
        self._place.setObjectName("counter")
        self._layouts, self.layout_menu = menu_button("Layout", "Which views show")
        self._present = button(
            f"Present  {hint('F5')}", presenter.toggle, "primary", "Presenter mode"
        )
        self._dismiss = button("Hide controls  E", presenter.summon, "primary", "Back to the stage")
        self.tools = row(
            IconButton(context, "pen", "Pen (I)", pen.toggle),
            IconButton(context, "sliders", "Every control (E)", presenter.summon),
            IconButton(context, "close", "Leave presenter mode (Esc)", presenter.toggle),
        )
        for part in (self._previous, self._next, self.tools):  # or the counter would jump
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)
        self._deck = row(self._previous, self._place, self._next, spacing=2)
        self._tools = row(self.tools)
        parts = (self.menus, self._undo, self._redo, STRETCH, self.title, STRETCH, self._tools)
        ends = (self._deck, STRETCH, self._layouts, self._present, self._dismiss)
        self._layout = fill(QHBoxLayout(self), *parts, *ends)
        for changed in (document.sync_due, context.restyled, presenter.switched, presenter.stirred):
            changed.connect(self.sync)
        self.sync()

    def sync(self) -> None:
        """On the stage there are buttons only while the pointer moves."""
        context, presenter = self._context, self._presenter
        document, staged, px = context.document, context.presenting, context.theme.px
        count = len(document.scenes)
        self.title.show_title(document.scene.title)
        self._place.setText(f"{document.index + 1} / {count}")
        self._deck.setVisible(count > 1)
        self._tools.setVisible(staged)
        for part in (self._previous, self._next, self.tools):
            part.setVisible(presenter.pointer_moving or not staged)
        self._previous.setEnabled(document.index > 0)
        self._next.setEnabled(document.index < count - 1)
        self._undo.setEnabled(bool(document.history.past))
        self._redo.setEnabled(bool(document.history.future))
        for control in (self._undo, self._redo, self._layouts):
            control.setVisible(not staged)
        self._present.setVisible(not presenter.active)
        self._dismiss.setVisible(presenter.active and not staged)
        if not self.menus.isNativeMenuBar():
            self.menus.setVisible(not staged)
        margins = (px(28), px(9), px(6 if count > 1 else 20), 0) if staged else (6, 4, 10, 4)
        self._layout.setContentsMargins(*margins)
        for place, stretches in ((3, not staged), (5, staged), (8, not staged)):
            self._layout.setStretch(place, stretches)
