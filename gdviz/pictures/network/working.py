"""One example's way forward through the model and back to a weight, with its numbers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gdviz.common.text import counted, number
from gdviz.live.moment import followed_row
from gdviz.objectives.fit import FitObjective
from gdviz.pictures.diagram import Diagram, Sheet, text_width
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Drawing, Page
from gdviz.pictures.shapes import Color, Message, Shape
from gdviz.theory.backpropagation import Backpropagation, Edge, Sum
from gdviz.theory.evidence import apart

_PITCH = 1.42
_LARGEST, _LEGIBLE, _SMALLEST = 22, 12, 9
_TWO_COLUMNS = 760
_BREAKS = re.compile(r" (?=[=+−] )|(?<=[;,:.]) ")
# What is left out as the room shrinks: other units' sums, the sums forward, then the sums back.
EVERY_SUM, KEY_SUMS, SUMS_BACK = 3, 2, 1


class Row(NamedTuple):
    text: str
    color: Color = "ink"
    bold: bool = False
    indent: float = 0.0


class WorkingPicture(Diagram):
    _fitted: tuple[object, int, int] = None, 0, 0  # what for, the detail, and the size

    def draw(self, frame: Frame, page: Page) -> Drawing:
        fit = frame.results.objective.fit
        if not fit or (row := followed_row(frame.view, fit)) is None:
            return Drawing(moving=[Message("Click a point to follow it")])
        step = frame.steps[frame.scene.selected]
        key = frame.results.selected.plan, step, frame.moment, frame.view, frame.reveals, page
        return Drawing(moving=self.layer("rows", key, self._rows(frame, Sheet(page), fit, row)))

    def _rows(self, frame: Frame, sheet: Sheet, fit: FitObjective, row: int) -> Iterator[Shape]:
        """The most detail, then the largest type. Both only ever fall, or it would jitter."""
        working, two = Working(frame, fit, row), sheet.width > _TWO_COLUMNS
        key = fit.model, fit.loss, working.edge, sheet.width, sheet.height
        detail, size = self._fitted[1:] if self._fitted[0] == key else (EVERY_SUM, _LARGEST)
        if working.count * _PITCH * _LEGIBLE > (1 + two) * sheet.height:
            detail = min(detail, KEY_SUMS)
        width = sheet.width / (1 + two) - 12 * two
        while True:
            forward, back = (_wrapped(rows, size, width) for rows in working.rows(detail))
            columns = [forward, back] if two else [forward + back]
            fits = max(map(len, columns)) * _PITCH * size <= sheet.height
            if fits or (size <= _SMALLEST and not detail):
                break
            size -= 1
            if size < _LEGIBLE and detail:
                detail, size = detail - 1, _LARGEST
        self._fitted = key, detail, size
        for place, rows in enumerate(columns):
            for line, (text, color, bold, indent) in enumerate(rows):
                x, y = place * (width + 24) + indent, (line + 0.5) * _PITCH * size
                yield sheet.text(x, y, text, color, size, 0, bold)


class Working:
    def __init__(self, frame: Frame, fit: FitObjective, row: int) -> None:
        self._frame, self._fit, self._row = frame, fit, row
        self.edge = Edge.of(fit.model, frame.view.edge)
        example = Backpropagation(fit, frame.weights[frame.scene.selected], row)
        self._forward, self._back = list(example.forward(self.edge)), list(example.back(self.edge))
        self.count = sum(bool(line.expression) for line in self._forward + self._back)

    def rows(self, detail: int) -> tuple[list[Row], list[Row]]:
        """Forward, and back."""
        fit, data, j = self._fit, self._fit.train.data, self.edge.place(self._fit.model)
        y = data.y[self._row]
        label = f"class {data.classes[int(y)]}" if fit.loss.multiclass else f"y = {number(y, 4)}"
        first, *forward = self._forward
        scaled = ", standardised" * fit.train.standardize
        ahead = f"Forward from point {self._row + 1}: x = {first.result}{scaled}, {label}"
        *back, last = self._back
        return [Row(ahead, "accent"), *_rows(forward, detail, KEY_SUMS)], [
            Row(f"Back to {fit.names[j]} ({fit.roles[j]})", "accent"),
            *_rows(back, detail, SUMS_BACK),
            Row(_written(last), bold=True),
            *self._step(j),
        ]

    def _step(self, j: int) -> Iterator[Row]:
        """What all the examples together make of that weight."""
        frame, fit, moment = self._frame, self._fit, self._frame.moment
        if not moment or moment.r != frame.steps[frame.scene.selected] or not moment.record:
            return
        name, points = fit.names[j], counted(fit.examples, "point")
        text = "It is held out. " * bool(fit.train.held_out[self._row])
        text += f"{'Mean' if fit.mean else 'Sum'} of {points}{', with L2' * bool(fit.l2)}: "
        text += number(moment.gradient[j], 4)
        if frame.reveals and not moment.is_last:
            before, after = apart(moment.w[j], moment.record.quantities["w_next"][j], 4)
            text += f". Next, {name}: {before} → {after}"
        yield Row(text, "muted")


def _written(line: Sum) -> str:
    return " = ".join(filter(None, (line.name, line.rule, line.numbers, line.result)))


def _rows(sums: Sequence[Sum], detail: int, worked_from: int) -> list[Row]:
    if detail == EVERY_SUM:
        return [Row(_written(line)) for line in sums if line.expression]
    if detail >= worked_from:
        return [Row(_written(line)) for line in sums if line.key]
    results = (f"{line.name} = {line.result}" for line in sums if line.key and line.expression)
    return [Row(";  ".join(results))]


def _wrapped(rows: Sequence[Row], size: float, width: float) -> list[Row]:
    wrapped = []
    for row in rows:
        first, *pieces = _BREAKS.split(row.text)
        wrapped.append(row._replace(text=first))
        wide = 1.12 * size if row.bold else size
        used = text_width(first, wide)
        for piece in pieces:
            more = text_width(f" {piece}", wide)
            if used + more <= width:
                wrapped[-1] = wrapped[-1]._replace(text=f"{wrapped[-1].text} {piece}")
            else:
                used = 1.5 * size
                wrapped.append(row._replace(text=piece, indent=used))
            used += more
    return wrapped
