"""Reads a column of dates as days since 1970, which is how R fits them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from gdviz.common.arrays import Array, Mask
from gdviz.common.interrupt import checkpoint
from gdviz.files.tables.cells import Chunks, is_missing

_EPOCH, _DAY = datetime(1970, 1, 1, tzinfo=UTC), timedelta(days=1)
_MOST_REMEMBERED = 50_000
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_MONTH = {name[:end]: n for n, name in enumerate(_MONTHS, start=1) for end in (3, 4, None)}
_TIME = r"(?:,? (?P<H>\d\d?):(?P<M>\d\d)(?::(?P<S>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?)?"
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.+Z-]+)?")
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<a>\d\d?)(?P<mark>[./-]) ?(?P<b>\d\d?)(?P=mark) ?"
        r"(?P<y>\d{4}|(?<=/)\d\d|(?<=\d\d\.)\d\d)",
        r"(?P<y>\d{4})(?P<mark>[./-])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)",
        r"(?P<d>\d\d?)\.?[ -]?(?P<m>[a-z]{3,9})\.?,?[ -]?(?P<y>\d{4}|\d\d)",
        r"(?P<m>[a-z]{3,9})\.? (?P<d>\d\d?),? (?P<y>\d{4})",
        r"(?P<y>(?:1[89]|20)\d\d)-(?P<m>\d\d)(?P<d>)",
        r"(?P<d>)(?P<m>[a-z]{3,9})\.?[ -](?P<y>\d{4})",
    )
]


@dataclass
class Dates:
    days: Array
    stray: Mask
    doubtful: str = ""  # a cell whose day and month could change places


def read_dates(chunks: Chunks, day_first: bool | None) -> Dates | None:
    """None unless most cells are dates. One cell such as 14/01/2023 settles the whole column."""
    top = chunks[0].split("\n") if chunks else []
    examples = [cell.strip() for cell in top[:200] if not is_missing(cell)][:5]
    if all(np.isnan(_readings(cell)).all() for cell in examples):
        return None
    if all(_is_season(cell) for cell in examples):
        return None
    parts, gaps, doubtful = [], [], ""
    known: dict[str, tuple[float, float]] = {}
    for chunk in chunks:
        checkpoint()
        cells = chunk.split("\n")
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        new = {cell: _readings(cell.strip()) for cell in dict.fromkeys(cells) if cell not in known}
        known |= new
        doubtful = doubtful or next((c for c, (a, b) in new.items() if abs(a - b) > 0), "")
        parts.append(np.fromiter(map(known.__getitem__, cells), (np.float64, 2), len(cells)))
        gaps.append(np.isnan(parts[-1]).all(axis=1))
        gaps[-1][gaps[-1]] = [is_missing(cells[row]) for row in np.flatnonzero(gaps[-1])]
    both = np.concatenate(parts)
    unread = np.isnan(both)
    shown = (~unread & unread[:, ::-1]).sum(axis=0)  # cells that allow only one order
    if day_first is not None or np.count_nonzero(shown) == 1:
        doubtful = ""
    days = both[:, int(shown.argmax() if day_first is None else not day_first)]
    stray = np.isnan(days) & ~np.concatenate(gaps)
    most = np.count_nonzero(~unread.all(axis=1)) > np.count_nonzero(stray & unread.all(axis=1))
    return Dates(days, stray, doubtful.strip()) if most else None


def _is_season(cell: str) -> bool:
    """2008-09 is two years, unless other cells show it to be September."""
    return bool(re.fullmatch(r"\d{4}-\d\d", cell)) and int(cell[2:4]) + 1 == int(cell[5:])


def _readings(cell: str) -> tuple[float, float]:
    """With the day first, and with the month first."""
    if _ISO.fullmatch(cell):
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError:
            return np.nan, np.nan
        days = (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / _DAY
        return days, days
    for form in _FORMS:
        if found := form.fullmatch(cell):
            if form is _FORMS[0]:
                return _days(found, found["a"], found["b"]), _days(found, found["b"], found["a"])
            days = _days(found, found["d"] or "1", found["m"])
            return days, days
    return np.nan, np.nan


def _days(found: re.Match[str], day: str, month: str) -> float:
    year, hour = int(found["y"]), int(found["H"] or 0)
    if len(found["y"]) == 2:
        year += 2000 if year < 69 else 1900  # as in POSIX
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "pm")
    try:
        number = _MONTH.get(month.lower()) or int(month)
        moment = datetime(year, number, int(day), hour, int(found["M"] or 0), tzinfo=UTC)
    except ValueError:
        return np.nan
    return (moment - _EPOCH) / _DAY + float(found["S"] or 0) / 86_400
