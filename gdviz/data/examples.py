"""A dataset made ready for fitting: split, expanded and factorised, each when first needed."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices, Mask, blocks, read_only, triangle_of
from gdviz.common.lazy import lazy
from gdviz.common.streams import stream
from gdviz.data.dataset import Dataset
from gdviz.data.features import FeatureMap, monomial_count


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows that are fitted, as the solver sees them. Shared by every loss and penalty."""

    data: Dataset
    intercept: bool = True
    degree: int = 1
    standardize: bool = False
    test_fraction: float = 0.0
    split_seed: int = 0
    scaled_as: FeatureMap | None = None  # another set's features, in place of its own

    @lazy
    def test_count(self) -> int:
        return min(round(self.test_fraction * len(self.data)), max(len(self.data) - 1, 0))

    @lazy
    def count(self) -> int:
        return len(self.data) - self.test_count

    @lazy
    def dimension(self) -> int:
        """How many columns X has."""
        return monomial_count(self.data.width, self.degree) + self.intercept

    @lazy
    def held_out(self) -> Mask:
        """Which of the dataset's rows are kept for testing."""
        held_out = np.zeros(len(self.data), dtype=bool)
        if self.test_count:
            # A ticket a row: adding a point then moves at most one other between the two sets.
            tickets = stream(self.split_seed, "split").random(len(self.data))
            held_out[np.argpartition(tickets, self.test_count)[: self.test_count]] = True
        return read_only(held_out)

    @lazy
    def data_rows(self) -> Indices:
        """The dataset's row for each fitted example."""
        return read_only(np.flatnonzero(~self.held_out))

    @lazy
    def features(self) -> FeatureMap:
        rows = self._fitted(self.data.x) if self.standardize else None
        return self.scaled_as or FeatureMap(self.data.width, self.degree, self.intercept, rows)

    @lazy
    def x(self) -> Array:
        """The design matrix X."""
        return read_only(self.features(self._fitted(self.data.x)))

    @lazy
    def y(self) -> Array:
        return read_only(self._fitted(self.data.y))

    @lazy
    def signed(self) -> Array:
        """Each row times its label, so that `signed @ w` gives the margins."""
        return read_only(self.x * self.y[:, None])

    @lazy
    def test(self) -> "Examples | None":
        """The held-out rows, scaled as the training rows were."""
        return self._part(np.flatnonzero(self.held_out)) if self.test_count else None

    def sample(self, count: int) -> "Examples":
        """That many of the fitted rows, the same each time."""
        return self._part(self.data_rows[stream(0, "sample").integers(self.count, size=count)])

    @lazy
    def gram(self) -> Array:
        """XᵀX."""
        gram = np.zeros((self.dimension, self.dimension))
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in blocks(self.count, 400_000 // self.dimension):
                gram += self.x[rows].T @ self.x[rows]
        return read_only(gram)

    @lazy
    def triangle(self) -> Array:
        """The R of a QR of [X y]: all that squared loss needs, however many rows there are."""

        def rows(some: slice) -> Array:
            return np.column_stack([self.x[some], self.y[some]])

        return read_only(triangle_of(self.count, self.dimension + 1, rows))

    @lazy
    def column_peaks(self) -> Array:
        """The largest magnitude in each column of X."""
        return read_only(
            np.maximum(self.x.max(axis=0, initial=0.0), -self.x.min(axis=0, initial=0.0))
        )

    def _part(self, rows: Indices) -> "Examples":
        data = self.data.replace(x=self.data.x[rows], y=self.data.y[rows])
        return Examples(data, self.intercept, self.degree, scaled_as=self.features)

    def _fitted(self, values: Array) -> Array:
        return values[self.data_rows] if self.test_count else values
