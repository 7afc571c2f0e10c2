"""The main window: it puts the parts together and passes frames to them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QHBoxLayout,
    QMainWindow,
    QVBoxLayout,
    QWidget,
)

from gdviz.scene.scene import Deck
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import fill
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.documents import folders
from gdviz.ui.documents.document import Document
from gdviz.ui.documents.filing import Filing
from gdviz.ui.panels.notes import NotesView
from gdviz.ui.panels.sidebar import Sidebar
from gdviz.ui.panels.status_line import StatusLine
from gdviz.ui.panels.top_bar import TopBar
from gdviz.ui.panels.transport import Transport
from gdviz.ui.playback.frame import Frame
from gdviz.ui.playback.ghosts import Ghosts
from gdviz.ui.playback.lanes import right_of_way
from gdviz.ui.playback.scheduler import Scheduler
from gdviz.ui.shell.actions import Actions, Command
from gdviz.ui.shell.card_grid import CardGrid
from gdviz.ui.shell.commands import command_table, convergence_entries, surface_entries
from gdviz.ui.shell.dialogs import Dialogs
from gdviz.ui.shell.presenter import SMALLEST_WINDOW, Presenter
from gdviz.ui.style.theme import LIGHT

_FRAME = QSize(8, 40)  # room for a title bar, whose size is not known until it is shown
_URGENT = {QEvent.Type.UpdateRequest, QEvent.Type.LayoutRequest}


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, deck: Deck) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_WindowPropagation)
        self.document = Document(deck, self)
        self.context = context = Context(self.document, LIGHT)
        self.presenter = Presenter(context, self)
        self.scheduler = Scheduler(context)
        self.top_bar, self.sidebar = TopBar(context, self.presenter.toggle), Sidebar(context)
        self.notes, self.card_grid = NotesView(context), CardGrid(context)
        self.transport, self.status = Transport(context, self.scheduler.player), StatusLine()
        self.filing = Filing(context, self.scheduler.player, self.status, self)
        self.dialogs, self.ghosts = Dialogs(self), Ghosts(context, self.scheduler)
        self.commands = Actions(self, self._perform)
        self.commands.build(self.top_bar.menus, command_table(self))
        self.commands.fill(self.card_grid.surface.menu, surface_entries(self))
        self.commands.fill(self.card_grid.convergence.menu, convergence_entries(self))
        self._may_lose_work = False
        self._lay_out()
        self._connect()
        self.document.changed.emit()

    def _lay_out(self) -> None:
        parts = self.notes, self.card_grid, self.sidebar.strip, self.transport, self.status
        main = fill(QVBoxLayout(), *parts, spacing=0)
        main.setStretchFactor(self.card_grid, 1)
        middle = fill(QHBoxLayout(), self.sidebar, spacing=0)
        middle.addLayout(main, 1)
        centre = QWidget()
        fill(QVBoxLayout(centre), self.top_bar, spacing=0).addLayout(middle, 1)
        self.setCentralWidget(centre)
        self.setMinimumSize(*SMALLEST_WINDOW)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1440, 900)))
        if geometry := folders.settings().value("geometry"):
            self.restoreGeometry(geometry)
        self.card_grid.setFocus()

    def _connect(self) -> None:
        surface = self.card_grid.surface.view("map")
        surface.reshaped.connect(lambda: self.scheduler.set_aspect(surface.aspect))
        self.scheduler.framed.connect(self._present)
        self.scheduler.failed.connect(lambda why: self.status.warn(why, stays=True))
        self.document.refused.connect(self.status.warn)
        self.document.noted.connect(self.status.note)
        self.document.changed.connect(self._retitle)
        self.document.turning.connect(self._drop_typing)
        self.context.restyled.connect(self._restyle)
        self.sidebar.problem.table_wanted.connect(
            lambda: self._perform(
                Command(
                    "", partial(self.filing.choose_and_open, tables_only=True), opens_dialog=True
                )
            )
        )
        self.sidebar.problem.gallery_wanted.connect(self.dialogs.functions)

    def _present(self, frame: Frame) -> None:
        for part in (self.card_grid, self.sidebar, self.transport, self.status):
            part.present(frame)

    def _perform(self, command: Command) -> None:
        checked = command.checked and command.checked()
        if command.opens_dialog and self.presenter.active:
            self.status.note(
                "That opens a dialog, which waits until you leave presenter mode (Esc)."
            )
        elif not checked and command.objection and (reason := command.objection()):
            self.status.note(f"{reason}.")
        else:
            command.run()

    def _drop_typing(self) -> None:
        if isinstance(box := self.focusWidget(), NumberBox):
            box.drop_typing()

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.filing.saver.name.replace('[*]', '[*][*]')}[*] – gdviz")
        self.setWindowModified(self.document.modified)

    def _restyle(self) -> None:
        self.status.set_quiet(self.context.presenting)
        if self.context.presenting:
            self.dialogs.close_all()
            self.card_grid.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() not in _URGENT:
            return super().event(event)
        with right_of_way():
            return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space belongs to playback, so Enter works the control that has the focus."""
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused, QComboBox):
            focused.showPopup()
        elif isinstance(focused, QAbstractButton):
            focused.animateClick()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presenter.veil.setGeometry(self.rect())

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
        if not self._may_lose_work and (why := self.filing.saver.finish()):
            text = f"Your unsaved changes could not be kept. {why}. Save them elsewhere, or"
            self.status.note(text, ("quit without them", self._close_anyway), stays=True)
            event.ignore()
            return
        if not self.presenter.active:
            folders.settings().setValue("geometry", self.saveGeometry())
        self.dialogs.close_all()
        self.scheduler.close()
        self.context.close()
        self.filing.saver.release()
        self.closed.emit()

    def _close_anyway(self) -> None:
        self._may_lose_work = True
        self.close()
