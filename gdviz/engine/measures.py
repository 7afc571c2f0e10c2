"""What the convergence view can plot, computed in bulk from iterates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array, Indices, norms
from gdviz.objectives.objective import Objective
from gdviz.scene.view import Measure

Compute = Callable[[Analysis, Objective, Array], Array | None]


@dataclass(frozen=True)
class Quantity:
    label: str
    compute: Compute  # None where the problem has no such thing
    needs: str = ""  # what the problem then lacks
    uses_analysis: bool = False
    on_test_rows: bool = False


def _accuracy(analysis: Analysis, objective: Objective, points: Array) -> Array | None:
    fit = objective.fit
    return fit.accuracies(points) if fit and fit.classifies else None


def _distance(analysis: Analysis, objective: Objective, points: Array) -> Array | None:
    if analysis.minimizer is None:
        return None
    offsets = points - analysis.minimizer
    return norms(objective.fit.centred(offsets) if objective.fit else offsets)


def _angle(analysis: Analysis, objective: Objective, points: Array) -> Array | None:
    direction = analysis.max_margin_direction
    if direction is None:
        return None
    along = points @ direction
    degrees = np.degrees(np.arctan2(norms(points - np.outer(along, direction)), along))
    return np.where(points.any(axis=1), degrees, np.nan)


MEASURES: dict[Measure, Quantity] = {
    "loss": Quantity("loss", lambda _, f, points: f.values(points), on_test_rows=True),
    # The best value is subtracted when it is drawn, so that the curve need not wait for it.
    "gap": Quantity("loss − best", lambda _, f, points: f.values(points)),
    "gradient": Quantity("gradient norm", lambda _, f, points: f.gradient_norms(points)),
    "distance": Quantity("distance to w*", _distance, "a minimiser", uses_analysis=True),
    "norm": Quantity("‖w‖", lambda _, f, points: norms(points)),
    "accuracy": Quantity("accuracy", _accuracy, "class labels", on_test_rows=True),
    "angle": Quantity("angle to max margin", _angle, "separable data", uses_analysis=True),
}


def measured(
    measure: Measure, analysis: Analysis, points: Array, objective: Objective | None = None
) -> Array:
    """The measure at each point, NaN where it has no value. `objective` may be the test rows'."""
    with np.errstate(all="ignore"):
        values = MEASURES[measure].compute(analysis, objective or analysis.objective, points)
    return np.full(len(points), np.nan) if values is None else values


def sampled_steps(steps: int, most: int) -> Indices:
    """At most about `most` of the steps 0 to `steps`: enough for a linear or a log axis.

    They come in neighbouring pairs, because an even stride would hide a zigzag.
    """
    if steps <= most:
        return np.arange(steps + 1)
    dense = most // 4
    spread = [np.geomspace(dense, steps - 1, most // 8), np.linspace(dense, steps - 1, most // 4)]
    firsts = np.concatenate(spread).round().astype(np.intp)
    return np.unique(np.concatenate([np.arange(dense), firsts, firsts + 1]))
