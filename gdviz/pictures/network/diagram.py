"""The selected run's network at the playhead: its units, and its weights or their gradients."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array, Mask
from gdviz.common.text import counted, number
from gdviz.data.images import image_shape
from gdviz.live.moment import Moment, followed_row
from gdviz.objectives.fit import FitObjective
from gdviz.pictures.chart import Chart
from gdviz.pictures.diagram import Diagram, Sheet, shortened, text_width
from gdviz.pictures.examples import class_marker
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import sticks
from gdviz.pictures.network import tiles
from gdviz.pictures.network.layout import FOOTER, HEADER, Button, Layout
from gdviz.pictures.network.units import SIGNED, Units, input_names, unit_name
from gdviz.pictures.picture import Drawing, Page
from gdviz.pictures.shapes import Arrow, Line, Links, Marker, Markers, Message, Shape, Tiles, faded
from gdviz.scene.layout import shown_panes
from gdviz.theory.backpropagation import Backpropagation, Edge

_WIDEST = 7.0  # edge
_HALF_WIDE = 2.5  # the weight whose edge is half of that
_NAME_ROOM = 118
_LEAST_NAMED = 14  # pixels between units


class NetworkPicture(Diagram):
    pointed: Edge | Button | None = None  # what the pointer is on
    _moment: Moment | None = None

    def draw(self, frame: Frame, page: Page) -> Drawing:
        fit, sheet = frame.results.objective.fit, Sheet(page)
        if not fit or not (layout := self.layout(frame, page)):
            return Drawing(moving=[Message("Only a network has units to show")])
        # The next moment may be a frame late, and the last is better than a flicker.
        moment = self._moment = frame.moment or self._moment
        if moment and (not (old := moment.plan.objective.fit) or old.model != fit.model):
            moment = None
        row, w = followed_row(frame.view, fit), frame.gliding[frame.scene.selected]
        followed = None
        if row is not None:
            followed = Backpropagation(fit, frame.weights[frame.scene.selected], row)
        gradient = followed.gradient if followed else moment.gradient if moment else 0.0 * w
        shown = gradient if frame.view.network == "gradients" else w
        chosen = Edge.of(fit.model, frame.view.edge) if followed else None
        moving = [
            *_edges(sheet, layout, shown, chosen, relative=shown is gradient),
            *self._tiles(frame, sheet, layout, w, shown, row),
            sheet.outlines(np.vstack([c.boxes + 0.5 for c in layout.columns]), "muted", 0),
            *_idle(sheet, layout, moment.idle if moment else []),
            *self._marks(frame, sheet, layout, chosen),
            *(_numbers(frame, sheet, layout, followed) if followed else ()),
        ]
        note = self._pointed_note(frame, fit, gradient, followed) or _note(
            frame, page, layout, gradient, moment.idle if moment else [], row
        )
        note = shortened(note, 12, sheet.width - 4)
        moving.append(sheet.text(4, sheet.height - FOOTER / 2 + 2, note, "muted", align=0))
        key = layout, page, fit.train.data.classes, self._names(fit), fit.loss, fit.classifies
        names = self.layer("names", key, _names(sheet, layout, fit, page.interactive))
        return Drawing(still=[names], moving=moving)

    def layout(self, frame: Frame, page: Page) -> Layout | None:
        fit, sheet = frame.results.objective.fit, Sheet(page)
        if not fit:
            return None
        image = image_shape(fit.train.data.features) if fit.train.degree == 1 else None
        if fit.model.linear and not image:
            return None
        classes = fit.train.data.classes if fit.loss.multiclass else ()
        room = min(_NAME_ROOM, sheet.width / 6)
        left = 0 if image else min(max(text_width(name, 13) for name in self._names(fit)), room)
        right = min(max((text_width(name, 12) + 20 for name in classes), default=0), room)
        margins, large = (left + 10, right + 10), not (fit.classifies or image)
        new = Layout(fit.model, (sheet.width, sheet.height), margins, image, large)
        return self.kept("layout", new, lambda: new)

    def _names(self, fit: FitObjective) -> tuple[str, ...]:
        key = fit.train.data.features, fit.train.degree
        return self.kept("inputs", key, lambda: input_names(fit))

    def _tiles(
        self, frame: Frame, sheet: Sheet, layout: Layout, w: Array, shown: Array, row: int | None
    ) -> Iterator[Shape]:
        problem, fit, view = frame.scene.fit, frame.results.objective.fit, frame.view
        assert problem and fit
        if layout.image:
            first = fit.model.layers(shown)[0][:, fit.model.bias :]
            yield from tiles.images(sheet, layout, fit, w, first, row)
            return
        chart = self.kept("chart", (problem, view.features), lambda: Chart(problem, view.features))
        framing = frame.results.request.data_framing, chart.columns, chart.titles
        fitted = self.kept("window", framing, chart.fitted_window)
        window = view.data_x or fitted[0], view.data_y or fitted[1]
        side = max(column.side for column in layout.columns[1:])
        affordable = (60_000 / sum(fit.model.widths)) ** 0.5
        nodes = int(np.clip(min(0.7 * side, affordable), 8, 48)) if chart.is_pair else 61
        units = self.kept("units", (chart, window, nodes), lambda: Units(chart, fit, window, nodes))
        if not chart.is_pair:
            yield from tiles.curves(sheet, layout, units, w, frame.color)
            return
        yield from tiles.fields(sheet, layout, units, w)
        if row is not None:
            boxes = np.vstack([column.boxes for column in layout.columns])
            dots = tiles.places(boxes, chart.data.x[row, chart.columns], window)
            yield Markers(sheet.at(dots), Marker("circle", 5.5, "ink", "card", 1.0))

    def _marks(
        self, frame: Frame, sheet: Sheet, layout: Layout, chosen: Edge | None
    ) -> Iterator[Shape]:
        """On the chosen weight, and on what the pointer is over."""
        pointed, widths = self.pointed, layout.model.widths
        if isinstance(pointed, Button):
            ring = Marker("circle", 20, faded("accent", 0.2))
            yield Markers(sheet.at((pointed.x, HEADER / 2 - 2)), ring)
            pointed = None
        if frame.unit and frame.unit[0] == 0 and frame.unit[1] < len(layout.columns[0].boxes):
            yield sheet.outlines(layout.columns[0].boxes[frame.unit[1]], "accent", 2.5)
        for edge, color in ((chosen, "ink"), (pointed, "accent")):
            if not edge or edge.layer >= len(widths) or edge.unit >= widths[edge.layer]:
                continue
            if (box := layout.box_of(edge)) is not None:
                yield sheet.outlines(box, color, 2.2)
            elif edge.source is not None and edge.source < widths[edge.layer - 1]:
                at = [edge.unit * widths[edge.layer - 1] + edge.source]
                starts, ends = (sheet.at(points[at]) for points in layout.curves[edge.layer])
                yield Links(starts, ends, np.array([3.0]), color)

    def _pointed_note(
        self, frame: Frame, fit: FitObjective, gradient: Array, followed: Backpropagation | None
    ) -> str:
        edge = self.pointed
        if isinstance(edge, Button):
            what = "a layer" if edge.layer is None else f"a unit {'to' if edge.more > 0 else 'of'}"
            where = "" if edge.layer is None else f" layer {edge.layer}"
            return f"{'Add' if edge.more > 0 else 'Remove'} {what}{where}"
        if not edge or edge.layer > len(fit.model.layout):
            return ""
        if (j := edge.place(fit.model)) >= fit.dimension:
            return ""
        name, w = fit.names[j], frame.weights[frame.scene.selected]
        slope = f"∂{'ℓ' if followed else frame.view.letter}/∂{name} = {number(gradient[j], 4)}"
        return f"{name} ({fit.roles[j]}) = {number(w[j], 4)}     {slope}"


def _edges(
    sheet: Sheet, layout: Layout, shown: Array, chosen: Edge | None, *, relative: bool
) -> Iterator[Shape]:
    """A weight's width never changes its meaning. Gradients are `relative` to the largest."""
    model = layout.model
    layers = [np.nan_to_num(layer[:, model.bias :]) for layer in model.layers(shown)]
    largest = max(np.abs(layer).max() for layer in layers) or 1.0
    for layer, (starts, ends) in layout.curves.items():
        values = layers[layer - 1].ravel()
        sizes = np.abs(values)
        sizes = np.sqrt(sizes / largest) if relative else sizes / (sizes + _HALF_WIDE)
        widths = np.maximum(_WIDEST * sizes * min(1.0, 9 / len(values) ** 0.5), 0.3)
        onward = np.ones(layers[layer - 1].shape, dtype=bool)  # on the chain rule's way
        if chosen and layer <= chosen.layer + 1:
            onward[:] = False
            onward[:, chosen.unit if layer > chosen.layer else slice(0)] = True
        for some, opacity in ((~onward.ravel(), 0.25), (onward.ravel(), 0.72)):
            for color, sign in (("muted", 0), ("minus", -1), ("plus", 1)):
                if (these := some & (np.sign(values) == sign)).any():
                    pair = sheet.at(starts[these]), sheet.at(ends[these])
                    yield Links(*pair, widths[these], faded(color, opacity))
    for layer, box in layout.matrices.items():
        values = layers[layer - 1]
        shades = (1 + values / largest) / 2 if relative else tiles.signed(values)
        yield Tiles(shades[None], sheet.boxes(box), (SIGNED,), smooth=False)
        yield sheet.outlines(box + 0.5, "line", 0)


