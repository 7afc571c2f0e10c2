"""Finds rows that sum up other rows, and so are not examples."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.interrupt import checkpoint
from gdviz.files.tables.body import Chunks

_SUMS = (
    "(?:grand |sub-? ?)?totals?|sums?|totale?s|totale|totaal|totalt|gesamt(?:summe|ergebnis)?"
    "|insgesamt|summe|somme|suma|soma|summa|razem|итого|всего|合計|合计|总计|합계|σ"
)
_MEANS = "mean|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|平均"
# These are also names and labels: Max may be the last student on the list.
_OTHERS = (
    r"median|min(?:imum)?|max(?:imum)?|count|n|sd|std\.? ?(?:dev)?|st\.? ?dev|standard deviation"
    "|variance|all|overall"
)
_SUMMARY = re.compile(
    rf"\n[ *]*+((?:[^\n]{{1,30}} (?=(?:sub)?total|average))?"
    rf"(?:(?P<sum>{_SUMS})(?:[ :(][^\n]{{0,30}})?|(?P<mean>{_MEANS})(?: ?[:(][^\n]{{0,30}})?"
    rf"|{_OTHERS}))[ .:*]*+(?=\n)",
    re.IGNORECASE,
)
_STATISTICS: tuple[Callable[[Array], float], ...] = (np.sum, np.mean, np.median, np.min, np.max)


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
    row = 0
    for chunk in chunks:
        checkpoint()
        text, position = f"\n{chunk}\n", 0
        for found in _SUMMARY.finditer(text):
            row += text.count("\n", position, found.start())
            position = found.start()
            kind = "sum" if found["sum"] else "mean" if found["mean"] else "other"
            yield row, (found[1].lower(), kind)
        row += text.count("\n", position) - 1


def _confirmed(labels: dict[int, tuple[str, str]], numbers: list[Array], rows: int) -> set[int]:
    """Among names, the word is not enough: the row must close the table, or add up."""
    uses = Counter(text for text, _ in labels.values())
    foot = rows
    while foot - 1 in labels:
        foot -= 1
    confirmed, start = set(), 0
    for row, (text, kind) in labels.items():
        checkpoint()
        group, alone = slice(start, row), uses[text] == 1
        if row >= foot > 0 and alone:
            # "Total" is enough. "Max" and "Total Recall" need company or the right numbers.
            plain = kind != "other" and re.fullmatch(f"{_SUMS}|{_MEANS}|.*[:(].*", text)
            certain = plain or rows - foot > 1 or _sums_up(numbers, slice(foot), row, _STATISTICS)
        elif kind == "sum":
            certain = (
                _sums_up(numbers, group, row, [np.sum])
                or (row == rows - 1 and row - 1 in confirmed)
                or (row == 0 and _sums_up(numbers, slice(1, rows), row, [np.sum]))
            )
        else:
            certain = kind == "mean" and alone and _sums_up(numbers, group, row, [np.mean])
        if certain:
            confirmed.add(row)
        if certain or kind == "sum":
            start = row + 1
    return confirmed


def _sums_up(
    numbers: list[Array],
    group: slice,
    row: int,
    statistics: Sequence[Callable[[Array], float]],
) -> bool:
    """Whether the row holds one statistic of the group in most of its columns."""
    columns = [(_known(column[group]), column[row]) for column in numbers]
    columns = [(values, cell) for values, cell in columns if len(values) > 1 and np.isfinite(cell)]
    for statistic in statistics:
        checkpoint()
        matches = sum(_agrees(statistic(values), cell) for values, cell in columns)
        needed = len(columns) / 2 if statistic in (np.sum, np.mean) else max(2, len(columns))
        if matches and matches >= needed:
            return True
    return False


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
