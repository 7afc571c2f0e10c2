"""One way round: a changed scene goes to the worker, and its results come back as frames."""

from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer, Signal

from gdviz.common.errors import InputError
from gdviz.live.moment import Moment, Moments
from gdviz.live.results import Request, Results
from gdviz.live.table import Deferred
from gdviz.live.workbench import Workbench
from gdviz.pictures.frame import Frame
from gdviz.ui.context import Context
from gdviz.ui.playback.lanes import right_of_way
from gdviz.ui.playback.player import Player

_REST_MS = 30  # of no edits, before deferred work starts
_HELD_REST_MS = 120  # the same under the hand, which often hesitates
_MOMENT_MS = 12  # that a frame waits for its step's working
_WORDS_MS = 70  # between the updates of a drag that renew the words too
_RANGES = ("data_x", "data_y", "surface_x", "surface_y")


class Scheduler(QObject):
    framed = Signal(object)
    failed = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, document = context, context.document
        self.document, self.player = document, Player(document, self)
        self.frame: Frame | None = None
        self._workbench, self._moments = Workbench(), Moments()
        self._results: Results | None = None
        self._moment: Moment | None = None
        self._moment_wanted: object = None
        self._aspect = 4 / 3
        self._dragging = False  # the button is down, and has changed something
        self._resting = False  # deferred work has started since the last change
        self._hovered: int | None = None
        self._unit: tuple[int, int] | None = None
        # Slow work has its own threads, so that it never queues ahead of a drag.
        self._solver_lane, self._moment_lane = context.lane(), context.lane()
        self._deferred_lanes = {False: context.lane(), True: context.lane()}  # by `Deferred.long`
        self._running: dict[bool, Deferred | None] = dict.fromkeys(self._deferred_lanes)
        self._failed: list[Deferred] = []
        self._quiet = _single_shot(self, _REST_MS, self._start_deferred)
        self._overdue = _single_shot(self, _MOMENT_MS, self._emit_frame)
        self._words_shown = _single_shot(self, _WORDS_MS, lambda: None)
        self._words_owed = _single_shot(self, _WORDS_MS + 10, self.request)
        document.changed.connect(self._scene_changed)
        document.sought.connect(self._sought)
        context.hovered.connect(self._hover)
        context.hovered_unit.connect(self._hover_unit)
        self.player.toggled.connect(self.request)
        self.player.glided.connect(self._emit_frame)

    @property
    def settled(self) -> bool:
        """Whether all there is to show for the current scene is on show."""
        timers = self._quiet.isActive() or self._overdue.isActive() or self._words_owed.isActive()
        timers |= not self.player.playing and self.player.partway is not None
        return self.frame is not None and not timers and not self._context.busy

    def set_aspect(self, aspect: float) -> None:
        if abs(aspect / self._aspect - 1) > 1e-3:
            self._aspect = aspect
            self.request()

    def _hover(self, row: int | None) -> None:
        if row != self._hovered:
            self._hovered = row
            self._emit_frame()

    def _hover_unit(self, unit: tuple[int, int] | None) -> None:
        if unit != self._unit:
            self._unit = unit
            self._emit_frame()

    def request(self) -> None:
        document = self.document
        framings = document.framing, document.data_framing
        wordless = self._dragging and self._words_shown.isActive() and not self._context.presenting
        self._words_owed.stop()
        (self._words_owed if wordless else self._words_shown).start()
        hands = self._holding, self._dragging, wordless
        request = Request(document.scene, document.playhead, self._aspect, *framings, *hands)
        work = partial(self._workbench.results, request)
        self._solver_lane.submit(work, self._receive, failed=self._fail, finishes_first_result=True)

    def close(self) -> None:
        self.player.pause()
        for timer in (self._quiet, self._overdue, self._words_owed):
            timer.stop()

    @property
    def _holding(self) -> bool:
        return self.document.dragging or self.player.playing

    def _scene_changed(self) -> None:
        self._dragging, self._resting = self.document.dragging, False
        self._quiet.stop()
        self._context.pointer.asked()
        self.request()
        view = self.document.scene.view
        if self.frame and any(getattr(view, r) != getattr(self.frame.view, r) for r in _RANGES):
            self._emit_frame()

    def _receive(self, results: Results) -> None:
        if self._results and _rows(self._results) != _rows(results):
            self._hovered = None  # that number may now be another point's
        self._results = self.player.results = results
        if results.moment and results.request.time == self.document.playhead:
            self._moment, self._moment_wanted = results.moment, None
        else:
            self._ask_for_moment()
        with right_of_way():
            self._emit_frame()
            self._context.pointer.answered()
            # Paint now, or the worker would start on the next move and fight for the GIL.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        QTimer.singleShot(0, self.document, self.document.plots_shown)
        for long, lane in self._deferred_lanes.items():
            if self._running[long] != self._next_deferred(long):
                lane.cancel()
                self._running[long] = None
                self._quiet.start(
                    _HELD_REST_MS if self._dragging and not self._resting else _REST_MS
                )

    def _next_deferred(self, long: bool) -> Deferred | None:
        waiting = self._results.deferred if self._results else ()
        return next((c for c in waiting if c.long == long and c not in self._failed), None)

    def _start_deferred(self) -> None:
        self._resting = True
        for long, lane in self._deferred_lanes.items():
            if (deferred := self._next_deferred(long)) and deferred != self._running[long]:
                self._running[long] = deferred
                failed = partial(self._deferred_failed, deferred)
                lane.submit(deferred.work, lambda _: self.request(), failed=failed)

    def _deferred_failed(self, deferred: Deferred, error: Exception) -> None:
        self._failed = [*self._failed[-7:], deferred]
        self.request()
        self._fail(error)

    def _fail(self, error: Exception) -> None:
        self.player.pause()
        if not isinstance(error, InputError):
            raise error
        self.failed.emit(str(error))

    def _sought(self) -> None:
        self._moment_wanted = None
        self._ask_for_moment()
        if not self._overdue.isActive():
            self._overdue.start()

    def _ask_for_moment(self) -> None:
        if results := self._results:
            trace, scene = results.selected, results.scene
            r = trace.step_at(self.document.playhead, scene.clock)
            wanted = trace.plan, r, trace.status, scene.view
            if wanted != self._moment_wanted:  # on large data it is a pass over it all
                self._moment_wanted = wanted
                work = partial(self._moments.at, trace, r, scene.view)
                self._moment_lane.submit(work, self._receive_moment, finishes_first_result=True)

    def _receive_moment(self, moment: Moment) -> None:
        if self._results and moment.plan is self._results.selected.plan:
            self._moment = moment
            self._emit_frame()

    def _emit_frame(self) -> None:
        self._overdue.stop()
        if not (results := self._results):
            return
        document, view, moment = self.document, results.scene.view, self._moment
        scene = document.scene
        framings = results.request.framing, results.request.data_framing
        if framings == (document.framing, document.data_framing):
            view = view.replace(**{name: getattr(scene.view, name) for name in _RANGES})
        if moment and moment.plan is not results.selected.plan:
            moment = None
        current = scene is results.scene or scene.replace(view=results.scene.view) == results.scene
        time = min(document.playhead, results.frontier)
        hands = self._holding, self._hovered, self._dragging
        partway = self.player.partway if time == document.playhead else None
        self.frame = Frame(results, view, time, moment, current, *hands, partway, self._unit)
        with right_of_way():
            self.framed.emit(self.frame)


def _rows(results: Results) -> int:
    return len(results.scene.fit.data) if results.scene.fit else 0


def _single_shot(parent: QObject, milliseconds: int, slot: object) -> QTimer:
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(slot)
    return timer
