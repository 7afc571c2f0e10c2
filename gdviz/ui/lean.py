"""Spares gdviz's own process two costs of loading Qt: a fifth of its launch time and memory."""

import builtins
import sys

from PySide6 import QtCore, QtGui, QtWidgets


def load_leanly() -> None:
    # PySide6 hooks every later import, and keeps the module's source to look for `__feature__`.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    # pyqtgraph copies every Qt class into modules of its own, which makes PySide6 build them all.
    # So let those modules be PySide6's, and seem empty while the copying lasts.
    listings = {module: module.__dir__ for module in (QtCore, QtGui, QtWidgets)}
    for module in listings:
        sys.modules.setdefault(module.__name__.replace("PySide6", "pyqtgraph.Qt"), module)
        vars(module)["__dir__"] = list
    try:
        import pyqtgraph  # noqa: F401
    finally:
        for module, listing in listings.items():
            vars(module)["__dir__"] = listing
