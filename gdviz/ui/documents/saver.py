"""Saves the document, and keeps a draft of it for as long as it is unsaved."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, QThread, QTimer, Signal

from gdviz.common.errors import InputError
from gdviz.files.scene_file import write_deck
from gdviz.ui.context import Context
from gdviz.ui.documents.drafts import Draft, Label

_AUTOSAVE_MS = 1500


@dataclass(frozen=True)
class _Write:
    work: Callable[[], None]
    done: Callable[[], object]
    failed: Callable[[str], object]


class Saver(QObject):
    """Writes happen off the GUI thread, in order, and none is dropped for a later one."""

    saved = Signal(object)  # the path
    failed = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._document, self._lane = context.document, context.lane()
        self._queue: list[_Write] = []
        self._drafted: object = None  # the revision that the draft holds
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        self._document.changed.connect(self._schedule)
        self.adopt(Draft.new())

    @property
    def name(self) -> str:
        document = self._document
        return document.path.name if document.path else document.title or "Untitled"

    def adopt(self, draft: Draft) -> None:
        """From now on, this is the window's draft."""
        self.draft, self._lock, self._drafted = draft, draft.claim(), None

    def save(self, path: Path) -> None:
        state, history = self._document.state, self._document.history

        def done() -> None:
            if self._document.history is history:  # the same document is still open
                self._document.mark_saved(state, path)
                self._autosave()
            self.saved.emit(path)

        failed = lambda why: self.failed.emit(f"Not saved. {why}")  # noqa: E731
        self._enqueue(_Write(partial(write_deck, path, state.deck), done, failed))

    def put_aside(self, then: Callable[[], object], failed: Callable[[str], object]) -> None:
        """Make way for another document. Unsaved work stays among the drafts."""
        state = self._document.state

        def done() -> None:
            if self._document.state.revision is not state.revision:
                self.put_aside(then, failed)
                return
            self.adopt(Draft.new())
            then()

        self._enqueue(_Write(self._drafting(resumes=False), done, failed))

    def finish(self) -> str | None:
        """Do all that is still to be written, here and now. If work would be lost, say why."""
        while self._queue:
            QThread.msleep(2)
            QCoreApplication.sendPostedEvents(self._lane)  # its results, and nothing else
        self._timer.stop()
        try:
            self._drafting(resumes=True)()
        except InputError as error:
            return str(error)
        return None

    def release(self) -> None:
        self._timer.stop()
        self._lock = None

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        revision = self._document.state.revision if self._document.modified else None
        if self._queue or self._document.dragging:
            self._timer.start()
        elif revision is not self._drafted:
            self._drafted = revision
            failed = lambda why: self.failed.emit(f"Autosave failed. {why}")  # noqa: E731
            self._enqueue(_Write(self._drafting(resumes=True), lambda: None, failed))

    def _drafting(self, *, resumes: bool) -> Callable[[], None]:
        document = self._document
        if not document.modified:
            return self.draft.delete
        label = Label(self.name, str(document.path or "") or None, document.index, resumes)
        return partial(self.draft.write, document.state.deck, label)

    def _enqueue(self, write: _Write) -> None:
        self._queue.append(write)
        if len(self._queue) == 1:
            self._start()

    def _start(self) -> None:
        self._lane.submit(self._queue[0].work, lambda _: self._ended(None), failed=self._ended)

    def _ended(self, error: Exception | None) -> None:
        write = self._queue.pop(0)
        if self._queue:
            self._start()
        if error is None:
            write.done()
        elif isinstance(error, InputError):
            write.failed(str(error))
        else:
            raise error
