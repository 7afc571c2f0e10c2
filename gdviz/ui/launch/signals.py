"""Closes the window in good order when the process is told to end."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from PySide6.QtCore import QTimer

from gdviz.ui.shell.window import Window

_ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_WAKE_MS = 100


@contextmanager
def closing_on_signals(window: Window) -> Iterator[None]:
    """Around an event loop. After it, the signal does what it would have done."""
    received: list[int] = []

    def close(insisting: bool) -> None:
        window.filing.saver.finish_writes()
        window.close_anyway() if insisting else window.close()

    def handle(number: int, frame: FrameType | None) -> None:
        insisting = bool(received)
        received.append(number)
        QTimer.singleShot(0, window, lambda: close(insisting))  # not in the middle of an edit

    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in _ENDINGS if hasattr(signal, name)]
    before = {
        number: signal.signal(number, handle)
        for number in numbers
        if on_main_thread and signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    wake = QTimer(interval=_WAKE_MS)  # Python attends to signals only while it is running
    wake.timeout.connect(lambda: None)
    wake.start()
    try:
        yield
    finally:
        wake.stop()
        for number, handler in before.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])
