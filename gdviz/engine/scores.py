"""How well some weights predict the examples."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices, norm
from gdviz.objectives.fit import FitObjective


@dataclass(frozen=True, eq=False)
class ClassScores:
    accuracy: float
    confusion: Indices  # a row for each true class, a column for each predicted one


@dataclass(frozen=True)
class RegressionScores:
    r2: float | None  # None where the targets are all alike
    rmse: float


@dataclass(frozen=True)
class Scores:
    train: ClassScores | RegressionScores
    test: ClassScores | RegressionScores | None


@np.errstate(all="ignore")
def scores(fit: FitObjective | None, w: Array) -> Scores | None:
    """None where there are no examples."""
    if not fit or not fit.examples:
        return None
    data, held_out = fit.train.data, fit.train.held_out
    predicted = fit.predict(w, data.x)

    def on(rows: Indices) -> ClassScores | RegressionScores:
        if fit.classifies:
            return _of_classes(predicted[:, rows], data.labels[rows])
        return _of_values(predicted[0, rows], data.y[rows])

    return Scores(on(fit.train.data_rows), on(np.flatnonzero(held_out)) if held_out.any() else None)


def _of_classes(class_scores: Array, labels: Indices) -> ClassScores:
    """A tie goes against the true class, as it does in the accuracy curve."""
    count, own = len(class_scores), (labels, np.arange(len(labels)))
    class_scores[own] = np.nextafter(np.nan_to_num(class_scores[own], nan=-np.inf), -np.inf)
    pairs = count * labels + class_scores.argmax(axis=0)
    confusion = np.bincount(pairs, minlength=count * count).reshape(count, count)
    return ClassScores(float(np.trace(confusion) / len(labels)), confusion)


def _of_values(predicted: Array, y: Array) -> RegressionScores:
    error, spread = np.float64(norm(predicted - y)), norm(y - y.mean())
    r2 = float(1 - (error / spread) ** 2) if np.ptp(y) else None
    return RegressionScores(r2, float(error / np.sqrt(len(y))))
