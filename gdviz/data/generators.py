"""Seeded synthetic datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from numpy.random import Generator as Random

from gdviz.common.arrays import Array
from gdviz.common.errors import InputError, unknown
from gdviz.common.limits import MAX_ROWS
from gdviz.common.record import Record, Whole
from gdviz.data.dataset import SIGNS, Dataset, Task

# From a size, a noise and, where the shape offers a choice, a number of classes.
Draw = Callable[..., tuple[Array, Array]]

MOST_CLASSES = 5


@dataclass(frozen=True)
class Generator:
    label: str
    task: Task
    degree: int  # the least that fits this shape well
    draw: Draw
    classes: int | None  # its usual number, if a recipe may ask for another


GENERATORS: dict[str, Generator] = {}


class Recipe(Record, frozen=True, omit_defaults=True):
    """How a dataset was generated, kept so that its size and noise can still be changed."""

    name: str
    size: Annotated[int, msgspec.Meta(ge=1, le=MAX_ROWS)] = 40
    noise: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.5
    seed: Whole = 0
    classes: Annotated[int, msgspec.Meta(ge=2, le=MOST_CLASSES)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.name not in GENERATORS:
            raise unknown("generator", self.name, GENERATORS)
        if self.classes and not GENERATORS[self.name].classes:
            raise InputError(f"the generator `{self.name}` offers no choice of `classes`")

    @property
    def class_count(self) -> int | None:
        """How many classes it draws, or None if the shape offers no choice."""
        return self.classes or GENERATORS[self.name].classes

    @property
    def loss(self) -> str:
        """The loss to start with."""
        return usual_loss(GENERATORS[self.name].task, self.class_count or 2)

    def generate(self) -> Dataset:
        random = np.random.default_rng(self.seed)
        choice = [self.class_count] if self.class_count else []
        x, y = GENERATORS[self.name].draw(random, self.size, self.noise, *choice)
        names = range(self.class_count or 0) if self.loss == "softmax" else SIGNS
        # Short enough to copy onto a blackboard.
        return Dataset(x.round(3), y.round(3), classes=names)


def usual_loss(task: Task, classes: int) -> str:
    return "squared" if task == "regression" else "softmax" if classes > 2 else "logistic"


def _generator(
    label: str, task: Task, degree: int = 1, classes: int | None = None
) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        GENERATORS[draw.__name__] = Generator(label, task, degree, draw, classes)
        return draw

    return register


def _alternating(size: int) -> Array:
    return np.resize([1.0, -1.0], size)


def _turns(size: int, classes: int) -> tuple[Array, Array]:
    """Each example's place among the classes, which take turns, and its label."""
    place = np.arange(size, dtype=float) % classes
    return place, _alternating(size) if classes == 2 else place


def _clouds(random: Random, y: Array, spread: float) -> Array:
    scatter = random.normal(size=(len(y), 2)) @ np.array([[1.2, 0.55], [0.0, 0.7]])
    return np.outer(y, [-0.25, 0.85]) + spread * scatter


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


@_generator("Two overlapping clouds", "classification")
def overlapping(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    y = _alternating(size)
    x = _clouds(random, y, 0.5 + 1.4 * noise)
    if size >= 8:
        y[:4] = -y[:4]  # a few strays, since small clouds often fail to overlap by chance
        x[:4] *= 0.6
    return x, y


@_generator("Two separable clouds", "classification")
def separable(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    y = _alternating(size)
    x = _clouds(random, y, 0.3 + 1.4 * noise)
    normal = np.array([-0.5, 0.866])
    margins = y * (x @ normal)
    return x + np.outer(y * (0.3 + np.abs(margins) - margins), normal), y


@_generator("Imbalanced classes", "classification")
def imbalanced(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    y = np.where(np.arange(size) % 8 == 0, 1.0, -1.0)
    return _clouds(random, y, 0.5 + 1.4 * noise), y


@_generator("Clouds with an outlier", "classification")
def outlier(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    x, y = separable(random, size, noise)
    x[-1] = y[-1] * np.array([2.0, -3.5])
    return x, y


@_generator("Badly scaled features", "classification")
def badly_scaled(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    x, y = overlapping(random, size, noise)
    return x * [20.0, 1.0], y


@_generator("Blobs", "classification", classes=3)
def blobs(random: Random, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    place, y = _turns(size, classes)
    centres = _polar(1.4, np.pi / 2 + 2 * np.pi * place / classes)
    half_gap = 1.4 * np.sin(np.pi / classes)  # so that neighbours overlap alike for any number
    return centres + random.normal(0, half_gap * (0.12 + 0.8 * noise), (size, 2)), y


@_generator("Two moons", "classification", degree=3)
def moons(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    y = _alternating(size)
    arcs = y[:, None] * (_polar(1.0, random.uniform(0, np.pi, size)) - [0.5, 0.25])
    return arcs + random.normal(0, 0.4 * noise, (size, 2)), y


@_generator("Circles", "classification", degree=2, classes=2)
def circles(random: Random, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    place, y = _turns(size, classes)
    rings = _polar(0.55 + 0.85 * place, random.uniform(0, 2 * np.pi, size))
    return rings + random.normal(0, 0.45 * noise, (size, 2)), y


@_generator("XOR", "classification", degree=2)
def xor(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    corners = np.resize([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]], (size, 2))
    return corners + random.normal(0, 0.1 + 0.8 * noise, (size, 2)), _alternating(size)


@_generator("Spirals", "classification", degree=5, classes=2)
def spirals(random: Random, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    place, y = _turns(size, classes)
    along = np.sqrt(np.linspace(0.03, 1, size))
    # More arms wind less, which keeps the gap between neighbours.
    arms = _polar(1.3 * along, 2 * np.pi * (2.2 * along + place) / classes)
    return arms + random.normal(0, 0.14 * noise, (size, 2)), y


@_generator("Noisy line", "regression")
def line(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    x = random.uniform(-1, 3, size)
    return x, 1 + 0.8 * x + random.normal(0, noise, size)


@_generator("Line with outliers", "regression")
def line_with_outliers(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    x, y = line(random, size, 0.5 * noise)
    y[np.argsort(x)[::-1][: size // 4 : 3]] -= 5
    return x, y


@_generator("Noisy sine", "regression", degree=3)
def sine(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    x = random.uniform(-1, 1, size)
    return x, np.sin(np.pi * x) + random.normal(0, 0.5 * noise, size)
