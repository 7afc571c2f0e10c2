"""The main window: its commands, keys and drops, and how it closes."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
)

from gdviz.scene.scene import Deck
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.controls.text_entry import TextBox, edits_text, enter_typing
from gdviz.ui.documents import folders
from gdviz.ui.panels.refit_offer import RefitOffer
from gdviz.ui.shell.actions import Actions, Command
from gdviz.ui.shell.commands import (
    command_table,
    convergence_entries,
    layout_entries,
    surface_entries,
)
from gdviz.ui.shell.dialogs import Dialogs
from gdviz.ui.shell.workspace import Workspace


class Window(Workspace):
    closed = Signal()

    def __init__(self, deck: Deck) -> None:
        super().__init__(deck)
        self._may_lose_work = self._has_closed = False
        # Buttons and sliders take no focus from a click, so this is what finishes any typing.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.commands = Actions(self, self._perform)
        self.dialogs = Dialogs(self, self.commands.keys)
        self.commands.build(self.top_bar.menus, command_table(self, self.dialogs))
        self.commands.fill(self.card_grid.surface.menu, surface_entries(self))
        self.commands.fill(self.card_grid.convergence.menu, convergence_entries(self))
        self.commands.fill(self.top_bar.layout_menu, layout_entries(self))
        self.document.turning.connect(self._drop_typing)
        self.context.restyled.connect(self._restyle)
        problem, choose_table = self.sidebar.problem, self.filing.choose_and_open
        problem.table_wanted.connect(self._asking(partial(choose_table, tables_only=True)))
        problem.columns_wanted.connect(self.filing.change_columns)
        problem.gallery_wanted.connect(self._asking(self.dialogs.functions))
        self._refit_offer = RefitOffer(self.card_grid.surface.view("surface"), self.status)
        self.scheduler.framed.connect(self._refit_offer.present)
        self.document.changed.emit()

    def keep_work(self) -> str | None:
        """Write all that is unsaved to the draft, now. If that cannot be done, say why."""
        self._enter_all_typing()
        return self.filing.saver.keep()

    def _enter_all_typing(self) -> None:
        enter_typing(self)
        for dialog in self.findChildren(QDialog):
            enter_typing(dialog)
            if dialog.isVisible() and getattr(dialog, "accepted_at_quit", False):
                dialog.accept()

    def close_anyway(self) -> None:
        self._may_lose_work = True
        self.close()

    def _perform(self, command: Command) -> None:
        enter_typing(self)
        checked = command.checked and command.checked()
        if command.opens_dialog and not self.filing.may_ask():
            return
        if not checked and command.objection and (reason := command.objection()):
            self.status.note(f"{reason}.")
        else:
            command.run()

    def _asking(self, open_dialog: Callable[[], object]) -> Callable[[], None]:
        return lambda: self._perform(Command("", open_dialog, opens_dialog=True))

    def _drop_typing(self) -> None:
        if isinstance(box := self.focusWidget(), NumberBox | TextBox):
            box.drop_typing()

    def _restyle(self) -> None:
        if self.context.presenting:
            self.dialogs.close_all()
            self.card_grid.setFocus()

    def event(self, event: QEvent) -> bool:
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(event, QKeyEvent) and self._belongs_to_focus(event):
            event.accept()
            return True
        return super().event(event)

    def _belongs_to_focus(self, event: QKeyEvent) -> bool:
        """Up and Down work the clicker only on the stage, and not while a control has them."""
        focused, keys = self.focusWidget(), QKeySequence(event.keyCombination()).toString()
        if keys.removeprefix("Num+") in ("Up", "Down"):
            steps = isinstance(focused, QAbstractSlider | QAbstractSpinBox | QComboBox)
            return steps or not self.context.presenting
        return edits_text(focused, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space belongs to playback, so Enter works the control that has the focus."""
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused, QComboBox):
            focused.showPopup()
        elif isinstance(focused, QAbstractButton):
            focused.animateClick()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = event.mimeData()
        if files := [url.toLocalFile() for url in dropped.urls() if url.isLocalFile()]:
            self.filing.open(Path(files[0]))
        elif dropped.hasUrls():
            self.status.note("Only files on this computer can be opened. Download it first.")
        else:
            self.filing.import_table(dropped.text())

    def closeEvent(self, event: QCloseEvent) -> None:
        """It asks nothing: unsaved work is kept, and comes back at the next launch."""
        if self._has_closed:
            return
        event.ignore()
        self.clicker.rewind()  # or a lecture's reveals would come back as unsaved work
        self._enter_all_typing()
        if not self.presenter.active:
            folders.settings().setValue("geometry", self.saveGeometry())
        self.hide()  # large data takes seconds to write, and nobody need watch that
        saved = self.filing.saver.finish_writes()  # if not, the status line says why
        if why := self.keep_work():
            text = f"Your unsaved changes could not be kept. {why}. Save them elsewhere, or"
            self.status.warn(text, ("quit without them", self.close_anyway), stays=True)
        if (why or not saved) and not self._may_lose_work:
            self.show()
            return
        event.accept()
        self._has_closed = True
        # Each happens whatever the others raise: a thread left running would crash the exit.
        with ExitStack() as steps:
            steps.callback(self.closed.emit)
            steps.callback(self.filing.saver.release)
            steps.callback(self.context.close)
            steps.callback(self.scheduler.close)
            steps.callback(self.dialogs.close_all)
