"""The sidebar's choice of data or function."""

from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from gdviz.common.errors import InputError
from gdviz.common.text import counted
from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.data.dataset import Dataset
from gdviz.data.generators import GENERATORS, MOST_CLASSES, Recipe
from gdviz.objectives.formula import FormulaError, parse_formula
from gdviz.objectives.gallery import GALLERY
from gdviz.pictures.frame import Frame
from gdviz.scene import edits
from gdviz.scene.kept import put_in_bowl, put_in_recipe
from gdviz.scene.problems import Fit
from gdviz.scene.scene import Scene
from gdviz.scene.span import Span
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import (
    STRETCH,
    Disclosure,
    button,
    column,
    fill,
    label,
    plain_tip,
    row,
)
from gdviz.ui.controls.choices import HEADING, Choice, Option
from gdviz.ui.controls.dial import Dial, Setter
from gdviz.ui.controls.text_entry import is_enter, is_escape
from gdviz.ui.documents import folders
from gdviz.ui.panels.import_origins import was_imported

Source = tuple[str, str]  # its kind, and its name among those

_SEPARATION = {"complete": "separable", "quasi": "quasi-separable", "none": "not separable"}
_UNFINISHED = "unfinished_formula"  # in the settings: the last good formula, and what followed it
_BLANKS = {
    "pairs": ("Blank: two features, two classes", 2, "classification"),
    "line": ("Blank: one feature, two classes", 1, "classification"),
    "regression": ("Blank: regression", 1, "regression"),
}


class FormulaEdit(QLineEdit):
    dropped = Signal()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not (is_enter(event) or is_escape(event)):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.clearFocus()  # which gives Space and the arrows back to playback
            if is_escape(event):
                self.dropped.emit()
        event.accept()
        return True


