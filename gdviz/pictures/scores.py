"""How well the selected run predicts at the playhead, on the training rows and the test rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdviz.common.text import number
from gdviz.engine.scores import ClassScores, RegressionScores, Scores
from gdviz.pictures.diagram import Diagram, Sheet, text_width
from gdviz.pictures.examples import class_marker
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Drawing, Page
from gdviz.pictures.shapes import Markers, Message, Shape, Tint

_LEAST_CELL = 12  # that has room for its count
_LEAST_SEEN = 6
_LEAST_TYPE = 9


class ScoresPicture(Diagram):
    _scores: tuple[object, Scores | None] = None, None

    def draw(self, frame: Frame, page: Page) -> Drawing:
        fit, sheet = frame.results.objective.fit, Sheet(page)
        if not fit or not fit.examples:
            return Drawing(moving=[Message("Scores appear once there are points")])
        # The next moment may be a frame late, and the last is better than a flicker.
        kind = fit.classifies, fit.train.data.classes
        if frame.moment and frame.moment.scores:
            self._scores = kind, frame.moment.scores
        if self._scores[0] != kind or not (scores := self._scores[1]):
            return Drawing(moving=[Message("Working it out…")])
        parts = (
            {"training": scores.train, "test": scores.test} if scores.test else {"": scores.train}
        )
        width, shapes = sheet.width / len(parts), list[Shape]()
        for place, (name, part) in enumerate(parts.items()):
            if isinstance(part, ClassScores):
                shapes += _of_classes(sheet, place * width, width, name, part, kind[1])
            else:
                shapes += _of_values(sheet, place * width, width, name, part)
        return Drawing(moving=shapes)


def percent(share: float) -> str:
    """It reads 100% only when all are right."""
    return "100%" if share == 1 else f"{min(100 * share, 99.9):.1f}%"


def _of_values(
    sheet: Sheet, left: float, width: float, name: str, scores: RegressionScores
) -> Iterator[Shape]:
    r2 = "undefined" if scores.r2 is None else number(scores.r2, 3 if scores.r2 < 0.9995 else 6)
    size = float(np.clip(min(width / 11, sheet.height / 3.6), 12, 54))
    y, small = sheet.height / 2, max(12, 0.42 * size)
    yield sheet.text(left + width / 2, y - 0.7 * size - small, name, "muted", small, bold=True)
    for share, label, text in ((0.26, "R²", r2), (0.74, "RMSE", number(scores.rmse))):
        fitted = min(size, 0.46 * width / text_width(text, 1))
        yield sheet.text(left + share * width, y, text, size=fitted, bold=True)
        yield sheet.text(left + share * width, y + 0.6 * size + 0.7 * small, label, "muted", small)


def _of_classes(
    sheet: Sheet, left: float, width: float, name: str, scores: ClassScores, classes: Sequence[str]
) -> Iterator[Shape]:
    """The confusion matrix, with the accuracy beside it or, where that is too wide, under it."""
    count, right = len(classes), f"right in {name}" if name else "right"
    zoom = float(np.clip(min(sheet.height / 170, width / 300), 1, 2))
    beside = width > 190 + 14 * count
    if not beside and (sheet.height - 40) / count < _LEAST_SEEN:  # the number matters most
        size = min(26, sheet.height / 2.4, width / 4.2)
        middle, y = left + width / 2, sheet.height / 2
        yield sheet.text(middle, y - 0.3 * size, percent(scores.accuracy), size=size, bold=True)
        yield sheet.text(middle, y + 0.3 * size + 8, right, "muted")
        return
    margin = (50 if beside else 22) * zoom
    top = (32 if sheet.height > 54 + 13 * count else 16) * zoom
    size = 26 * zoom if beside else 15
    right_margin, foot = (4.2 * size, 2) if beside else (6, 24)
    room = width - margin - right_margin, sheet.height - top - foot
    down = max(min(room[1] / count, 28 * zoom, room[0] / count), 1)
    across = max(min(room[0] / count, 1.7 * down, 48 * zoom), 1)
    x = left + margin + (room[0] - across * count) / 2
    y = top + (room[1] - down * count) / 2
    if beside:
        at = (x + across * count + left + width) / 2, y + down * count / 2
        yield sheet.text(at[0], at[1] - 0.3 * size, percent(scores.accuracy), size=size, bold=True)
        yield sheet.text(at[0], at[1] + 0.6 * size, right, "muted", 12 * zoom)
        yield sheet.text(x - 24 * zoom, at[1], "true", "muted", 11 * zoom, align=1)
    else:
        text = f"{percent(scores.accuracy)} {right}"
        at = left + width / 2, y + down * count + 13
        yield sheet.text(*at, text, size=min(size, (width - 4) / text_width(text, 1)), bold=True)
    if top > 20:
        yield sheet.text(x + across * count / 2, y - 25 * zoom, "predicted", "muted", 11 * zoom)
    for k, label in enumerate(classes):
        ends = (x + (k + 0.5) * across, y - 9 * zoom), (x - 11 * zoom, y + (k + 0.5) * down)
        if count <= 5 or len(label) > 2:
            yield Markers(sheet.at(ends), class_marker(k, min(10 * zoom, 0.8 * down)))
        elif down >= _LEAST_TYPE:
            yield from (sheet.text(*end, label, "muted", min(12 * zoom, down)) for end in ends)
    yield from _cells(sheet, scores, (x, y), (across, down))


def _cells(
    sheet: Sheet, scores: ClassScores, corner: tuple[float, float], cell: tuple[float, float]
) -> Iterator[Shape]:
    """A cell is as strong as its share of its row. Mistakes are red."""
    counts, gap = scores.confusion, min(2.0, cell[1] / 10)
    rows, columns = np.indices(counts.shape)
    corners = corner + np.dstack([columns, rows]) * cell
    boxes = np.dstack([corners, corners + cell - gap])
    levels = np.ceil(4 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    levels[rows != columns] *= -1
    for level in np.unique(levels).tolist():
        tint = Tint("card", "accent" if level > 0 else "error", 0.08 + 0.06 * abs(level))
        yield sheet.filled(boxes[levels == level], tint if level else "window")
    size = min(0.62 * cell[1] + 2, (cell[0] - 3) / text_width(str(counts.max()), 1), 24)
    if cell[1] >= _LEAST_CELL and size >= _LEAST_TYPE - 1:
        for (row, column), count in np.ndenumerate(counts):
            if count or len(counts) <= 5:
                x, y = corners[row, column] + (np.array(cell) - gap) / 2
                yield sheet.text(x, y, str(count), "ink" if count else "muted", size)
