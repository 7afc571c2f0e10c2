"""The short report that `gdviz run` prints."""

import json
from argparse import Namespace
from collections.abc import Iterator

from gdviz.cli.source import Source, chosen, warn
from gdviz.common.errors import naming
from gdviz.common.text import counted, number
from gdviz.engine.goal import goal_sentence, standing
from gdviz.engine.scores import ClassScores, RegressionScores
from gdviz.files.tables.cells import listed
from gdviz.result import Result

_SEPARATION = {"complete": "separable", "quasi": "quasi-separable", "none": "not separable"}


def run_output(options: Namespace) -> str:
    source = chosen(options)
    with naming(options.file):
        result = Result(source.deck.scenes[0])
    if options.json:
        warn(source, options)
        return json.dumps(result.as_json(), allow_nan=False)
    warning = [source.warning] if source.warning else []
    sections = [warning, _problem(result, source), _weights(result), _runs(result), _goal(result)]
    return "\n\n".join(text for section in sections if (text := "\n".join(section)))


def _problem(result: Result, source: Source) -> Iterator[str]:
    analysis, objective = result.analysis, result.analysis.objective
    if result.scene.title:
        yield result.scene.title
    if (fit := result.scene.fit) and objective.fit:
        data = fit.data
        facts = [counted(len(data), "row"), f"{objective.fit.loss.label.lower()} loss"]
        if fit.classifies and objective.fit.loss.multiclass:
            facts += [f"{len(data.classes)} classes ({listed(data.classes)})"]
        elif fit.classifies and data.classes[1] != "+1":
            facts += [f"+1 is {data.classes[1]}"]
        if fit.classifies and analysis.separation:
            origin = "" if fit.intercept or analysis.separation != "none" else " through the origin"
            facts += [_SEPARATION[analysis.separation] + origin]
        yield f"target {data.target}: {', '.join(facts)}"
        yield f"features: {listed(data.features)}"
        if data.omitted.columns:
            yield f"columns left out: {listed(data.omitted.columns)}"
        for why, count in source.dropped.items():
            yield f"{counted(count, 'row')} dropped: {why}"
        if network := fit.network:
            units = f"{' + '.join(map(str, network.hidden))} {network.activation} units"
            yield f"network of {units}, {counted(objective.dimension, 'weight')}"
    if analysis.minimum is not None:
        yield f"{'minimum' if analysis.exact else 'lowest known'} {number(analysis.minimum, 8)}"
    elif analysis.has_minimizer is False:
        yield "no minimiser"
    if analysis.L is not None:
        mu = "" if analysis.mu is None else f", μ = {number(analysis.mu, 6)}"
        yield f"smoothness L = {number(analysis.L, 6)}{mu}"


def _weights(result: Result) -> Iterator[str]:
    """The coefficients side by side, in the data's own units."""
    analysis, objective = result.analysis, result.analysis.objective
    names = objective.names
    if fit := result.scene.fit:
        if fit.network:
            return  # a network's weights mean little one by one, and the JSON has them
        if objective.fit:
            names = objective.fit.train.features.names(fit.data.features)
            if objective.fit.loss.multiclass:
                names = tuple(f"{label}: {name}" for label in fit.data.classes for name in names)
    found = [("minimiser" if analysis.exact else "lowest known", analysis.coefficients)]
    found += zip(result.scene.run_names, (run.coefficients for run in result.runs), strict=True)
    columns = [[title, *(number(c, 8) for c in w)] for title, w in found if w is not None]
    labels = ["", *names]
    for row, label in enumerate(labels):
        cells = (column[row].rjust(max(map(len, column))) for column in columns)
        yield "   ".join([label.ljust(max(map(len, labels))), *cells])


def _runs(result: Result) -> Iterator[str]:
    for name, run in zip(result.scene.run_names, result.runs, strict=True):
        step = "" if run.step_size is None else f", step size {number(run.step_size, 4)}"
        loss = number(run.trace.losses([-1])[0], 8)
        yield f"{name}: {run.status} after {counted(run.steps, 'step')}{step}, loss {loss}"
        if scores := run.scores:
            test = f"; on the test rows, {_scores(scores.test)}" if scores.test else ""
            yield f"  {_scores(scores.train)}{test}"
        yield f"  {run.verdict.full_text}"


def _goal(result: Result) -> Iterator[str]:
    if (scene := result.scene).goal:
        outcome = standing(scene, [run.trace for run in result.runs])
        yield f"Goal: {goal_sentence(scene)} {outcome.text}"


def _scores(scores: ClassScores | RegressionScores) -> str:
    match scores:
        case ClassScores(accuracy, confusion):
            right = f"{confusion.trace():,} of {confusion.sum():,}"
            return f"accuracy {number(accuracy, 4)} ({right})"
        case RegressionScores(r2, rmse):
            return ("" if r2 is None else f"R² {number(r2, 4)}, ") + f"RMSE {number(rmse, 4)}"
