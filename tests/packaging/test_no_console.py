import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from gdviz import cli


def test_an_error_that_nobody_would_see_goes_in_a_box(qapp, monkeypatch):
    shown = []

    def read():
        (box,) = (w for w in qapp.topLevelWidgets() if isinstance(w, QMessageBox))
        shown.append(box.text())
        box.accept()

    monkeypatch.setattr(sys, "argv", ["gdviz-window", "absent.gdviz"])
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    QTimer.singleShot(0, read)
    assert cli.main_without_console() == 2
    (message,) = shown
    assert message.startswith("absent.gdviz: no such file")
