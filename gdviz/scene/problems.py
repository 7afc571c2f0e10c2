"""What a scene minimises: a fit to data, or a typed function."""

from functools import lru_cache
from typing import Annotated, Literal

import msgspec
import numpy as np

from gdviz.common import limits
from gdviz.common.errors import InputError, unknown
from gdviz.common.record import Count, NonNegative, Positive, Record, Whole
from gdviz.data.dataset import SIGNS, Dataset, Task
from gdviz.data.examples import Examples
from gdviz.data.generators import Recipe
from gdviz.models.activations import ACTIVATIONS
from gdviz.models.linear import LinearModel
from gdviz.models.model import Model
from gdviz.models.network import NetworkModel
from gdviz.objectives.constraints import Constraint
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.formula import FormulaObjective, parse_formula
from gdviz.objectives.linear_fit import fastest_fit
from gdviz.objectives.losses import LOSSES


class Linear(Record, frozen=True, tag="linear"):
    def build(self, inputs: int, outputs: int, bias: bool) -> Model:
        model = LinearModel((inputs, outputs), bias)
        if model.dimension > limits.MAX_LINEAR_WEIGHTS:
            raise _too_large(
                "a linear model", limits.MAX_LINEAR_WEIGHTS, "weights", model.dimension
            )
        return model


class Network(Record, frozen=True, tag="network", omit_defaults=True):
    hidden: tuple[Count, ...]  # the number of units in each hidden layer
    activation: str = "tanh"
    init_scale: Annotated[float, msgspec.Meta(ge=0, le=1000)] = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.activation not in ACTIVATIONS:
            raise unknown("`activation`", self.activation, ACTIVATIONS)
        if not self.hidden:
            raise InputError("a network needs a `hidden` layer; with none it is the linear model")
        if len(self.hidden) > limits.MAX_HIDDEN_LAYERS:
            raise _too_large(
                "a network", limits.MAX_HIDDEN_LAYERS, "`hidden` layers", len(self.hidden)
            )
        if max(self.hidden) > limits.MAX_UNITS:
            raise _too_large("a `hidden` layer", limits.MAX_UNITS, "units", max(self.hidden))

    def build(self, inputs: int, outputs: int, bias: bool) -> Model:
        widths = inputs, *self.hidden, outputs
        model = NetworkModel(widths, bias, ACTIVATIONS[self.activation], self.init_scale)
        if model.dimension > limits.MAX_NETWORK_WEIGHTS:
            raise _too_large("a network", limits.MAX_NETWORK_WEIGHTS, "weights", model.dimension)
        return model


@lru_cache(maxsize=64)
def _built(model: Linear | Network, inputs: int, outputs: int, bias: bool) -> Model:
    return model.build(inputs, outputs, bias)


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
    model: Linear | Network = Linear()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.loss not in LOSSES:
            raise unknown("loss", self.loss, LOSSES)
        on_margin = LOSSES[self.loss].on_margin
        self._settle("task", self.task or ("classification" if on_margin else "regression"))
        if on_margin and not self.classifies:
            raise InputError(f"the {self.loss} loss needs class labels, but `task` is regression")
        if self.classifies:
            labelled = _numbered if LOSSES[self.loss].multiclass else _signed
            self._settle("data", labelled(self.data))
        if self.degree > 1:
            self._require_expansion_fits()
        self.objective()

    @property
    def network(self) -> Network | None:
        return self.model if isinstance(self.model, Network) else None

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
        train, loss = train or Examples(*self.preparation), LOSSES[self.loss](self.huber_delta)
        outputs = len(self.data.classes) if loss.multiclass else 1
        model = _built(self.model, train.dimension - self.intercept, outputs, self.intercept)
        mean = self.reduction == "mean"
        return fastest_fit(model, loss)(
            train,
            model,
            loss,
            scale=1 / max(train.count, 1) if mean else 1.0,
            mean=mean,
            classifies=self.classifies,
            penalize_intercept=self.penalize_intercept,
            l2=self.l2,
            l1=self.l1,
            constraint=self.constraint,
        )

    def _require_expansion_fits(self) -> None:
        columns = Examples(*self.preparation).dimension
        at_degree = f"at `degree` {self.degree}"
        limits.require_at_most(columns, limits.MAX_COLUMNS, f"columns {at_degree}")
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
        return FormulaObjective(parse_formula(self.formula), constraint=self.constraint)


Problem = Fit | Function


def _too_large(what: str, limit: int, parts: str, count: int) -> InputError:
    return InputError(f"{what} has at most {limit:,} {parts}, and this one has {count:,}")


def _signed(data: Dataset) -> Dataset:
    """With labels −1 and +1."""
    if len(data.classes) > 2:
        raise InputError(f"{len(data.classes)} `classes` need the `loss` softmax")
    if data.has_labels:
        return data
    if not np.isin(data.y, (0, 1)).all():
        found = ", ".join(f"{label:g}" for label in np.unique(data.y)[:5])
        raise InputError(
            f"class labels `y` must be −1 and +1, or 0 and 1, but they include {found}; "
            "for more classes choose the `loss` softmax, and for regression one such as squared"
        )
    return data.replace(y=2 * data.y - 1)


def _numbered(data: Dataset) -> Dataset:
    """With labels that count the classes from 0."""
    if data.has_labels and len(data.classes) == 2 and data.y.min(initial=0) < 0:
        data = data.replace(y=data.labels)
    if len(odd := data.y[(data.y < 0) | (data.y % 1 != 0)]):
        raise InputError(f"for softmax, `y` counts classes from 0, but it includes {odd[0]:g}")
    count = max(int(data.y.max(initial=0)) + 1, 2)
    if count > limits.MAX_CLASSES:
        raise InputError(
            f"there are at most {limits.MAX_CLASSES} classes, counted from 0, "
            f"but `y` includes {data.y.max():g}"
        )
    if data.classes == SIGNS:
        return data.replace(classes=tuple(map(str, range(count))))
    if count > len(data.classes):
        raise InputError(f"`y` includes {count - 1}, but `classes` names only {len(data.classes)}")
    return data
