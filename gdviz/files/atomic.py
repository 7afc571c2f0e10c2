"""Writing a file so that a failure or a crash leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path, with the same ending, that becomes `path` if the block succeeds."""
    path = path.resolve()  # write through a link, not over it
    scratch = path.with_name(f".gdviz-{secrets.token_hex(4)}{path.suffix}")
    scratch.touch(exist_ok=False)
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
