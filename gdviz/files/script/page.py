"""Lays a script out: the problem, a function for each run, the data, and the runs themselves."""

import ast
import textwrap
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gdviz.common.arrays import Array, blocks
from gdviz.common.interrupt import checkpoint
from gdviz.common.text import counted
from gdviz.data.examples import Examples
from gdviz.data.features import FeatureMap
from gdviz.engine.plan import RunPlan
from gdviz.engine.trace import Trace
from gdviz.files.atomic import replacing
from gdviz.files.csv_export import BLOCK_CELLS, cells
from gdviz.files.script.extract import Known, Parts, literal
from gdviz.files.script.library import Library
from gdviz.files.script.tidy import expression, share_if_changed, text_of
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective
from gdviz.result import Result
from gdviz.scene.problems import Fit
from gdviz.scene.scene import Scene
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.sampling import Batches

MOST_INLINE_CELLS = 2000
_ROW = "#|"  # starts each row of a table that is too large to be Python


class _Textbook(FitObjective):
    """A fit without the shortcuts that gdviz takes for speed."""

    def loss_value(self, w: Array) -> float:
        return self.scale * self.loss.value(self.arguments(w)).sum()


def write_script(path: Path, scene: Scene) -> None:
    text, table = _Page(scene).text(), _table(scene)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(text)
        if table.size > MOST_INLINE_CELLS:
            file.write("\n")
            for rows in blocks(len(table), BLOCK_CELLS // table.shape[1]):
                checkpoint(rows.start / len(table))
                file.writelines(f"{_ROW} {' '.join(row)}\n" for row in cells(table[rows]))


class _Page:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._library = scene, Library()
        self._traces = [run.trace for run in Result(scene).runs]
        self._objective: Objective = self._traces[0].plan.objective
        self._solvers: dict[str, str] = {}  # the name of each run's function, by its text
        self._features = ""  # the feature map's name, if the script has one
        if isinstance(self._objective, FitObjective):
            self._objective = fit = object.__new__(_Textbook)
            vars(fit).update(vars(self._traces[0].plan.objective))
            self._add_recipes(fit, fit.train)

    def text(self) -> str:
        scene, library = self._scene, self._library
        loss = self._call(self._objective.value)
        calls = list(map(self._run, self._traces))
        formula = "" if isinstance(scene.problem, Fit) else f"Minimise {scene.problem.formula}"
        imports = sorted(library.imports, key=lambda line: ("numpy" in line, line[0] == "f", line))
        head = [
            '"""The runs of a gdviz scene, step for step. It needs only NumPy."""',
            "\n".join(imports),
            "\n".join(filter(None, map(_comment, (scene.title, formula)))),
            'np.seterr(all="ignore")  # an overflow gives infinity, and that is the answer',
            "\n".join(library.constants),
        ]
        sections = [
            "\n\n".join(filter(None, head)),
            *(text.replace("def _(", f"def {name}(", 1) for text, name in self._solvers.items()),
            *map(text_of, [*reversed(library.shared.functions), *library.copies]),
            "\n".join([*self._data(), *library.shared.values, "", *self._ending(calls, loss)]),
        ]
        return "\n\n\n".join(section.strip() for section in sections) + "\n"

    def _add_recipes(self, fit: FitObjective, train: Examples) -> None:
        """How the script comes by the values that gdviz keeps in attributes."""
        library = self._library

        def fitted(columns: str) -> str:
            rows = library.read(train, "data_rows") if train.test_count else ":"
            return f"data[{rows}, {columns}]"

        def design() -> str:
            x = fitted(":-1")
            if train.degree == 1 and not train.standardize:
                ones = f"np.ones({library.read(fit, 'examples')})"
                return f"np.column_stack([{ones}, {x}])" if train.intercept else x
            kind, features = (
                library.name(n, n, library.shared) for n in ("FeatureMap", "features")
            )
            scaling = () if train.standardize else ("standardize_on", "coefficients")
            library.copy(FeatureMap, kind, ("names", *scaling))
            shape = f"width={train.data.width}, degree={train.degree}, intercept={train.intercept}"
            library.shared.values.append(f"{features} = {kind}({shape})")
            if train.standardize:
                library.shared.values.append(f"{features}.standardize_on({x})")
                self._features = features
            return f"{features}({x})"

        mean = fit.mean and fit.examples
        library.recipes = {
            (id(train), "data"): lambda: "data",
            (id(train), "x"): design,
            (id(train), "y"): lambda: fitted("-1"),
            (id(fit), "examples"): lambda: f"len({library.read(train, 'y')})",
            (id(fit), "scale"): lambda: f"1 / {library.read(fit, 'examples')}" if mean else "1.0",
            (id(fit), "_ridge"): lambda: " * ".join(
                library.read(fit, name) for name in ("l2", "penalized")
            ),
        }

    def _call(self, function: object, arguments: str = "w", parts: Parts | None = None) -> str:
        call = expression(f"_({arguments})")
        assert isinstance(call, ast.Call)
        return text_of(self._library.call(function, parts or {}, call))

    def _run(self, trace: Trace) -> str:
        """Writes the run's function, unless another run has the same, and gives its call."""
        library, solver = self._library, trace.plan.solver
        for keeps_last_step in (False, True):  # only writing the code tells whether it is read
            library.begin_run(keeps_last_step=keeps_last_step)
            loop = self._loop(trace.plan)
            if "last_step" not in library.run.names:
                break
        for key, first in (("memory", None), ("last_step", trace.plan.step_size)):
            if name := library.run.names.get(key):
                loop.insert(0, f"{name} = {first!r}")
                for function in library.run.functions:
                    share_if_changed(function, name)
        about = f"{solver.label} ({solver.citation})" if solver.citation else solver.label
        parts = [_comment(about), *map(text_of, library.run.functions), "\n".join(loop)]
        body = textwrap.indent("\n\n".join(parts).replace("\n\n", "\n", 1), "    ")
        text = f"def _({', '.join(['w', 'steps', *library.settings])}):\n{body}"
        if text not in self._solvers:
            self._solvers[text] = library.name(text, f"run_{solver.name}", library.shared)
        settings = "".join(f", {name}={literal(value)}" for name, value in library.settings.items())
        return f"{self._solvers[text]}(start, steps={trace.steps}{settings})"

    def _loop(self, plan: RunPlan) -> list[str]:
        """What `RunPlan.stepper` does, for this one run."""
        library, solver, f = self._library, plan.solver, plan.oracle(Oracle)
        f.objective = f.fit = self._objective  # type: ignore[assignment]
        before, each, r = [], [], library.read(f, "r")
        if solver.feasible_start:
            before.append(f"w = {self._call(f.objective.project)}")
        if batches := plan.batches():
            f.batch = batches.at(0)
            draw = text_of(library.named(f"{batches.draw.__name__}_order", batches.draw))
            seed = library.setting("seed", plan.seed).spell
            assert seed
            sizes = library.read(f.objective, "examples"), library.read(f, "batch_size")
            kind = text_of(library.named("Batches", Batches))
            before.append(f"batches = {kind}({draw}, {', '.join(sizes)}, {text_of(seed())})")
            each.append(f"{library.read(f, 'batch')} = batches.at({r})")
        state = library.name("state", "state", library.run)
        parts: Parts = {0: Known(f)}
        parts |= {name: library.setting(name, v) for name, v in plan.run.parameters.items()}
        w = "w" if solver.built_in else "w.copy()"  # a user's step may work in place
        if solver.state_names:
            before.append(f"{state} = []  # {', '.join(solver.state_names)}")
            each.append(f"w, *{state} = {self._call(solver.step, f'{w}, *{state}', parts)}")
        else:
            each.append(f"w = {self._call(solver.step, w, parts)}")
        if not solver.built_in:
            each.append("w = np.array(w, dtype=float).reshape(start.shape)")
        if f.objective.constraint is not None and not solver.proximal:
            each.append(f"w = {self._call(f.objective.project)}")
        steps = [f"for {r} in range(steps):", *(f"    {line}" for line in [*each, "yield w"])]
        return [*before, "yield w", *steps]

    def _data(self) -> Iterator[str]:
        if not isinstance(fit := self._scene.problem, Fit):
            return
        table = _table(self._scene)
        yield _comment(
            f"A row for each example: {', '.join([*fit.data.features, fit.data.target])}"
        )
        if table.size > MOST_INLINE_CELLS:
            yield f"# The {len(table):,} rows are at the foot of this file."
            yield 'with open(__file__, encoding="utf-8") as file:'
            yield f'    data = np.loadtxt(row[2:] for row in file if row.startswith("{_ROW}"))'
        elif len(table):
            yield "data = np.array(["
            yield from (f"    {literal(row)}," for row in table.tolist())
            yield "])"
        else:
            yield f"data = np.empty({table.shape})"

    def _ending(self, calls: list[str], loss: str) -> Iterator[str]:
        yield f"start = {literal(np.array(self._scene.start, dtype=float))}"
        yield "runs = {"
        for name, call, trace in zip(self._scene.run_names, calls, self._traces, strict=True):
            if trace.status != "finished":
                yield f"    # gdviz stopped after {counted(trace.steps, 'step')}: {trace.status}"
            yield f"    {name!r}: {call},"
        yield "}"
        yield "traces = {name: np.array(list(run)) for name, run in runs.items()}  # a row a step"
        yield "for name in traces:"
        yield "    w = traces[name][-1]"
        yield f'    print(f"{{name}}: w = {{w}}, loss = {{{loss}:.6g}}")'
        if self._features:
            yield f'    print("    in the data\'s own units:", {self._features}.coefficients(w))'


def _table(scene: Scene) -> Array:
    fit = scene.problem
    return np.column_stack([fit.data.x, fit.data.y]) if isinstance(fit, Fit) else np.empty((0, 0))


def _comment(text: str) -> str:
    """No line break or control character of a user's can end it."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return "\n".join(f"# {line}" for line in textwrap.wrap(printable, 96))
