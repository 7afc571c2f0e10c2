"""Linear softmax in terms of margins: each example has s_y − sₖ for every rival class k.

So separation, the widest margin and Newton's method see it as they see a two-class fit.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from gdviz.analysis.whitening import Whitening, whitening_of
from gdviz.common.arrays import EPSILON, Array, Indices, Mask, blocks
from gdviz.data.examples import Examples


def rivals_of(labels: Indices, classes: int) -> Indices:
    """For each example, the classes that are not its own."""
    others = np.arange(classes - 1)
    return others + (others >= labels[:, None])


class MarginRows:
    """The matrix from w to the margins, example by example. Only the rows asked for are built."""

    def __init__(self, x: Array, labels: Indices, classes: int) -> None:
        self.x, self.labels, self.classes = x, labels, classes
        self.rivals = rivals_of(labels, classes)
        self.shape = self.rivals.size, classes * x.shape[1]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, chosen: Any) -> Array:
        places = np.arange(*chosen.indices(len(self))) if isinstance(chosen, slice) else chosen
        examples, axes = places // (self.classes - 1), np.eye(self.classes)
        signs = axes[self.labels[examples]] - axes[self.rivals.ravel()[places]]
        return (signs[:, :, None] * self.x[examples, None, :]).reshape(len(places), -1)

    def __matmul__(self, w: Array) -> Array:
        scores = self.x @ w.reshape(self.classes, -1).T
        own = np.take_along_axis(scores, self.labels[:, None], axis=1)
        return (own - np.take_along_axis(scores, self.rivals, axis=1)).ravel()

    def by_class(self, rivals: Array, own: Array) -> Array:
        """A row an example and a column a class, from a value for each margin and each example."""
        table = np.repeat(own[:, None], self.classes, axis=1)
        np.put_along_axis(table, self.rivals, rivals, axis=1)
        return table


@dataclass(frozen=True)
class SoftmaxOfMargins:
    """log(1 + Σₖ e^(−tₖ)) for each example, over the margins that are `counted`."""

    classes: int
    counted: Mask | bool = True

    def value(self, t: Array) -> Array:
        rivals = np.where(self.counted, -t, -np.inf).reshape(-1, self.classes - 1)
        return np.logaddexp(0.0, np.logaddexp.reduce(rivals, axis=1))

    def slope(self, t: Array) -> Array:
        return -self.curvature(t)

    def curvature(self, t: Array) -> Array:
        """Each rival's probability, from which `SoftmaxDesign.gram` makes the Hessian."""
        rivals = np.where(self.counted, -t, -np.inf).reshape(-1, self.classes - 1)
        top = rivals.max(axis=1, keepdims=True, initial=0.0)
        odds = np.exp(rivals - top)
        return (odds / (np.exp(-top) + odds.sum(axis=1, keepdims=True))).ravel()


class SoftmaxDesign:
    """What `Design` is to one score. Whitened weights are contrasts between the classes."""

    def __init__(self, train: Examples) -> None:
        classes = len(train.data.classes)
        self.rows = MarginRows(train.x, train.y.astype(np.intp), classes)
        self.peaks, self.logistic = np.tile(train.column_peaks, classes), SoftmaxOfMargins(classes)
        one, shared = whitening_of(train), np.full((1, classes), classes**-0.5)
        self._contrasts = contrasts = np.linalg.svd(shared)[2][1:]
        self._white = train.x @ one.basis
        self.whitening = Whitening(
            basis=np.kron(contrasts.T, one.basis),
            root=np.kron(contrasts, one.root),
            unseen=np.vstack(
                [np.kron(contrasts, one.unseen), np.kron(shared, np.vstack([one.root, one.unseen]))]
            ),
            null=np.hstack(
                [np.kron(contrasts.T, one.null), np.kron(shared.T, np.eye(train.dimension))]
            ),
        )

    def arguments(self, w: Array) -> Array:
        return self.rows @ w

    def rounding(self, w: Array) -> float:
        return EPSILON * float(self.peaks @ np.abs(w))

    def pull(self, slopes: Array) -> Array:
        slopes = slopes.reshape(self.rows.rivals.shape)
        return (
            self._contrasts @ self.rows.by_class(-slopes, slopes.sum(axis=1)).T @ self._white
        ).ravel()

    def gram(self, weights: Array) -> Array:
        """diag(p) − ppᵀ is a sum over pairs of classes, of pⱼpₖ(eⱼ − eₖ)(eⱼ − eₖ)ᵀ."""
        rivals, white = weights.reshape(self.rows.rivals.shape), self._white
        p = self.rows.by_class(rivals, np.maximum(1 - rivals.sum(axis=1), 0.0))
        pairs = np.array(list(combinations(range(self.rows.classes), 2)))
        grams = np.zeros((len(pairs), white.shape[1], white.shape[1]))
        for gram, (j, k) in zip(grams, pairs, strict=True):
            for some in blocks(len(white), 200_000 // max(white.shape[1], 1)):
                gram += (white[some].T * (p[some, j] * p[some, k])) @ white[some]
        apart = self._contrasts.T[pairs[:, 0]] - self._contrasts.T[pairs[:, 1]]
        total = np.tensordot(apart[:, :, None] * apart[:, None, :], grams, axes=(0, 0))
        return total.transpose(0, 2, 1, 3).reshape((len(self.whitening.root),) * 2)
