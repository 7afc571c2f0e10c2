"""Lays a script out: the solvers, the loss and the model, the oracle, the data, and the runs."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import Array, blocks
from gdviz.common.interrupt import checkpoint
from gdviz.common.text import counted
from gdviz.engine.measures import objection
from gdviz.engine.trace import Trace
from gdviz.files.atomic import replacing
from gdviz.files.csv_export import BLOCK_CELLS, lines
from gdviz.files.script import textbook
from gdviz.files.script.listing import Listing, literal
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.formula import parse_formula
from gdviz.objectives.objective import Objective
from gdviz.result import Result
from gdviz.scene.goal import Goal
from gdviz.scene.scene import Scene
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.sampling import Batches

MOST_INLINE_CELLS = 2000
_ROW = "#|"  # starts each row of a table that is too large to be Python
_FROM_FOOT = f"""\
# The rows are at the foot of this file.
with open(__file__, encoding="utf-8") as file:
    data = np.loadtxt(row[2:] for row in file if row.startswith("{_ROW}"))"""


@dataclass(frozen=True)
class Script:
    """The parts of a script, in order."""

    imports: str
    constants: list[str]  # of users' solvers
    solvers: dict[str, str]  # the steps and their helpers, by name
    machinery: list[str]  # the loss, the model, the oracle and their helpers
    problem: str
    runs: str
    measure: str  # the function that a goal is about, if there is one that it can compute
    table: Array  # the fitted rows, with the target last
    traces: list[Trace]
    steps: list[str]  # the name of each run's step


def write_script(path: Path, scene: Scene) -> None:
    parts = script(scene, _FROM_FOOT)
    about = '"""The runs of a gdviz scene, step for step. It needs only NumPy."""'
    head = "\n\n".join(filter(None, [about, _comment(scene.title), parts.imports]))
    code = [*parts.constants, *parts.solvers.values(), *parts.machinery]
    sections = filter(None, [head, *code, parts.problem, parts.runs])
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write("\n\n\n".join(sections) + "\n")
        if (table := parts.table).size > MOST_INLINE_CELLS:
            file.write("\n")
            for rows in blocks(len(table), BLOCK_CELLS // table.shape[1]):
                checkpoint(rows.start / len(table))
                file.writelines(f"{_ROW} {row.replace(',', ' ')}\n" for row in lines(table[rows]))


def script(scene: Scene, loading: str, goal: Goal | None = None) -> Script:
    """`loading` is the code that stands for a table too large to be written as Python.

    For a `goal` the runs take their whole budget, since the reader will change their settings.
    """
    traces = [run.trace for run in Result(scene).runs]
    objective = traces[0].plan.objective
    typed = parse_formula(scene.function.formula).python_source() if scene.function else {}
    page_names = {"x", "y", "data", "start", "traces", "name", "w", "file", "f", "np", *typed}
    page_names |= {"test_x", "test_y", "measure"}
    later = {*vars(textbook), "features", "plt", "your_update"}
    listing = Listing(_given(objective), page_names, later, _known(traces))
    solvers = [trace.plan.solver for trace in traces]
    steps = [listing.add(solver.name, solver.step, own=solver.built_in) for solver in solvers]
    runs = list(_runs(scene, traces, listing, whole_budget=bool(goal)))
    measure = _measure(goal, traces[0].plan.analysis) if goal else ""
    measure = listing.add_source(measure, vars(textbook))
    table = _table(objective.fit, with_test_rows=bool(goal and goal.test))
    data = list(_data(objective.fit, table, listing, loading)) if objective.fit else []
    classes, functions = listing.classes(), listing.functions
    for name, solver in dict(zip(steps, solvers, strict=True)).items():
        cited = f" ({solver.citation})" if solver.citation else ""
        functions[name] = f"{_comment(solver.label + cited)}\n{functions[name]}"
    own = {name: functions[name] for name in takewhile("descend".__ne__, functions)}
    helpers = [text for name, text in functions.items() if name not in own]
    used = "\n".join([*functions.values(), *classes, *runs, measure])
    formula = [text.strip() for name, text in typed.items() if f"{name}(" in used]
    if scene.function:
        formula[0] = f"{_comment(f'Minimise {scene.function.formula}')}\n{formula[0]}"
    values = [_wrapped(f"{name} = {text}") for name, text in listing.values.items()]
    return Script(
        "\n".join(
            sorted(listing.imports, key=lambda line: ("numpy" in line, line[0] == "f", line))
        ),
        [f"{name} = {text}" for name, text in listing.constants.items()],
        own,
        [*formula, *classes, *helpers],
        "\n".join([*values, *data]),
        "\n".join(runs),
        measure,
        table,
        traces,
        steps,
    )


def _known(traces: list[Trace]) -> dict[str, bool]:
    """The conditions in gdviz's code that have one answer throughout these runs."""
    plans = [trace.plan for trace in traces]
    objective, fit = plans[0].objective, plans[0].objective.fit
    known = {
        "l2 or l1": bool(objective.l2 or objective.l1),
        "constraint": objective.constraint is not None,
        "mean": not fit or fit.mean,
        "self.on_margin": bool(fit and fit.loss.on_margin),
    }
    for name, each in {
        "batches": {plan.stochastic for plan in plans},
        "clip": {bool(plan.run.clip) for plan in plans},
        "warmup": {bool(plan.run.warmup) for plan in plans},
        "proximal": {plan.solver.proximal for plan in plans},
    }.items():
        if len(each) == 1:
            known[f"self.{name}"] = known[f"f.{name}"] = each.pop()
    if not known["constraint"] or "f.proximal" in known:
        known["constraint and (not f.proximal)"] = known["constraint"] and not known["f.proximal"]
    return known


