"""The bundle's entry point."""

import sys
from pathlib import Path

from gdviz.cli import main

if sys.argv[1:2] == ["--self-test"]:
    import self_test

    sys.exit(self_test.main())

# Windows gives a windowed program no streams; on Linux the desktop entry starts this other name.
sys.exit(main(has_console=bool(sys.stderr) and Path(sys.argv[0]).name != "gdviz-window"))
