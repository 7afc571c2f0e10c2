"""What gdviz is compared with. Each is timed in a process of its own, when a row asks for it."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Peers:
    orange_python: str | None
    released_checkout: Path | None
    torch_python: str | None

    def trainers(self, case):
        """PyTorch's and scikit-learn's steps a second; nothing, if they were not given."""
        return _run(self.torch_python, "trainers.py", case)[case] if self.torch_python else {}

    def orange(self, measure):
        """Nothing, if Orange was not given."""
        return _run(self.orange_python, "orange.py", measure) if self.orange_python else {}

    def ours_and_released(self, *measure, script="portable.py"):
        """The same script under this checkout, and then under the released one if it was given."""
        ours = _run(sys.executable, script, *measure, checkout=_HERE.parents[1])
        if not (checkout := self.released_checkout):
            return ours, {}
        return ours, _run(checkout / ".venv/bin/python", script, *measure, checkout=checkout)


def _run(python, script, *arguments, checkout=None):
    folders = ("XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME")
    settings = os.environ | dict.fromkeys(folders, os.environ["GDVIZ_HOME"])
    if checkout:
        settings |= {"PYTHONPATH": str(checkout.resolve()), "PYTHONDONTWRITEBYTECODE": "1"}
    printed = subprocess.check_output([python, "-P", _HERE / script, *arguments], env=settings)
    return json.loads(printed.splitlines()[-1])
