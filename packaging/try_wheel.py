"""Builds the wheel, installs it into a new environment and smoke-tests it there.

packaging/pinned.sh bundle python packaging/try_wheel.py
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from smoke import expect, expect_resources, scratch_folder, smoke_test

HERE = Path(__file__).resolve().parent
PINS = "pins.txt"  # uv would split a full path at its spaces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=HERE.parent / "dist", help="default: dist/")
    parser.add_argument("--python", default=sys.executable, help="a version or a path")
    options = parser.parse_args()
    with scratch_folder() as folder:
        _uv("build", "--build-constraints", PINS, "--out-dir", folder, HERE.parent)  # via an sdist
        (wheel,) = folder.glob("*.whl")
        programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
        _uv("venv", "--python", options.python, programs.parent)
        _uv("pip", "install", "--compile-bytecode", "-c", PINS, "--python", programs.parent, wheel)

        expect_resources(programs.parent)
        expect(shutil.which("gdviz-window", path=programs), "there is a launcher with no console")
        windowed = "pythonw" if sys.platform == "win32" else "python"
        self_test = "-I", HERE / "self_test.py"
        smoke_test(
            [programs / "gdviz"],
            [programs / "python", *self_test],
            [programs / windowed, *self_test],
        )
        options.out.mkdir(parents=True, exist_ok=True)
        print(shutil.copy(wheel, options.out))


def _uv(*arguments: str | Path) -> None:
    subprocess.run(["uv", "--quiet", *arguments], cwd=HERE, check=True)


if __name__ == "__main__":
    main()
