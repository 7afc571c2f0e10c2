"""What solvers may need of a problem. Each names what is lacking, or gives None."""

from gdviz.common.limits import MAX_MATRIX_WEIGHTS
from gdviz.objectives.constraints import Box
from gdviz.objectives.objective import Objective


def data(objective: Objective) -> str | None:
    return None if objective.fit else "examples to draw from, and a formula has none"


def layers(objective: Objective) -> str | None:
    return None if objective.fit else "a model's layers, and a formula has none"


def linear_model(objective: Objective) -> str | None:
    if objective.fit and not objective.fit.model.linear:
        return "a linear model: for a network it would store a whole gradient for each example"
    return data(objective)


def labels(objective: Objective) -> str | None:
    if objective.fit and not objective.linear:
        return "a linear model with one score"
    if objective.fit and objective.fit.train.data.has_labels:
        return None
    return data(objective) or "class labels, and this is regression data"


def smooth_loss(objective: Objective) -> str | None:
    return None if objective.smooth else f"a smooth loss, and {_culprit(objective)} has a kink"


def bounded_curvature(objective: Objective) -> str | None:
    if not (fit := objective.fit):
        return None if objective.quadratic else "a smoothness L, and this formula has none"
    if not fit.model.linear:
        return "a smoothness L, and a network has none"
    return None if fit.loss.max_curvature else f"a smoothness L, and {_culprit(fit)} has none"


def few_weights(objective: Objective) -> str | None:
    if objective.dimension <= MAX_MATRIX_WEIGHTS:
        return None
    return f"at most {MAX_MATRIX_WEIGHTS:,} weights, since it keeps a number for each pair of them"


def no_l1(objective: Objective) -> str | None:
    return "a smooth objective, and the l1 penalty has a kink" if objective.l1 else None


def a_constraint(objective: Objective) -> str | None:
    return "a constraint to move within" if objective.constraint is None else None


def no_constraint(objective: Objective) -> str | None:
    return None if objective.constraint is None else "a problem with no constraint"


def box_at_most(objective: Objective) -> str | None:
    if objective.constraint is None or isinstance(objective.constraint, Box):
        return None
    return "a box constraint or none: in a ball it ends at the wrong point"


def _culprit(objective: Objective) -> str:
    if not (fit := objective.fit):
        return "this formula"
    return f"the {fit.loss.label.lower()} loss" if fit.model.smooth else "the activation"
