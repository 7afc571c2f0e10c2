"""Remembers the last value in each slot."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Any, Any]] = {}

    def now(self, slot: Hashable, key: Any, compute: Callable[[], T]) -> T:
        entry = self._entries.get(slot)
        return entry[1] if entry and entry[0] == key else self.keep(slot, key, compute())

    def known(self, slot: Hashable, key: Any) -> Any:
        entry = self._entries.get(slot)
        return entry[1] if entry and entry[0] == key else None

    def keep(self, slot: Hashable, key: Any, value: T) -> T:
        self._entries[slot] = key, value
        return value
