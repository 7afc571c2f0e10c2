"""Opens a lesson in the real window and tries what an incomplete install would break.

A bundle runs this as `gdviz --self-test`; an installed wheel's interpreter runs it as a script.
"""

import importlib
import logging
import os
import pkgutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontInfo, QPixmap
from PySide6.QtWidgets import QApplication

import gdviz
from gdviz import cli
from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.files.lessons import lesson_paths
from gdviz.scene.edits import with_data, with_formula
from gdviz.scene.network_edits import with_network
from gdviz.ui.launch.startup import application
from gdviz.ui.shell.window import Window
from gdviz.ui.views.surface.opengl import why_no_opengl

Claim = tuple[str, Callable[[], object]]  # each must come true before the next is made

_SECONDS_EACH = 180


def claims(window: Window) -> Iterator[Claim]:
    document, scheduler, surface = window.document, window.scheduler, window.card_grid.surface
    yield "the window shows a lesson", lambda: scheduler.frame
    yield "it plays", lambda: scheduler.frame.time >= 2
    yield "it has its icon", lambda: _colours(window.windowIcon().pixmap(32)) > 20
    yield "it has its typeface", lambda: QFontInfo(window.font()).family() == "Inter"

    for name, dataset in BUILTIN_DATASETS.items():
        document.edit(lambda scene, d=dataset: with_data(scene, d.load(), d.task))
        yield (
            f"it fits {name}",
            lambda d=dataset: scheduler.settled and scheduler.frame.scene.problem.data == d.load(),
        )

    document.edit(with_network)
    yield (
        "it trains and draws a network",
        lambda: (
            scheduler.settled
            and scheduler.frame.scene.fit.network
            and window.card_grid.network.isVisible()
            and _colours(window.card_grid.network.shown.grab()) > 100
        ),
    )

    document.edit(lambda scene: with_formula(scene, "(1-x)^2 + 10(y-x^2)^2"), anew=True)
    yield (
        "it typesets a formula",
        lambda: (
            scheduler.settled and window.context.typesetter.formula(surface.formula.latex, "red")
        ),
    )

    # Build machines for Windows and macOS have no graphics card; on Linux, Mesa stands in.
    if sys.platform != "linux" and (reason := why_no_opengl()):
        print(f"skipped  {reason}")
    else:
        surface.choose("3d")
        yield (
            "it draws in 3D",
            lambda: (
                scheduler.settled
                and document.scene.view.surface == "3d"
                and _colours(surface.shown.grab()) > 500
            ),
        )

    window.dialogs.about()
    from gdviz.common.licences import components

    yield "each part has its licence", lambda: all(c.licence and c.text for c in components())
    for module in pkgutil.walk_packages(gdviz.__path__, "gdviz."):
        if module.name != "gdviz.__main__":
            importlib.import_module(module.name)
    yield "every lesson loads", lambda: all(map(gdviz.load, lesson_paths().values()))


class Examiner:
    """Polls the claims from the window's own event loop."""

    def __init__(self) -> None:
        self.passed = False
        self._timer = QTimer(application(), interval=10)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        self._steps = self._examine()

    def _poll(self) -> None:
        try:
            next(self._steps)
        except StopIteration:
            self.passed = True
        except Exception as error:
            print(f"FAILED  {error!r}", flush=True)
            logging.exception("The self-test failed")
        else:
            return
        self._timer.stop()
        QApplication.exit()

    def _examine(self) -> Iterator[None]:
        (window,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, Window))
        faults: list[BaseException] = []
        sys.excepthook = lambda kind, error, trace: faults.append(error)
        for claim, holds in claims(window):
            deadline = time.monotonic() + _SECONDS_EACH
            while not holds() and not faults:
                if time.monotonic() > deadline:
                    raise TimeoutError(claim)
                yield
            if faults:
                raise faults[0]
            print(f"ok  {claim}", flush=True)


def _colours(pixmap: QPixmap) -> int:
    image = pixmap.toImage()
    return len(set(memoryview(image.constBits()).cast("I"))) if not image.isNull() else 0


def main() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.setdefault("GDVIZ_HOME", home)  # spares the user's own drafts and settings
        examiner = Examiner()
        return cli.main([next(iter(lesson_paths())), "--play"]) or int(not examiner.passed)


if __name__ == "__main__":
    sys.exit(main())
