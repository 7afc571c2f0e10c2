"""What a format with a grammar of its own tells about its table."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gdviz.files.tables.cells import Row


@dataclass
class Declared:
    """Every one of `rows` is an example. Columns are given by their place."""

    format: str
    names: Row | None
    rows: Iterator[Row]
    labels: set[int] = field(default_factory=set)  # categories, even if written as numbers
    ignored: set[int] = field(default_factory=set)
    target: int | None = None
