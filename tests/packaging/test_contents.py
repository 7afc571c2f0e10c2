import runpy
from pathlib import Path

import pytest

contents = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "contents.py"))


@pytest.mark.parametrize(
    "file",
    [
        "PySide6/Qt/lib/libQt6Core.so.6",
        "PySide6/Qt/plugins/platforms/libqxcb.so",
        "PySide6/QtOpenGLWidgets.abi3.so",
        r"PySide6\Qt6Svg.dll",
        r"PySide6\QtWidgets.pyd",
        r"PySide6\plugins\platforms\qwindows.dll",
        r"PySide6\plugins\imageformats\qsvg.dll",
        "PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui",
        "PySide6/Qt/lib/QtDBus.framework/Versions/Current",
        "PySide6/Qt/plugins/platforms/libqcocoa.dylib",
        "QtCore",
        "gdviz/resources/licences/Qt.txt",
        "pyqtgraph/Qt/QtTest.pyi",
    ],
)
def test_what_the_window_needs_goes_in(file):
    assert contents["is_wanted"](file)


@pytest.mark.parametrize(
    "file",
    [
        "PySide6/Qt/lib/libQt6WaylandCompositor.so.6",
        "libQt6VirtualKeyboard.so.6",
        "PySide6/Qt/plugins/platforms/libqvnc.so",
        r"PySide6\Qt6Lottie.dll",
        r"PySide6\plugins\platforminputcontexts\qtvirtualkeyboardplugin.dll",
        "PySide6/Qt/lib/QtQuickTimeline.framework/Resources/Info.plist",
        "PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.dylib",
        "QtQuickTimeline",
    ],
)
def test_qts_gpl_parts_stay_out(file):
    assert not contents["is_wanted"](file)


def test_colour_maps_that_the_about_box_does_not_credit_stay_out():
    assert not contents["is_wanted"]("pyqtgraph/colors/maps/CET-L4.csv")


def test_only_what_a_desktop_may_lack_is_taken_from_the_system():
    taken = ["libxcb-cursor.so.0", "libpython3.11.so.1.0", "libxkbcommon-x11.so.0"]
    left = ["libreadline.so.8", "libstdc++.so.6", "libxcb.so.1", "libfontconfig.so.1"]
    assert list(filter(contents["is_wanted_from_linux"], taken + left)) == taken
