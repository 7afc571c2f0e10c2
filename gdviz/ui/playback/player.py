"""Moves the playhead."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, QVariantAnimation, Signal

from gdviz.live.results import Results
from gdviz.pictures.motion import speed_at
from gdviz.ui.documents.document import Document
from gdviz.ui.playback.pointer import FRAME_MS

_STEP_MS = 220


class Player(QObject):
    toggled = Signal()
    glided = Signal()  # `partway` has changed, and the playhead has not

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.results: Results | None = None
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._ticked = self._owed = 0.0
        # A single step is taken at once, and the picture catches up.
        self._catch_up = QVariantAnimation(self, startValue=-1.0, endValue=0.0, duration=_STEP_MS)
        self._catch_up.valueChanged.connect(self.glided)
        self._catch_up.finished.connect(self.glided)
        document.sought.connect(self._catch_up.stop)
        document.turned.connect(self._catch_up.stop)
        document.turned.connect(self.pause)

    @property
    def partway(self) -> float | None:
        """How far the picture is past the playhead, while it moves."""
        if self._catch_up.state() == QVariantAnimation.State.Running:
            return float(self._catch_up.currentValue()) or None
        return self._owed if self.playing else None

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        if self.playing:
            return
        if self._document.playhead >= self.end:
            self._document.seek(0)
        self._ticked, self._owed = perf_counter(), 0.0
        self._catch_up.stop()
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
        before = document.playhead
        document.seek(pace.time_of(max(steps + count + between, 0), clock))
        if count == 1 and document.playhead > before:
            self._catch_up.start()

    @property
    def end(self) -> int:
        """Runs that come to rest end before the budget does."""
        results = self._own_results
        return results.end if results else self._document.scene.steps

    @property
    def _own_results(self) -> Results | None:
        """The latest results, unless they are left over from another scene."""
        results = self.results
        return results if results and results.request.framing == self._document.framing else None

    def _tick(self) -> None:
        document, results = self._document, self._own_results
        now, view = perf_counter(), document.scene.view
        elapsed, self._ticked = min(now - self._ticked, 0.25), now
        if not results:
            return
        speed = speed_at(view, document.playhead + self._owed, results.end)
        self._owed += min(elapsed * speed, document.scene.steps) if elapsed else 0.0
        whole, self._owed = divmod(self._owed, 1)
        # After an edit to a long run, the playhead keeps its place until the worker is back there.
        reachable = max(min(results.frontier, results.end), document.playhead)
        if document.playhead + whole >= reachable:
            self._owed = 0.0
        document.seek(min(document.playhead + int(whole), reachable))
        if not whole:
            self.glided.emit()
        if document.playhead >= results.end and results.ended and not document.dragging:
            self.pause()
