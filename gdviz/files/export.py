"""Which files a scene can be exported as, and the writing of those that need no drawing."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from gdviz.common.errors import InputError, naming
from gdviz.common.interrupt import checkpoint
from gdviz.files.atomic import Unwritable, replacing, require_writable
from gdviz.files.script import write_notebook, write_script
from gdviz.files.trace_csv import write_trace
from gdviz.scene.scene import Deck, Scene

TEXT_WRITERS: dict[str, Callable[..., None]] = {
    ".csv": write_trace,
    ".py": write_script,
    ".ipynb": write_notebook,
}
ENDINGS = (".png", ".svg", ".pdf", ".gif", ".mp4", ".html", *TEXT_WRITERS)


def checked_ending(out: Path) -> str:
    """Refuses a file that could not be written, before any work is spent on it."""
    with naming(out):
        if (ending := out.suffix.lower()) not in ENDINGS:
            raise InputError(f"the name must end in one of {', '.join(ENDINGS)}")
        require_writable(out)
    return ending


def require_not_input(out: Path, inputs: Iterable[Path]) -> None:
    """An export never replaces what it was made from, under any name or through any link."""
    for source in inputs:
        with suppress(OSError):  # one of the two does not exist
            if out.samefile(source):
                raise InputError(f"{out}: the scene came from this file; choose another name")


def write_text(scene: Scene, out: Path, **options: bool) -> None:
    """The trace, the script or the notebook, by `out`'s ending."""
    write = TEXT_WRITERS[checked_ending(out)]
    with naming(out, Unwritable):
        write(out, scene, **options)


def write_web_page(deck: Deck, out: Path) -> None:
    from gdviz.files.web import write_page

    checked_ending(out)
    with naming(out, Unwritable):
        write_page(out, deck)


def write_bytes(out: Path, content: bytes) -> None:
    with naming(out), replacing(out) as scratch:
        scratch.write_bytes(content)
        checkpoint()
