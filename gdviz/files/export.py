"""Which files a scene can be exported as, and the writing of those that need no drawing."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from gdviz.common.errors import InputError, naming
from gdviz.common.interrupt import checkpoint
from gdviz.files.atomic import replacing, require_writable
from gdviz.files.script import write_script
from gdviz.files.trace_csv import write_trace
from gdviz.scene.scene import Scene

TEXT_WRITERS: dict[str, Callable[[Path, Scene], None]] = {".csv": write_trace, ".py": write_script}
ENDINGS = (".png", ".svg", ".pdf", ".gif", ".mp4", *TEXT_WRITERS)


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


def write_text(scene: Scene, out: Path) -> None:
    """The trace or the script, by `out`'s ending."""
    write = TEXT_WRITERS[checked_ending(out)]
    with naming(out):
        write(out, scene)


def write_bytes(out: Path, content: bytes) -> None:
    with naming(out), replacing(out) as scratch:
        scratch.write_bytes(content)
        checkpoint()
