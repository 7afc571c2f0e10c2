"""The text of the tables that explain a run. A cell is written only when it is asked for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gdviz.common.text import number, vector
from gdviz.live.facts import Curvature
from gdviz.pictures.frame import Frame
from gdviz.theory.contributions import Contributions


class Table(NamedTuple):
    headings: Sequence[str]
    rows: int
    cell: Callable[[int, int], str]  # from its row and its column


EMPTY = Table((), 0, lambda row, column: "")


def example_table(parts: Contributions) -> Table:
    """Each example's part in this step."""
    columns: list[Callable[[int], str]] = [
        lambda i: str(parts.rows[i] + 1),
        lambda i: number(parts.values[i], 4),
        lambda i: number(parts.losses[i], 4),
        lambda i: vector(parts.terms[i], 3, 2) if parts.in_batch[i] else "not in batch",
        lambda i: f"{parts.shares[i]:.1%}" if parts.in_batch[i] else "",
    ]
    headings = ("point", parts.heading, "loss", "term of g", "share")
    return Table(headings, len(parts.rows), lambda i, column: columns[column](i))


def curvature_table(curvature: Curvature | None) -> Table:
    rows = curvature.rows if curvature else []
    return Table(("", ""), len(rows), lambda row, column: rows[row][column])


def coefficient_table(frame: Frame) -> Table:
    """The weights at the playhead, beside the same model in the data's own units."""
    facts, objective = frame.results.facts, frame.results.objective
    w, fit = frame.weights[frame.scene.selected], objective.fit
    names, columns = fit.roles if fit else objective.names, {"now": w}
    title = "minimiser" if facts and facts.exact else "lowest known"
    if fit and fit.train.standardize:
        with np.errstate(all="ignore"):
            columns = {"now\nscaled": w, "now\ndata's units": fit.coefficients(w)}
        title += "\ndata's units"
    if facts and frame.reveals and facts.coefficients is not None:
        columns[title] = facts.coefficients
    values = list(columns.values())
    return Table(
        ("", *columns), len(w), lambda j, c: number(values[c - 1][j], 7) if c else names[j]
    )
