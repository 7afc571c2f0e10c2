"""Collects the licences of what a bundle holds besides gdviz's own dependencies."""

import json
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from gdviz.common.licences import licence_files, packages

_IN_PYTHON = """Python includes code by others, among it Expat and libmpdec. Their notices are at

    https://docs.python.org/3/license.html

"""


def check_credited(modules: Iterable[str]) -> None:
    """Stops the build if a package has slipped in that the About box would not name."""
    credited = {package.name for package in packages().values()} | {"pyinstaller"}
    owners = packages_distributions()
    bundled = {owner for module in modules for owner in owners.get(module.split(".")[0], ())}
    if strays := bundled - credited:
        sys.exit(f"Not dependencies of gdviz, so exclude them in contents.py: {sorted(strays)}")


def package_metadata() -> list[tuple[str, str]]:
    """The files that gdviz.common.licences reads, each with its folder in the bundle."""
    found = []
    for package in packages().values():
        records = [file.locate() for file in package.files if file.name in ("METADATA", "RECORD")]
        for file in (*records, *licence_files(package)):
            found.append((str(file), str(file.parent.relative_to(package.locate_file("")))))
    return found


def write_notices(folder: Path, linux_libraries: Iterable[Path]) -> None:
    """In the form of resources/licences, which they join."""
    shutil.copytree(Path(__file__).with_name("licences"), folder, dirs_exist_ok=True)

    def write(name: str, licence: str, text: str) -> None:
        (folder / f"{name}.txt").write_text(f"{licence}\n\n{text}", "utf-8")

    python = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    write("Python", "PSF-2.0", _IN_PYTHON + Path(python, "LICENSE.txt").read_text("utf-8"))
    terms = licence_files(distribution("pyinstaller"))[0].read_text("utf-8")
    write("PyInstaller_bootloader", "GPL-2.0-or-later WITH Bootloader-exception", terms)
    write("Rust_crates", "Built into python-calamine", _crates())
    for library in linux_libraries:
        if not library.name.startswith(("libpython", "libcrypto")):
            owner = subprocess.check_output(["dpkg", "-S", f"*/{library.name}"], text=True)
            package = owner.partition(":")[0]
            terms = Path("/usr/share/doc", package, "copyright").read_text("utf-8")
            write(package, f"{library.name}, unmodified", terms)


def _crates() -> str:
    (listing,) = (file for file in packages()["python-calamine"].files if "sboms" in file.parts)
    crates = [
        f"{crate['name']} {crate['version']}: {crate['licenses'][0]['expression']}\n"
        f"    {crate.get('author', '')}".rstrip()
        for crate in json.loads(listing.read_text())["components"]
    ]
    texts = 'The MIT licence is printed under "python-calamine", and Apache-2.0 under "OpenSSL".'
    return "\n".join([texts, "", *crates])
