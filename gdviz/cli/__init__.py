"""The command line."""

import sys
from collections.abc import Sequence

from gdviz.cli.arguments import parse
from gdviz.cli.commands import COMMANDS
from gdviz.common.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    """Bad input gives status 2 and one message on standard error."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")  # a report holds Greek letters, which some consoles lack
    command, options = parse(sys.argv[1:] if argv is None else argv)
    try:
        COMMANDS[command](options)
    except InputError as error:
        print(f"gdviz: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        sys.stdout = None  # the reader has all it wants, and a last flush would fail too
    except KeyboardInterrupt:
        return 130
    return 0
