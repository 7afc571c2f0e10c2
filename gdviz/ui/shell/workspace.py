"""The main window's parts: built, laid out, and passed each frame."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QMainWindow, QVBoxLayout, QWidget

from gdviz.data.dataset import as_text
from gdviz.pictures.frame import Frame
from gdviz.scene.scene import Deck
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import fill, row
from gdviz.ui.controls.guides import Guides
from gdviz.ui.documents import folders
from gdviz.ui.documents.document import Document
from gdviz.ui.documents.filing import Filing
from gdviz.ui.panels.notes import NotesView
from gdviz.ui.panels.sidebar import Sidebar
from gdviz.ui.panels.status_line import StatusLine
from gdviz.ui.panels.transport import Transport
from gdviz.ui.playback.ghosts import Ghosts
from gdviz.ui.playback.lanes import right_of_way
from gdviz.ui.playback.scheduler import Scheduler
from gdviz.ui.shell.card_grid import CardGrid
from gdviz.ui.shell.clicker import Clicker
from gdviz.ui.shell.pen import Pen
from gdviz.ui.shell.presenter import SMALLEST_WINDOW, Presenter
from gdviz.ui.shell.top_bar import TopBar
from gdviz.ui.style.theme import LIGHT

_FRAME = QSize(8, 40)  # room for a title bar, whose size is not known until it is shown
_URGENT = {QEvent.Type.UpdateRequest, QEvent.Type.LayoutRequest}


class Workspace(QMainWindow):
    """All that commands and dialogs act on. `Window` adds those."""

    def __init__(self, deck: Deck) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_WindowPropagation)
        self.document = Document(deck, self)
        self.context = context = Context(self.document, LIGHT)
        self.presenter = Presenter(context, self)
        self.scheduler = Scheduler(context)
        self.clicker, self.pen = Clicker(self.document, self.scheduler.player), Pen(context)
        self.top_bar = TopBar(context, self.presenter, self.pen)
        self._guides = Guides(context)
        self.sidebar = Sidebar(context, self._guides)
        self.notes, self.card_grid = NotesView(context), CardGrid(context)
        self.transport = Transport(context, self.scheduler.player, self._guides)
        self.status = StatusLine()
        self.filing = Filing(context, self.scheduler.player, self.status, self)
        self.ghosts = Ghosts(context, self.scheduler)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self._main = main = QGridLayout()
        main.setSpacing(0)
        for place, part in enumerate((self.notes, self.card_grid, self.transport, self.status)):
            main.addWidget(part, place, 0)
        main.addWidget(self.pen, 0, 0, 2, 1)
        main.setRowStretch(1, 1)
        self._side = row(self.sidebar)
        middle = fill(QHBoxLayout(), self._side, spacing=0)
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
        surface = self.card_grid.surface.view("surface")
        surface.reshaped.connect(lambda: self.scheduler.set_aspect(surface.aspect))
        self.scheduler.framed.connect(self._present)
        self.scheduler.failed.connect(lambda why: self.status.warn(why, stays=True))
        self.document.refused.connect(self.status.warn)
        self.document.noted.connect(self.status.note)
        self.document.undone.connect(self.status.dismiss_early)
        self.document.sync_due.connect(self._retitle)
        self.context.restyled.connect(self._set_stage)
        self.presenter.switched.connect(self._enter_or_leave_hall)
        self.presenter.stirred.connect(self._show_buttons)

    def _enter_or_leave_hall(self) -> None:
        in_hall = self.presenter.active
        self.clicker.pick_up() if in_hall else self.clicker.put_down()
        self.pen.put_away()
        self.status.set_public(in_hall)

    def _set_stage(self) -> None:
        staged = self.context.presenting
        self._side.setVisible(not staged)
        self.status.set_quiet(staged)
        # On the stage a message lies over the foot of the plots, so that they do not jump.
        self._main.removeWidget(self.status)
        self._main.addWidget(self.status, 1 if staged else 3, 0, Qt.AlignmentFlag.AlignBottom)
        self.status.raise_()
        self._show_buttons()

    def _show_buttons(self) -> None:
        self.card_grid.show_buttons(self.presenter.pointer_moving)

    def _present(self, frame: Frame) -> None:
        for part in (self.notes, self.card_grid, self._guides, self.transport, self.status):
            part.present(frame)

    def _retitle(self) -> None:
        self.setWindowTitle(f"{as_text(self.document.name).replace('[*]', '[*][*]')}[*] – gdviz")
        self.setWindowModified(self.document.modified)

    def event(self, event: QEvent) -> bool:
        if event.type() not in _URGENT:
            return super().event(event)
        with right_of_way():
            return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presenter.veil.setGeometry(self.rect())
