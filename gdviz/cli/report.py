"""The short report that `gdviz run` prints."""

from collections.abc import Iterator

from gdviz.common.text import counted, number
from gdviz.objectives.fit import FitObjective
from gdviz.result import Result

_SEPARATION = {"complete": "separable", "quasi": "quasi-separable", "none": "not separable"}


def report(result: Result, dropped: dict[str, int]) -> str:
    sections = [_problem(result, dropped), _weights(result), _runs(result)]
    return "\n\n".join("\n".join(section) for section in sections)


def _problem(result: Result, dropped: dict[str, int]) -> Iterator[str]:
    analysis, objective = result.analysis, result.analysis.objective
    if result.scene.title:
        yield result.scene.title
    if isinstance(objective, FitObjective):
        data = objective.train.data
        facts = [counted(len(data), "row"), f"{objective.loss.label.lower()} loss"]
        if objective.classifies:
            facts += [f"+1 is {data.classes[1]}"] if data.classes[1] != "+1" else []
            facts += [_SEPARATION[analysis.separation]] if analysis.separation else []
        yield f"{data.target}: {', '.join(facts)}"
        yield from (f"{counted(count, 'row')} dropped: {why}" for why, count in dropped.items())
    if analysis.minimum is not None:
        yield f"{'minimum' if analysis.exact else 'best found'} {number(analysis.minimum, 8)}"
    elif analysis.has_minimizer is False:
        yield "no minimiser"
    if analysis.L is not None:
        mu = "" if analysis.mu is None else f", μ = {number(analysis.mu, 6)}"
        yield f"smoothness L = {number(analysis.L, 6)}{mu}"


def _weights(result: Result) -> Iterator[str]:
    """The coefficients side by side, in the data's own units."""
    analysis, objective = result.analysis, result.analysis.objective
    names = objective.names
    if isinstance(objective, FitObjective):
        names = objective.train.features.names(objective.train.data.features)
    found = [("minimiser" if analysis.exact else "best found", analysis.coefficients)]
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
        yield f"  {run.verdict.full_text}"
