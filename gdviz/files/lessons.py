"""The built-in lessons."""

import os
import stat
from functools import cache
from pathlib import Path

import msgspec

from gdviz.common.errors import naming
from gdviz.common.paths import resource
from gdviz.files.scene_file import SUFFIX


def lesson_paths() -> dict[str, Path]:
    """By name, in teaching order. A file's name is its place in that order, then its own."""
    files = sorted(resource("lessons").glob(f"*{SUFFIX}"))
    return {file.stem.partition("-")[2]: file for file in files}


def locate(file: str | Path) -> Path:
    """The file itself, or else the built-in lesson of that name."""
    path = Path(file)
    with naming(file):
        try:
            if not stat.S_ISDIR(path.stat().st_mode):
                return path
        except OSError as error:
            if not isinstance(error, FileNotFoundError) and str(file) not in lesson_paths():
                raise
    return lesson_paths().get(str(file), path)


def is_lesson(path: Path) -> bool:
    return Path(os.path.realpath(path)).parent == resource("lessons").resolve()


@cache
def lesson_titles() -> set[str]:
    files = lesson_paths().values()
    return {msgspec.json.decode(file.read_bytes(), type=_Titled).title for file in files}


class _Titled(msgspec.Struct):
    title: str
