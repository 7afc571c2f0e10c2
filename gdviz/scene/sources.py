"""Where a scene's data or function comes from: the list at the top of the sidebar."""

from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.data.dataset import Dataset, Task
from gdviz.data.generators import GENERATORS, Recipe
from gdviz.objectives.gallery import GALLERY
from gdviz.scene import edits
from gdviz.scene.ridge import without_penalties
from gdviz.scene.scene import Scene

Source = tuple[str, str]  # its kind, and its name among those

BLANKS: dict[str, tuple[str, tuple[str, ...], Task]] = {
    "pairs": ("Blank: two features, two classes", ("x₁", "x₂"), "classification"),
    "line": ("Blank: one feature, two classes", ("x",), "classification"),
    "regression": ("Blank: regression", ("x",), "regression"),
}


def source_of(scene: Scene) -> Source:
    if function := scene.function:
        named = (name for name, entry in GALLERY.items() if entry.formula == function.formula)
        name = "quadratic" if function.quadratic else next(named, "")
        return ("function", name) if name else ("formula", "")
    assert scene.fit
    if recipe := scene.fit.generator:
        return "generator", recipe.name
    built_in = edits.built_in_name(scene.fit.data)
    return ("dataset", built_in) if built_in else ("own", "")


def with_source(scene: Scene, source: Source) -> Scene:
    """New data starts with no penalty, since a λ that suited the old data means nothing to it."""
    match source:
        case "generator", name:
            recipe = Recipe(name, size=40 if GENERATORS[name].degree == 1 else 100)
            return without_penalties(edits.with_recipe(scene, recipe))
        case "dataset", name:
            entry = BUILTIN_DATASETS[name]
            return _with_plain_fit(scene, entry.load(), entry.task)
        case "blank", name:
            _, features, task = BLANKS[name]
            scene = _with_plain_fit(scene, Dataset([], [], features), task)
            return edits.with_view(scene, playhead=scene.steps)  # so the fit follows each click
        case "function", name:
            return edits.with_test_function(scene, name)
        case "formula", _:
            return edits.with_formula(scene, "x^2 + 3y^2 + 2sin(2x)")
        case "shelved", place:
            return edits.with_shelved_points(scene, int(place or 0))
    return scene


def _with_plain_fit(scene: Scene, data: Dataset, task: Task) -> Scene:
    return without_penalties(edits.with_data(scene, data, task, intercept=True))
