"""Adding and removing a class. A third class needs softmax, and two go back to logistic."""

from itertools import count

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.limits import MAX_CLASSES
from gdviz.data.dataset import SIGNS, Dataset
from gdviz.data.generators import usual_loss
from gdviz.scene.edits import with_points, with_problem, with_view
from gdviz.scene.scene import Scene


def with_added_class(scene: Scene) -> Scene:
    """One more class, with no points yet."""
    data = _labelled(scene)
    if len(data.classes) == MAX_CLASSES:
        raise InputError(f"there are at most {MAX_CLASSES} classes")
    names = _numerals(2) if data.classes == SIGNS else data.classes
    name = next(str(k) for k in count(len(names)) if str(k) not in names)
    return _with_classes(scene, data.replace(y=data.labels, classes=(*names, name)))


def without_class(scene: Scene, label: int) -> Scene:
    """Without the class at this place in `classes`, and without its points."""
    data = _labelled(scene)
    if len(data.classes) == 2:
        raise InputError("classification needs at least two classes")
    names = data.classes[:label] + data.classes[label + 1 :]
    if data.classes == _numerals(len(data.classes)):
        names = SIGNS if len(names) == 2 else _numerals(len(names))
    data = data.without(data.labels == label)
    labels = data.labels - (data.labels > label)
    y = 2 * labels - 1 if len(names) == 2 else labels
    return _with_classes(with_view(scene, example=None), data.replace(y=y, classes=names))


def without_points(scene: Scene, rows: np.ndarray) -> Scene:
    """Among three classes or more, the last goes with its last point."""
    assert scene.fit
    old, data = scene.fit.data, scene.fit.data.without(rows)
    scene, last = with_view(with_points(scene, data), example=None), len(data.classes) - 1
    emptied = last > 1 and last in old.labels and last not in data.labels
    return without_class(scene, last) if emptied else scene


def _labelled(scene: Scene) -> Dataset:
    if not scene.fit or not scene.fit.classifies:
        raise InputError("only labelled points have classes")
    return scene.fit.data


def _numerals(classes: int) -> tuple[str, ...]:
    return tuple(map(str, range(classes)))


def _with_classes(scene: Scene, data: Dataset) -> Scene:
    loss = usual_loss("classification", len(data.classes))
    return with_problem(scene, data=data, generator=None, loss=loss)
