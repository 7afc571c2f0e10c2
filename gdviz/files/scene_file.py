"""Reads and writes `.gdviz` files."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw

from gdviz.common.errors import InputError, naming
from gdviz.common.limits import MAX_SCENE_FILE_BYTES, MAX_SCENES, require_at_most
from gdviz.data.dataset import Dataset, as_text
from gdviz.files.atomic import write_bytes
from gdviz.files.dataset_json import Aside, DatasetReader, DatasetWriter, set_arrays_aside
from gdviz.files.text import to_text
from gdviz.objectives.formula import with_products
from gdviz.scene.edits import shelf
from gdviz.scene.run import Run
from gdviz.scene.scene import Deck, Scene

FORMAT = 1
SUFFIX = ".gdviz"


def is_scene_file(path: Path) -> bool:
    """A `.json` file may hold a table instead, and then has neither field of a scene file."""
    if path.suffix.lower() == ".json":
        with suppress(OSError), path.open("rb") as file:
            return bool(re.search('"(?:format|scenes)"', to_text(file.read(1 << 16))))
    return path.suffix.lower() in (SUFFIX, ".json")


def read_deck(path: Path) -> Deck:
    with naming(path):
        return decode_deck(read_content(path))


def write_deck(path: Path, deck: Deck) -> None:
    with naming(path):
        content = checked_content(deck)
    write_bytes(path, content)


def read_content(path: Path) -> bytes:
    require_at_most(path.stat().st_size, MAX_SCENE_FILE_BYTES, "bytes")
    return path.read_bytes()


def checked_content(deck: Deck) -> bytes:
    """A file that could not be opened must never replace a good one."""
    content = encode_deck(deck)
    require_at_most(len(content), MAX_SCENE_FILE_BYTES, "bytes")
    decode_deck(content)
    return content


def decode_deck(content: bytes) -> Deck:
    try:
        try:
            return _decode(*set_arrays_aside(content))
        except (InputError, msgspec.DecodeError):
            _require_json(content)  # only the whole text has a slip's true line and column
            raise
    except msgspec.DecodeError as error:
        raise InputError(_with_plain_place(str(error))) from None
    except RecursionError:
        raise InputError("this is not a scene file: its brackets are nested too deeply") from None


def encode_deck(deck: Deck) -> bytes:
    fields = {"format": FORMAT} | msgspec.to_builtins(deck, enc_hook=_encode_part)
    for scene, written in zip(deck.scenes, fields["scenes"], strict=True):
        if goal := scene.goal:  # what is left out is taken from the scene, so it can be edited
            written["goal"] = msgspec.to_builtins(goal.replace(set_on=goal.departures(scene)))
    datasets = DatasetWriter(_datasets(deck))
    return b"".join([*_laid_out(fields, deck, datasets), b"\n"])


def _decode(content: bytes, aside: Aside) -> Deck:
    fields = msgspec.json.decode(to_text(content), type=dict[str, Raw])
    _require_known_format(fields.pop("format", None))
    deck = {k: _scenes(v) if k == "scenes" else msgspec.json.decode(v) for k, v in fields.items()}
    decode_part = partial(_decode_part, DatasetReader(aside))
    convert = partial(msgspec.convert, dec_hook=decode_part, strict=False)
    if isinstance(scenes := deck.get("scenes"), list):
        deck["scenes"] = [_keeping_products(scene, convert) for scene in scenes]
    opened: Deck = convert(deck, Deck)
    return opened


def _keeping_products(scene: Any, convert: Callable[..., Any]) -> Any:
    """x(1) was once a product, and stays one in a scene that makes no sense with an index."""
    match scene:
        case {"problem": {"formula": str(text)} as problem} if with_products(text) != text:
            try:
                convert(scene, Scene)
            except (InputError, msgspec.ValidationError):
                return scene | {"problem": problem | {"formula": with_products(text)}}
    return scene


def _require_json(content: bytes) -> None:
    content = to_text(content).encode()
    try:
        msgspec.json.decode(content, type=Raw)
    except msgspec.DecodeError as error:
        raise InputError(_with_line(str(error), content)) from None


def _require_known_format(raw: Raw | None) -> None:
    version = None if raw is None else msgspec.json.decode(raw)
    if isinstance(version, int | float) and version > FORMAT:
        raise InputError(f"it is in `format` {version}, which needs a newer gdviz than this one")
    if version != FORMAT:
        raise InputError(f'a scene file needs `"format": {FORMAT}`')


def _scenes(raw: Raw) -> Any:
    """One at a time, so that no call holds the GIL for long."""
    if bytes(memoryview(raw)[:1]) != b"[":
        return msgspec.json.decode(raw)
    scenes = msgspec.json.decode(raw, type=list[Raw])
    require_at_most(len(scenes), MAX_SCENES, "`scenes`")
    return [msgspec.json.decode(scene) for scene in scenes]


def _decode_part(datasets: DatasetReader, kind: type, value: Any) -> Any:
    if kind is Dataset:
        return datasets.decode(value)
    return Run(**msgspec.convert(value, dict[str, Any]))


def _encode_part(part: Run | Dataset) -> Any:
    return part.settings if isinstance(part, Run) else None  # `_laid_out` fills in the data


def _datasets(deck: Deck) -> Iterator[Dataset]:
    return (fit.data for scene in deck.scenes for fit in (scene.fit, *shelf(scene)) if fit)


def _laid_out(
    value: Any, source: Any, datasets: DatasetWriter, indent: bytes = b"\n"
) -> Iterator[bytes]:
    """JSON for people: a line for each field of a scene or problem, and for each run."""
    inner = indent + b"  "
    if isinstance(source, Dataset):
        yield from datasets.encode(source, indent)
    elif isinstance(source, Deck | Scene) or isinstance(getattr(source, "data", None), Dataset):
        for place, (key, part) in enumerate(value.items()):
            yield (b"," if place else b"{") + inner + msgspec.json.encode(key) + b": "
            yield from _laid_out(part, getattr(source, key, None), datasets, inner)
        yield indent + b"}"
    elif isinstance(value, list | tuple) and value and isinstance(value[0], dict) and source:
        for place, part in enumerate(value):
            yield (b"," if place else b"[") + inner
            yield from _laid_out(part, source[place], datasets, inner)
        yield indent + b"]"
    else:
        yield msgspec.json.format(msgspec.json.encode(_encodable(value)), indent=0)


def _encodable(value: Any) -> Any:
    """A title or label may be made from a file's name, which need not be text."""
    if isinstance(value, dict):
        return {key: _encodable(part) for key, part in value.items()}
    return as_text(value) if isinstance(value, str) else value


def _with_plain_place(message: str) -> str:
    """Turns `$.scenes[0].runs[1]` into "scene 1, run 2": people count from one."""
    cause, _, path = message.rpartition(" - at `$")
    if not cause:
        return message
    parts = []
    for name, index in re.findall(r"\.(\w+)(?:\[(\d+)\])?", path):
        counted = name in ("scenes", "runs") and index
        parts.append(f"{name[:-1]} {int(index) + 1}" if counted else f"`{name}`")
    return f"{', '.join(parts)}: {cause}"


def _with_line(message: str, content: bytes) -> str:
    if not (found := re.search(r" \(byte (\d+)\)", message)):
        return (
            "the file is empty"
            if not content.strip()
            else "the file ends too soon: it is cut short"
        )
    offset = int(found[1])
    line, column = content.count(b"\n", 0, offset) + 1, offset - content.rfind(b"\n", 0, offset)
    return f"line {line}, column {column}: {message[: found.start()]}"
