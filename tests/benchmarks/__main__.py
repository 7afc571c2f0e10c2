"""Prints the speed table: `uv run python -m tests.benchmarks [--orange PYTHON] [ROW ...]`."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.rows import BENCHMARKS


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # launches are timed as users have them
    from tests.benchmarks import files, solvers, window  # noqa: F401  (they register themselves)

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orange", metavar="PYTHON", help="an interpreter that has Orange")
    parser.add_argument("names", nargs="*", metavar="ROW", help=", ".join(BENCHMARKS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["GDVIZ_HOME"] = home
        orange = _time_orange(options.orange, home) if options.orange else {}
        print("| Measure | gdviz | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|")
        for name in options.names or BENCHMARKS:
            for row in BENCHMARKS[name](orange):
                print(row, flush=True)


def _time_orange(python, home):
    folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), home)
    script = Path(__file__).with_name("orange.py")
    done = subprocess.run(
        [python, "-P", script], env=os.environ | folders, stdout=subprocess.PIPE, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


main()
