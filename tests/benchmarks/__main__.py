"""Prints the speed table: `uv run python -m tests.benchmarks`."""

import argparse
import os
import tempfile
from pathlib import Path

from tests.benchmarks.peers import Peers
from tests.benchmarks.rows import BENCHMARKS


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # launches are timed as users have them
    from tests.benchmarks import files, networks, orbit, page, solvers, window  # noqa: F401  (they register)

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orange", metavar="PYTHON", help="an interpreter that has Orange")
    parser.add_argument(
        "--released", type=Path, metavar="FOLDER", help="a checkout with its own .venv"
    )
    parser.add_argument("--torch", metavar="PYTHON", help="one with PyTorch and scikit-learn")
    parser.add_argument("names", nargs="*", metavar="ROW", help=", ".join(BENCHMARKS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["GDVIZ_HOME"] = home
        peers = Peers(options.orange, options.released, options.torch)
        print("| Measure | gdviz | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|")
        for name in options.names or BENCHMARKS:
            for row in BENCHMARKS[name](peers):
                print(row, flush=True)


main()
