"""Functions of an immutable object that are worked out once for each."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def memoized(function: Function) -> Function:
    """`functools.cache`, except that answers are forgotten with their first argument.

    So an answer must not refer to that argument, or neither would ever be freed.
    """
    known: WeakKeyDictionary[Any, dict[Hashable, Any]] = WeakKeyDictionary()

    @wraps(function)
    def remembering(owner: Any, *others: Hashable) -> Any:
        answers = known.setdefault(owner, {})
        if others not in answers:
            answers[others] = function(owner, *others)
        return answers[others]

    return cast(Function, remembering)