class ProblemSection(QWidget):
    table_wanted = Signal()
    columns_wanted = Signal()
    gallery_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._document = context.document
        self._named: tuple[object, str | None] = (None, None)
        self._heading = label("DATA", "section")
        self._clear = button("Clear", self.clear, "link", "Clear all points")
        self._columns = button("Columns…", self.columns_wanted.emit, "link", "Choose other columns")
        self._gallery = button(
            "Gallery", self.gallery_wanted.emit, "link", "Gallery of test functions"
        )
        self.source = Choice("Data or function", self._choose)
        self._summary = label("", "hint", wrap=True)
        self._size = Dial(
            context, "size", "Number of points", Span(4, 10_000, True, True), _recipe("size")
        )
        self._noise = Dial(context, "noise", "Noise", Span(0, 1), _recipe("noise"))
        self._classes = Dial(
            context, "classes", "Classes", Span(2, MOST_CLASSES, whole=True), _recipe("classes")
        )
        self._generated = column(
            self._size, self._noise, button("Draw a new sample", self._resample, "link")
        )
        self._test = Dial(
            context, "test", "Share held out for testing", Span(0, 0.9),
            lambda scene, share: edits.with_problem(scene, test_fraction=share),
            "The share of the rows that is held out for testing",
        )  # fmt: skip
        self._resplit = button("Draw a new split", self._split_again, "link")
        self._more = Disclosure("More about the data", self._generated, self._test, self._resplit)
        self.formula = FormulaEdit(placeholderText="f(x, y)")
        self.formula.setAccessibleName("Formula")
        self.formula.textEdited.connect(self._type)
        self.error = label("", "error", wrap=True)
        self.error.hide()
        self._shape = [
            Dial(context, "κ", "Condition number", Span(1, 1000, log=True), _bowl(0)),
            Dial(context, "angle", "Angle of the valley", Span(0, 180, whole=True), _bowl(1)),
        ]
        header = row(self._heading, STRETCH, self._columns, self._clear, self._gallery)
        parts: tuple[QWidget, ...] = (
            self.source,
            self.formula,
            self.error,
            self._summary,
            *self._shape,
        )
        parts += (self._classes, self._more)
        fill(QVBoxLayout(self), header, *parts, spacing=4)
        self._unfinished = str(folders.settings().value(_UNFINISHED, "")).rsplit("\n", 1)
        self.formula.dropped.connect(self._drop_unfinished)

    def sync(self, scene: Scene) -> None:
        fit, function = scene.fit, scene.function
        is_fit = fit is not None
        self.source.offer(self._options(scene), self._source_of(scene))
        self._heading.setText("DATA" if is_fit else "FUNCTION")
        self._more.setVisible(is_fit)
        classes = fit.generator.class_count if fit and fit.generator else None
        self._classes.setVisible(bool(classes))
        self._classes.show_value(classes or 2)
        self._clear.setVisible(bool(fit and len(fit.data)))
        self._columns.setVisible(bool(scene.fit and was_imported(scene.fit.data)))
        self._gallery.setVisible(not is_fit)
        bowl = function.quadratic if function else None
        self.formula.setVisible(not is_fit)
        for place, dial in enumerate(self._shape):
            dial.setVisible(bool(bowl))
            dial.show_value(bowl[place] if bowl else 1)
        if fit:
            self._sync_fit(fit)
        elif function:
            self._sync_formula(function.formula)

    def present(self, frame: Frame) -> None:
        scene, facts = frame.scene, frame.results.facts
        if fit := scene.fit:
            parts = [counted(len(fit.data), "point"), counted(fit.data.width, "feature")]
            if many := fit.classifies and len(fit.data.classes) > 2:
                parts.append(f"{len(fit.data.classes)} classes")
            if facts and facts.separation and not (many and facts.separation == "none"):
                pinned = facts.separation == "none" and not fit.intercept
                parts.append(_SEPARATION[facts.separation] + " through the origin" * pinned)
            self._summary.setText(", ".join(parts))
            self._summary.setToolTip(plain_tip(fit.data.source))
        else:
            kind, name = self._source_of(scene)
            shaped = scene.function and scene.function.quadratic
            self._summary.setText(GALLERY[name].about if kind == "function" and not shaped else "")
        self._summary.setVisible(bool(self._summary.text()))

    def clear(self) -> None:
        if fit := self._document.scene.fit:
            empty = fit.data.without(range(len(fit.data))).replace(source="")
            self._document.edit("Clear points", lambda scene: edits.with_points(scene, empty))

    def _sync_fit(self, fit: Fit) -> None:
        self.formula.clear()
        self.error.hide()
        self._generated.setVisible(fit.generator is not None)
        if fit.generator:
            self._size.show_value(fit.generator.size)
            self._noise.show_value(fit.generator.noise)
        self._test.show_value(fit.test_fraction)
        self._resplit.setVisible(fit.test_fraction > 0)

    def _sync_formula(self, formula: str) -> None:
        """Text that is not a formula yet stays for as long as the formula that it grew from."""
        text = self._unfinished[1] if self._unfinished[:1] == [formula] else formula
        if text != self.formula.text():
            self.formula.setText(text)
            self.formula.setCursorPosition(0)
            self._check(text)

    def _keep_unfinished(self, texts: list[str]) -> None:
        if texts != self._unfinished:
            self._unfinished = texts
            folders.settings().setValue(_UNFINISHED, "\n".join(texts))

    def _drop_unfinished(self) -> None:
        self._keep_unfinished([])
        self.sync(self._document.scene)

    def _source_of(self, scene: Scene) -> Source:
        if function := scene.function:
            named = (name for name, entry in GALLERY.items() if entry.formula == function.formula)
            name = "quadratic" if function.quadratic else next(named, "")
            return ("function", name) if name else ("formula", "")
        fit = scene.fit
        assert fit
        if fit.generator:
            return "generator", fit.generator.name
        if self._named[0] is not fit.data:
            self._named = fit.data, edits.built_in_name(fit.data)
        return ("dataset", self._named[1]) if self._named[1] else ("own", "")

    def _options(self, scene: Scene) -> list[Option]:
        own = []
        if scene.fit and self._source_of(scene)[0] == "own":
            own.append(Option(("own", ""), _name_of(scene.fit.data)))
        for place, fit in enumerate(shelf := edits.shelf(scene)):
            text = f"Back to: {_name_of(fit.data)} ({len(fit.data):,})"
            own.append(Option(("shelved", str(place or "")), text))
        if shelf:
            own.append(Option(("forget", ""), "Forget the points set aside"))
        return [*own, *_STOCK_OPTIONS]

    def _choose(self, source: Source) -> None:
        if source[0] == "table":
            self.sync(self._document.scene)
            self.table_wanted.emit()
        elif source[0] == "forget":
            self._document.edit("Forget points", lambda scene: edits.with_shelf(scene, ()))
        else:
            self._keep_unfinished([])
            self._document.edit(
                "Change problem", lambda scene: with_source(scene, source), anew=True
            )
        if source[0] == "formula":
            self.formula.setFocus()
            self.formula.selectAll()

    def _check(self, text: str) -> bool:
        try:
            parse_formula(text)
        except InputError as error:
            place = error.column - 1 if isinstance(error, FormulaError) else len(text)
            self.error.setText(
                f"{text[max(place - 12, 0) : place]}▸{text[place : place + 12]}\n{error}"
            )
            self.error.show()
            return False
        self.error.hide()
        return True

    def _type(self, text: str) -> None:
        if self._check(text):
            self._keep_unfinished([])
            self._document.edit(
                "Type formula", lambda s: edits.with_formula(s, text), series=self.formula
            )
        elif function := self._document.scene.function:
            self._keep_unfinished([function.formula, text])

    def _resample(self) -> None:
        fit = self._document.scene.fit
        if fit and (recipe := fit.generator):
            self._document.edit("New sample", lambda s: _recipe("seed")(s, recipe.seed + 1))

    def _split_again(self) -> None:
        if fit := self._document.scene.fit:
            self._document.edit(
                "New split", lambda s: edits.with_problem(s, split_seed=fit.split_seed + 1)
            )


def with_source(scene: Scene, source: Source) -> Scene:
    kind, name = source
    if kind == "generator":
        return edits.with_recipe(
            scene, Recipe(name, size=40 if GENERATORS[name].degree == 1 else 100)
        )
    if kind == "dataset":
        entry = BUILTIN_DATASETS[name]
        return edits.with_data(scene, entry.load(), entry.task, intercept=True)
    if kind == "blank":
        _, width, task = _BLANKS[name]
        empty = Dataset([], [], ("x₁", "x₂") if width == 2 else ("x",))
        return edits.with_data(scene, empty, task, intercept=True)  # type: ignore[arg-type]
    if kind == "function":
        return edits.with_test_function(scene, name)
    if kind == "formula":
        return edits.with_formula(scene, "x^2 + 3y^2 + 2sin(2x)")
    return edits.with_shelved_points(scene, int(name or 0)) if kind == "shelved" else scene


def _name_of(data: Dataset) -> str:
    return data.source[:40] or "Placed points"


def _recipe(setting: str) -> Setter:
    return partial(put_in_recipe, setting)


def _bowl(place: int) -> Setter:
    return partial(put_in_bowl, place)


def _generators(task: str) -> list[Option]:
    return [
        Option(("generator", name), g.label) for name, g in GENERATORS.items() if g.task == task
    ]


_STOCK_OPTIONS = [
    Option(HEADING, "Your own"),
    *(Option(("blank", name), blank[0]) for name, blank in _BLANKS.items()),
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
