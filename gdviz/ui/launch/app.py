"""Starts Qt and runs the window."""

import atexit
import ctypes
import gc
import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QEventLoop, QObject, QThread, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from threadpoolctl import ThreadpoolController

from gdviz.common.paths import resource
from gdviz.files.versions import Opened
from gdviz.scene.first import opening_scene
from gdviz.scene.scene import Deck
from gdviz.ui.documents.folders import data_folder
from gdviz.ui.launch.signals import closing_on_signals
from gdviz.ui.launch.startup import application
from gdviz.ui.shell.window import Window

_HINT = "Press Space to play. Click the data to place a point; right-click for the other class."
# Seconds that the window may have to wait for the GIL. Windows rounds down to a millisecond.
_SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.0005
_BLAS_DELAY_MS = 200  # finding the library takes a while, and the first scene comes first
_M_ARENA_MAX = -8  # a setting of glibc's `mallopt`

_open_windows: set[Window] = set()
_process_settings = ExitStack()


def launch(
    path: Path | None, opened: Opened | None, index: int, *, play: bool, present: bool
) -> None:
    """The `gdviz` command. `opened` is what `path` holds, unless that is a table."""
    if sys.platform == "linux":  # or each worker thread would hoard the memory that it has freed
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    app = application()
    window = open_window(opened.deck if opened else Deck((opening_scene(),)))
    if opened and path:
        window.filing.show_opened(opened, path, index)
    elif not path:
        window.status.note(_HINT, stays=True)
        window.document.sync_due.connect(partial(_retire_hint, window))
    _start_log()
    sys.excepthook = partial(_report, window)
    if sys.platform == "darwin":
        app.installEventFilter(_FinderOpens(window.filing.open, app))
    window.show()
    if not present:
        window.filing.resume(at_once=path is None)
    if path and not opened:
        window.filing.import_table(path)
    elif present:
        window.presenter.toggle()
    if play:
        window.scheduler.player.play()
    gc.freeze()  # what exists now lives for ever, and need not be looked through again
    with closing_on_signals(window):
        app.exec()
        window.close_anyway()


def show_deck(deck: Deck, *, play: bool) -> Window:
    """For the API. Under IPython's Qt integration, or inside a Qt program, it does not wait."""
    application()
    window = open_window(deck)
    window.show()
    if play:
        window.scheduler.player.play()
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    integrated = str(getattr(shell, "active_eventloop", "")).startswith("qt")
    if not integrated and not QThread.currentThread().loopLevel():
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        with closing_on_signals(window):
            loop.exec()
    return window


def open_window(deck: Deck) -> Window:
    window = Window(deck)
    window.setWindowIcon(QIcon(str(resource("icons", "gdviz.svg"))))
    # A collection on a worker thread would free Qt objects there, and crash.
    collector = GarbageCollector(interval=0.5)
    if not _open_windows:
        _favour_windows()
    _open_windows.add(window)

    def keep_work() -> None:
        window.keep_work()

    def forget() -> None:
        application().commitDataRequest.disconnect(keep_work)
        atexit.unregister(window.close_anyway)
        collector.timer.stop()
        _open_windows.discard(window)
        if not _open_windows:
            _process_settings.close()

    application().commitDataRequest.connect(keep_work)  # the user is logging out
    atexit.register(window.close_anyway)  # Python may end while `show` is not waiting
    window.closed.connect(forget)
    return window


def _favour_windows() -> None:
    """Until the last window closes."""
    _process_settings.callback(gc.enable)
    _process_settings.callback(sys.setswitchinterval, sys.getswitchinterval())
    sys.setswitchinterval(_SWITCH_INTERVAL)
    later = QTimer(singleShot=True, interval=_BLAS_DELAY_MS)
    later.timeout.connect(_spare_a_core)
    later.start()
    _process_settings.callback(later.stop)


def _spare_a_core() -> None:
    """BLAS threads spin between products, and on every core they would shut the window out."""
    blas = ThreadpoolController().select(user_api="blas")
    threads = min((pool["num_threads"] for pool in blas.info()), default=1)
    _process_settings.enter_context(blas.limit(limits=max(threads - 1, 1)))


def _retire_hint(window: Window) -> None:
    if window.document.modified and window.status.message.text() == _HINT:
        window.status.dismiss()


def _start_log() -> None:
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(
            data_folder() / "gdviz.log",
            maxBytes=500_000,
            backupCount=1,
            encoding="utf-8",
            delay=True,
        )
        logging.basicConfig(handlers=[file], format="%(asctime)s %(levelname)s %(message)s")


def _report(
    window: Window, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """A fault of gdviz's own must not end the lecture."""
    logging.error("Unexpected error", exc_info=(kind, error, trace))
    text = (
        f"Something went wrong ({kind.__name__}: {error}). Your scene is unharmed; "
        f"the details are in {data_folder() / 'gdviz.log'}."
    )
    if text != window.status.message.text():
        QTimer.singleShot(0, window, lambda: window.status.warn(text, stays=True))


class _FinderOpens(QObject):
    """On macOS a double-clicked file arrives as an event, not as an argument."""

    def __init__(self, open_file: Callable[[Path], None], parent: QObject) -> None:
        super().__init__(parent)
        self._open_file = open_file

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open_file(Path(event.file()))
        return False
