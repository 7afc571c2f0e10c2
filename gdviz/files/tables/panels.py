"""Tables that go on beside themselves, as textbooks print x y x y to save space."""

from collections.abc import Iterator
from itertools import islice, pairwise

from gdviz.files.tables.cells import Row, fold

_PAGE_ROWS = 2_000


def panels_of(names: Row) -> list[slice]:
    """The columns under each repeat of the same names, or nothing if they are not all repeated."""
    keys = [fold(name).strip("|") for name in names]
    first = next(filter(None, keys), None)
    edges = [j for j, key in enumerate(keys) if key == first]
    parts = {"\t".join(keys[a:b]).rstrip() for a, b in pairwise([*edges, len(keys)])}
    if len(edges) < 2 or len(parts) > 1 or (width := parts.pop().count("\t") + 1) < 2:
        return []
    return [slice(edge, edge + width) for edge in edges]


def stacked(rows: Iterator[Row], panels: list[slice]) -> Iterator[Row]:
    while page := list(islice(rows, _PAGE_ROWS)):
        yield from (row[panel] for panel in panels for row in page)
