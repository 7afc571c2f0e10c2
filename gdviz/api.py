"""The Python API."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from gdviz.common.errors import InputError, naming, unknown
from gdviz.data.dataset import Dataset
from gdviz.files.lessons import locate
from gdviz.files.scene_file import read_deck, write_deck
from gdviz.result import Result
from gdviz.scene.problems import Fit, Network
from gdviz.scene.run import Run
from gdviz.scene.scene import Deck, Scene

if TYPE_CHECKING:
    from gdviz.ui.shell.window import Window


class ShownResult(Result):
    def _repr_html_(self) -> str:
        """Jupyter shows a result as the player of a web page."""
        from gdviz.files.web import embedded_player

        return embedded_player(self.scene)


def load(path: str | Path) -> list[Scene]:
    """The scenes of a `.gdviz` file, or of the built-in lesson of that name."""
    return list(read_deck(locate(path)).scenes)


def save(scenes: Scene | Sequence[Scene], path: str | Path) -> None:
    write_deck(Path(path), _deck(scenes))


def run(scene: Scene | Sequence[Scene]) -> Result:
    """Make every run of `scene`, or of a list's only scene. The rest is computed when read."""
    first, *others = _deck(scene).scenes
    if others:
        raise InputError(
            f"`run` takes one scene, and this is a list of {len(others) + 1}; "
            "choose one, as in `gdviz.run(scenes[0])`"
        )
    return ShownResult(first)


def show(scenes: Scene | Sequence[Scene], *, play: bool = False) -> "Window":
    """Open the window. It waits until that is closed, unless Qt is already running."""
    from gdviz.ui.launch.app import show_deck

    return show_deck(_deck(scenes), play=play)


def from_arrays(x: ArrayLike, y: ArrayLike, **settings: Any) -> Scene:
    """A scene that fits `y` from the rows of `x`.

    `settings` are fields of a `Fit` or a `Scene`, the names `features`, `target` and `classes`, a
    network's `hidden` and `activation`, or the settings of a single `Run`.
    Without `loss`: logistic for labels ±1 or 0/1, else squared.
    """
    names = {key: settings.pop(key) for key in ("features", "target", "classes") if key in settings}
    return _fitting(Dataset(x, y, **names), settings)


def _fitting(data: Dataset, settings: dict[str, Any]) -> Scene:
    fit = {key: settings.pop(key) for key in Fit.__struct_fields__ if key in settings}
    scene = {key: settings.pop(key) for key in Scene.__struct_fields__ if key in settings}
    network = {key: settings.pop(key) for key in Network.__struct_fields__ if key in settings}
    if network:
        fit["model"] = Network(network.pop("hidden", ()), **network)
    labelled = data.has_labels or bool(((data.y == 0) | (data.y == 1)).all())
    fit.setdefault(
        "loss", "logistic" if labelled and fit.get("task") != "regression" else "squared"
    )
    if settings and "runs" in scene:
        raise unknown(
            "setting", next(iter(settings)), Fit.__struct_fields__ + Scene.__struct_fields__
        )
    scene.setdefault("runs", (Run(**settings),))
    return Scene(Fit(data, **fit), **scene)


def from_table(path: str | Path, **settings: Any) -> Scene:
    """A scene that fits a table, read as `gdviz run` reads it.

    `settings` are the command's flags for tables, such as `target`, `features` and `encoding`,
    and those of `from_arrays`. It warns if over a fifth of the rows are dropped.
    """
    from gdviz.files.tables import TABLE_SETTINGS, import_table

    reading = {key: settings.pop(key) for key in TABLE_SETTINGS if key in settings}
    with naming(path):
        imported = import_table(Path(path), settings.get("loss"), **reading)
    if imported.warning:
        warnings.warn(f"{path}: {imported.warning}", stacklevel=2)
    usual = {"loss": imported.loss, "task": imported.task, "title": Path(path).stem}
    return _fitting(imported.dataset, usual | settings)


def _deck(scenes: Scene | Sequence[Scene]) -> Deck:
    given: tuple[Any, ...] = tuple(scenes) if isinstance(scenes, Iterable) else (scenes,)
    for scene in given:
        if not isinstance(scene, Scene):
            raise InputError(
                f"expected a Scene or a list of them, not a {type(scene).__name__}; "
                "`gdviz.load` reads scenes from a file, and `gdviz.Scene(problem)` makes one"
            )
    return Deck(given)
