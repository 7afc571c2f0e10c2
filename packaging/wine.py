"""Runs, tests and bundles gdviz for Windows, under Wine on Debian (x86-64).

python packaging/wine.py python -m gdviz      Windows' Python, in the checkout
python packaging/wine.py pytest [ARGUMENTS]   the tests
python packaging/wine.py bundle [FOLDER]      the zip and the installer, built and tried
python packaging/wine.py run PROGRAM.exe ...  any Windows program

The first use sets up Wine and Python in $GDVIZ_WINE, by default ~/.cache/gdviz-wine.
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import installer

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
FOLDER = Path(os.environ.get("GDVIZ_WINE") or CACHE / "gdviz-wine").resolve()
MADE = FOLDER / "made"  # all of it can be made again
DEBIAN, PYTHON, TEST_TOOLS, PREFIX = (MADE / n for n in ("debian", "python", "tools", "prefix"))
LIBRARIES = DEBIAN / "usr/lib/x86_64-linux-gnu"
LOADER, SERVER = DEBIAN / "usr/lib/wine/wine64", DEBIAN / "usr/lib/wine/wineserver64"
PACKAGES, WINDOWS = PYTHON / "Lib/site-packages", PREFIX / "drive_c/windows"

PYTHON_VERSION, ICU_VERSION = "3.13.15", "78"
DEBIAN_RELEASE = "trixie"  # for Wine 10
DEBIAN_PACKAGES = """wine64 fonts-wine fonts-dejavu-core patchelf libfontconfig1 libgl1
    libgl1-mesa-dri libxcomposite1 libxcursor1 libxfixes3 libxi6 libxinerama1 libxrandr2
    libxrender1 libxxf86vm1"""
TOOLS = {"uv": "uv", "micromamba": "micromamba", "objdump": "binutils", "makensis": "nsis"}


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


ENVIRONMENT = os.environ | {
    "HOME": str(MADE),  # Wine links its Desktop and Documents into the home folder
    "LC_ALL": "C.UTF-8",
    "LIBGL_DRIVERS_PATH": str(LIBRARIES / "dri"),
    "PYTHONPYCACHEPREFIX": r"C:\bytecode",
    "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
    # No offers of Mono and Gecko, no entries in Linux's menus, and no crash box to wait on.
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=;winedbg.exe=;ucrtbase=n,b;mscms=n,b",
    "WINELOADER": str(LOADER),
    "WINEPATH": on_windows(PYTHON / "Library/bin"),
    "WINEPREFIX": str(PREFIX),
    "WINESERVER": str(SERVER),
}


def run(*command: str | Path, **options) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wine(*command: str | Path, **variables: str) -> None:
    """Runs a Windows program to its end, then stops whatever it and Wine left running."""
    # Under Wine, Python takes pipes for its streams, but not every file or terminal.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    program = subprocess.Popen([LOADER, *command], cwd=ROOT, env=ENVIRONMENT | variables, **pipes)
    program.stdin.close()

    def relay() -> None:
        while output := program.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()

    (relaying := threading.Thread(target=relay, daemon=True)).start()
    try:
        status = program.wait()
    finally:
        for request in ("--kill", "--wait"):  # each prefix has a server of its own
            subprocess.run([SERVER, request], env=ENVIRONMENT)
        relaying.join(5)
    if status:
        sys.exit(status)


def python(*arguments: str, **variables: str) -> None:
    wine(PYTHON / "python.exe", "-u", *arguments, **variables)


def unpack_wine(scratch: Path) -> None:
    """With every library down to glibc, so that it runs on an older Debian and installs nothing."""
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not mirrors:
        sys.exit("apt knows no Debian mirror. This needs Debian, after `apt-get update`.")
    keys = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (scratch / "sources.list").write_text(
        f"deb [signed-by={keys}] {mirrors[0]} {DEBIAN_RELEASE} main"
    )
    (scratch / "status").touch()  # as if nothing were installed
    settings = {
        "Acquire::Retries": 3,
        "APT::Install-Recommends": "false",
        "APT::Sandbox::User": "root",
        "Dir::Cache": scratch,
        "Dir::Cache::Archives": scratch,
        "Dir::Etc::SourceList": scratch / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": scratch / "lists",
        "Dir::State::Status": scratch / "status",
    }
    (scratch / "lists").mkdir()
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt, "update")
    run(*apt, "--download-only", "install", *DEBIAN_PACKAGES.split())
    for archive in sorted(scratch.glob("*.deb")):
        run("dpkg-deb", "--extract", archive, DEBIAN)

    linker = LIBRARIES / "ld-linux-x86-64.so.2"
    patchelf = linker, "--library-path", LIBRARIES, DEBIAN / "usr/bin/patchelf"
    for program in (LOADER, SERVER):
        run(*patchelf, "--force-rpath", "--set-rpath", LIBRARIES, program)
        run(*patchelf, "--set-interpreter", linker, program)
    SERVER.with_name("wineserver").unlink()  # a script that starts the server in /usr
    SERVER.with_name("wineserver").symlink_to(SERVER)
    (DEBIAN / "usr/share/wine/wine").symlink_to(".")  # a moved server seeks its code pages there
    # Installing Wine would make MinGW's zlib one of its own libraries, by a mark in the header.
    zlib = bytearray((DEBIAN / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    zlib[0x40:0x60] = b"Wine builtin DLL".ljust(0x20, b"\0")
    (LIBRARIES / "wine/x86_64-windows/zlib1.dll").write_bytes(zlib)


def install_python(scratch: Path) -> None:
    conda = "micromamba", "create", "--yes", "--quiet", "--root-prefix", scratch / "conda"
    conda += "--platform", "win-64", "--override-channels", "--channel", "conda-forge"
    run(*conda, "--prefix", PYTHON, f"python={PYTHON_VERSION}")
    run(*conda, "--prefix", scratch / "icu", "--no-deps", f"icu={ICU_VERSION}")
    shutil.copy(PYTHON / "LICENSE_PYTHON.txt", PYTHON / "LICENSE.txt")  # as python.org names it

    install = "uv", "pip", "install", "--quiet", "--link-mode", "copy"
    install += "--python-platform", "windows", "--python-version", PYTHON_VERSION
    install += "--constraints", "packaging/pins.txt", "--build-constraints", "packaging/pins.txt"
    run(*install, "--target", PACKAGES, "--group", "bundle", ".", cwd=ROOT)
    # Only the tests see these, since PyInstaller takes whatever it can import.
    run(*install, "--target", TEST_TOOLS, "--group", "dev", cwd=ROOT)
    shutil.rmtree(PACKAGES / "gdviz")  # the checkout's code is run, with this copy's metadata


def make_windows(scratch: Path) -> None:
    """A prefix, with the parts of Windows that NumPy and Qt need and Wine lacks."""
    wine("wineboot", "--init")
    system = WINDOWS / "system32"
    (system / "ucrtbase.dll").unlink()  # Wine's has no complex numbers
    shutil.copy(PYTHON / "ucrtbase.dll", system)
    shutil.copytree(
        DEBIAN / "usr/share/fonts/truetype/dejavu", WINDOWS / "Fonts", dirs_exist_ok=True
    )

    def stand_in(name: str, user: str, target: str, *objects: Path) -> None:
        """Links the library `name`, in which each function that `user` calls is `target`."""
        tables = run("objdump", "--private-headers", PACKAGES / "PySide6" / user)
        table = tables.partition(f"DLL Name: {name}.dll")[2].partition("\n\n")[0]
        functions = re.findall(r"^\t[0-9a-f]+\s.*?(\w+)$", table, re.MULTILINE)
        exports = scratch / f"{name}.def"
        exports.write_text("EXPORTS\n" + "".join(f"{f}={target.format(f)}\n" for f in functions))
        library = system / f"{name}.dll"
        library.unlink(missing_ok=True)
        run("ld", "-mi386pep", "--shared", "--entry=0", "-o", library, exports, *objects)

    # Windows has ICU under plain names, and ICU's own builds add the version to each.
    for part in ("icuuc", "icudt"):
        shutil.copy(scratch / f"icu/Library/bin/{part}{ICU_VERSION}.dll", system)
    stand_in("icuuc", "Qt6Core.dll", f"icuuc{ICU_VERSION}.{{}}_{ICU_VERSION}")
    # Wine aborts when Qt asks for the screen's colour profile. To fail politely is enough.
    fail = scratch / "fail.o"
    run("as", "-o", fail, input=".global fail; fail: mov $0, %eax; ret\n")
    run("objcopy", "--output-target=pe-x86-64", fail)
    stand_in("mscms", "plugins/platforms/qwindows.dll", "fail", fail)


def set_up() -> None:
    """Once, and again when anything that it was made from has changed."""
    sources = Path(__file__), HERE / "pins.txt", ROOT / "pyproject.toml"
    stamp = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    if (MADE / stamp).exists():
        return
    print(f"Setting up Wine and Python for Windows in {FOLDER}", flush=True)
    shutil.rmtree(MADE, ignore_errors=True)
    MADE.mkdir()
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        for step in (unpack_wine, install_python, make_windows):
            step(Path(scratch))
    (MADE / stamp).touch()


def bundle(out: str = "dist") -> None:
    folder = Path(out).resolve()
    python("packaging/bundle.py", "--out", on_windows(folder))
    archive = max(folder.glob("gdviz-*-windows-*.zip"), key=os.path.getmtime)
    python("packaging/try_installer.py", on_windows(installer.build(archive)))


def pytest(*arguments: str) -> None:
    python("-m", "pytest", "-p", "no:cacheprovider", *arguments, PYTHONPATH=on_windows(TEST_TOOLS))


def main() -> None:
    commands = {"python": python, "pytest": pytest, "bundle": bundle, "run": wine}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    if missing := [package for tool, package in TOOLS.items() if not shutil.which(tool)]:
        sys.exit(f"Install {', '.join(missing)} first. docs/install.md says more.")
    if not os.environ.get("DISPLAY"):
        screen = "xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"
        os.execvp(screen[0], [*screen, sys.executable, *sys.argv])
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # one at a time, since each stops Wine when it ends
        set_up()
        (PACKAGES / "gdviz.pth").write_text(on_windows(ROOT), "utf-8")
        commands[sys.argv[1]](*sys.argv[2:])


if __name__ == "__main__":
    main()
