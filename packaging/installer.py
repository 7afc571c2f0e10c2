"""Makes the Windows installer from the Windows zip, with Debian's NSIS.

python packaging/installer.py dist/gdviz-VERSION-windows-amd64.zip
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

SCRIPT = Path(__file__).resolve().parent / "windows" / "gdviz.nsi"


def build(archive: Path) -> Path:
    setup = archive.resolve().with_name(f"{archive.stem}-setup.exe")
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(archive, folder)
        defined = {
            "BUNDLE": Path(folder, "gdviz"),
            "KILOBYTES": sum(path.stat().st_size for path in Path(folder).rglob("*")) // 1024,
            "SETUP": setup,
            "VERSION": archive.name.split("-")[1],
        }
        options = [f"-D{name}={value}" for name, value in defined.items()]
        environment = os.environ | {"LC_ALL": "C.UTF-8"}  # NSIS reads file names by the locale
        subprocess.run(["makensis", "-V2", "-WX", *options, SCRIPT], env=environment, check=True)
    return setup


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("zip", type=Path)
    print(build(parser.parse_args().zip))
