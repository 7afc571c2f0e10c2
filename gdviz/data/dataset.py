"""An immutable table of examples."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from gdviz.common.arrays import Array, Indices, Mask
from gdviz.common.errors import InputError
from gdviz.common.lazy import lazy
from gdviz.common.limits import MAX_MAGNITUDE, require_table_fits
from gdviz.common.text import subscript

Task = Literal["classification", "regression"]


class Dataset:
    """Features `x`, a row for each example, and targets `y`. Equal when the contents are.

    `classes` names the labels −1 and +1, in that order. `source` says where the rows came from.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        features: Sequence[str] = (),
        target: str = "y",
        classes: Sequence[str] = ("−1", "+1"),
        source: str = "",
    ) -> None:
        table, self.y = _read_only(x, "x"), _read_only(y, "y")
        if table.ndim == 1:
            table = table[:, None] if len(table) else table.reshape(0, len(features) or 2)
        self.x: Array = table
        if table.ndim != 2 or not table.shape[1] or self.y.ndim != 1:
            raise InputError("`x` needs a row of numbers, and `y` one number, for each example")
        if len(table) != len(self.y):
            raise InputError(f"`x` has {len(table):,} rows but `y` has {len(self.y):,}")
        require_table_fits(*table.shape)
        self.features = tuple(features) or _default_names(self.width)
        if len(self.features) != self.width:
            raise InputError(f"`features` has {len(features)} names for {self.width} columns")
        if len(classes) != 2:
            raise InputError("`classes` needs two names: the negative class, then the positive")
        self.target, self.classes, self.source = target, (classes[0], classes[1]), source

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
        return np.maximum(self.y, 0).astype(np.intp)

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
        fields = ("x", "y", "features", "target", "classes", "source")
        return Dataset(**{name: getattr(self, name) for name in fields} | changes)

    def with_added(self, x: ArrayLike, y: ArrayLike) -> "Dataset":
        return self.replace(x=np.vstack([self.x, np.atleast_2d(x)]), y=np.append(self.y, y))

    def with_example(self, row: int, x: ArrayLike, y: float) -> "Dataset":
        xs, ys = self.x.copy(), self.y.copy()
        xs[row], ys[row] = x, y
        return self.replace(x=xs, y=ys)

    def without(self, rows: Indices | Mask | Sequence[int]) -> "Dataset":
        return self.replace(x=np.delete(self.x, rows, axis=0), y=np.delete(self.y, rows))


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
    array.setflags(write=False)
    return array
