"""A fit's rows, with a whitened copy that makes Newton's steps blind to the data's units."""

import numpy as np

from gdviz.analysis.softmax_design import SoftmaxDesign
from gdviz.analysis.whitening import whitening_of
from gdviz.common.arrays import EPSILON, Array, blocks
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.linear_fit import LinearFit
from gdviz.objectives.losses import Logistic


class Design:
    """It serves every penalty and constraint. Squared loss needs only the rows of a QR's R."""

    def __init__(self, fit: LinearFit) -> None:
        self.whitening, self.logistic = whitening_of(fit.train), Logistic()
        self.rows, self._offsets, self.peaks = fit.rows, fit.offsets, fit.train.column_peaks
        if fit.quadratic:
            self.rows, self._offsets = fit.train.triangle[:, :-1], fit.train.triangle[:, -1]
        self._largest_offset = 0.0 if self._offsets is None else np.abs(self._offsets).max()
        self._block = 200_000 // fit.dimension
        self._white = np.empty((len(self.whitening.root), len(self.rows)))  # a column a row
        for some in blocks(len(self.rows), self._block):
            np.matmul(self.whitening.basis.T, self.rows[some].T, out=self._white[:, some])

    def arguments(self, w: Array) -> Array:
        """Each row's margin or error."""
        return self.rows @ w if self._offsets is None else self.rows @ w - self._offsets

    def rounding(self, w: Array) -> float:
        """How far rounding may move a margin or error."""
        return EPSILON * float(self.peaks @ np.abs(w) + self._largest_offset)

    def pull(self, slopes: Array) -> Array:
        """The whitened rows, summed with these weights."""
        return self._white @ slopes

    def gram(self, weights: Array) -> Array:
        """The weighted Gram matrix of the whitened rows."""
        if len(weights) <= self._block:
            return (self._white * weights) @ self._white.T
        gram = np.zeros((len(self._white),) * 2)
        counted = np.abs(weights) > EPSILON * np.abs(weights).max()
        for some in blocks(len(weights), self._block):
            white, shares = self._white[:, some], weights[some]
            if counted[some].mean() < 0.5:
                white, shares = white[:, counted[some]], shares[counted[some]]
            gram += (white * shares) @ white.T
        return gram


AnyDesign = Design | SoftmaxDesign


def design_of(fit: FitObjective) -> AnyDesign:
    """For a linear model."""
    return Design(fit.linear) if fit.linear else SoftmaxDesign(fit.train)
