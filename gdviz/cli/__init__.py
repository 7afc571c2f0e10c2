"""The command line."""

import errno
import sys
from collections.abc import Sequence
from contextlib import suppress

from gdviz.cli.arguments import parse
from gdviz.cli.commands import COMMANDS
from gdviz.common.errors import InputError


def main(argv: Sequence[str] | None = None, *, has_console: bool = True) -> int:
    """Bad input gives status 2 and one message on standard error, or failing that in a box."""
    # Reports hold − and Greek letters, which the code page of a pipe on Windows lacks.
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    command, options = parse(sys.argv[1:] if argv is None else argv)
    try:
        COMMANDS[command](options)
        if sys.stdout:
            sys.stdout.flush()  # a closed pipe shows here, and not as Python ends
    except InputError as error:
        return _refuse(str(error), has_console=has_console)
    except OSError as error:
        if error.filename:
            return _refuse(f"{error.filename}: {error.strerror}", has_console=has_console)
        sys.stdout = None  # or a last flush would fail too
        # The reader has all it wants. Windows calls a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            return _refuse(error.strerror or str(error), has_console=has_console)
    except KeyboardInterrupt:
        return 130
    return 0


def _refuse(message: str, *, has_console: bool) -> int:
    print(f"gdviz: {message}", file=sys.stderr)
    if not has_console:
        with suppress(InputError):  # Qt itself may be what is wrong
            from gdviz.ui.launch.startup import show_error

            show_error(message)
    return 2


def main_without_console() -> int:
    """`gdviz-window`, for shortcuts and file managers, where nobody sees standard error."""
    return main(has_console=False)
