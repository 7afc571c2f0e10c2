"""Whether this machine can draw in 3D."""

from functools import cache

from PySide6.QtGui import QGuiApplication, QOpenGLContext


@cache
def why_no_opengl() -> str | None:
    # The offscreen platform may offer a context, and then crash when a picture is grabbed.
    if QGuiApplication.platformName() in ("offscreen", "minimal") or not QOpenGLContext().create():
        return "3D needs OpenGL, which this display does not offer"
    return None
