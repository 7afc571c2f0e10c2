"""An immutable table of examples."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdviz.common.arrays import Array, Indices, Mask
from gdviz.common.errors import InputError
from gdviz.common.lazy import lazy
from gdviz.common.limits import MAX_CLASSES, MAX_MAGNITUDE, require_table_fits
from gdviz.common.text import subscript

Task = Literal["classification", "regression"]

SIGNS = ("−1", "+1")
_FIELDS = ("x", "y", "features", "target", "classes", "source")
_SURROGATES = re.compile("[\ud800-\udfff]")


class Omitted(NamedTuple):
    """What a table held besides the dataset that was read from it."""

    rows: int = 0
    columns: tuple[str, ...] = ()


_NOTHING = Omitted()


class Dataset:
    """Features `x`, a row for each example, and targets `y`. Equal when the contents are.

    `classes` names the labels −1 and +1, in that order, or the labels 0, 1, 2 and so on.
    `source` says where the rows came from. `omitted` is not compared or saved; a new `x` ends it.
    """

    x: Array
    y: Array
    features: tuple[str, ...]
    target: str
    classes: tuple[str, ...]
    source: str
    omitted: Omitted

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        features: Iterable[object] = (),
        target: object = "y",
        classes: Iterable[object] = SIGNS,
        source: object = "",
        omitted: Omitted = _NOTHING,
    ) -> None:
        x, y = _read_only(x, "x"), _read_only(y, "y")
        columns, labels = _names(features, "features"), _names(classes, "classes")
        if x.ndim == 1:
            x = x[:, None] if len(x) else x.reshape(0, len(columns) or 2)
        if x.ndim != 2 or not x.shape[1] or y.ndim != 1:
            raise InputError("`x` needs a row of numbers, and `y` one number, for each example")
        if len(x) != len(y):
            raise InputError(f"`x` has {len(x):,} rows but `y` has {len(y):,}")
        require_table_fits(*x.shape)
        columns = columns or _default_names(x.shape[1])
        if len(columns) != x.shape[1]:
            raise InputError(f"`features` has {len(columns)} names for {x.shape[1]} columns")
        if not 2 <= len(labels) <= MAX_CLASSES:
            raise InputError(f"`classes` needs from 2 to {MAX_CLASSES} names, lowest label first")
        values = x, y, columns, as_text(target), labels, as_text(source)
        vars(self).update(zip(_FIELDS, values, strict=True), omitted=omitted)

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("a Dataset cannot be changed; `replace` makes a changed copy")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copied or unpickled array would be writable."""
        return Dataset, (*(getattr(self, name) for name in _FIELDS), self.omitted)

    @property
    def width(self) -> int:
        return self.x.shape[1]

    @lazy
    def has_labels(self) -> bool:
        """Whether every target is −1 or +1."""
        return bool((np.abs(self.y) == 1).all())

    @lazy
    def labels(self) -> Indices:
        """For class labels: each example's place in `classes`."""
        return _sealed(np.maximum(self.y, 0).astype(np.intp))

    @lazy
    def peak(self) -> float:
        """The largest magnitude among the features."""
        return float(max(self.x.max(initial=0.0), -self.x.min(initial=0.0)))

    @lazy
    def fingerprint(self) -> bytes:
        names = (self.x.shape, self.features, self.target, self.classes, self.source)
        digest = hashlib.sha256(repr(names).encode())
        digest.update(self.x.ravel().data)
        digest.update(self.y.data)
        return digest.digest()

    def __len__(self) -> int:
        return len(self.y)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset) and self.fingerprint == other.fingerprint
        )

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} rows: {', '.join(self.features)} → {self.target}>"

    def replace(self, **changes: Any) -> "Dataset":
        kept = _FIELDS if "x" in changes else (*_FIELDS, "omitted")
        return Dataset(**{name: getattr(self, name) for name in kept} | changes)

    def with_added(self, x: ArrayLike, y: ArrayLike) -> "Dataset":
        return self.replace(x=np.vstack([self.x, np.atleast_2d(x)]), y=np.append(self.y, y))

    def with_example(self, row: int, x: ArrayLike, y: float) -> "Dataset":
        xs, ys = self.x.copy(), self.y.copy()
        xs[row], ys[row] = x, y
        return self.replace(x=xs, y=ys)

    def without(self, rows: Indices | Mask | Sequence[int]) -> "Dataset":
        return self.replace(x=np.delete(self.x, rows, axis=0), y=np.delete(self.y, rows))


def as_text(name: object) -> str:
    """Any name as text that a file can hold. A file's own name may have bytes that are not."""
    if isinstance(name, bytes):
        return name.decode(errors="replace")
    return _SURROGATES.sub("\N{REPLACEMENT CHARACTER}", str(name))


def _names(given: Iterable[object], field: str) -> tuple[str, ...]:
    if not isinstance(given, Iterable):
        raise InputError(f"`{field}` must be a list of names")
    return (as_text(given),) if isinstance(given, str) else tuple(map(as_text, given))


def _default_names(width: int) -> tuple[str, ...]:
    return ("x",) if width == 1 else tuple(f"x{subscript(j + 1)}" for j in range(width))


def _read_only(values: ArrayLike, name: str) -> Array:
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"`{name}` must hold numbers only, in rows of one length") from None
    if array.size and not -MAX_MAGNITUDE <= array.min() <= array.max() <= MAX_MAGNITUDE:
        place = np.argwhere(~(np.abs(np.atleast_1d(array)) <= MAX_MAGNITUDE))[0]
        raise InputError(
            f"`{name}` holds {np.atleast_1d(array)[tuple(place)]:g} in row {place[0] + 1}; "
            f"values must lie within ±{MAX_MAGNITUDE:g}"
        )
    return _sealed(array)


def _sealed(array: Any) -> Any:
    """The same memory, behind a view that `setflags` cannot make writable again."""
    return np.frombuffer(array.ravel().data.toreadonly(), array.dtype).reshape(array.shape)
