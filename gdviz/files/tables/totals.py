"""Finds rows that sum up other rows, and so are not examples."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.interrupt import checkpoint
from gdviz.files.tables.cells import Chunks

_SUMS = (
    "(?:grand |sub-? ?)?totals?|sums?|totales?|totaal|totalt|gesamt(?:summe|ergebnis)?"
    "|insgesamt|summe|somme|suma|soma|summa|razem|итого|всего|合計|合计|总计|합계|σ"
)
_MEANS = "mean|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|平均"
# These are also names and labels: Max may be the last student on the list.
_OTHERS = (
    r"median|min(?:imum)?|max(?:imum)?|count|n|sd|std\.? ?(?:dev)?|st\.? ?dev|standard deviation"
    "|variance|all|overall"
)
_SUMMARY = re.compile(
    rf"[ *]*+((?:.{{1,30}} (?=(?:sub)?total|average))?"
    rf"(?:(?P<sum>{_SUMS})(?:[ :(].{{0,30}})?|(?P<mean>{_MEANS})(?: ?[:(].{{0,30}})?"
    rf"|{_OTHERS}))[ .:*]*+",
    re.IGNORECASE,
)
_STATISTICS: dict[str, tuple[Callable[[Array], float], ...]] = {
    "sum": (np.sum, np.mean),  # a totals row often averages its rates
    "mean": (np.mean,),
    "other": (np.median, np.min, np.max, np.sum, len),
}


def summary_rows(
    label_columns: list[tuple[Chunks, bool]], numbers: list[Array], rows: int
) -> list[int]:
    """`label_columns` pairs each column that may say "Total" with whether it is numeric."""
    found: set[int] = set()
    for chunks, numeric in label_columns:
        labels = dict(_labels(chunks))
        found |= set(labels) if numeric else _confirmed(labels, numbers, rows)
    if not found and rows and _is_bare_total(numbers, rows - 1):
        found.add(rows - 1)
    return sorted(found)


def _labels(chunks: Chunks) -> Iterator[tuple[int, tuple[str, str]]]:
    """The rows whose cell reads like a summary, each with that text and the kind of summary."""
    first = 0
    for chunk in chunks:
        checkpoint()
        cells = chunk.split("\n")
        if matches := {
            found.string: found for found in map(_SUMMARY.fullmatch, set(cells)) if found
        }:
            for row, found in enumerate(map(matches.get, cells), start=first):
                if found:
                    kind = "sum" if found["sum"] else "mean" if found["mean"] else "other"
                    yield row, (found[1].lower(), kind)
        first += len(cells)


def _confirmed(labels: dict[int, tuple[str, str]], numbers: list[Array], rows: int) -> set[int]:
    """Among names, the word is not enough: the row must close the table, or add up."""
    uses = Counter(text for text, _ in labels.values())
    foot = rows
    while foot - 1 in labels:
        foot -= 1
    confirmed, start = set(), 0
    for row, (text, kind) in labels.items():
        checkpoint()
        alone = uses[text] == 1
        if row >= foot > 0 and alone:
            # "Total" is enough. "Max" and "Total Recall" need company or the right numbers.
            plain = kind != "other" and re.fullmatch(f"{_SUMS}|{_MEANS}|.*[:(].*", text)
            certain = plain or rows - foot > 1 or _sums_up(numbers, slice(foot), row, kind)
        elif kind == "sum" or (kind == "mean" and alone):
            group = slice(start, row) if row else slice(1, rows)
            closing = row == rows - 1 and row - 1 in confirmed
            certain = closing or _sums_up(numbers, group, row, kind)
            start = row + 1
        else:
            continue
        if certain:
            confirmed.add(row)
    return confirmed


def _sums_up(numbers: list[Array], group: slice, row: int, kind: str) -> bool:
    """Whether the row holds a statistic of the group in most of its columns."""
    agreements = []
    for column in numbers:
        checkpoint()
        values = _known(column[group])
        if len(values) > 1 and not np.isnan(column[row]):
            agreements.append([_agrees(of(values), column[row]) for of in _STATISTICS[kind]])
    if kind == "other":  # the last of a sorted list is its maximum in one column
        return len(agreements) > 1 and any(map(all, zip(*agreements, strict=True)))
    return 2 * sum(map(any, agreements)) > len(agreements) and any(a[0] for a in agreements)


def _is_bare_total(numbers: list[Array], row: int) -> bool:
    """Whether an unlabelled row is the exact sum of too many rows for that to be chance."""
    matches = 0
    for column in numbers:
        checkpoint()
        if np.isnan(column[row]):
            continue
        values = _known(column[:row])
        if len(values) < 3 or not _agrees(values.sum(), column[row], 1e-9):
            return False
        doubling = _agrees(values[:-1].sum(), values[-1], 1e-9)
        matches += bool(np.count_nonzero(values) > 2 and not doubling)
    has_gap = any(np.isnan(column[row]) for column in numbers)
    return matches >= 2 and (row > 4 or has_gap or _unrelated(numbers, row))


def _unrelated(numbers: list[Array], row: int) -> bool:
    """On the line y = 2x, x = 1, 2, 3, 6 makes both columns add up by one coincidence."""
    return np.linalg.matrix_rank(np.nan_to_num([column[:row] for column in numbers])) > 1


def _known(values: Array) -> Array:
    return values[~np.isnan(values)]


def _agrees(expected: float, cell: float, tolerance: float = 2e-3) -> bool:
    return bool(abs(expected - cell) <= tolerance * abs(expected))
