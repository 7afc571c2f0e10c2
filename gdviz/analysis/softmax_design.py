"""Linear softmax in terms of margins: each example has s_y − sₖ for every rival class k.

So separation, the widest margin and Newton's method see it as they see a two-class fit.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.analysis.whitening import Whitening, weighted_gram, whitening_of
from gdviz.common.arrays import EPSILON, Array, Indices
from gdviz.data.examples import Examples


def rivals_of(labels: Indices, classes: int) -> Indices:
    """The classes that are not its own, with a column for each example."""
    others = np.arange(classes - 1)[:, None]
    return others + (others >= labels)


class MarginRows:
    """The matrix from w to the margins, laid out as `rivals_of`. Rows are built when asked for."""

    def __init__(self, x: Array, labels: Indices, classes: int) -> None:
        self.x, self.labels, self.classes = x, labels, classes
        self.rivals = rivals_of(labels, classes)
        self.shape = self.rivals.size, classes * x.shape[1]
        # Their places in a flat table of scores, which has a row a class.
        self._own_cells = labels * len(x) + np.arange(len(x))
        self._rival_cells = self.rivals * len(x) + np.arange(len(x))

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, chosen: Any) -> Array:
        places = np.arange(*chosen.indices(len(self))) if isinstance(chosen, slice) else chosen
        examples, axes = places % len(self.x), np.eye(self.classes)
        signs = axes[self.labels[examples]] - axes[self.rivals.ravel()[places]]
        return (signs[:, :, None] * self.x[examples, None, :]).reshape(len(places), -1)

    def __matmul__(self, w: Array) -> Array:
        scores = (w.reshape(self.classes, -1) @ self.x.T).ravel()
        return (scores[self._own_cells] - scores[self._rival_cells]).ravel()

    def by_class(self, rivals: Array, own: Array) -> Array:
        """A row a class and a column an example, from a value for each margin and each example."""
        table = np.empty(self.classes * len(self.x))
        table[self._rival_cells], table[self._own_cells] = rivals, own
        return table.reshape(self.classes, -1)


@dataclass(frozen=True)
class SoftmaxOfMargins:
    """log(1 + Σₖ e^(−tₖ)) for each example."""

    classes: int

    def value(self, t: Array) -> Array:
        top, odds = self._odds(t)
        return top + np.log1p(np.expm1(-top) + odds.sum(axis=0))

    def slope(self, t: Array) -> Array:
        return -self.curvature(t)

    def curvature(self, t: Array) -> Array:
        """Each rival's probability, from which `SoftmaxDesign.gram` makes the Hessian."""
        top, odds = self._odds(t)
        return (odds / (np.exp(-top) + odds.sum(axis=0))).ravel()

    def _odds(self, t: Array) -> tuple[Array, Array]:
        """The best score's lead over the example's own, and each rival's odds against the best."""
        leads = -t.reshape(self.classes - 1, -1)
        top = leads.max(axis=0, initial=0.0)
        return top, np.exp(leads - top)


class SoftmaxDesign:
    """What `Design` is to one score. Whitened weights are contrasts between the classes."""

    def __init__(self, train: Examples) -> None:
        classes = len(train.data.classes)
        self.rows = MarginRows(train.x, train.y.astype(np.intp), classes)
        self.loss, self.peaks = SoftmaxOfMargins(classes), np.tile(train.column_peaks, classes)
        one, shared = whitening_of(train), np.full((1, classes), classes**-0.5)
        self._contrasts = contrasts = np.linalg.svd(shared)[2][1:]
        self._white = one.basis.T @ train.x.T
        basis, root = np.kron(contrasts.T, one.basis), np.kron(contrasts, one.root)
        # No margin sees what all the classes share.
        unseen = np.kron(contrasts, one.unseen), np.kron(shared, np.vstack([one.root, one.unseen]))
        null = np.kron(contrasts.T, one.null), np.kron(shared.T, np.eye(train.dimension))
        self.whitening = Whitening(basis, root, np.vstack(unseen), np.hstack(null))

    def arguments(self, w: Array) -> Array:
        return self.rows @ w

    def rounding(self, w: Array) -> float:
        return EPSILON * float(self.peaks @ np.abs(w))

    def pull(self, slopes: Array) -> Array:
        slopes = slopes.reshape(self.rows.rivals.shape)
        by_class = self.rows.by_class(-slopes, slopes.sum(axis=0))
        return (self._contrasts @ (by_class @ self._white.T)).ravel()

    def gram(self, weights: Array) -> Array:
        return self._gram(self._contrasts, self._white, weights)

    def hessian(self, weights: Array) -> Array:
        return self._gram(np.eye(self.rows.classes), self.rows.x.T, weights)

    def _gram(self, contrasts: Array, columns: Array, weights: Array) -> Array:
        """diag(p) − ppᵀ is a sum over pairs of classes, of pⱼpₖ(eⱼ − eₖ)(eⱼ − eₖ)ᵀ."""
        rivals = weights.reshape(self.rows.rivals.shape)
        p = self.rows.by_class(rivals, np.maximum(1 - rivals.sum(axis=0), 0.0))
        firsts, seconds = np.triu_indices(len(p), 1)
        grams = [weighted_gram(columns, p[j] * p[k]) for j, k in zip(firsts, seconds, strict=True)]
        apart = contrasts.T[firsts] - contrasts.T[seconds]
        total = np.tensordot(apart[:, :, None] * apart[:, None, :], grams, axes=(0, 0))
        return total.transpose(0, 2, 1, 3).reshape((len(contrasts) * len(columns),) * 2)
