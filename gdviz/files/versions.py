"""Tells a scene file's contents apart, so that a save never replaces what was not seen."""

import hashlib
from collections.abc import Callable, Container
from pathlib import Path
from typing import NamedTuple

from gdviz.common.errors import naming
from gdviz.files.atomic import replacing
from gdviz.files.scene_file import checked_content, decode_deck, read_content
from gdviz.scene.scene import Deck


class Opened(NamedTuple):
    deck: Deck
    version: str  # of the very bytes that it was read from


def read_version(path: Path) -> Opened:
    with naming(path):
        content = read_content(path)
        return Opened(decode_deck(content), _version(content))


def write_version(
    path: Path, deck: Deck, seen: Container[str], unseen: Callable[[bytes], object]
) -> str:
    """Gives the new version. A file that is none of those `seen` goes first to `unseen`.

    That may raise, and so leave the file as it is.
    """
    with naming(path):
        content = checked_content(deck)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
        with naming(path):
            if path.exists() and _version(old := read_content(path)) not in seen:
                unseen(old)
    return _version(content)


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
