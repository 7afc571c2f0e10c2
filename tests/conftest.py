"""Tests need no display, and never touch the user's own settings."""

import os
import sys

import pytest
from hypothesis import settings
from PySide6.QtCore import QCoreApplication, Qt

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # where the offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
# Tests can answer only Qt's own dialogs, and Windows' crashes when it is rejected through Qt.
QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("GDVIZ_HOME", str(folder))
    return folder
