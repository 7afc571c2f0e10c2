"""Worker threads that give way to the window.

The danger is the GIL, not the arithmetic: a thread that loops over small NumPy calls makes the
window wait for it at every Python callback. So workers stop at their next `checkpoint()` whenever
the window is busy.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter, sleep
from types import GeneratorType
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from gdviz.common.interrupt import Cancelled, watched_by

_LONGEST_WAIT = 0.03  # seconds, after which a worker takes its turn even if the window is busy
_TURN = 0.005
_NAP, _NAP_INTERVAL = 0.0001, 0.015
_PROGRESS_INTERVAL = 0.05

_window_is_idle = threading.Event()
_window_is_idle.set()


@contextmanager
def right_of_way() -> Iterator[None]:
    """Hold the workers back while the GUI thread does this."""
    was_idle = _window_is_idle.is_set()
    _window_is_idle.clear()
    try:
        yield
    finally:
        if was_idle:
            _window_is_idle.set()


@dataclass
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None] | None
    progress: Callable[[float], None] | None
    generation: int
    finishes_first_result: bool


class Lane(QThread):
    """A worker thread on which the latest job wins. Callbacks run on the GUI thread.

    A job is a function, or a generator function that yields ever better results.
    """

    _called_back = Signal(int, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._changed = threading.Condition()
        self._delivered = threading.Event()
        self._waiting: _Job | None = None
        self._closing = False
        self._generation = 0  # of the latest job
        self._oldest_wanted = 0
        self._finished = 0
        self._turn_ends = self._progress_due = self._nap_due = 0.0
        self._called_back.connect(self._call_back)

    @property
    def busy(self) -> bool:
        """Whether the latest job has results still to deliver."""
        return self._finished < self._generation

    def submit(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], None],
        *,
        failed: Callable[[Exception], None] | None = None,
        progress: Callable[[float], None] | None = None,
        finishes_first_result: bool = False,
    ) -> None:
        """Run `work` in place of any earlier job. Without `failed`, its errors are raised here.

        With `finishes_first_result`, a newer job lets this one deliver once before it takes over,
        so that something recent is always on show during a drag.
        """
        with self._changed:
            if self._closing:
                return
            self._generation += 1
            if not finishes_first_result:
                self._oldest_wanted = self._generation
            callbacks = done, failed, progress
            self._waiting = _Job(work, *callbacks, self._generation, finishes_first_result)
            self._changed.notify()
        if not self.isRunning():
            self.start()

    def cancel(self) -> None:
        with self._changed:
            self._generation += 1
            self._waiting, self._oldest_wanted = None, self._generation
            self._finished = self._generation

    def close(self) -> None:
        """Cancel, and wait for the thread to end."""
        self.cancel()
        with self._changed:
            self._closing = True
            self._changed.notify()
        self.wait()

    def run(self) -> None:
        while job := self._next_job():
            try:
                self._work_on(job)
            except Cancelled:
                continue
            except Exception as error:
                self._called_back.emit(job.generation, job.failed or _raise, (error,))
            self._called_back.emit(job.generation, self._note_finished, (job.generation,))

    def _next_job(self) -> _Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing)
            job, self._waiting = self._waiting, None
            return job

    def _work_on(self, job: _Job) -> None:
        protected = job.finishes_first_result
        self._nap_due = perf_counter() + _NAP_INTERVAL

        def watch(fraction: float | None) -> None:
            if job.generation < (self._oldest_wanted if protected else self._generation):
                raise Cancelled
            now = perf_counter()
            if job.progress and fraction is not None and now > self._progress_due:
                self._progress_due = now + _PROGRESS_INTERVAL
                self._called_back.emit(job.generation, job.progress, (fraction,))
            if now > self._nap_due:
                # NumPy drops the GIL and takes it straight back, which restarts the wait of any
                # thread that wants it. Without a real gap the window could wait for ever.
                self._nap_due = now + _NAP_INTERVAL
                sleep(_NAP)
            if now > self._turn_ends and not _window_is_idle.wait(_LONGEST_WAIT):
                self._turn_ends = perf_counter() + _TURN

        with watched_by(watch):
            watch(None)
            outcome = job.work()
            for result in outcome if isinstance(outcome, GeneratorType) else [outcome]:
                self._delivered.clear()
                self._called_back.emit(job.generation, job.done, (result,))
                if protected:  # someone is waiting to see it, so leave the window the GIL
                    self._delivered.wait(_LONGEST_WAIT)
                protected = False

    def _call_back(self, generation: int, callback: Callable[..., None], arguments: Any) -> None:
        if generation >= self._oldest_wanted:
            callback(*arguments)
        self._delivered.set()

    def _note_finished(self, generation: int) -> None:
        self._finished = max(self._finished, generation)


def _raise(error: Exception) -> None:
    raise error
