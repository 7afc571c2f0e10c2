"""Uses an installed gdviz as a person would, away from the checkout."""

import csv
import json
import math
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

from openpyxl import Workbook
from PIL import Image

Command = Sequence[str | Path]

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
# From (1, 1), each step of the first scene multiplies x by 0.8 and y by 0.4. The third is XOR.
SCENES = """{"format": 1, "scenes": [
  {"problem": {"type": "function", "formula": "x^2 + 3y^2"},
   "start": [1, 1], "steps": 5, "runs": [{"solver": "gd", "step_size": 0.1}]},
  {"problem": {"type": "fit", "data": {"x": [[0], [1], [3], [4]], "y": [-1, -1, 1, 1]}}},
  {"problem": {"type": "fit", "model": {"type": "network", "hidden": [8]}, "loss": "logistic",
               "data": {"x": [[-1, -1], [1, 1], [-1, 1], [1, -1]], "y": [-1, -1, 1, 1]}},
   "steps": 200, "runs": [{"solver": "adam", "step_size": 0.05}]}
]}"""
SECONDS = 400
_DEVELOPERS_OWN = ("PYTHONPATH", "PYTHONHOME", "QT_QPA_PLATFORM", "GDVIZ_HOME", "LD_LIBRARY_PATH")


def smoke_test(gdviz: Command, self_test: Command, windowed_self_test: Command) -> None:
    with scratch_folder() as folder:
        user = User(gdviz, folder)
        _command_line(user)
        _tables(user)
        _exports(user)
        _for_students(user)
        _network(user)
        _windows(user, self_test, windowed_self_test)


