"""What the convergence view can plot, computed in bulk from iterates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array, norms
from gdviz.objectives.objective import Objective
from gdviz.scene.view import Measure, View

Compute = Callable[[Analysis, Objective, Array], Array | None]


@dataclass(frozen=True)
class Quantity:
    label: str
    compute: Compute  # None where the problem has no such thing
    needs: str = ""  # what the problem then lacks
    uses_analysis: bool = False
    on_test_rows: bool = False
    passes: int = 1  # over the data, roughly, for one point
    logarithmic: bool = True  # a log scale suits it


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


def layer_norms(objective: Objective, points: Array) -> Array:
    """The norm of the gradient in each layer's weights: a row a layer, and a column a point."""
    spans = [block.span for block in objective.fit.model.layout] if objective.fit else [slice(None)]
    with np.errstate(all="ignore"):
        gradients = objective.gradients(points)
        return np.array([norms(gradients[:, span]) for span in spans])


MEASURES: dict[Measure, Quantity] = {
    "loss": Quantity("loss", lambda _, f, points: f.values(points), on_test_rows=True),
    # The best value is subtracted when it is drawn, so that the curve need not wait for it.
    "gap": Quantity("loss − best", lambda _, f, points: f.values(points)),
    "gradient": Quantity("gradient norm", lambda _, f, points: f.gradient_norms(points)),
    "layers": Quantity("gradient by layer", lambda _, f, points: norms(layer_norms(f, points).T)),
    "sharpness": Quantity(
        "sharpness", lambda _, f, points: f.sharpnesses(points), passes=100, logarithmic=False
    ),
    "distance": Quantity("distance to w*", _distance, "a minimiser", uses_analysis=True),
    "norm": Quantity("‖w‖", lambda _, f, points: norms(points)),
    "accuracy": Quantity(
        "accuracy", _accuracy, "class labels", on_test_rows=True, logarithmic=False
    ),
    "angle": Quantity("angle to max margin", _angle, "separable data", uses_analysis=True),
}


def objection(measure: Measure, objective: Objective) -> str | None:
    """Why this kind of problem has no such measure, if it has none."""
    fit = objective.fit
    if measure in ("gap", "distance") and not objective.finds_minimum:
        return "A network has no known minimum"
    if measure in ("accuracy", "angle") and not (fit and fit.classifies):
        return "It needs class labels"
    if measure == "angle" and fit and not fit.model.linear:
        return "It needs a linear model"
    if measure == "layers" and not (fit and len(fit.model.layout) > 1):
        return "It needs a network"
    return None


def shown_measure(view: View, objective: Objective) -> Measure:
    """The view's own, or else the most telling one. Only the loss itself compares with a test's."""
    if view.measure and not objection(view.measure, objective):
        return view.measure
    tested = objective.fit and objective.fit.train.test_fraction and "bounds" not in view.overlays
    return "loss" if tested or objection("gap", objective) else "gap"


def measured(
    measure: Measure, analysis: Analysis, points: Array, objective: Objective | None = None
) -> Array:
    """The measure at each point, NaN where it has no value. `objective` may be the test rows'."""
    with np.errstate(all="ignore"):
        values = MEASURES[measure].compute(analysis, objective or analysis.objective, points)
    return np.full(len(points), np.nan) if values is None else values
