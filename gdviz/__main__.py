"""`python -m gdviz` is the same as `gdviz`."""

import sys

from gdviz.cli import main

sys.exit(main())
