"""Creates the application. Where Qt would abort for want of a library or a display, says why."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QMessageLogContext, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QMessageBox

from gdviz.common.errors import InputError
from gdviz.common.version import VERSION


def application(*, headless: bool = False) -> QApplication:
    """The running application, or a new one. A `headless` one needs no display."""
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    linux = sys.platform == "linux"
    arguments = ["gdviz", "-platform", "offscreen"] if headless and linux else ["gdviz"]
    if sys.platform == "darwin":
        arguments += sys.orig_argv[1:]  # those that Qt is not told of come back as files to open
    if (
        linux
        and not headless
        and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys()
    ):
        raise InputError(
            "there is no display for the window; `gdviz run` and `gdviz export` need none"
        )
    if (os.cpu_count() or 1) <= 2:  # Qt's helpers for painting would only fight the solver's thread
        os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
    qInstallMessageHandler(_explain_abort)
    app = QApplication(arguments)
    qInstallMessageHandler(None)
    app.setApplicationName("gdviz")
    app.setApplicationVersion(VERSION)
    app.setDesktopFileName("gdviz")
    app.setStyle("Fusion")
    return app


def show_error(message: str) -> None:
    """Why there will be no window. Returns when it has been read."""
    application()
    box = QMessageBox(QMessageBox.Icon.Warning, "gdviz", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()  # there is no other event loop for it to nest in


def _explain_abort(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        print(
            f"gdviz: {_missing_library() or 'Qt could not open the display'}",
            file=sys.stderr,
            flush=True,
        )
        os._exit(2)


def _missing_library() -> str | None:
    plugin = Path(
        QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so"
    )
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))
    except OSError as error:
        cause = error.__cause__ or error  # a bundle wraps the message that names the library
        return f"Qt needs a system library that is missing; see docs/install.md: {cause}"
    return None
