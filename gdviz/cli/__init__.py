"""The command line."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from gdviz.cli.arguments import parse
from gdviz.cli.commands import COMMANDS
from gdviz.common.errors import InputError


def main(argv: Sequence[str] | None = None, *, has_console: bool = True) -> int:
    """Bad input gives status 2 and one message on standard error, or failing that in a box."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")  # a report holds Greek letters, which some consoles lack
    command, options = parse(sys.argv[1:] if argv is None else argv)
    try:
        COMMANDS[command](options)
    except InputError as error:
        print(f"gdviz: {error}", file=sys.stderr)
        if not has_console:
            with suppress(InputError):  # Qt itself may be what is wrong
                from gdviz.ui.launch.startup import show_error

                show_error(str(error))
        return 2
    except BrokenPipeError:
        sys.stdout = None  # the reader has all it wants, and a last flush would fail too
    except KeyboardInterrupt:
        return 130
    return 0


def main_without_console() -> int:
    """`gdviz-window`, for shortcuts and file managers, where nobody sees standard error."""
    return main(has_console=False)
