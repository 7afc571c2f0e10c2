"""Rewrites pins.txt: one version of each package, for every system and supported Python.

python packaging/pin.py              keeps the pins that still suit pyproject.toml
python packaging/pin.py --upgrade    takes the newest versions
python packaging/pin.py --lowest     only prints them, with the declared minimums in their place
"""

import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

PINS = Path(__file__).resolve().with_name("pins.txt")
SETTINGS = tomllib.loads((PINS.parents[1] / "pyproject.toml").read_text("utf-8"))
PROJECT = SETTINGS["project"]
FOR_USERS = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["video"]]
FOR_DEVELOPERS = [
    *("uv", *SETTINGS["build-system"]["requires"], "editables"),  # hatchling's, for `--editable`
    *(requirement for group in SETTINGS["dependency-groups"].values() for requirement in group),
]


def resolved(requirements: list[str], *options: str) -> str:
    command = ["uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate", *options]
    command += ["--universal", "--python-version", PROJECT["requires-python"].removeprefix(">=")]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "pins.txt")
        output.write_bytes(PINS.read_bytes())  # uv prefers the versions that it finds there
        command += ["--fork-strategy", "fewest", "--output-file", str(output)]
        subprocess.run(command, input="\n".join(requirements), text=True, check=True)
        lines = output.read_text().splitlines()
    pins: dict[str, str] = {}
    for line in lines:
        pin = line.split()[0]  # it installs nothing by itself, so it needs no system's marker
        pins.setdefault(pin.partition("==")[0], pin)  # of several, the oldest Python's comes first
    return "".join(f"{pin}\n" for pin in pins.values())


if __name__ == "__main__":
    if sys.argv[1:] == ["--lowest"]:
        minimums = [re.sub(r">=([^,]+).*", r"==\1", requirement) for requirement in FOR_USERS]
        print(resolved(minimums + FOR_DEVELOPERS), end="")
    else:
        PINS.write_text(resolved(FOR_USERS + FOR_DEVELOPERS, *sys.argv[1:]), newline="\n")
