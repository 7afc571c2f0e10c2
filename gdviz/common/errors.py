"""The one error that users are meant to read."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the cause and is shown as it stands."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    return InputError(f"unknown {kind} `{name}`; choose from {', '.join(known)}")
