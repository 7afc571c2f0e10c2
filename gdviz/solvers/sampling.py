"""Which examples each step of a stochastic run sees."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from gdviz.common.arrays import Indices


def random(rng: np.random.Generator, n: int, m: int) -> Indices:
    """Batches of m distinct examples, each drawn afresh."""
    batches = rng.integers(n, size=(max(1, 512 // m), m))
    ordered = np.sort(batches, axis=1)
    for repeated in np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1)):
        batches[repeated] = rng.choice(n, m, replace=False)
    return batches.ravel()


def shuffle(rng: np.random.Generator, n: int, m: int) -> Indices:
    """One epoch, in a new order."""
    return rng.permutation(n)


def cyclic(rng: np.random.Generator, n: int, m: int) -> Indices:
    """One epoch, in the data's order."""
    return np.arange(n)


Draw = Callable[[np.random.Generator, int, int], Indices]
SAMPLINGS: dict[str, Draw] = {"random": random, "shuffle": shuffle, "cyclic": cyclic}


def drawn(draw: Draw, n: int, m: int, seed: int, block: int) -> Indices:
    return draw(np.random.default_rng([seed, block]), n, m)


_recently_drawn = lru_cache(maxsize=64)(drawn)


class Batches:
    """The batch of any step, from the seed alone: replaying or slicing a run changes no draw."""

    def __init__(self, draw: Draw, n: int, m: int, seed: int) -> None:
        self.draw, self.n, self.m, self.seed = draw, n, m, seed
        self.block, self.order = 0, self.order_of(0)
        self.steps_per_block = -(-len(self.order) // m)

    def at(self, r: int) -> Indices:
        block, place = divmod(r, self.steps_per_block)
        if block != self.block:
            self.block, self.order = block, self.order_of(block)
        return self.order[place * self.m : (place + 1) * self.m]

    def order_of(self, block: int) -> Indices:
        return drawn(self.draw, self.n, self.m, self.seed, block)


class RememberedBatches(Batches):
    """A drag makes the same draws in every update, so recent short ones are kept."""

    def order_of(self, block: int) -> Indices:
        make = _recently_drawn if self.n <= 10_000 else drawn
        return make(self.draw, self.n, self.m, self.seed, block)
