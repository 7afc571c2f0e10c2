"""What one cell says: a number in some spelling, a missing value or a name."""

import re
import unicodedata
from collections.abc import Sequence

Row = list[str]
Chunks = list[str]
"""A column in blocks, each with a cell on every line: far smaller than a string for each cell."""

_INVISIBLE = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ABSENT = re.compile(
    r"|\?+|\.+|n[./]?a\.?|<na>|nan|nat|null|\\n|missing|--+|[–—]"
    r"|#(n/a|nv|div/0!|value!|ref!|name\?|num!|null!|#+)",
    re.IGNORECASE,
)
# Among numbers these mean "no value". Among words they may be labels.
_NO_NUMBER = {"-", "none", "nil", "n.d.", "nd", "*"}

_CURRENCY = r"[A-Z]{0,3}[$¢£¤¥₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|Rs\.?|kr\.?"
_SYMBOL = re.compile(rf"{_CURRENCY}|[%‰°]")
# An ordinal (2nd), a multiplier (5k) or a time of day (3 pm) is not a unit.
_UNIT = rf"{_CURRENCY}|[%‰]|(?!(?:st|nd|rd|th|[kKMBeE]|bn|mn|[ap]m|[AP]M)\b)" + (
    r"(?:°|[^\W\d_])[^\W\d_]{0,9}(?:/[^\W\d_]{1,6})?[23]?"
)
_DECORATED = re.compile(
    rf"(?P<open>\()? ?(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<late>[-+(])? ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<exponent>[eE][-+]?[0-9]+|D[-+][0-9]+)?"
    rf"(?P<close>\))? ?(?P<after>{_UNIT})?(?P<end>[-)])?"
)
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY}) ?-|- ?({_CURRENCY})")
_PLAIN_SIGNS = str.maketrans("−–‒‐—’", "-----'")
_LONGEST_NUMBER = 400


def _digits(decimal: str, grouping: str) -> re.Pattern[str]:
    """Digits in threes, or in India's twos and a three, then perhaps a fraction."""
    marks = f"[{grouping}' ]"
    whole = rf"\d*|[1-9]\d{{0,2}}({marks})\d{{3}}(?:\1\d{{3}})*|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(rf"(?:{whole})(?:[{decimal}]\d*)?")


_POINT_DIGITS, _COMMA_DIGITS = _digits(".", ","), _digits(",", ".")


def read_number(cell: str, decimal: str = ".") -> tuple[float, str] | None:
    """The cell's value and its unit. `decimal` decides only where both marks make sense."""
    text = cell.strip()
    if len(text) > _LONGEST_NUMBER:
        return None
    if not text.isascii():
        text = _plain_digits(text)
    if "  " in text:
        text = " ".join(text.split())
    if not (parts := _DECORATED.fullmatch(text)):
        zero = _ACCOUNTING_ZERO.fullmatch(text)
        return (0.0, zero[1] or zero[2]) if zero else None
    opening, sign, before, late, digits, exponent, close, after, end = parts.groups("")
    signs = opening + sign + late + close + end
    if signs not in ("", "+", "-", "()") or (before and after and not after.isupper()):
        return None
    if digits.endswith(".") and after and not is_symbol(after):
        return None  # a numbered label, such as 1. Industrial
    as_point = _POINT_DIGITS.fullmatch(digits)
    if (decimal == "," or not as_point) and _COMMA_DIGITS.fullmatch(digits):
        if digits.count(",") < 2:
            digits = digits.replace(".", "").replace(",", ".")
    elif not as_point:
        return None
    digits = digits.replace(",", "").replace("'", "").replace(" ", "")
    value = float(digits + exponent.replace("D", "e"))
    return (-value if signs in ("-", "()") else value), before or after


def _plain_digits(text: str) -> str:
    """Full-width digits and typographic signs as ASCII. 10² and 1½ must not become 102 and 11."""
    if re.search("[0-9] ?[²³¹⁰-₟¼-¾⅐-⅞]|^[²³¹⁰-₟①-⓿]", text):
        return ""
    return unicodedata.normalize("NFKC", tidy(text)).translate(_PLAIN_SIGNS)


def is_symbol(unit: str) -> bool:
    """Whether the unit is a currency, percent or degree sign, as opposed to a word."""
    return bool(_SYMBOL.fullmatch(unit))


def is_number(cell: str) -> bool:
    return read_number(cell) is not None


def is_missing(cell: str, among_numbers: bool = True) -> bool:
    text = cell.strip()
    return bool(_ABSENT.fullmatch(text)) or (among_numbers and text.lower() in _NO_NUMBER)


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def tidy(text: str) -> str:
    """Text as it is shown: on one line, with nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def guarded(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip("' ").startswith(_FORMULA_STARTS) else text


def unguarded(text: str) -> str:
    """Undoes `guarded`, and the same apostrophe before a number that is meant as a name."""
    rest = text[1:]
    return rest if text.startswith("'") and (guarded(rest) != rest or is_number(rest)) else text


def filled(row: Row) -> Row:
    return [text for cell in row if (text := cell.strip())]


def short(text: str, most: int = 40) -> str:
    text = tidy(text[: 4 * most])
    return text if len(text) <= most else text[: most - 1] + "…"


def listed(names: Sequence[str], most: int = 30) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(short(name) for name in names[:most]) + more
