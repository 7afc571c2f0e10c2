"""What each view of a scene shows in one frame, as plain data for the player."""

from functools import lru_cache
from typing import Any

from gdviz.files.web.gestures import run_choices
from gdviz.files.web.pool import UNITS, Pool
from gdviz.files.web.text import maths_html
from gdviz.live.moment import shown_explanation
from gdviz.pictures.choice import EXPLANATIONS, PICTURES, shown_in
from gdviz.pictures.diagram import Diagram
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Axes, Page, Picture
from gdviz.pictures.tables import Table, coefficient_table, curvature_table, example_table
from gdviz.pictures.ticks import Ticks, ticks
from gdviz.pictures.update import Piece, brief
from gdviz.scene import layout
from gdviz.scene.objective_latex import objective_latex
from gdviz.scene.scene import Scene
from gdviz.scene.view import Pane

_WIDTH, _HEIGHT, _ALONE = 1144, 580, 860  # of a figure on a desktop, in pixels
_AROUND = 80, 92  # a plot: its axes, its title and the gap to the next
_DIAGRAM = 480  # the widest that a diagram is laid out, so that a phone need shrink it little
_MOST_ROWS = 30


def panes_of(scene: Scene, pool: Pool) -> "dict[str, _Drawn | _Written]":
    places, panes = layout.places(scene, staged=True), dict[str, _Drawn | _Written]()
    if len(places) == 4 and scene.view.large not in places:  # an article is tall, unlike a stage
        places = layout.places(scene)
    for name, place in places.items():
        picture, title = _chosen(scene, name)
        description = {"name": name, "title": title, "place": place}
        width = (_ALONE if len(places) == 1 else _WIDTH) * place.width - _AROUND[0]
        height = _HEIGHT * (1.2 if len(places) > 3 else 1) * place.height - _AROUND[1]
        size = round(width), round(min(max(height, width / 2.6), width / 1.1))
        if picture and issubclass(picture, Diagram) and width > _DIAGRAM:
            size = _DIAGRAM, round(_DIAGRAM * max(size[1] / (width + _AROUND[0]), 0.64))
        panes[name] = (
            _Drawn(picture(), description, size, pool) if picture else _Written(description, pool)
        )
    return panes


def _chosen(scene: Scene, pane: Pane) -> tuple[type[Picture] | None, str]:
    """Its picture, unless it is words, and its title."""
    shown = shown_in(scene, pane)
    if pane != "explain":
        return PICTURES[shown]
    title = EXPLANATIONS[shown_explanation(scene.view, scene.problem.objective())]
    if len(scene.runs) > 1 and not run_choices(scene):
        title += f": {scene.runs[scene.selected].name}"
    return PICTURES[shown][0] if shown in PICTURES else None, title


class _Drawn:
    def __init__(
        self, picture: Picture, description: dict[str, Any], size: tuple[int, int], pool: Pool
    ) -> None:
        self._picture, self._size, self._pool = picture, size, pool
        self.description: dict[str, Any] = description | {"size": size, "margin": 0}

    def at(self, frame: Frame) -> list[Any]:
        pool, axes = self._pool, self._picture.axes(frame, self._size[0] / self._size[1])
        page = Page(axes.window, self._size, density=2.0)
        drawing = self._picture.draw(frame, page)
        longest = max(map(len, axes.margin_texts), default=0)
        self.description["margin"] = max(self.description["margin"], min(14 + 7 * longest, 150))
        self.description["rigid"] = axes.bare or not (longest or axes.whole_x)
        return [
            pool.ref(_plain_axes(axes, self._size)),
            pool.shapes(drawing.under, page),
            [pool.lasting(layer, page) for layer in drawing.still],
            [(pool.lasting(trail, page), int(step)) for trail, step in drawing.trails],
            pool.shapes(drawing.moving, page),
        ]


def _plain_axes(axes: Axes, size: tuple[int, int]) -> dict[str, Any]:
    def placed(marks: Ticks, start: float, end: float) -> list[tuple[int, str]]:
        pairs = zip(*marks, strict=True)
        return [(round(UNITS * (value - start) / (end - start)), text) for value, text in pairs]

    (left, right), (bottom, top) = axes.window
    if axes.bare:
        return {"window": axes.window, "bare": True}
    across = ticks(left, right, size[0], across=True, log=axes.log_x, whole=axes.whole_x)
    return {
        "window": axes.window,
        "x": placed(across, left, right),
        "y": placed(ticks(bottom, top, size[1], log=axes.log_y), top, bottom),
        "x_title": axes.x_title,
        "y_title": axes.y_title,
    }


class _Written:
    """The step's rule and terms, or a table."""

    def __init__(self, description: dict[str, Any], pool: Pool) -> None:
        self.description, self._pool = description, pool

    def at(self, frame: Frame) -> list[Any]:
        moment, results, view = frame.moment, frame.results, frame.view
        shown = shown_explanation(view, results.objective)
        rules, lines, rows = "", [], []
        if shown == "coefficients":
            rows = _rows(coefficient_table(frame))
        elif shown == "curvature":
            rows = _rows(curvature_table(results.curvature))
        elif moment and moment.contributions:
            rows = _rows(example_table(moment.contributions))
        elif moment and moment.record:
            step = brief(moment, frame.color, view.letter, reveals=frame.reveals)
            objective = Piece(objective_latex(frame.scene), "muted")
            rules = "".join(_rule(tuple(rule)) for rule in ([objective], *step.rules))
            if layout.explains_briefly(frame.scene):
                rows = [[row.color, row.name, row.value] for row in step.rows]
            else:
                lines = [line.text(reveals=frame.reveals) for line in moment.lines if line.name]
        return [self._pool.ref(part) for part in (rules, lines, rows)]


@lru_cache(maxsize=64)
def _rule(pieces: tuple[Piece, ...]) -> str:
    # An empty group makes a leading sign an operator, with its usual space after it.
    terms = ((maths_html("{} " * (latex[0] in "+-") + latex), color) for latex, color in pieces)
    spans = (f'<span style="color:var(--{color})">{html}</span>' for html, color in terms)
    return f"<div>{' '.join(spans)}</div>"


def _rows(table: Table) -> list[list[str]]:
    """Each starts with the role of its colour."""
    columns, shown = range(len(table.headings)), range(min(table.rows, _MOST_ROWS))
    rows = [["muted", *table.headings]] if any(table.headings) else []
    rows += [["ink", *(table.cell(row, column) for column in columns)] for row in shown]
    return rows + [["muted", f"and {table.rows - _MOST_ROWS:,} more"]] * (table.rows > _MOST_ROWS)
