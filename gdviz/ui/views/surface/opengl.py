"""Whether this machine can draw in 3D."""

from enum import IntEnum
from functools import cache

from PySide6.QtGui import QGuiApplication, QOpenGLContext

_NEEDED = (2, 1)  # by pyqtgraph's shaders


class Effort(IntEnum):
    """How hard to look for a reason."""

    NONE = 0  # say what is known already
    ASK = 1  # ask the display for a context, which takes some hundredths of a second
    TRY = 2  # load the libraries and draw something, which takes some tenths


def why_no_opengl(effort: Effort = Effort.TRY) -> str | None:
    # The offscreen platform may offer a context, and then crash when a picture is grabbed.
    if QGuiApplication.platformName() in ("offscreen", "minimal"):
        return "3D needs OpenGL, which this display does not offer"
    for needed, check in ((Effort.ASK, _why_no_context), (Effort.TRY, _why_no_picture)):
        if (effort >= needed or check.cache_info().currsize) and (reason := check()):
            return reason
    return None


@cache
def _why_no_context() -> str | None:
    context = QOpenGLContext()
    if not context.create():
        return "3D needs OpenGL, which this display does not offer"
    version = context.format().majorVersion(), context.format().minorVersion()
    if version < _NEEDED or context.isOpenGLES():
        needed, found = ("{}.{}".format(*numbers) for numbers in (_NEEDED, version))
        kind = "OpenGL ES" if context.isOpenGLES() else "OpenGL"
        return f"3D needs OpenGL {needed} or later, and this display offers {kind} {found}"
    return None


@cache
def _why_no_picture() -> str | None:
    try:
        from gdviz.ui.views.three_d.renderer import renderer

        renderer()
    except Exception as error:  # PyOpenGL reports a missing library or function in many ways
        cause = str(error).partition("\n")[0][:120] or type(error).__name__
        return f"3D needs OpenGL, which could not be started ({cause})"
    return None
