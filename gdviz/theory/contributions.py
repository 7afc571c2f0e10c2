"""What each example adds to one step's gradient."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices, Mask, norms
from gdviz.engine.replay import StepRecord
from gdviz.objectives.fit import LinearFit
from gdviz.objectives.losses import Perceptron

MOST_EXAMPLES = 200


@dataclass(frozen=True, eq=False)
class Contributions:
    """An entry for each fitted example, taken where the step took its gradient."""

    heading: str  # what `values` are: "margin", y·(w·x), or "residual", w·x − y
    rows: Indices  # in the dataset
    values: Array
    losses: Array
    terms: Array  # one a row; zero outside the batch. With the penalties' part they add up to g.
    shares: Array  # each term's length over the sum of the lengths
    in_batch: Mask


@np.errstate(all="ignore")
def contributions(record: StepRecord) -> Contributions | None:
    """None unless the fit is linear, with some examples and no more than a table can show."""
    fit = record.plan.objective.linear
    if not fit or not 0 < fit.examples <= MOST_EXAMPLES:
        return None
    if record.plan.solver.mistake_driven:
        fit = LinearFit(fit.train, fit.model, Perceptron(), 1.0, mean=False)
    values = fit.arguments(record.quantities.get("at", record.quantities["w"]))
    in_batch = np.zeros(fit.examples, dtype=bool)
    in_batch[slice(None) if record.batch is None else record.batch] = True
    weight = 1 / in_batch.sum() if fit.mean else 1.0
    terms = np.where(in_batch, weight * fit.loss.slope(values), 0.0)[:, None] * fit.rows
    lengths = norms(terms)
    return Contributions(
        "margin" if fit.loss.on_margin else "residual",
        fit.train.data_rows,
        values,
        fit.loss.value(values),
        terms,
        lengths / (lengths.sum() or 1.0),
        in_batch,
    )
