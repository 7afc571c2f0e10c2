"""A scene's script as a Jupyter notebook, with its notes and a plot, or as an exercise."""

import ast
import base64
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gdviz.common.arrays import Array, blocks
from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import OverLimit
from gdviz.engine.goal import goal_sentence
from gdviz.engine.plane import weight_plane
from gdviz.files.atomic import replacing
from gdviz.files.script.listing import literal
from gdviz.files.script.page import MOST_INLINE_CELLS, Script, script
from gdviz.live.framing import around_runs
from gdviz.scene.notes import MARK, Maths, split_maths, title_pieces
from gdviz.scene.objective_latex import objective_latex
from gdviz.scene.scene import Scene

Cell = dict[str, Any]

MOST_CELLS = 4_000_000  # of data: about 40 MB of notebook
_MOST_CHECKED = 10  # steps; a chaotic run soon magnifies the rounding of a right answer
_MOST_MAPPED = 20_000  # examples
_BLANK = "your_update"
_CODE_OR_MARKUP = re.compile(r"((`+)[^`].*?(?<!`)\2(?!`))|\\[^$]|(<|(?<=!)\[|\\?\$)", re.DOTALL)

_UNPACK = """\
# The table, packed so that this notebook needs no other file.
import base64
import zlib

packed = "{packed}"
data = np.frombuffer(zlib.decompress(base64.b64decode(packed)), "<f8").reshape{shape}"""

_UNWRITTEN = f"""\
def {_BLANK}():
    raise NotImplementedError("Write the update in place of {_BLANK}(), and run from there on.")"""

_CHECK = """\
true_iterates = np.array([
{rows}
])
for r, (yours, true) in enumerate(zip(traces[{name!r}], true_iterates)):
    right = np.allclose(yours, true, rtol=1e-7, atol=1e-9 * np.abs(true).max())
    assert right, f"After step {{r}} your w is {{yours}}, and it should be {{true}}."
print(f"Right: your update gives the true iterates up to step {{r}}.")"""

_GOAL = """\
for name, path in traces.items():
    met = next((r for r, w in enumerate(path) if measure(w) {side} {value!r}), None)
    print(name, "does not meet the goal." if met is None else f"meets the goal at step {{met}}.")"""

_ONE_PLOT = 'figure, curves = plt.subplots(figsize=(6, 4), layout="constrained")'
_TWO_PLOTS = 'figure, (surface, curves) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")'

_MAP = """\
across, up = np.linspace({x[0]:.6g}, {x[1]:.6g}, 50), np.linspace({y[0]:.6g}, {y[1]:.6g}, 50)
heights = [[objective(np.array([a, b])) for a in across] for b in up]
surface.contour(across, up, heights, 20, colors="0.7", linewidths=0.8, zorder=0)
for path in traces.values():
    surface.plot(*path.T, ".-")
surface.set(xlim=across[[0, -1]], ylim=up[[0, -1]], xlabel={names[0]!r}, ylabel={names[1]!r})"""

_CURVES = """\
for path in traces.values():
    steps = np.unique(np.linspace(0, len(path) - 1, 500).astype(int))
    curves.plot(steps, [objective(w) for w in path[steps]])
curves.legend(curves.lines, [name.replace("$", r"\\$") for name in traces])
curves.set(xlabel="step", ylabel="loss", yscale="{scale}")
plt.show()"""


def write_notebook(path: Path, scene: Scene, *, exercise: bool = False) -> None:
    """In an `exercise`, the selected run's update is left for the reader to write."""
    if scene.fit and (count := scene.fit.data.x.size + len(scene.fit.data)) > MOST_CELLS:
        raise OverLimit(
            f"a notebook holds at most {MOST_CELLS:,} numbers of data, and this has {count:,}; "
            "use fewer rows, or export a script"
        )
    cells = [cell | {"id": f"cell-{n}"} for n, cell in enumerate(_cells(scene, exercise), 1)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(notebook, indent=1) + "\n", encoding="ascii")
        checkpoint()


def _cells(scene: Scene, exercise: bool) -> Iterator[Cell]:
    parts = script(scene, "# `data` comes from the cell above.", scene.goal)
    goal = f"**Goal.** {_plain(goal_sentence(scene))}" if scene.goal else ""
    title = "".join(_piece(piece) for piece in title_pieces(scene.title or "Gradient descent"))
    yield _text(f"# {title}", _notes(scene.notes), goal)
    yield _code(parts.imports)
    yield _text(
        "## The problem",
        f"$${objective_latex(scene)}$$",
        "A solver asks the `Oracle`, `f`, for gradients and step sizes, and `descend` repeats "
        "its step.",
    )
    yield _code(*parts.machinery, _UNWRITTEN * exercise)
    if parts.table.size > MOST_INLINE_CELLS:
        packed = _code(_UNPACK.format(packed=_packed(parts.table), shape=parts.table.shape))
        yield packed | {"metadata": {"jupyter": {"source_hidden": True}, "cellView": "form"}}
    if parts.problem:
        yield _code(parts.problem)
    yield _task(scene) if exercise else _text("## The update")
    solvers = _blanked(parts, scene.selected) if exercise else parts.solvers
    yield _code(*parts.constants, *solvers.values())
    yield _text("## The runs")
    yield _code(parts.runs)
    if exercise:
        yield _text("## Check your update")
        yield _code(_check(scene, parts))
    if scene.goal and parts.measure:
        yield _text("## The goal", "Change the settings under *The runs*, and run from there on.")
        side = ">" if scene.goal.below is None else "<"
        yield _code(parts.measure, _GOAL.format(side=side, value=scene.goal.value))
    elif scene.goal:
        yield _text("## The goal", "This notebook cannot measure it. Try your settings in gdviz.")
    yield _code(_plot(scene, parts))


