"""What a scene minimises: a fit to data, or a typed function."""

from typing import Annotated, Literal

import msgspec
import numpy as np

from gdviz.common import limits
from gdviz.common.errors import InputError, unknown
from gdviz.common.record import NonNegative, Positive, Record, Whole
from gdviz.data.dataset import Dataset, Task
from gdviz.data.examples import Examples
from gdviz.data.generators import Recipe
from gdviz.objectives.constraints import Constraint
from gdviz.objectives.fit import FitObjective, LeastSquares
from gdviz.objectives.formula import FormulaObjective, parse_formula
from gdviz.objectives.losses import LOSSES


class Fit(Record, frozen=True, tag="fit", omit_defaults=True):
    data: Dataset
    loss: str = "logistic"
    huber_delta: Positive = 1.0
    task: Task | None = None  # settled from the loss when left out
    intercept: bool = True
    penalize_intercept: bool = False
    reduction: Literal["mean", "sum"] = "mean"
    l2: NonNegative = 0.0
    l1: NonNegative = 0.0
    degree: Annotated[int, msgspec.Meta(ge=1, le=limits.MAX_DEGREE)] = 1
    standardize: bool = False
    constraint: Constraint | None = None
    test_fraction: Annotated[float, msgspec.Meta(ge=0, le=0.9)] = 0.0
    split_seed: Whole = 0
    generator: Recipe | None = None  # how `data` was made, until it is edited

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.loss not in LOSSES:
            raise unknown("loss", self.loss, LOSSES)
        on_margin = LOSSES[self.loss].on_margin
        self._settle("task", self.task or ("classification" if on_margin else "regression"))
        if on_margin and not self.classifies:
            raise InputError(f"the {self.loss} loss needs class labels, but `task` is regression")
        if self.classifies and not self.data.has_labels:
            self._settle("data", self.data.replace(y=_signs(self.data)))
        if self.degree > 1:
            self._require_expansion_fits()

    @property
    def classifies(self) -> bool:
        return self.task == "classification"

    @property
    def preparation(self) -> tuple[Dataset, bool, int, bool, float, int]:
        """All that the design matrix depends on."""
        split = self.test_fraction, self.split_seed
        return self.data, self.intercept, self.degree, self.standardize, *split

    def objective(self, train: Examples | None = None) -> FitObjective:
        """Costs nothing until it is evaluated. `train` reuses another fit's `preparation`."""
        loss = LOSSES[self.loss](self.huber_delta)
        return (LeastSquares if loss.quadratic else FitObjective)(
            train or Examples(*self.preparation),
            loss,
            mean=self.reduction == "mean",
            classifies=self.classifies,
            penalize_intercept=self.penalize_intercept,
            l2=self.l2,
            l1=self.l1,
            constraint=self.constraint,
        )

    def _require_expansion_fits(self) -> None:
        columns = Examples(*self.preparation).dimension
        at_degree = f"at `degree` {self.degree}"
        limits.require_at_most(columns, limits.MAX_WEIGHTS, f"columns {at_degree}")
        cells = columns * len(self.data)
        limits.require_at_most(cells, limits.MAX_CELLS, f"cells (rows × columns) {at_degree}")
        if self.data.peak > limits.MAX_MAGNITUDE ** (1 / self.degree):
            raise InputError(f"values up to {self.data.peak:.3g} overflow {at_degree}")


class Function(Record, frozen=True, tag="function", omit_defaults=True):
    formula: str
    constraint: Constraint | None = None
    # The condition number and angle that made `formula`, until it is edited.
    quadratic: tuple[Positive, NonNegative] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        parse_formula(self.formula)

    def objective(self) -> FormulaObjective:
        return FormulaObjective(parse_formula(self.formula), self.constraint)


Problem = Fit | Function


def _signs(data: Dataset) -> np.ndarray:
    if not np.isin(data.y, (0, 1)).all():
        found = ", ".join(f"{label:g}" for label in np.unique(data.y)[:5])
        raise InputError(
            f"class labels `y` must be −1 and +1, or 0 and 1, but they include {found}; "
            "for regression choose a `loss` such as squared"
        )
    return 2 * data.y - 1
