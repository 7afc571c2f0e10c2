"""What each example adds to one step's gradient."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices, Mask, norms
from gdviz.engine.replay import StepRecord
from gdviz.objectives.linear_fit import LinearFit
from gdviz.objectives.losses import Perceptron

MOST_EXAMPLES = 200


@dataclass(frozen=True, eq=False)
class Contributions:
    """An entry for each fitted example, taken where the step took its gradient."""

    heading: str  # what `values` are: "margin", y·s, or "residual", s − y, of the score s
    rows: Indices  # in the dataset
    values: Array
    losses: Array
    terms: Array  # one a row; zero outside the batch. With the penalties' part they add up to g.
    shares: Array  # each term's length over the sum of the lengths
    in_batch: Mask


@np.errstate(all="ignore")
def contributions(record: StepRecord) -> Contributions | None:
    """None unless there are some examples, and no more than a table can show."""
    fit = record.plan.objective.fit
    if not fit or not 0 < fit.examples <= MOST_EXAMPLES:
        return None
    if record.plan.solver.mistake_driven:
        fit = LinearFit(fit.train, fit.model, Perceptron(), 1.0, mean=False)
    quantities, x, y = record.quantities, fit.train.x[:, None], fit.train.y[:, None]
    # Each example is taken as a run of its own, so that each gets its own gradient.
    scores, pull = fit.model.forward(np.tile(quantities.get("at", quantities["w"]), (len(x), 1)), x)
    values = fit.loss.argument(scores, y)[:, 0]
    in_batch = np.zeros(fit.examples, dtype=bool)
    in_batch[slice(None) if record.batch is None else record.batch] = True
    weight = 1 / in_batch.sum() if fit.mean else 1.0
    if "unclipped" in quantities:
        weight *= min(1.0, quantities["clip"] / quantities["unclipped_norm"])
    terms = np.where(in_batch[:, None], weight * pull(fit.loss.score_slopes(scores, y)), 0.0)
    lengths = norms(terms)
    losses, shares = fit.loss.value(values), lengths / (lengths.sum() or 1.0)
    heading = "margin" if fit.loss.on_margin else "residual"
    return Contributions(heading, fit.train.data_rows, values, losses, terms, shares, in_batch)