def _task(scene: Scene) -> Cell:
    solver = scene.runs[scene.selected].definition
    rules = (f"$${rule.latex}$$" for rule in solver.rule if not rule.when or solver.mistake_driven)
    return _text(
        "## Your turn",
        f"{_plain(solver.label)} lacks its update. Write the new weights in place of "
        f"`{_BLANK}()`, then run that cell and those below it.",
        *rules,
        "`f.gradient(w)` is the gradient at `w`, and `f.step_size(w, d)` is α for a step "
        "along `-d`.",
    )


def _blanked(parts: Script, run: int) -> dict[str, str]:
    """The solvers, without the expression that gives this run's next iterate."""
    name = parts.steps[run]
    while True:
        text = parts.solvers[name]
        update = _update(text)
        called = ast.unparse(update.func) if isinstance(update, ast.Call) else ""
        if called == name or f"def {called}(f, w, *" not in parts.solvers.get(called, ""):
            break
        name = called  # as SGD only calls gradient descent
    lines = text.encode().splitlines(keepends=True)
    first, last = update.lineno - 1, (update.end_lineno or 0) - 1
    before, after = lines[first][: update.col_offset], lines[last][update.end_col_offset :]
    lines[first : last + 1] = [before + f"{_BLANK}()".encode() + after]
    return parts.solvers | {name: b"".join(lines).decode()}


def _update(text: str) -> ast.expr:
    """What a step returns first, or else what it assigned to the name that it returns."""
    nodes = sorted(ast.walk(ast.parse(text)), key=lambda node: getattr(node, "lineno", 0))
    returned = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    if not returned:
        raise InputError("the solver's step returns nothing, so it has no update to leave out")
    update = returned[-1].elts[0] if isinstance(returned[-1], ast.Tuple) else returned[-1]
    for node in reversed(nodes) if isinstance(update, ast.Name) else ():
        if isinstance(node, ast.Assign):
            target = getattr(node.targets[0], "value", node.targets[0])  # of w[j], w
            if ast.unparse(target) == ast.unparse(update):
                return node.value
    return update


def _check(scene: Scene, parts: Script) -> str:
    trace = parts.traces[scene.selected]
    if not trace.steps:
        raise InputError("the selected run takes no step, so there is no update to check")
    count = min(max(MOST_INLINE_CELLS // trace.w.shape[1], 3), _MOST_CHECKED)
    rows = "\n".join(f"    {literal(w)}," for w in trace.w[: count + 1].tolist())
    return _CHECK.format(rows=rows, name=scene.run_names[scene.selected])


def _plot(scene: Scene, parts: Script) -> str:
    """The losses, and with two weights the paths on a contour map."""
    objective, layout = parts.traces[0].plan.objective, [_ONE_PLOT]
    if objective.dimension == 2 and 0 < objective.examples <= _MOST_MAPPED:
        with np.errstate(all="ignore"):
            plane = weight_plane(objective, (0, 1))
            x, y = around_runs(plane, parts.traces, np.empty((0, 2)), paths_hidden=False)
        layout = [_TWO_PLOTS, _MAP.format(x=x, y=y, names=objective.names)]
    losses = np.concatenate([trace.losses(trace.sampled(50)) for trace in parts.traces])
    curves = _CURVES.format(scale="log" if 0 < 50 * losses.min() < losses.max() else "linear")
    return "\n\n".join(["import matplotlib.pyplot as plt", *layout, curves])


def _packed(table: Array) -> str:
    packer, packed = zlib.compressobj(), []
    for rows in blocks(len(table), 20_000 // table.shape[1]):
        checkpoint(rows.start / len(table))
        packed.append(packer.compress(table[rows].astype("<f8").tobytes()))
    return base64.b64encode(b"".join([*packed, packer.flush()])).decode()


def _notes(notes: str) -> str:
    """Jupyter would load pictures and obey HTML, and a scene's notes do neither."""
    markdown, maths = split_maths(notes)
    markdown = _CODE_OR_MARKUP.sub(lambda m: _literal(m[3][-1]) if m[3] else m[0], markdown)
    return re.sub(rf"{MARK}(\d+){MARK}", lambda m: _piece(maths[int(m[1])]), markdown)


def _piece(piece: str | Maths) -> str:
    if isinstance(piece, str):
        return _plain(piece)
    latex = piece.latex.replace("<", r"\lt ")
    return f"$${latex}$$" if piece.display else f"${latex}$"


def _plain(text: str) -> str:
    return re.sub(r"[][\\`*_<>&#$|~]", lambda mark: _literal(mark[0]), text)


def _literal(mark: str) -> str:
    """MathJax reads the finished page, where it would pair any two dollars of one element."""
    return "<span>&#36;</span>" if mark == "$" else f"&#{ord(mark)};"


def _text(*paragraphs: str) -> Cell:
    source = "\n\n".join(filter(None, paragraphs))
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def _code(*definitions: str) -> Cell:
    source = "\n\n\n".join(filter(None, definitions)).splitlines(keepends=True)
    blank: Cell = {"execution_count": None, "outputs": []}
    return {"cell_type": "code", "metadata": {}, "source": source} | blank
