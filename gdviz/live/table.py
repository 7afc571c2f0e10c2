"""How a table of results is filled in: what is reused, what is computed now, and what waits."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from time import thread_time
from typing import Any, Generic, Literal, NamedTuple, ParamSpec, Self, TypeVar, cast

from gdviz.common.interrupt import given_up_after

P = ParamSpec("P")
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
When = Literal["at once", "if quick", "at rest", "in stages"]

_QUICK = 0.03  # seconds
_SMALL_CELLS = 100_000  # of a problem on which a task that has not been timed may be quick


class Task(Generic[T_co]):
    """A function and its inputs. Its value is reused for as long as they stay equal."""

    def __init__(self, function: Callable[P, T_co], *inputs: P.args, **named: P.kwargs) -> None:
        self.compute: Callable[[], T_co] = partial(function, *inputs, **named)
        self.key: object = inputs, named

    def keyed_on(self, *key: object) -> Self:
        """For a function that reads only these parts of its inputs."""
        self.key = key
        return self


@dataclass(frozen=True)
class Deferred:
    """Work for another thread. Two are equal if they would compute the same."""

    name: str
    key: object
    long: bool  # it must not keep short work waiting
    work: Callable[[], Iterator[None]] = field(compare=False)  # yields when there is more to show


class _Kept(NamedTuple):
    key: object
    value: Any
    final: bool


class Cache:
    """What one table leaves to the next: each result's last value, and the time that it took."""

    def __init__(self) -> None:
        self.kept: dict[str, _Kept] = {}
        self.seconds: dict[tuple[str, int], float] = {}  # by name and by order of size


class Table:
    """Its results are the methods that are decorated with one of the four functions below."""

    def __init__(self, cache: Cache, cells: int) -> None:
        self._cache, self._cells = cache, cells
        self.deferred: list[Deferred] = []  # what would fill in the missing results

    def fill(self) -> None:
        for name, member in vars(type(self)).items():
            if isinstance(member, Result):
                getattr(self, name)

    def last(self, name: str) -> Any:
        """A result's last finished value, whatever its inputs were, to start the next one from."""
        kept = self._cache.kept.get(name)
        return kept.value if kept and kept.final else None

    def awaits(self, name: str) -> bool:
        return any(deferred.name == name for deferred in self.deferred)

    def resolve(self, name: str, when: When, task: Task[Any]) -> Any:
        """The task's value, or as much of it as is known. The rest is deferred."""
        kept, seconds = self._cache.kept, self._cache.seconds
        timed = name, self._cells.bit_length()

        def work() -> Iterator[None]:
            began, value = thread_time(), task.compute()
            if when == "in stages":
                stages, value = value, None
                for value in stages:
                    kept[name] = _Kept(task.key, value, final=False)
                    yield
            kept[name], seconds[timed] = _Kept(task.key, value, final=True), thread_time() - began
            yield

        def known() -> _Kept | None:
            last = kept.get(name)
            return last if last and last.key == task.key else None

        if not (found := known()):
            expected = seconds.get(timed, 0.0 if self._cells <= _SMALL_CELLS else math.inf)
            if when == "at once":
                next(work())
                found = known()
            elif when == "if quick" and expected < _QUICK:
                with given_up_after(_QUICK):
                    next(work())
                if not (found := known()):
                    seconds[timed] = math.inf
        if not (found and found.final):
            self.deferred.append(Deferred(name, task.key, when == "in stages", work))
        return found.value if found else None


class Result(Generic[T]):
    """One row of a table. Its method gives the task, or None if the result is not wanted."""

    def __init__(self, when: When, task_for: Callable[[Any], Task[Any] | None]) -> None:
        self._when, self._task_for, self._name = when, task_for, task_for.__name__

    def __get__(self, table: Table, owner: type | None = None) -> T:
        task = self._task_for(table)
        value: Any = task and table.resolve(self._name, self._when, task)
        vars(table)[self._name] = value  # which hides this descriptor from now on
        return cast(T, value)


def at_once(task_for: Callable[[Any], Task[T]]) -> Result[T]:
    """On the solver's thread, in every update of a drag. It may take a millisecond or two."""
    return Result("at once", task_for)


def if_quick(task_for: Callable[[Any], Task[T] | None]) -> Result[T | None]:
    """At once for as long as it proves quick, and otherwise at rest."""
    return Result("if quick", task_for)


def at_rest(task_for: Callable[[Any], Task[T] | None]) -> Result[T | None]:
    """On a second thread, once the edits pause."""
    return Result("at rest", task_for)


def in_stages(task_for: Callable[[Any], Task[Iterator[T]] | None]) -> Result[T | None]:
    """On a third thread, once the edits pause. Each value that it yields replaces the last."""
    return Result("in stages", task_for)
