"""The sidebar's choice of data or function."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Signal

from gdviz.common.text import counted
from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.data.dataset import Dataset
from gdviz.data.generators import GENERATORS
from gdviz.objectives.gallery import GALLERY
from gdviz.scene import edits
from gdviz.scene.problems import Fit
from gdviz.scene.scene import Scene
from gdviz.scene.settings import NumberSetting, in_recipe, problem_numbers
from gdviz.scene.sources import BLANKS, Source, source_of, with_source
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import plain_tip
from gdviz.ui.controls.choices import HEADING, Choice, Option
from gdviz.ui.controls.form import Section
from gdviz.ui.controls.formula_box import FormulaBox, forget_unfinished
from gdviz.ui.controls.guides import Guides
from gdviz.ui.panels.import_origins import was_imported

_SEPARATION = {"complete": "separable", "quasi": "quasi-separable", "none": "not separable"}


class ProblemSection(Section):
    table_wanted = Signal()
    columns_wanted = Signal()
    gallery_wanted = Signal()

    def __init__(self, context: Context, guides: Guides) -> None:
        super().__init__(context)
        self._guides = guides

    def list_controls(self, scene: Scene) -> None:
        fit, source, numbers = scene.fit, source_of(scene), problem_numbers(scene)
        with self.line("heading") as line:
            line.label("DATA" if fit else "FUNCTION", "section")
            line.gap()
            if fit and was_imported(fit.data):
                line.button("Choose other columns", "Columns…", self.columns_wanted.emit)
            if not fit:
                line.button("Gallery of test functions", "Gallery", self.gallery_wanted.emit)
            elif len(fit.data):
                line.button("Clear all points", "Clear", self.clear)
        sources = self.add("source", partial(Choice, "Data or function", self._choose))
        sources.offer([*_own_options(scene, source), *_STOCK_OPTIONS], source)
        if fit:
            self._list_data(fit, numbers)
        elif function := scene.function:
            self.add("formula", partial(FormulaBox, self.document)).show_formula(function.formula)
            if function.quadratic:
                self.number(numbers["condition"])
                self.number(numbers["angle"])
            elif source[0] == "function":
                self.label(GALLERY[source[1]].about, "hint", wrap=True).setToolTip("")

    def clear(self) -> None:
        if fit := self.document.scene.fit:
            empty = fit.data.without(range(len(fit.data))).replace(source="")
            self.document.edit(edits.with_points, empty)

    def _list_data(self, fit: Fit, numbers: dict[str, NumberSetting]) -> None:
        summary = self.label(_summary(fit, self._guides.separation), "hint", wrap=True)
        summary.setToolTip(plain_tip(fit.data.source))
        if "classes" in numbers:
            self.number(numbers["classes"])
        if self.expanded:
            if fit.generator:
                self.number(numbers["size"])
                self.number(numbers["noise"])
                self._redraw_link("Draw a new sample", _with_new_sample)
            self.number(numbers["test_fraction"])
            if fit.test_fraction:
                self._redraw_link("Draw a new split", _with_new_split)
        with self.line("foot") as line:
            self.more_link(line, "More about the data")

    def _redraw_link(self, text: str, change: Callable[[Scene], Scene]) -> None:
        self.button(text, text, partial(self.document.edit, change))

    def _choose(self, source: Source) -> None:
        if source[0] == "table":
            self.document.sync_due.emit()  # so that the list shows the scene's own again
            self.table_wanted.emit()
        elif source[0] == "forget":
            self.document.edit(edits.with_shelf, ())
        else:
            forget_unfinished()
            self.document.edit(with_source, source, anew=True)
        if source[0] == "formula" and (box := self.shown.get("formula")):
            box.line.setFocus()
            box.line.selectAll()


def _summary(fit: Fit, separation: str | None) -> str:
    parts = [counted(len(fit.data), "point"), counted(fit.data.width, "feature")]
    if many := fit.classifies and len(fit.data.classes) > 2:
        parts.append(f"{len(fit.data.classes)} classes")
    if separation and not (many and separation == "none"):
        pinned = separation == "none" and not fit.intercept
        parts.append(_SEPARATION[separation] + " through the origin" * pinned)
    return ", ".join(parts)


def _with_new_sample(scene: Scene) -> Scene:
    recipe = scene.fit and scene.fit.generator
    return in_recipe("seed")(scene, recipe.seed + 1) if recipe else scene


def _with_new_split(scene: Scene) -> Scene:
    return edits.with_problem(scene, split_seed=scene.fit.split_seed + 1) if scene.fit else scene


def _own_options(scene: Scene, source: Source) -> Iterator[Option]:
    if scene.fit and source[0] == "own":
        yield Option(source, _name_of(scene.fit.data))
    for place, fit in enumerate(shelf := edits.shelf(scene)):
        text = f"Back to: {_name_of(fit.data)} ({len(fit.data):,})"
        yield Option(("shelved", str(place or "")), text)
    if shelf:
        yield Option(("forget", ""), "Forget the points set aside")


def _name_of(data: Dataset) -> str:
    return data.source[:40] or "Placed points"


def _generators(task: str) -> list[Option]:
    return [
        Option(("generator", name), g.label) for name, g in GENERATORS.items() if g.task == task
    ]


_STOCK_OPTIONS = [
    Option(HEADING, "Your own"),
    *(Option(("blank", name), blank[0]) for name, blank in BLANKS.items()),
    Option(("table", ""), "Open a table…"),
    Option(("formula", ""), "Your own formula"),
    Option(HEADING, "Classification"),
    *_generators("classification"),
    Option(HEADING, "Regression"),
    *_generators("regression"),
    Option(HEADING, "Real data"),
    *(Option(("dataset", name), d.label, about=d.credit) for name, d in BUILTIN_DATASETS.items()),
    Option(HEADING, "Functions"),
    *(Option(("function", name), f.label, about=f.about) for name, f in GALLERY.items()),
]
