"""Lets long work be cancelled and report progress without knowing who runs it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from time import thread_time

Watcher = Callable[[float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """Raised by a watcher to unwind work that is no longer wanted. It is not a failure."""


def checkpoint(progress: float | None = None) -> None:
    """Call every few milliseconds of work, with the fraction done if it is known."""
    if watcher := _watcher.get():
        watcher(progress)


@contextmanager
def watched_by(watcher: Watcher | None) -> Iterator[None]:
    """Send this thread's checkpoints to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def share_of_work(before: float, share: float) -> AbstractContextManager[None]:
    """The block's progress counts for that share of the whole, after what came `before`."""
    outer = _watcher.get()
    return watched_by(
        outer and (lambda done: outer(done if done is None else before + share * done))
    )


def uninterrupted() -> AbstractContextManager[None]:
    """For work that would be left half done if it were cancelled."""
    return watched_by(None)


@contextmanager
def given_up_after(seconds: float) -> Iterator[None]:
    """Leave the block at the first checkpoint after it has used this much processor time."""
    outer, deadline, late = _watcher.get(), thread_time() + seconds, Cancelled()

    def watch(progress: float | None) -> None:
        if outer:
            outer(progress)
        if thread_time() > deadline:
            raise late

    try:
        with watched_by(watch):
            yield
    except Cancelled as cancelled:
        if cancelled is not late:
            raise
