"""Where the settings, the unsaved work and the log are kept."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_Place = QStandardPaths.StandardLocation


def data_folder() -> Path:
    return _own(_Place.GenericDataLocation)


def settings() -> QSettings:
    return QSettings(
        str(_own(_Place.GenericConfigLocation) / "settings.ini"), QSettings.Format.IniFormat
    )


def _own(place: _Place) -> Path:
    """GDVIZ_HOME keeps everything in one folder of the user's choice, such as on a USB stick."""
    return Path(
        os.environ.get("GDVIZ_HOME") or Path(QStandardPaths.writableLocation(place), "gdviz")
    )
