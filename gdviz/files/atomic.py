"""Writing a file so that a failure or a crash leaves the old one whole."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint

_HELD_OPEN = (5, 32)  # what Windows answers when a file to be replaced is open elsewhere


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path, with the same ending, that becomes `path` if the block succeeds.

    Whatever the system refuses is reported as an InputError that names `path`.
    """
    with _scratch_for(path) as (scratch, target):
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):  # there is no old file, or the drive keeps no modes
            shutil.copymode(target, scratch)
        try:
            scratch.replace(target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
            raise OSError("another program has it open; close it there and try again") from None


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
        checkpoint()


def require_writable(path: Path) -> None:
    """Refuses what `replacing` would, and writes nothing."""
    with _scratch_for(path):
        pass


@contextmanager
def _scratch_for(path: Path) -> Iterator[tuple[Path, Path]]:
    target = Path(os.path.realpath(path))  # write through a link, not over it
    # Not `tempfile`, which on Windows tries name after name in a folder that it may not write to.
    scratch = target.parent / f".gdviz-{secrets.token_hex(4)}{path.suffix[:12]}"
    try:
        _require_replaceable(target)
        scratch.touch(exist_ok=False)
        try:
            yield scratch, target
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def _require_replaceable(target: Path) -> None:
    with suppress(FileNotFoundError):
        mode = target.stat().st_mode
        if not stat.S_ISREG(mode):
            raise OSError("this is a folder" if stat.S_ISDIR(mode) else "this is not a file")
        # Renaming over a file asks only for leave to change its folder.
        if not mode & 0o222 or not os.access(target, os.W_OK):
            raise OSError("it is read-only")
