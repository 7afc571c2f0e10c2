"""Keeps a fault in painting from ending the program."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def reporting_faults() -> Iterator[None]:
    """For whatever Qt calls to paint the screen.

    PySide6 leaves an exception pending while Qt goes on to paint other widgets, and Python code
    that runs in that state can crash the interpreter.
    """
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
