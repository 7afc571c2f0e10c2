"""How a scene is shown. It is saved, but makes no undo entry and recomputes no run."""

from typing import Annotated, Literal

import msgspec

from gdviz.common.errors import InputError
from gdviz.common.limits import MAX_RUNS
from gdviz.common.record import Finite, Positive, Record, Whole

Range = tuple[Finite, Finite]
# In degrees: round to the right from where the map is seen upright, and up from the floor.
Angles = tuple[Finite, Annotated[float, msgspec.Meta(ge=0, le=90)]]
Measure = Literal[
    "loss", "gap", "gradient", "distance", "norm", "accuracy", "angle", "layers", "sharpness"
]
Explanation = Literal["step", "examples", "coefficients", "curvature", "scores"]
TimeAxis = Literal["steps", "epochs", "examples"]
Overlay = Literal[
    "arrows",
    "field",
    "basins",
    "axes",
    "upper_model",
    "path",
    "margin",
    "cloud",
    "average",
    "bounds",
    "losses",
    "level",
    "by_hand",
]
Pane = Literal["data", "network", "surface", "convergence", "explain"]
Control = Literal[
    "data",
    "model",
    "loss",
    "l2",
    "l1",
    "degree",
    "standardize",
    "constraint",
    "step",
    "momentum",
    "runs",
    "nothing",
]

CONTROL_NAMES: dict[Control, str] = {
    "data": "Data or function",
    "model": "Model",
    "loss": "Loss",
    "l2": "L2 penalty",
    "l1": "L1 penalty",
    "degree": "Degree",
    "standardize": "Standardise",
    "constraint": "Constraint",
    "step": "Step size α",
    "momentum": "Momentum β",
    "runs": "All of each run",
}


class Ghost(Record, frozen=True):
    """A run pinned as it was, to compare with what it becomes."""

    label: str
    color: Annotated[int, msgspec.Meta(ge=0, lt=MAX_RUNS)]
    steps: tuple[Whole, ...]
    examples: tuple[Whole, ...]
    w: tuple[tuple[Finite, ...], ...]
    # By `Measure`, at each of `steps`; None where there is no value.
    curves: tuple[tuple[Measure, tuple[float | None, ...]], ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        lengths = {len(self.steps), len(self.examples), len(self.w)}
        lengths |= {len(values) for _, values in self.curves}
        if len(lengths) != 1 or len({len(w) for w in self.w}) != 1:
            raise InputError("a ghost needs one iterate and one value of each curve for each step")


class View(Record, frozen=True, omit_defaults=True):
    speed: Positive | None = 10.0  # clock units a second; None is as fast as it computes
    playhead: Whole = 0
    selected: Whole = 0  # which run
    hide_future: bool = False
    cover: bool = False  # a gallery shows this scene for its deck, in place of the first
    letter: Literal["F", "J", "L"] = "F"  # what the course calls its objective
    overlays: tuple[Overlay, ...] = ()
    panes: tuple[Pane, ...] = ()  # the views that show; none is the usual set
    large: Pane | None = None  # which of them has most of the room
    maximized: Pane | None = None  # shown alone, whatever the two above say
    controls: tuple[Control, ...] = ()  # those that presenter mode keeps; left out, the step size
    ghosts: Annotated[tuple[Ghost, ...], msgspec.Meta(max_length=MAX_RUNS)] = ()

    data: Literal["points", "predicted", "weights", "table", "losses"] = "points"
    features: tuple[Whole, Whole] = (0, 1)  # the pair that is plotted
    data_x: Range | None = None  # a range left out is fitted to the scene
    data_y: Range | None = None

    network: Literal["weights", "gradients"] = "weights"  # what its edges show
    example: Whole | None = None  # the row of the data that is followed forward and back
    edge: Whole | None = None  # the weight that the chain rule is followed to

    surface: Literal["map", "3d", "sweep"] = "map"
    weights: tuple[Whole, Whole] | None = None  # the slice's axes; None chooses
    principal_plane: bool = False
    between: tuple[Whole, Whole] | None = None  # two runs: the slice is the line between their ends
    equal_aspect: bool = True
    log_height: bool = False
    camera: Angles | None = None  # of the 3D view; None is its usual place
    surface_x: Range | None = None
    surface_y: Range | None = None
    sweep: str = ""  # the setting swept against the step size, if any

    measure: Measure | None = None  # None is the loss for a network or a test split, else the gap
    log_y: bool = True
    log_x: bool = False
    axis: TimeAxis | None = None  # None follows the scene's clock

    explain: Explanation | None = None  # None is the scores for a network, else the step

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("data_x", "data_y", "surface_x", "surface_y"):
            if (span := getattr(self, name)) and not span[0] < span[1]:
                raise InputError(f"`{name}` must run from a lower number to a higher one")
