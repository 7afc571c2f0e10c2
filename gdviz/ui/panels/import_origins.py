"""Where imported data came from, so that other columns can be chosen later.

This stays on the user's computer. A scene file is handed round, and should carry neither their
folders nor the columns that they left out.
"""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdviz.data.dataset import Dataset
from gdviz.ui.documents import folders

if TYPE_CHECKING:
    from gdviz.files.tables import Selection, Table, TableOptions

_MOST_ORIGINS = 200
_MOST_KEPT, _MOST_KEPT_CELLS = 5, 2_000_000


@dataclass(frozen=True)
class Origin:
    source: Path | str  # a file, or pasted text
    options: TableOptions | None = None
    selection: Selection | None = None
    table: Table | None = None  # as it was read, in case the file goes away


_recent: list[tuple[list[str], Origin]] = []


def remember(data: Dataset, origin: Origin) -> None:
    if (table := origin.table) and table.rows * len(table.columns) > _MOST_KEPT_CELLS:
        origin = replace(origin, table=None)
    _recent[:] = [(_keys(data), origin), *_recent][:_MOST_KEPT]
    if isinstance(origin.source, Path) and origin.options and origin.selection:
        entry = [_keys(data), str(origin.source), asdict(origin.options), asdict(origin.selection)]
        folders.settings().setValue("imports", json.dumps([entry, *_saved()][:_MOST_ORIGINS]))


def origin_of(data: Dataset) -> Origin | None:
    """The import that gave these rows or, if they were edited, the last one with their names."""
    from gdviz.files.tables import Selection, TableOptions

    known = list(_recent)
    for entry in _saved():
        with suppress(ValueError, TypeError, KeyError):  # settings can be edited by hand
            keys, path, options, chosen = entry
            selection = Selection(**chosen | {"features": tuple(chosen["features"])})
            known.append((list(keys), Origin(Path(path), TableOptions(**options), selection)))
    return next((origin for key in _keys(data) for keys, origin in known if key in keys), None)


def was_imported(data: Dataset) -> bool:
    """Whether `origin_of` has an answer. It reads none of the rows."""
    if not data.source:
        return False
    names = _names(data)
    saved = str(folders.settings().value("imports", ""))
    return any(names in keys for keys, _ in _recent) or json.dumps(names) in saved


def _keys(data: Dataset) -> list[str]:
    return [data.fingerprint.hex(), _names(data)]


def _names(data: Dataset) -> str:
    return sha256(repr((data.source, data.target, data.features)).encode()).hexdigest()


def _saved() -> list[Any]:
    with suppress(ValueError, TypeError):
        return list(json.loads(str(folders.settings().value("imports", "[]"))))
    return []
