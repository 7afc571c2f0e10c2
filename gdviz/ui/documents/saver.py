"""Saves the document, and keeps a draft of it for as long as it is unsaved."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, QThread, QTimer, Signal

from gdviz.common.errors import InputError
from gdviz.files.scene_file import checked_content
from gdviz.files.versions import write_version
from gdviz.ui.context import Context
from gdviz.ui.documents.drafts import Draft, Label
from gdviz.ui.documents.history import Snapshot
from gdviz.ui.playback.lanes import right_of_way

_AUTOSAVE_MS = 1500
_LARGE_BYTES = 5_000_000


@dataclass(frozen=True)
class _Write:
    work: Callable[[], None]
    done: Callable[[], object]
    failed: Callable[[str], object]


class Saver(QObject):
    """Writes happen off the GUI thread, in order, and none is dropped for a later one."""

    saved = Signal(object)  # the path
    not_saved = Signal(str)
    not_drafted = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._document, self._lane = context.document, context.lane()
        self._queue: list[_Write] = []
        self._successors: list[tuple[Callable[[], object], Callable[[str], object]]] = []
        self._drafted: Snapshot | None = None  # what the draft holds
        self._refusals = 0
        self.saves = 0  # how many have been asked for
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        self._document.changed.connect(self._schedule)
        self.adopt(Draft.new())

    def adopt(self, draft: Draft) -> None:
        """From now on, this is the window's draft."""
        self.draft, self._lock, self._drafted = draft, draft.claim(), None

    def save(self, path: Path) -> None:
        """To a file that the user has just chosen. What that held is kept among the drafts."""
        self._save(path, partial(_keep_replaced, path.name))

    def save_in_place(self, path: Path) -> None:
        """To the document's own file, unless something else has written to that."""
        self._save(path, _refuse)

    def after_writes(self, then: Callable[[], object]) -> None:
        if self._queue:
            self._enqueue(_Write(lambda: None, then, lambda why: None))
        else:
            then()

    def put_aside(self, then: Callable[[], object], failed: Callable[[str], object]) -> None:
        """Make way for another document. Unsaved work stays among the drafts."""
        self._successors.append((then, failed))
        if len(self._successors) == 1:  # two at once would each wait for the other's writes
            self._make_way()

    def _make_way(self) -> None:
        if self._queue:  # a save under way may leave nothing to keep
            self.after_writes(self._make_way)
            return
        state = self._document.state

        def end(why: str | None) -> None:
            if why is None and (self._queue or not self._document.state.holds_same_work(state)):
                self._make_way()
                return
            then, failed = self._successors.pop(0)
            others_wait = bool(self._successors)
            if why is None:
                self.adopt(Draft.new())
                then()
            else:
                failed(why)
            if others_wait:
                self._make_way()

        self._enqueue(_Write(self._drafting(resumes=False), partial(end, None), end))

    def finish_writes(self) -> bool:
        """Wait for the writes under way. False if a save among them failed."""
        refusals = self._refusals
        while self._queue:
            QThread.msleep(2)
            QCoreApplication.sendPostedEvents(self._lane)  # its results, and nothing else
        return refusals == self._refusals

    def keep(self) -> str | None:
        """Bring the draft up to date, here and now. If work would be lost, say why."""
        self.finish_writes()
        self._timer.stop()
        try:
            with right_of_way():
                self._drafting(resumes=True)()
        except Exception as error:
            return _reason(error)
        return None

    def release(self) -> None:
        self._timer.stop()
        self._lock = None

    def _save(self, path: Path, unseen: Callable[[bytes], None]) -> None:
        state, seen = self._document.state, self._document.seen

        def work() -> None:  # adding to `seen` here lets a save that is queued behind this one pass
            seen.add(write_version(path, state.deck, seen, unseen))

        def done() -> None:
            if self._document.seen is seen:  # the same document is still open
                self._document.mark_saved(state, path)
                self._drafted = None  # its label is out of date
                self._autosave()
            self.saved.emit(path)

        def failed(why: str) -> None:
            self._refusals += 1
            self.not_saved.emit(why)

        self.saves += 1
        self._enqueue(_Write(work, done, failed))

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        document = self._document
        if self._queue or document.dragging:
            self._timer.start()
        elif not (document.modified and document.state.holds_same_work(self._drafted)):
            self._enqueue(_Write(self._drafting(resumes=True), lambda: None, self.not_drafted.emit))

    def _drafting(self, *, resumes: bool) -> Callable[[], None]:
        """The work, for any thread. The queue must be empty, so that `seen` holds still."""
        document, draft, state = self._document, self.draft, self._document.state
        origin = str(document.path) if document.path else None
        seen = frozenset(document.seen)
        label = Label(document.name, origin, state.index, resumes, seen, document.is_lesson)
        modified, drafted, size = document.modified, self._drafted, draft.size()
        # A playhead that has moved is not worth seconds of writing.
        alike = state.holds_same_work(drafted) and size > _LARGE_BYTES
        is_written = alike or bool(size and drafted and drafted.deck == state.deck)

        def work() -> None:
            if not modified:
                draft.delete()
            elif is_written:
                draft.write_label(label)
            else:
                self._drafted = None
                draft.write(checked_content(state.deck), label)
            self._drafted = state if modified else None

        return work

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
        write.done() if error is None else write.failed(_reason(error))


def _refuse(content: bytes) -> None:
    raise InputError("it holds a version that this window has not seen")


def _keep_replaced(name: str, content: bytes) -> None:
    with suppress(InputError):  # the user has agreed to replace it, copy or no copy
        Draft.new().write(content, Label(f"{name}, before it was replaced", resumes=False))


def _reason(error: Exception) -> str:
    """Even a fault of gdviz's own leaves the user with their work, and a way on."""
    if isinstance(error, InputError):
        return str(error)
    logging.error("Unexpected error while writing", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error})"
