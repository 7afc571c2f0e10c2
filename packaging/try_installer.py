"""Installs, opens a file, upgrades and uninstalls. For Wine and for Windows build machines.

python packaging/try_installer.py dist/gdviz-VERSION-windows-amd64-setup.exe
"""

import argparse
import os
import subprocess
import sys
import winreg
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QFileInfo
from smoke import SCENES, SECONDS, comes_true, expect, has_opened, scratch_folder

LISTED = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\gdviz"
KEYS = LISTED, r"Software\Classes\.gdviz", r"Software\Classes\gdviz.scene"
USUAL_FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", "gdviz")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/gdviz.lnk")


def first_install(setup: Path, trial: Path) -> None:
    expect(install(setup) == 0, "it installs")
    expect(listed("DisplayVersion") == setup.name.split("-")[1], "Windows lists its version")
    target = QFileInfo(str(SHORTCUT)).symLinkTarget()
    expect(Path(target) == USUAL_FOLDER / "gdviz.exe", "the Start menu points to it")

    scenes = trial / "my week 1.gdviz"
    scenes.write_text(SCENES, "utf-8")
    with double_clicked(scenes, trial / "home"):
        expect(comes_true(lambda: has_opened(trial / "home", scenes)), "a .gdviz file opens in it")
        before = files(USUAL_FOLDER)
        refused = install(setup) != 0
        expect(refused and files(USUAL_FOLDER) == before, "an upgrade spares a running gdviz")

    uninstall()
    expect(not USUAL_FOLDER.exists() and not SHORTCUT.exists(), "uninstalling leaves no file")
    expect(not any(map(is_registered, KEYS)), "nor the file type or the listing")


def upgrade(setup: Path, folder: Path) -> None:
    expect(install(setup, folder) == 0, "it installs into a chosen folder")
    fresh, own = files(folder), folder / "my lecture.gdviz"
    own.write_text(SCENES, "utf-8")
    (folder / "_internal" / "retired.dll").touch()
    (folder / "gdviz-cli.exe").write_text("an older release")
    expect(install(setup) == 0 and not USUAL_FOLDER.exists(), "an upgrade finds that folder")
    expect(files(folder) == fresh | {own}, "it drops the old release's files, and keeps the user's")
    lessons = subprocess.check_output([folder / "gdviz-cli.exe", "lessons"], timeout=SECONDS)
    expect(lessons, "the upgraded program runs")
    uninstall()
    expect(files(folder) == {own}, "uninstalling keeps the user's file too")


def wrong_folder(setup: Path, folder: Path) -> None:
    (folder / "_internal").mkdir(parents=True)
    (library := folder / "_internal" / "theirs.dll").touch()
    refused = install(setup, folder) != 0
    expect(refused and files(folder) == {library.parent, library}, "it spares another program")


def install(setup: Path, folder: Path | None = None) -> int:
    # NSIS takes the folder last and without quotes.
    command = f'"{setup}" /S' + (f" /D={folder}" if folder else "")
    return subprocess.run(command, timeout=SECONDS).returncode


def uninstall() -> None:
    subprocess.run(listed("QuietUninstallString"), check=True, timeout=SECONDS)
    # That only starts a copy of the uninstaller, whose last act is this.
    expect(comes_true(lambda: not is_registered(LISTED)), "it uninstalls")


@contextmanager
def double_clicked(scenes: Path, home: Path) -> Iterator[None]:
    """Follows the registry as Explorer does. Wine's shell overlooks one user's file types."""
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Classes") as classes:
        kind = winreg.QueryValue(classes, scenes.suffix)
        command = winreg.QueryValue(classes, rf"{kind}\shell\open\command")
    environment = os.environ | {"GDVIZ_HOME": str(home)}
    with subprocess.Popen(command.replace("%1", str(scenes)), env=environment) as window:
        try:
            yield
        finally:
            window.kill()
    comes_true(lambda: is_closed(USUAL_FOLDER / "gdviz.exe"))


def is_closed(program: Path) -> bool:
    try:
        program.open("ab").close()
    except PermissionError:
        return False
    return True


def files(folder: Path) -> set[Path]:
    return set(folder.rglob("*"))


def listed(name: str) -> str:
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, LISTED) as key:
        return winreg.QueryValueEx(key, name)[0]


def is_registered(key: str) -> bool:
    try:
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, key).Close()
    except OSError:
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("setup", type=Path)
    setup = parser.parse_args().setup.resolve()
    if is_registered(LISTED) or USUAL_FOLDER.exists():
        sys.exit("gdviz is installed here, and this would remove it. Uninstall it first.")
    with scratch_folder() as trial:
        first_install(setup, trial)
        upgrade(setup, trial / "my programs")
        wrong_folder(setup, trial / "another program")


if __name__ == "__main__":
    main()
