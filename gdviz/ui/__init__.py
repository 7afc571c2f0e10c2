"""The window. Only this package imports Qt."""

from gdviz.common.errors import InputError

try:
    import PySide6.QtWidgets  # noqa: F401  (before pyqtgraph, which would take any Qt it finds)
except ImportError as error:
    raise InputError(
        f"Qt needs a system library that is missing; see docs/install.md: {error}"
    ) from None
