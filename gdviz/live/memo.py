"""Remembers the last value in each slot, and puts off whatever would delay a drag."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from time import thread_time
from typing import Any, TypeVar

from gdviz.common.interrupt import given_up_after

T = TypeVar("T")

_QUICK = 0.03  # seconds


@dataclass(frozen=True)
class Chore:
    """Slow work for another thread. Two chores are equal if they would compute the same."""

    slot: Hashable
    key: Any
    long: bool  # it must not keep a short chore waiting
    work: Callable[[], Iterator[None]] = field(compare=False)  # yields when there is more to show


@dataclass(frozen=True)
class _Entry:
    key: Any
    value: Any
    final: bool = True


class Memo:
    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._seconds: dict[Hashable, float] = {}  # that each slot last took to fill
        self.chores: list[Chore] = []

    def now(self, slot: Hashable, key: Any, compute: Callable[[], T]) -> T:
        entry = self._entry(slot, key)
        return entry.value if entry else self.keep(slot, key, compute())

    def soon(self, slot: Hashable, key: Any, compute: Callable[[], T], *, small: bool) -> T | None:
        """The value, if it is known or quick to compute. Otherwise None, and a chore."""

        def work() -> Iterator[None]:
            began = thread_time()
            self.keep(slot, key, compute())
            self._seconds[slot] = thread_time() - began
            yield

        if not self._entry(slot, key) and small and self._seconds.get(slot, 0.0) < _QUICK:
            with given_up_after(_QUICK):
                next(work())
        if entry := self._entry(slot, key):
            return entry.value
        self._seconds[slot] = max(self._seconds.get(slot, 0.0), _QUICK)
        self.chores.append(Chore(slot, key, False, work))
        return None

    def later(self, slot: Hashable, key: Any, stages: Callable[[], Iterator[T]]) -> T | None:
        """The best stage so far of a long computation, with a chore until the last one is in."""

        def work() -> Iterator[None]:
            value = None
            for value in stages():
                self._entries[slot] = _Entry(key, value, final=False)
                yield
            self.keep(slot, key, value)
            yield

        entry = self._entry(slot, key)
        if not (entry and entry.final):
            self.chores.append(Chore(slot, key, True, work))
        return entry.value if entry else None

    def known(self, slot: Hashable, key: Any) -> Any:
        entry = self._entry(slot, key)
        return entry and entry.value

    def keep(self, slot: Hashable, key: Any, value: T) -> T:
        self._entries[slot] = _Entry(key, value)
        return value

    def _entry(self, slot: Hashable, key: Any) -> _Entry | None:
        entry = self._entries.get(slot)
        return entry if entry and entry.key == key else None
