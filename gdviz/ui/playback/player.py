"""Moves the playhead."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gdviz.live.results import Results
from gdviz.ui.documents.document import Document
from gdviz.ui.playback.pointer import FRAME_MS


class Player(QObject):
    toggled = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.results: Results | None = None
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._ticked = self._owed = 0.0
        document.turned.connect(self.pause)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        if self.playing:
            return
        if self._document.playhead >= self._end:
            self._document.seek(0)
        self._ticked, self._owed = perf_counter(), 0.5  # so that the first step comes soon
        self._timer.start()
        self.toggled.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.toggled.emit()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def step(self, count: int) -> None:
        """Move by whole steps of the selected run, however many examples those take."""
        self.pause()
        document = self._document
        if not self.results:
            return
        pace, clock = self.results.selected.plan.pace, document.scene.clock
        steps = pace.steps_by(document.playhead, clock)
        between = count < 0 and pace.time_of(steps, clock) < document.playhead
        document.seek(pace.time_of(max(steps + count + between, 0), clock))

    @property
    def _end(self) -> int:
        results = self._own_results
        return results.end if results else self._document.scene.steps

    @property
    def _own_results(self) -> Results | None:
        """The latest results, unless they are left over from another scene."""
        results = self.results
        return results if results and results.request.framing == self._document.framing else None

    def _tick(self) -> None:
        document, results = self._document, self._own_results
        now, speed = perf_counter(), document.scene.view.speed
        elapsed, self._ticked = min(now - self._ticked, 0.25), now
        if not results:
            return
        self._owed += elapsed * speed if speed else document.scene.steps
        whole, self._owed = divmod(self._owed, 1)
        # After an edit to a long run, the playhead keeps its place until the worker is back there.
        reachable = max(min(results.frontier, results.end), document.playhead)
        document.seek(min(document.playhead + int(whole), reachable))
        if document.playhead >= results.end and results.ended and not document.dragging:
            self.pause()