def _given(objective: Objective) -> dict[str, Any]:
    """Values for the names that `textbook` declares."""
    names = "l2", "l1", "penalized", "constraint", "weight_curvatures"
    given = {name: getattr(objective, name) for name in names} | {"mean": True}
    if fit := objective.fit:
        shapes = [(block.units, block.bias + block.inputs) for block in fit.model.layout]
        given |= {"model": fit.model, "loss": fit.loss, "mean": fit.mean, "layer_shapes": shapes}
    return given


def _data(fit: FitObjective, table: Array, listing: Listing, loading: str) -> Iterator[str]:
    train, data = fit.train, fit.train.data
    yield _comment(f"A row for each example: {', '.join([*data.features, data.target])}")
    if train.test_count and len(table) == train.count:
        yield f"# The {counted(train.test_count, 'row')} held out for testing are not here."
    if table.size > MOST_INLINE_CELLS:
        yield loading
    elif len(table):
        yield "\n".join(
            ["data = np.array([", *(f"    {literal(row)}," for row in table.tolist()), "])"]
        )
    else:
        yield f"data = np.empty({table.shape})"
    yield "x, y = data[:, :-1], data[:, -1]"
    if train.degree > 1:
        yield f"x = {listing.add('monomials', textbook.monomials)}(x, degree={train.degree})"
    if train.standardize:
        yield "x = (x - features.centres) / features.scales"
    if train.intercept:
        yield "x = np.column_stack([np.ones(len(x)), x])  # the intercept's column"
    if len(table) > train.count:
        yield f"x, test_x = np.split(x, [{train.count}])  # the last rows are held out for testing"
        yield f"y, test_y = np.split(y, [{train.count}])"


