"""Unsaved work on disk. Each window locks its own draft, so two never collide."""

import json
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from gdviz.common.errors import InputError, naming
from gdviz.files.atomic import write_bytes
from gdviz.files.lessons import lesson_titles
from gdviz.files.scene_file import SUFFIX
from gdviz.files.versions import Opened, read_version
from gdviz.ui.documents.folders import data_folder

_ALWAYS_KEPT = 50
_OTHERS_KEPT_SECONDS = 180 * 24 * 3600


class Label(msgspec.Struct, frozen=True):
    name: str = "Untitled"
    origin: str | None = None  # the file that it is an edit of
    index: int = 0
    resumes: bool = True  # it was in a window to the last, and was not put aside for other work
    seen: frozenset[str] = frozenset()  # the versions of that file that it may replace
    lesson: bool | None = None  # play with a built-in lesson; the first release did not record it

    @property
    def is_of_lesson(self) -> bool:
        if self.lesson is not None:
            return self.lesson
        return self.origin is None and self.name in lesson_titles()


@dataclass(frozen=True)
class Draft:
    file: Path

    @classmethod
    def new(cls) -> "Draft":
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}{SUFFIX}"
        return cls(data_folder() / "drafts" / name)

    def claim(self) -> QLockFile | None:
        """The lock, unless a running gdviz holds it. A crash leaves none behind that counts."""
        with suppress(OSError):  # writing the draft will say what is wrong
            self.file.parent.mkdir(parents=True, exist_ok=True)
        lock = QLockFile(str(self.file.with_suffix(".lock")))
        lock.setStaleLockTime(0)
        return (
            lock if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError else None
        )

    def write(self, content: bytes, label: Label) -> None:
        with naming(self.file.parent):
            self.file.parent.mkdir(parents=True, exist_ok=True)
        # In this order, a crash cannot leave older work with leave to replace a newer file.
        write_bytes(self.file, content)
        self.write_label(label)

    def read(self) -> Opened:
        """The first release noted no versions. Its draft may replace a file that is no newer."""
        label = self.label()
        if label.origin and not label.seen and not self.is_outdated():
            with suppress(InputError):
                version = read_version(Path(label.origin)).version
                self.write_label(msgspec.structs.replace(label, seen=frozenset([version])))
        return read_version(self.file)

    def write_label(self, label: Label) -> None:
        """By `json`, which unlike msgspec can hold a path that is not valid Unicode."""
        write_bytes(self.file.with_suffix(".json"), json.dumps(msgspec.to_builtins(label)).encode())

    def label(self) -> Label:
        try:
            return msgspec.convert(json.loads(self.file.with_suffix(".json").read_bytes()), Label)
        except (OSError, ValueError, msgspec.ValidationError):
            return Label()

    def put_aside(self) -> None:
        """It can still be recovered, but no longer comes back by itself."""
        with suppress(InputError):
            self.write_label(msgspec.structs.replace(self.label(), resumes=False))

    def size(self) -> int:
        return self.file.stat().st_size if self.written_at() else 0

    def written_at(self) -> float:
        return _modified_at(self.file)

    def is_outdated(self) -> bool:
        """Whether the file that it is an edit of was written later."""
        origin = self.label().origin
        return origin is not None and _modified_at(Path(origin)) > self.written_at()

    def delete(self) -> None:
        with suppress(OSError):
            self.file.unlink(missing_ok=True)
            self.file.with_suffix(".json").unlink(missing_ok=True)


def abandoned_drafts() -> list[Draft]:
    """Those that no window has open, newest first. Very old ones are deleted on the way."""
    try:
        files = list((data_folder() / "drafts").glob(f"[0-9]*{SUFFIX}"))
    except OSError:
        return []
    drafts = sorted((d for d in map(Draft, files) if d.claim()), key=Draft.written_at, reverse=True)
    # Play with lessons never pushes the user's own work out.
    for draft in sorted(drafts, key=lambda d: d.label().is_of_lesson)[_ALWAYS_KEPT:]:
        if time.time() - draft.written_at() > _OTHERS_KEPT_SECONDS:
            draft.delete()
    return [draft for draft in drafts if draft.written_at()]


def draft_to_resume(path: Path | None) -> Draft | None:
    """The latest work that was open when gdviz ended: on `path`, if there is any."""
    labels = {draft: draft.label() for draft in abandoned_drafts()}
    waiting = [draft for draft, label in labels.items() if label.resumes and not label.is_of_lesson]
    waiting.sort(key=lambda draft: path is not None and labels[draft].origin != str(path))
    for older in waiting[1:]:
        if labels[older].origin and labels[older].origin == labels[waiting[0]].origin:
            older.put_aside()
    return waiting[0] if waiting else None


def _modified_at(file: Path) -> float:
    try:
        return file.stat().st_mtime
    except OSError:
        return 0.0
