"""A fit's rows, with a whitened copy that makes Newton's steps blind to the data's units."""

import numpy as np

from gdviz.analysis.softmax_design import SoftmaxDesign
from gdviz.analysis.whitening import weighted_gram, whitening_of
from gdviz.common.arrays import EPSILON, Array, blocks
from gdviz.data.examples import Examples
from gdviz.objectives.losses import Loss


class Design:
    """It serves every penalty and constraint. Squared loss needs only the rows of a QR's R."""

    def __init__(self, train: Examples, loss: Loss) -> None:
        self.whitening, self.loss, self.peaks = whitening_of(train), loss, train.column_peaks
        self.rows = train.signed if loss.on_margin else train.x
        self._offsets = None if loss.on_margin else train.y
        if loss.quadratic:
            self.rows, self._offsets = train.triangle[:, :-1], train.triangle[:, -1]
        self._largest_offset = 0.0 if self._offsets is None else np.abs(self._offsets).max()
        self._white = np.empty((len(self.whitening.root), len(self.rows)))  # a column a row
        for some in blocks(len(self.rows), 200_000 // train.dimension):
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
        return weighted_gram(self._white, weights)

    def hessian(self, weights: Array) -> Array:
        """The same, of the rows as they are."""
        return weighted_gram(self.rows.T, weights)


AnyDesign = Design | SoftmaxDesign


def design_of(train: Examples, loss: Loss) -> AnyDesign:
    """For a linear model."""
    return SoftmaxDesign(train) if loss.multiclass else Design(train, loss)
