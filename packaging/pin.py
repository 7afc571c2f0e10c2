"""Rewrites pins.txt: one version of each package, for every system and supported Python.

python packaging/pin.py              keeps the pins that still suit pyproject.toml
python packaging/pin.py --upgrade    takes the newest versions
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "packaging" / "pins.txt"


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wanted = ["uv", *project["build-system"]["requires"], "editables"]  # hatchling's, for `-e`
    wanted += project["project"]["dependencies"]
    for groups in (project["project"]["optional-dependencies"], project["dependency-groups"]):
        wanted += [requirement for group in groups.values() for requirement in group]
    oldest = project["project"]["requires-python"].removeprefix(">=")
    with tempfile.TemporaryDirectory() as folder:
        resolved = Path(folder, "pins.txt")
        resolved.write_bytes(PINS.read_bytes())  # uv prefers the versions that it finds there
        command = ["uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate"]
        command += ["--universal", "--fork-strategy", "fewest", "--python-version", oldest]
        command += ["--output-file", str(resolved), *sys.argv[1:]]
        subprocess.run(command, input="\n".join(wanted), text=True, check=True)
        lines = resolved.read_text().splitlines()
    pins: dict[str, str] = {}
    for line in lines:
        pin = line.split()[0]  # it installs nothing by itself, so it needs no system's marker
        pins.setdefault(pin.partition("==")[0], pin)  # of several, the oldest Python's comes first
    PINS.write_text("".join(f"{pin}\n" for pin in pins.values()), newline="\n")


if __name__ == "__main__":
    main()
