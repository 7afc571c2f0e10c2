"""The one error that users are meant to read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the cause and is shown as it stands."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    return InputError(f"unknown {kind} `{name}`; choose from {', '.join(known)}")


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Report bad input, or the system's refusal, as an InputError that starts with `file`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from None
