"""A dataset made ready for fitting: split, expanded and factorised, each when first needed."""

import numpy as np

from gdviz.common.arrays import Array, Indices, Mask, blocks
from gdviz.common.lazy import lazy
from gdviz.data.dataset import Dataset
from gdviz.data.features import FeatureMap, monomial_count


class Examples:
    """The rows that are fitted, as the solver sees them. Shared by every loss and penalty."""

    def __init__(
        self,
        data: Dataset,
        intercept: bool = True,
        degree: int = 1,
        standardize: bool = False,
        test_fraction: float = 0.0,
        split_seed: int = 0,
    ) -> None:
        self.data, self.intercept, self.degree = data, intercept, degree
        self.standardize, self._split_seed = standardize, split_seed
        self.test_count = min(round(test_fraction * len(data)), max(len(data) - 1, 0))
        self.count = len(data) - self.test_count
        self.dimension = monomial_count(data.width, degree) + intercept

    @lazy
    def held_out(self) -> Mask:
        """Which of the dataset's rows are kept for testing."""
        held_out = np.zeros(len(self.data), dtype=bool)
        if self.test_count:
            # A ticket a row: adding a point then moves at most one other between the two sets.
            tickets = np.random.default_rng(self._split_seed).random(len(self.data))
            held_out[np.argpartition(tickets, self.test_count)[: self.test_count]] = True
        return held_out

    @lazy
    def data_rows(self) -> Indices:
        """The dataset's row for each fitted example."""
        return np.flatnonzero(~self.held_out)

    @lazy
    def features(self) -> FeatureMap:
        features = FeatureMap(self.data.width, self.degree, self.intercept)
        if self.standardize:
            features.standardize_on(self._fitted(self.data.x))
        return features

    @lazy
    def x(self) -> Array:
        """The design matrix X."""
        return self.features(self._fitted(self.data.x))

    @lazy
    def y(self) -> Array:
        return self._fitted(self.data.y)

    @lazy
    def signed(self) -> Array:
        """Each row times its label, so that `signed @ w` gives the margins."""
        return self.x * self.y[:, None]

    @lazy
    def test(self) -> "Examples | None":
        """The held-out rows, scaled as the training rows were."""
        if not self.test_count:
            return None
        rows = Dataset(self.data.x[self.held_out], self.data.y[self.held_out])
        test = Examples(rows, self.intercept, self.degree)
        vars(test)["features"] = self.features
        return test

    @lazy
    def gram(self) -> Array:
        """XᵀX."""
        gram = np.zeros((self.dimension, self.dimension))
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in blocks(self.count, 400_000 // self.dimension):
                gram += self.x[rows].T @ self.x[rows]
        return gram

    @lazy
    def triangle(self) -> Array:
        """The R of a QR of [X y]: all that squared loss needs, however many rows there are."""
        triangle = np.zeros((0, self.dimension + 1))
        for rows in blocks(self.count, max(60_000 // self.dimension, 4 * self.dimension)):
            block = np.column_stack([self.x[rows], self.y[rows]])
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
        return triangle

    @lazy
    def column_peaks(self) -> Array:
        """The largest magnitude in each column of X."""
        return np.maximum(self.x.max(axis=0, initial=0.0), -self.x.min(axis=0, initial=0.0))

    def _fitted(self, values: Array) -> Array:
        return values[self.data_rows] if self.test_count else values