def _idle(sheet: Sheet, layout: Layout, idle: list[Mask]) -> Iterator[Shape]:
    """A cross on a dead unit, and a stroke through a saturated one."""
    for column, layer in zip(layout.columns[1:], idle, strict=False):
        if len(boxes := column.boxes[layer]):
            strokes = [[0, 3, 2, 1]] + [[0, 1, 2, 3]] * layout.model.activation.rectifies
            ends = sheet.boxes(boxes[:, strokes])
            yield Line(sticks(ends[:, :2], ends[:, 2:]), "error", 1.5)
            yield sheet.outlines(boxes, "error", 1.5)


def _numbers(
    frame: Frame, sheet: Sheet, layout: Layout, followed: Backpropagation
) -> Iterator[Shape]:
    """The example's value after each unit, or going back its δ before each."""
    back, last = frame.view.network == "gradients", len(layout.columns) - 1
    taken: list[tuple[float, float]] = []  # the right end and the row of each number so far
    for layer, column in enumerate(layout.columns):
        tight = layer and column.left - layout.columns[layer - 1].right < 56
        before = back or layer == last
        covers = (layer if before else layer + 1) in layout.matrices
        if tight or covers or not column.in_file or (not layer and (back or layout.image)):
            continue
        size = min(max(column.side / 5, 12), 18)
        values = (followed.deltas if back else followed.values)[layer]
        for y, value in zip(column.rows, values, strict=True):
            text = number(value, 2 if back else 3)
            reach = text_width(text, size) / 2 + 3
            x = column.left - reach - 2 if before else column.right + reach + 2
            rows = [row for right, row in taken if right > x - reach and layer == last]
            y = next((row + 1.5 * size for row in rows if abs(row - y) < 1.5 * size), y)
            taken += [(x + reach, y)] * (layer < last)
            yield sheet.filled([x - reach, y - 0.7 * size, x + reach, y + 0.7 * size], "tint")
            yield sheet.text(x, y, text, size=size)


