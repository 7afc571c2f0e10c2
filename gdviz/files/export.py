"""Which files a scene can be exported as."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gdviz.common.errors import InputError
from gdviz.files.atomic import require_writable

ENDINGS = ".png", ".svg", ".pdf", ".gif", ".mp4", ".html", ".csv", ".py", ".ipynb"


def require_exportable(out: Path, inputs: Iterable[Path]) -> None:
    """Refuses a file that could not be written, before any work is spent on it.

    An export never replaces what it was made from, under any name or through any link.
    """
    for source in inputs:
        with suppress(OSError):  # one of the two does not exist
            if out.samefile(source):
                raise InputError(f"{out}: the scene came from this file; choose another name")
    if out.suffix.lower() not in ENDINGS:
        raise InputError(f"{out}: the name must end in one of {', '.join(ENDINGS)}")
    require_writable(out)
