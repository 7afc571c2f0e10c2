"""Functions of an immutable object that are worked out once for each."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Key = TypeVar("Key")
T = TypeVar("T")


def memoized(function: Callable[[Key], T]) -> Callable[[Key], T]:
    """`functools.cache`, except that an answer is forgotten with its argument.

    So the answer must not refer to the argument, or neither would ever be freed.
    """
    known: WeakKeyDictionary[Key, T] = WeakKeyDictionary()

    @wraps(function)
    def remembering(key: Key) -> T:
        if key not in known:
            known[key] = function(key)
        return known[key]

    return remembering