def _runs(
    scene: Scene, traces: list[Trace], listing: Listing, *, whole_budget: bool
) -> Iterator[str]:
    rules = [listing.add(t.plan.run.rule_name, t.plan.run.rule.choose) for t in traces]
    descend, oracle = (
        listing.add("descend", textbook.descend),
        listing.add("Oracle", textbook.Oracle),
    )
    objective = traces[0].plan.objective
    start = scene.starting_weights(objective)
    yield 'np.seterr(all="ignore")  # an overflow gives infinity, and that is the answer'
    yield _wrapped(f"start = {literal(start)}")
    yield "traces = {}  # a row a step"
    for name, trace, rule in zip(scene.run_names, traces, rules, strict=True):
        plan, f = trace.plan, trace.plan.oracle(Oracle)
        settings = {"alpha": literal(f.alpha), "rule": rule, "steps": str(f.steps)}
        optional = {"proximal": f.proximal, "clip": f.clip, "warmup": f.warmup}
        settings |= {key: literal(value) for key, value in optional.items() if value}
        if plan.run.rule.uses_minimum:
            settings["minimum"] = literal(f.minimum)
        if batches := plan.batches():
            draw, kind = (
                listing.add(batches.draw.__name__, batches.draw),
                listing.add("Batches", Batches),
            )
            settings["batches"] = f"{kind}({draw}, n=len(y), m={batches.m}, seed={plan.seed})"
        step = listing.add(plan.solver.name, plan.solver.step, own=plan.solver.built_in)
        first = "start" if np.array_equal(start, plan.start) else literal(plan.start)
        given = plan.run.parameters.items()
        parameters = "".join(f", {k}={v!r}" for k, v in given if v or plan.solver.defaults[k])
        yield ""
        if trace.status != "finished":
            yield f"# gdviz stopped after {counted(trace.steps, 'step')}: {trace.status}"
        yield f"f = {oracle}({', '.join(f'{key}={text}' for key, text in settings.items())})"
        taken = plan.steps if whole_budget else trace.steps
        yield f"traces[{name!r}] = {descend}({step}, {first}, f, {taken}{parameters})"
    yield "\nfor name in traces:\n    w = traces[name][-1]"
    listing.add("objective", textbook.objective)
    yield '    print(f"{name}: w = {w}, loss = {objective(w):.6g}")'
    if (fit := objective.fit) and fit.train.standardize:
        listing.add("features", fit.train.features)
        listing.mention("centres", "scales")
        if fit.linear:
            listing.mention("coefficients")
            yield '    print("    in the data\'s own units:", features.coefficients(w))'


def _measure(goal: Goal, analysis: Analysis) -> str:
    """Nothing where the goal cannot be judged, or only with more of gdviz than a script holds."""
    objective, fit = analysis.objective, analysis.objective.fit
    x, y = ("test_x", "test_y") if goal.test else ("x", "y")
    if objection(goal.measure, objective) or (goal.test and not (fit and fit.train.test_count)):
        return ""
    match goal.measure:
        case "loss" if fit and goal.test:
            mean = "loss.score_values(model.forward(w, test_x)[0], test_y).mean()"
            value = mean if fit.mean else f"len(y) * {mean}"
        case "loss":
            value = "objective(w)"
        case "gap" if analysis.infimum is not None:
            value = f"objective(w) - {literal(analysis.infimum)}"
        case "gradient" | "layers" if not (objective.l1 or objective.constraint):
            value = "np.linalg.norm(f.full_gradient(w))"
        case "norm":
            value = "np.linalg.norm(w)"
        case "distance" if analysis.minimizer is not None and not (fit and fit.loss.multiclass):
            value = f"np.linalg.norm(w - {literal(analysis.minimizer)})"
        case "angle" if (direction := analysis.max_margin_direction) is not None:
            value = f"np.degrees(np.arccos(w @ {literal(direction)} / np.linalg.norm(w)))"
        case "accuracy":
            value = f"accuracy(w, {x}, {y})"
        case _:
            return ""
    return f"def measure(w):\n    return {value}"


def _table(fit: FitObjective | None, *, with_test_rows: bool) -> Array:
    if not fit:
        return np.empty((0, 0))
    train = fit.train
    rows = np.argsort(train.held_out, kind="stable") if with_test_rows else train.data_rows
    return np.column_stack([train.data.x[rows], train.data.y[rows]])


def _wrapped(line: str) -> str:
    """A long array goes on several lines."""
    return (
        textwrap.fill(line, 100, subsequent_indent="    ", break_on_hyphens=False)
        if " = np.array(" in line
        else line
    )


def _comment(text: str) -> str:
    """No line break or control character of a user's can end it."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return "\n".join(f"# {line}" for line in textwrap.wrap(printable, 96))