def _names(sheet: Sheet, layout: Layout, fit: FitObjective, buttons: bool) -> Iterator[Shape]:
    y, inputs, outputs = HEADER / 2 - 2, layout.columns[0], layout.columns[-1]
    for heading in layout.headings:
        yield sheet.text(heading.x, y, heading.text, "muted")
        for button in heading.buttons if buttons else ():
            yield sheet.text(button.x, y, "+" if button.more > 0 else "−", "accent", 15)
    if layout.headings:
        title = "softmax" if fit.loss.multiclass else "score" if fit.classifies else "sum"
        x = min((outputs.left + outputs.right) / 2, sheet.width - text_width(title, 12) / 2)
        taken = layout.headings[-1].x + text_width(layout.headings[-1].text, 12) / 2 + 20
        if x - text_width(title, 12) / 2 > taken:
            yield sheet.text(x, y, title, "muted")
    if layout.image:
        middle = inputs.rows[0]
        ends = sheet.at([(inputs.right + 6, middle), (layout.columns[1].left - 6, middle)])
        yield Arrow(ends[0], ends[1], "muted")
    elif inputs.in_file:
        for row, name in zip(inputs.rows, input_names(fit), strict=True):
            text = shortened(name, 13, layout.margins[0] - 9)
            yield sheet.text(inputs.left - 7, row, text, size=13, align=1)
    for box in layout.matrices.values():
        if box[2] - box[0] > 36:
            yield sheet.text((box[0] + box[2]) / 2, box[3] + 10, "weights", "muted", 11)
    for k, name in enumerate(fit.train.data.classes if fit.loss.multiclass else ()):
        left, top, right, bottom = outputs.boxes[k]
        if outputs.in_file:
            yield Markers(sheet.at((right + 12, (top + bottom) / 2)), class_marker(k, 10))
            text = shortened(name, 12, layout.margins[1] - 24)
            yield sheet.text(right + 22, (top + bottom) / 2, text, align=0)
        elif outputs.side > 2 * _LEAST_NAMED:
            yield sheet.text((left + right) / 2, bottom + 10, shortened(name, 12, outputs.side))


def _note(
    frame: Frame, page: Page, layout: Layout, gradient: Array, idle: list[Mask], row: int | None
) -> str:
    fit, back = frame.results.objective.fit, frame.view.network == "gradients"
    if frame.unit and fit and not layout.image and frame.unit[0] == 0:
        return f"The input {unit_name(fit, 0, min(frame.unit[1], fit.model.widths[0] - 1))}"
    if row is not None:
        what = "δ = ∂ℓ/∂z at each unit" if back else "what each unit puts out"
        return f"Point {row + 1}: {what}." + " Click an edge." * page.interactive
    if count := sum(int(layer.sum()) for layer in idle):
        if layout.model.activation.rectifies:
            return f"{counted(count, 'dead unit')} (crossed): off at every training point"
        return f"{counted(count, 'saturated unit')} (struck out): flat at every training point"
    if back:
        largest = np.abs(gradient[~layout.model.biases]).max()
        return f"Green is positive and purple negative. The largest is ±{number(largest, 2)}."
    if layout.image and layout.model.linear:
        return "The weights, as images. Green pixels raise the score, and purple ones lower it."
    if layout.image:
        return "Layer 1 shows its weights. Later units show the pixels that go with a high output."
    if page.interactive and "data" in shown_panes(frame.scene):
        return "Point at a unit to see it large. Click a point to follow it forward and back."
    return "Green is positive and purple negative. A wider edge is a larger weight."
