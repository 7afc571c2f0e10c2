"""A fit's rows, with a whitened copy that makes Newton's steps blind to the data's units."""

import numpy as np

from gdviz.analysis.softmax_design import SoftmaxDesign
from gdviz.analysis.whitening import whiten
from gdviz.common.arrays import EPSILON, Array, blocks
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.linear_fit import LinearFit
from gdviz.objectives.losses import Logistic


class Design:
    """It serves every penalty and constraint. Squared loss needs only the rows of a QR's R."""

    def __init__(self, fit: LinearFit) -> None:
        triangle, self.logistic = fit.train.triangle, Logistic()
        self.whitening = whiten(triangle[:, :-1], fit.examples)
        if fit.quadratic:
            self.rows, self.offsets = triangle[:, :-1], triangle[:, -1]
        else:
            self.rows = fit.rows
            self.offsets = np.zeros(fit.examples) if fit.offsets is None else fit.offsets
        self._block = 200_000 // fit.dimension
        self.white = np.empty((len(self.rows), len(self.whitening.root)), order="F")
        for some in blocks(len(self.rows), self._block):
            self.white[some] = self.rows[some] @ self.whitening.basis
        self.peaks, self._largest_offset = fit.train.column_peaks, np.abs(self.offsets).max()

    def arguments(self, w: Array) -> Array:
        """Each row's margin or error."""
        return self.rows @ w - self.offsets

    def rounding(self, w: Array) -> float:
        """How far rounding may move a margin or error."""
        return EPSILON * float(self.peaks @ np.abs(w) + self._largest_offset)

    def pull(self, slopes: Array) -> Array:
        """The whitened rows, summed with these weights."""
        return slopes @ self.white

    def gram(self, weights: Array) -> Array:
        """The weighted Gram matrix of the whitened rows."""
        gram = np.zeros((self.white.shape[1],) * 2)
        negligible = EPSILON * np.abs(weights).max()
        for some in blocks(len(weights), self._block):
            rows, shares = self.white[some], weights[some]
            if len(weights) > 1000 and (counted := np.abs(shares) > negligible).mean() < 0.5:
                rows, shares = rows[counted], shares[counted]
            gram += (rows.T * shares) @ rows
        return gram


AnyDesign = Design | SoftmaxDesign


def design_of(fit: FitObjective) -> AnyDesign:
    """For a linear model."""
    return Design(fit.linear) if fit.linear else SoftmaxDesign(fit.train)
