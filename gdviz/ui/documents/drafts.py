"""Unsaved work on disk. Each window locks its own draft, so two never collide."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from gdviz.common.errors import naming
from gdviz.files.atomic import replacing
from gdviz.files.scene_file import SUFFIX, write_deck
from gdviz.scene.scene import Deck
from gdviz.ui.documents.folders import data_folder

_ALWAYS_KEPT = 50
_OTHERS_KEPT_SECONDS = 180 * 24 * 3600


class Label(msgspec.Struct, frozen=True):
    name: str = "Untitled"
    origin: str | None = None  # the file that it is an edit of
    index: int = 0
    resumes: bool = True  # it was in a window to the last, and was not put aside for other work


@dataclass(frozen=True)
class Draft:
    file: Path

    @classmethod
    def new(cls) -> "Draft":
        return cls(
            data_folder()
            / "drafts"
            / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}{SUFFIX}"
        )

    def claim(self) -> QLockFile | None:
        """The lock, unless a running gdviz holds it. A crash leaves none behind that counts."""
        with suppress(OSError):  # writing the draft will say what is wrong
            self.file.parent.mkdir(parents=True, exist_ok=True)
        lock = QLockFile(str(self.file.with_suffix(".lock")))
        lock.setStaleLockTime(0)
        return (
            lock if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError else None
        )

    def write(self, deck: Deck, label: Label) -> None:
        with naming(self.file.parent):
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.file.with_suffix(".json")) as scratch:
                scratch.write_bytes(msgspec.json.encode(label))
        write_deck(self.file, deck)

    def label(self) -> Label:
        try:
            return msgspec.json.decode(self.file.with_suffix(".json").read_bytes(), type=Label)
        except (OSError, msgspec.DecodeError):
            return Label()

    def written_at(self) -> float:
        try:
            return self.file.stat().st_mtime
        except OSError:
            return 0.0

    def delete(self) -> None:
        with suppress(OSError):
            self.file.unlink(missing_ok=True)
            self.file.with_suffix(".json").unlink(missing_ok=True)


def abandoned_drafts() -> list[Draft]:
    """Those that no window has open, newest first. Very old ones are deleted on the way."""
    files = (data_folder() / "drafts").glob(f"[0-9]*{SUFFIX}")
    drafts = sorted((d for d in map(Draft, files) if d.claim()), key=Draft.written_at, reverse=True)
    for draft in drafts[_ALWAYS_KEPT:]:
        if time.time() - draft.written_at() > _OTHERS_KEPT_SECONDS:
            draft.delete()
    return [draft for draft in drafts if draft.written_at()]
