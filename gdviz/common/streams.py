"""Random numbers for one purpose."""

import numpy as np


def stream(seed: int, purpose: str) -> np.random.Generator:
    """Independent of other purposes, and of the `default_rng(seed)` that people draw data with."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=tuple(purpose.encode())))
