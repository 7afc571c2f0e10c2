"""From the data's own columns to the ones a solver sees, and back."""

import math
from collections import Counter
from itertools import combinations_with_replacement

import numpy as np

from gdviz.common.arrays import Array, blocks, read_only
from gdviz.common.interrupt import checkpoint
from gdviz.common.text import superscript


def monomial_count(width: int, degree: int) -> int:
    return math.comb(width + degree, degree) - 1


class FeatureMap:
    """Monomials up to a degree, optionally standardised, after an optional column of ones."""

    def __init__(self, width: int, degree: int, intercept: bool, x: Array | None = None) -> None:
        """With rows `x`, each column is standardised as it is on those."""
        self.intercept = intercept
        self.monomials = [
            Counter(factors)
            for order in range(1, degree + 1)
            for factors in combinations_with_replacement(range(width), order)
        ]
        self.centres = np.zeros(len(self.monomials))
        self.scales = np.ones(len(self.monomials))
        if x is not None and len(x):
            self._standardize_on(x)
        self.centres, self.scales = read_only(self.centres), read_only(self.scales)

    def _standardize_on(self, x: Array) -> None:
        for j in range(len(self.monomials)):
            checkpoint()
            column = self._monomial(x, j)
            constant = column.min() == column.max()
            if self.intercept:
                self.centres[j] = column[0] if constant else column.mean()
            if not constant:
                unit = np.abs(column).max()  # so that tiny values do not square to zero
                self.scales[j] = (column / unit).std() * unit

    def __call__(self, x: Array) -> Array:
        """The design matrix, stored by columns because X @ w is fastest that way."""
        design = np.ones((len(x), len(self.monomials) + self.intercept), order="F")
        columns = design[:, int(self.intercept) :]
        for rows in blocks(len(x), 8192):
            for j in range(len(self.monomials)):
                columns[rows, j] = (self._monomial(x[rows], j) - self.centres[j]) / self.scales[j]
        return design

    def coefficients(self, w: Array) -> Array:
        """The weights that give the same scores on the data's own units."""
        slopes = w[..., int(self.intercept) :] / self.scales
        if not self.intercept:
            return slopes
        return np.concatenate([w[..., :1] - (slopes @ self.centres)[..., None], slopes], axis=-1)

    def names(self, features: tuple[str, ...]) -> tuple[str, ...]:
        """What each weight multiplies."""
        names = [
            "·".join(features[j] + (superscript(p) if p > 1 else "") for j, p in powers.items())
            for powers in self.monomials
        ]
        return ("intercept", *names) if self.intercept else tuple(names)

    def _monomial(self, x: Array, index: int) -> Array:
        first, *others = (x[:, j] ** power for j, power in self.monomials[index].items())
        return math.prod(others, start=first)