def expect(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED  {claim}")
    print(f"ok  {claim}", flush=True)


def expect_resources(installed: Path) -> None:
    copy = next(installed.rglob("gdviz/resources"))
    files = [path.relative_to(RESOURCES) for path in RESOURCES.rglob("*.*")]
    missing = [str(file) for file in files if not (copy / file).exists()]
    expect(not missing, f"it holds all {len(files)} resources {' '.join(missing)}".strip())


def comes_true(holds: Callable[[], object]) -> bool:
    deadline = time.monotonic() + SECONDS
    while time.monotonic() < deadline:
        if holds():
            return True
        time.sleep(0.2)
    return False


def has_opened(home: Path, scenes: Path) -> bool:
    """An opened file joins the recent ones."""
    with suppress(OSError):  # the settings are not there yet, or are being replaced
        return scenes.name.encode() in (home / "settings.ini").read_bytes()
    return False


@contextmanager
def scratch_folder(name: str = "Übung été") -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=f"gdviz {name} ", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


class User:
    def __init__(self, gdviz: Command, folder: Path) -> None:
        self._gdviz, self.folder, self.home = gdviz, folder, folder / "home"
        self.scenes = folder / "scène 1.gdviz"
        self.scenes.write_text(SCENES, "utf-8")
        self.environment = {k: v for k, v in os.environ.items() if k not in _DEVELOPERS_OWN}
        self.environment["GDVIZ_HOME"] = str(self.home)

    def types(self, *arguments: str | Path, status: int = 0) -> str:
        """What the command prints. It has no display."""
        done = subprocess.run(
            [*self._gdviz, *arguments],
            cwd=self.folder,
            env={k: v for k, v in self.environment.items() if not k.endswith("DISPLAY")},
            capture_output=True,
            errors="replace",
            timeout=SECONDS,
        )
        if done.returncode != status or "Traceback" in done.stderr:
            sys.exit(f"FAILED  gdviz {arguments} gave status {done.returncode}\n{done.stderr}")
        return done.stderr if status else done.stdout

    def runs(self, *arguments: str | Path) -> dict:
        return json.loads(self.types("run", *arguments, "--json"))

    def exports(self, ending: str, *options: str) -> Path:
        out = self.folder / f"résultat.{ending}"
        self.types("export", self.scenes, out, *options)
        return out


def _command_line(user: User) -> None:
    expect(user.types("--version").startswith("gdviz "), "it knows its version")
    names = [line.split()[0] for line in user.types("lessons").splitlines()]
    lessons = list(RESOURCES.glob("lessons/*.gdviz"))
    expect(len(names) == len(lessons) > 0, f"it has {len(names)} lessons")
    expect(user.types("run", names[0]), "a lesson runs by name")
    last = user.runs(user.scenes)["runs"][0]["w"][-1]
    expect(math.dist(last, (0.8**5, 0.4**5)) < 1e-12, "a formula descends as by hand")
    analysis = user.runs(user.scenes, "--scene", "2")["analysis"]
    expect(analysis["max_margin_direction"], "separable classes get a widest margin")
    expect("absent.gdviz" in user.types("run", "absent.gdviz", status=2), "bad input is named")


def _tables(user: User) -> None:
    rows = [("durée", "coût"), *((x, 2 * x + 1) for x in range(6))]
    with (user.folder / "line.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(user.folder / "line.xlsx")
    for name in ("line.csv", "line.xlsx"):
        fit = user.runs(name, "--target", "coût", "--features", "durée")["analysis"]
        expect(math.dist(sorted(fit["coefficients"]), (1, 2)) < 1e-9, f"{name} gives y = 2x + 1")


def _exports(user: User) -> None:
    with Image.open(user.exports("png")) as picture:
        expect(len(picture.getcolors(2**24)) > 100, "a PNG shows a figure")
    with Image.open(user.exports("gif")) as film:
        expect(film.n_frames > 1, "a GIF moves")
    expect(ElementTree.parse(user.exports("svg")).findall(".//{*}path"), "an SVG holds paths")
    expect(user.exports("pdf").read_bytes().startswith(b"%PDF"), "a PDF is written")
    expect("0.32768" in user.exports("csv").read_text("utf-8"), "a CSV holds the last iterate")
    expect("video" in user.types("export", user.scenes, "a.mp4", status=2), "MP4 names its extra")


def _for_students(user: User) -> None:
    """Scripts and notebooks quote gdviz's source, which a bundle holds only for them."""
    expect(abs(_last_iterate(user.exports("py"))[0] - 0.8**5) < 1e-12, "a script descends alike")
    cells = json.loads(user.exports("ipynb").read_bytes())["cells"]
    expect(any("def gd(" in "".join(c["source"]) for c in cells), "a notebook holds the solver")
    page = user.exports("html").read_text("utf-8")
    parts = [file.read_text("utf-8") for file in (RESOURCES / "web").iterdir()]
    expect(parts and all(part in page for part in parts), "a page holds its player and styles")
    expect(page.count('type="application/gzip"') == 3, "and a recording of each scene")


def _network(user: User) -> None:
    (run,) = user.runs(user.scenes, "--scene", "3")["runs"]
    expect(run["loss"][-1] < 0.05, "a network learns XOR")  # no line gets below log 2
    scripted = _last_iterate(user.exports("py", "--scene", "3"))
    expect(math.dist(scripted, run["w"][-1]) < 1e-6, "its script reaches the same weights")


def _last_iterate(script: Path) -> list[float]:
    with redirect_stdout(StringIO()):
        (iterates,) = runpy.run_path(str(script), run_name="__main__")["traces"].values()
    return list(iterates[-1])


def _windows(user: User, self_test: Command, windowed_self_test: Command) -> None:
    """Two at once, the second with no console. Each leaves an edit unsaved."""
    options = {"cwd": user.folder, "env": user.environment}
    began = time.perf_counter()
    # Unbuffered, or readline() would swallow lines that communicate() never sees.
    with subprocess.Popen(self_test, stdout=subprocess.PIPE, bufsize=0, **options) as first:
        shown = first.stdout.readline().decode().strip()
        print(f"{shown} after {time.perf_counter() - began:.2f} s")
        if sys.platform == "win32":
            options["creationflags"] = subprocess.DETACHED_PROCESS
        else:
            options["preexec_fn"] = lambda: os.closerange(0, 3)
        second = subprocess.run(windowed_self_test, timeout=SECONDS, **options)
        print(first.communicate(timeout=SECONDS)[0].decode(errors="replace"), end="")
    log = user.home / "gdviz.log"
    expect(not log.exists(), f"nothing is logged{log.read_text('utf-8') if log.exists() else ''}")
    expect(first.returncode == 0, "the window passes its self-test")
    expect(second.returncode == 0, "so does a second at the same time, with no console")
    expect(len(list(user.home.glob("drafts/*.gdviz"))) == 2, "each keeps its own unsaved work")
    expect((user.home / "settings.ini").exists(), "the settings are saved")
