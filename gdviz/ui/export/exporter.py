"""The window's export commands. A job advances by one piece at each turn of the event loop."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage

from gdviz.common.errors import InputError
from gdviz.files.csv_export import write_dataset
from gdviz.files.export import require_exportable
from gdviz.files.script import write_notebook, write_script
from gdviz.files.trace_csv import write_trace
from gdviz.live.landscape import shown_window
from gdviz.scene.edits import with_view
from gdviz.scene.scene import Scene
from gdviz.ui.context import Context
from gdviz.ui.controls.dialogs import ask_for_file, file_name, show_once
from gdviz.ui.export import jobs
from gdviz.ui.export.figure import Figure
from gdviz.ui.export.handout import handout
from gdviz.ui.export.jobs import Job
from gdviz.ui.export.options import CLIPBOARD, PictureDialog
from gdviz.ui.panels.status_line import StatusLine
from gdviz.ui.playback.lanes import right_of_way
from gdviz.ui.shell.card_grid import CardGrid

if TYPE_CHECKING:  # importing it loads OpenGL
    from gdviz.ui.views.three_d.view import TerrainView


class Exporter(QObject):
    """One export runs at a time."""

    def __init__(self, context: Context, card_grid: CardGrid, status: StatusLine) -> None:
        super().__init__(context)
        self._context, self._document = context, context.document
        self._card_grid, self._status = card_grid, status
        self._lane = context.lane()
        self._job: Job[str] | None = None
        self._doing = ""
        self._lane.finished.connect(self.cancel)  # the window has closed

    @property
    def busy(self) -> bool:
        return self._job is not None

    def figure(self) -> None:
        self._ask_for_picture(animated=False)

    def animation(self) -> None:
        self._ask_for_picture(animated=True)

    def trace(self) -> None:
        self._save("trace", ".csv", _in_one_piece(write_trace, self._document.scene))

    def script(self) -> None:
        self._save("script", ".py", _in_one_piece(write_script, self._document.scene))

    def notebook(self) -> None:
        self._save("notebook", ".ipynb", _in_one_piece(write_notebook, self._document.scene))

    def exercise(self) -> None:
        write = partial(write_notebook, exercise=True)
        self._save("exercise", ".ipynb", _in_one_piece(write, self._document.scene))

    def page(self) -> None:
        from gdviz.files.web import write_page

        deck = self._document.state.deck
        self._save("page", ".html", _in_one_piece(write_page, deck), deck.title)

    def handout(self) -> None:
        deck = self._document.state.deck
        self._save("handout", ".pdf", partial(handout, deck, figure=Figure()), deck.title)

    def dataset(self) -> None:
        if fit := self._document.scene.fit:
            task = "classification" if fit.classifies else "regression"
            self._save("data", ".csv", _in_one_piece(write_dataset, fit.data, task))

    def copy(self, figure: Figure | None = None) -> None:
        def job() -> Job[str]:
            dark, step = self._context.theme.dark, self._document.playhead
            wanted = replace(figure or Figure(scale=2.0, dark=dark), step=step)
            image: QImage = yield from jobs.image(self._on_screen(), wanted, self._terrain())
            QGuiApplication.clipboard().setImage(image)
            return "Copied the figure."

        self._start("Copying the figure…", job())

    def cancel(self) -> None:
        self._lane.cancel()
        if job := self._job:
            self._job = None
            job.close()

    def _ask_for_picture(self, *, animated: bool) -> None:
        def chosen(ending: str, figure: Figure) -> None:
            if ending == CLIPBOARD:
                self.copy(figure)
                return
            figure = replace(figure, step=None if animated else self._document.playhead)
            job = partial(jobs.to_file, self._on_screen(), figure=figure, terrain=self._terrain())
            self._save("animation" if animated else "figure", ending, job)

        dialog = PictureDialog(self._context, self._card_grid.window(), chosen, animated=animated)
        show_once(dialog, modal=True)

    def _save(
        self, what: str, ending: str, write: Callable[[Path], Job[str]], title: str = ""
    ) -> None:
        def job(path: Path) -> Job[str]:
            require_exportable(path, filter(None, [self._document.path, *self._document.tables]))
            remark = yield from write(path)
            return f"Exported {path.name}. {remark}".strip()

        saved, alone = self._document.path, len(self._document.state.deck.scenes) == 1
        title = file_name(saved.stem if saved and alone else title or self._document.scene.title)
        ask_for_file(
            self._card_grid.window(),
            f"Export {what}",
            [f"{ending[1:].upper()} file (*{ending})"],
            lambda path: self._start(f"Exporting {path.name}…", job(path)),
            saving=f"{title} {what}{ending}".strip(),
            suffixes=[ending],
        )

    def _on_screen(self) -> Scene:
        """The scene with the ranges that are showing, which edits may have left as they were."""
        scene, card_grid = self._document.scene, self._card_grid
        points, frame = card_grid.data.view("data"), card_grid.surface.frame
        if points.isVisible() and points.frame:
            x, y = points.mapping.window
            scene = with_view(scene, data_x=x, data_y=y)
        if frame and frame.current and frame.results.plane.weights is not None:
            results = frame.results
            x, y = shown_window(frame.view, results.fitted, results.plane, results.request.aspect)
            scene = with_view(scene, surface_x=x, surface_y=y)
        return scene

    def _terrain(self) -> "TerrainView | None":
        surface = self._card_grid.surface
        terrain = surface.views.get("3d")
        return terrain if terrain is surface.shown else None

    def _start(self, doing: str, job: Job[str]) -> None:
        if self.busy:
            self._status.note(f"{self._doing} Wait for that to end.", ("Cancel it", self.cancel))
            return
        self._job, self._doing = job, doing
        self._show_progress(0.0)
        self._advance(None)

    def _show_progress(self, fraction: float) -> None:
        self._status.show_progress(self._doing, fraction, self.cancel)

    def _advance(self, result: Any) -> None:
        assert self._job
        try:
            with right_of_way():
                work = self._job.send(result)
        except StopIteration as end:
            self._job = None
            self._status.note(end.value)
        except Exception as error:
            self._fail(error)
        else:
            self._lane.submit(work, self._advance, failed=self._fail, progress=self._show_progress)

    def _fail(self, error: Exception) -> None:
        self.cancel()
        self._status.dismiss()
        if not isinstance(error, InputError):
            raise error
        self._status.warn(f"nothing was exported: {error}", stays=True)


def _in_one_piece(write: Callable[..., None], *contents: object) -> Callable[[Path], Job[str]]:
    def job(path: Path) -> Job[str]:
        yield partial(write, path, *contents)
        return ""

    return job
