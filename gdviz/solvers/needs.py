"""What solvers may need of a problem. Each names what is lacking, or gives None."""

from gdviz.objectives.constraints import Box
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective


def data(objective: Objective) -> str | None:
    if isinstance(objective, FitObjective):
        return None
    return "examples to draw from, and a formula has none"


def labels(objective: Objective) -> str | None:
    if isinstance(objective, FitObjective) and objective.train.data.has_labels:
        return None
    return data(objective) or "class labels, and this is regression data"


def smooth_loss(objective: Objective) -> str | None:
    return None if objective.smooth else f"a smooth loss, and {_name(objective)} has a kink"


def bounded_curvature(objective: Objective) -> str | None:
    if isinstance(objective, FitObjective):
        bounded = objective.loss.max_curvature is not None
    else:
        bounded = objective.quadratic
    return None if bounded else f"a smoothness L, and {_name(objective)} has none"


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


def _name(objective: Objective) -> str:
    if isinstance(objective, FitObjective):
        return f"the {objective.loss.label.lower()} loss"
    return "this formula"
