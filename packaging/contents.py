"""What may go into a bundle. Qt's parts are listed by name, since some of the rest are GPL."""

import re
from pathlib import PurePath

EXCLUDED_MODULES = [
    *("av", "readline", "_dbm", "_gdbm"),  # they link to GPL libraries
    *("IPython", "matplotlib", "scipy", "openpyxl", "lxml", "html5lib"),
    *("setuptools", "packaging", "PyInstaller", "tkinter", "OpenGL.Tk", "curses", "sqlite3"),
    *("ssl", "_ssl", "_bz2", "_lzma", "_uuid", "_zstd", "numpy.f2py", "numpy.distutils"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
    *("PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools", "pyqtgraph.examples"),
]

_QT_MODULES = {
    *("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets"),
    *("DBus", "XcbQpa", "WaylandClient"),
}
_QT_PLUGINS = {
    *("qwindows", "qcocoa", "qxcb", "qwayland", "qoffscreen"),
    *("qsvg", "qsvgicon", "qjpeg", "qgif", "qico"),
    *("qxcb-glx-integration", "qxcb-egl-integration", "qt-plugin-wayland-egl"),
    *("xdg-shell", "adwaita", "bradient", "qgtk3", "qxdgdesktopportal"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
}

# Those that a Linux desktop may lack. The others must be the desktop's own: its graphics driver
# fails to load beside an older libstdc++, and its font settings need its own fontconfig.
# The two xkbcommon libraries share private structures, and so must be of one release.
_LINUX_LIBRARIES = re.compile(
    r"lib(python3[\d.]*|crypto|ffi|mpdec|xkbcommon(-x11)?"
    r"|xcb-(cursor|icccm|image|keysyms|render|render-util|shape|util|xkb))\.so"
)


def is_wanted(destination: str) -> bool:
    """For a file's place in the bundle, on any platform."""
    path = PurePath(destination.replace("\\", "/"))
    if "PySide6" in path.parts and "plugins" in path.parts:
        return path.stem.removeprefix("lib") in _QT_PLUGINS
    if module := re.search(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)", path.as_posix()):
        return module[1] in _QT_MODULES or path.parts[0] == "pyqtgraph"
    if path.parts[:3] == ("pyqtgraph", "colors", "maps"):
        return False  # unused, and under licences of their own
    # PyOpenGL would not draw into a context of Qt's software renderer, opengl32sw.
    return "translations" not in path.parts and path.name != "opengl32sw.dll"


def is_wanted_from_linux(library: str) -> bool:
    """For a library that comes from the system that builds the bundle, not from a wheel."""
    return bool(_LINUX_LIBRARIES.match(library))
