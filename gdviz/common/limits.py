"""The stated limits. Anything past one is refused before memory is spent on it."""

from gdviz.common.errors import InputError

MAX_ROWS = 1_000_000
MAX_FEATURES = 200
MAX_COLUMNS = 500  # of features expanded to a degree
MAX_CLASSES = 10
MAX_LINEAR_WEIGHTS = 2_010
MAX_MATRIX_WEIGHTS = 1_000  # for a solver that keeps a matrix of weights × weights
MAX_HIDDEN_LAYERS = 8
MAX_UNITS = 64  # in one layer
MAX_NETWORK_WEIGHTS = 10_000
MAX_CELLS = 25_000_000  # rows × columns
MAX_DEGREE = 20
MAX_RUNS = 8
MAX_SCENES = 500
MAX_SCENE_FILE_BYTES = 2_000_000_000
MAX_STEPS = 1_000_000
MAX_TRACE_CELLS = 50_000_000  # runs × steps × weights
MAX_MAGNITUDE = 1e152  # of a data value, so that its square is still a float64


class OverLimit(InputError):
    """The input is well formed, but too large."""


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise OverLimit(f"{count:,} {what} is over the limit of {limit:,}")


def require_table_fits(rows: int, features: int) -> None:
    require_at_most(rows, MAX_ROWS, "rows")
    require_at_most(features, MAX_FEATURES, "features")
    require_at_most(rows * features, MAX_CELLS, "cells (rows × columns)")
