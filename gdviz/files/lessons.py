"""The built-in lessons."""

import os
from functools import cache
from pathlib import Path

import msgspec

from gdviz.common.paths import resource
from gdviz.files.scene_file import SUFFIX


def lesson_paths() -> dict[str, Path]:
    """By name, in teaching order. A file's name is its place in that order, then its own."""
    files = sorted(resource("lessons").glob(f"*{SUFFIX}"))
    return {file.stem.partition("-")[2]: file for file in files}


def locate(file: str | Path) -> Path:
    """The file itself, or else the built-in lesson of that name."""
    lesson = lesson_paths().get(str(file))
    # `Path.is_file` raises where a folder may not be entered.
    return lesson if lesson and not os.path.isfile(file) else Path(file)  # noqa: PTH113


def is_lesson(path: Path) -> bool:
    return Path(os.path.realpath(path)).parent == resource("lessons").resolve()


@cache
def lesson_titles() -> set[str]:
    files = lesson_paths().values()
    return {msgspec.json.decode(file.read_bytes(), type=_Titled).title for file in files}


class _Titled(msgspec.Struct):
    title: str
