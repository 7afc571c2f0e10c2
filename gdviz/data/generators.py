"""Seeded synthetic datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from numpy.random import Generator as Random

from gdviz.common.arrays import Array
from gdviz.common.errors import unknown
from gdviz.common.limits import MAX_ROWS
from gdviz.common.record import Record, Whole
from gdviz.data.dataset import Dataset, Task

Draw = Callable[[Random, int, float], tuple[Array, Array]]


@dataclass(frozen=True)
class Generator:
    label: str
    task: Task
    degree: int  # the least that fits this shape well
    draw: Draw


GENERATORS: dict[str, Generator] = {}


class Recipe(Record, frozen=True):
    """How a dataset was generated, kept so that its size and noise can still be changed."""

    name: str
    size: Annotated[int, msgspec.Meta(ge=1, le=MAX_ROWS)] = 40
    noise: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.5
    seed: Whole = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.name not in GENERATORS:
            raise unknown("generator", self.name, GENERATORS)

    def generate(self) -> Dataset:
        random = np.random.default_rng(self.seed)
        x, y = GENERATORS[self.name].draw(random, self.size, self.noise)
        return Dataset(x.round(3), y.round(3))  # short enough to copy onto a blackboard


def _generator(label: str, task: Task, degree: int = 1) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        GENERATORS[draw.__name__] = Generator(label, task, degree, draw)
        return draw

    return register


def _alternating(size: int) -> Array:
    return np.resize([1.0, -1.0], size)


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


@_generator("Two moons", "classification", degree=3)
def moons(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    y = _alternating(size)
    arcs = y[:, None] * (_polar(1.0, random.uniform(0, np.pi, size)) - [0.5, 0.25])
    return arcs + random.normal(0, 0.4 * noise, (size, 2)), y


@_generator("Circles", "classification", degree=2)
def circles(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    y = _alternating(size)
    rings = _polar(np.where(y > 0, 0.55, 1.4), random.uniform(0, 2 * np.pi, size))
    return rings + random.normal(0, 0.45 * noise, (size, 2)), y


@_generator("XOR", "classification", degree=2)
def xor(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    corners = np.resize([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]], (size, 2))
    return corners + random.normal(0, 0.1 + 0.8 * noise, (size, 2)), _alternating(size)


@_generator("Spirals", "classification", degree=5)
def spirals(random: Random, size: int, noise: float) -> tuple[Array, Array]:
    y = _alternating(size)
    along = np.sqrt(np.linspace(0.03, 1, size))
    arms = y[:, None] * _polar(1.3 * along, 2.2 * np.pi * along)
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
