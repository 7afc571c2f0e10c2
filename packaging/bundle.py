"""Builds the bundle for this platform, packs it, then unpacks it elsewhere and smoke-tests it.

packaging/pinned.sh bundle python packaging/bundle.py
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import icons
import PyInstaller.__main__
from smoke import (
    SCENES,
    comes_true,
    expect,
    expect_resources,
    has_opened,
    scratch_folder,
    smoke_test,
)

from gdviz.common.version import VERSION

HERE = Path(__file__).resolve().parent
SYSTEM = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
NAME = f"gdviz-{VERSION}-{SYSTEM}-{platform.machine().lower()}"
MOST_MEGABYTES = 220
NEWEST_GLIBC = 35  # 2.35, which docs/install.md promises of a release
ON_BUILD_MACHINE = "CI" in os.environ


def linux(work: Path, out: Path, trial: Path) -> None:
    folder = work / "gdviz"
    shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
    shutil.copy(icons.SOURCE, folder / "share")
    (folder / "docs").mkdir()
    shutil.copy(HERE.parent / "docs" / "install.md", folder / "docs")  # an error points to it
    (folder / "gdviz-window").symlink_to("gdviz")
    run("strip", "--strip-debug", *folder.glob("_internal/libpython*"))
    archive = out / f"{NAME}.tar.gz"
    run("tar", "--owner=0", "--group=0", "-czf", archive, "-C", work, "gdviz")

    run("tar", "-xf", archive, "-C", trial)
    check(trial / "gdviz", "gdviz", "gdviz-window")
    _check_glibc(trial / "gdviz")


def windows(work: Path, out: Path, trial: Path) -> None:
    archive = shutil.make_archive(str(out / NAME), "zip", work, "gdviz")

    shutil.unpack_archive(archive, trial)
    check(trial / "gdviz", "gdviz-cli.exe", "gdviz.exe")


def macos(work: Path, out: Path, trial: Path) -> None:
    volume, image = work / "volume", out / f"{NAME}.dmg"
    run("ditto", work / "gdviz.app", volume / "gdviz.app")  # it keeps links and signatures
    (volume / "Applications").symlink_to("/Applications")
    options = "-ov", "-volname", "gdviz", "-format", "UDZO"
    run("hdiutil", "create", *options, "-srcfolder", volume, image)

    app, mounted = trial / "gdviz.app", work / "mounted"
    run("hdiutil", "attach", "-readonly", "-nobrowse", "-mountpoint", mounted, image)
    run("ditto", mounted / "gdviz.app", app)
    run("hdiutil", "detach", "-force", mounted)
    run("codesign", "--verify", "--deep", "--strict", app)
    check(app, "Contents/MacOS/gdviz", "Contents/MacOS/gdviz")
    if ON_BUILD_MACHINE:  # it registers the file type with the system
        _check_finder(app, trial)


def check(folder: Path, console: str, windowed: str) -> None:
    before = _sizes(folder)
    expect_resources(folder)
    smoke_test(
        [folder / console], [folder / console, "--self-test"], [folder / windowed, "--self-test"]
    )
    expect(_sizes(folder) == before, "it writes nothing to its own folder")
    megabytes = sum(before.values()) / 1e6
    expect(megabytes <= MOST_MEGABYTES, f"it takes {megabytes:.0f} MB of at most {MOST_MEGABYTES}")


def _check_glibc(folder: Path) -> None:
    """A bundle needs what the libraries of the system that built it need."""
    symbols = subprocess.check_output(
        ["objdump", "--private-headers", folder / "gdviz", *folder.rglob("*.so*")], text=True
    )
    needed = max(map(int, re.findall(r"GLIBC_2\.(\d+)", symbols)))
    expect(needed <= NEWEST_GLIBC or not ON_BUILD_MACHINE, f"it needs glibc 2.{needed}")


def _check_finder(app: Path, trial: Path) -> None:
    """`open` sends the event that a double-click sends."""
    scenes, home = trial / "opened.gdviz", trial / "home"
    scenes.write_text(SCENES, "utf-8")
    run("open", "-n", "-a", app, "--env", f"GDVIZ_HOME={home}", scenes)
    opened = comes_true(lambda: has_opened(home, scenes))
    for lock in home.glob("drafts/*.lock"):
        run("kill", lock.read_text().split()[0])  # a lock starts with its owner's process id
    expect(opened, "the app opens a file from the Finder")


def _sizes(folder: Path) -> dict[Path, int]:
    return {path: path.lstat().st_size for path in folder.rglob("*")}


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=HERE.parent / "dist", help="default: dist/")
    out = parser.parse_args().out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    with scratch_folder("build") as work, scratch_folder() as trial:
        paths = ["--distpath", str(work), "--workpath", str(work / "work")]
        PyInstaller.__main__.run([str(HERE / "gdviz.spec"), *paths, "--log-level", "WARN"])
        {"linux": linux, "windows": windows, "macos": macos}[SYSTEM](work, out, trial)
    print(*out.glob(f"{NAME}*"), sep="\n")


if __name__ == "__main__":
    main()
