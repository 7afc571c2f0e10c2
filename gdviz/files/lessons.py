"""The built-in lessons."""

from pathlib import Path

from gdviz.common.paths import resource
from gdviz.files.scene_file import SUFFIX


def lesson_paths() -> dict[str, Path]:
    """By name, in teaching order. A file's name is its place in that order, then its own."""
    files = sorted(resource("lessons").glob(f"*{SUFFIX}"))
    return {file.stem.partition("-")[2]: file for file in files}


def locate(file: str | Path) -> Path:
    """The file itself, or else the built-in lesson of that name."""
    path = Path(file)
    return path if path.is_file() else lesson_paths().get(str(file), path)


def is_lesson(path: Path) -> bool:
    return path.resolve().parent == resource("lessons").resolve()
