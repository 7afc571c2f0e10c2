"""One step worked out: each line of the update rule, and the same line with this step's numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gdviz.common.text import superscript
from gdviz.engine.course import Course
from gdviz.engine.replay import StepRecord
from gdviz.objectives.fit import LeastSquares
from gdviz.objectives.objective import Objective
from gdviz.solvers.contract import Equation
from gdviz.theory.expression import parsed, shown

_ANY_STEP = Equation(r"w \leftarrow w + \Delta w", "w_next = w + w_change")
_PROJECTION = Equation(r"w \leftarrow \mathrm{project}(w)", "w_projected = project(unprojected)")
_NAMES = {"alpha": "α", "m_hat": "m̂", "v_hat": "v̂", "vertex": "s", "p_j": "p"}


@dataclass(frozen=True)
class WorkedLine:
    """It reads `name = numbers = result`. `numbers` is empty where there is no sum to do."""

    latex: str
    name: str
    numbers: str
    result: str


def rule_latex(course: Course) -> list[str]:
    """Every line that a step of this run can use, with both sides of a branch."""
    known = _constants(course)
    possible = (
        line
        for line in _equations(course)
        if known.get(line.when, True) and not _is_ruled_out(line, known)
    )
    return list(dict.fromkeys(line.latex for line in possible))


@np.errstate(all="ignore")
def worked_step(record: StepRecord) -> list[WorkedLine]:
    course = record.course
    values = _constants(course) | record.quantities
    if "unprojected" in values:
        values["w_projected"], values["w_next"] = values["w_next"], values["unprojected"]
    values["project"] = partial(_projected, course.objective)
    values["w_change"] = values["w_next"] - values["w"]
    return [
        _worked(line, course, values)
        for line in _equations(course)
        if (not line.when or _holds(values.get(line.when))) and not _is_ruled_out(line, values)
    ]


def _projected(objective: Objective, w: Any) -> Any:
    """Of all the weights, or of one that a box holds."""
    one = not np.ndim(w)
    return objective.constraint.project(w) if one and objective.constraint else objective.project(w)


def _holds(quantity: Any) -> bool:
    return bool(quantity.any() if isinstance(quantity, np.ndarray) else quantity)


def _is_ruled_out(line: Equation, values: dict[str, Any]) -> bool:
    return any(_holds(values.get(name)) for name in line.unless.split())


def _constants(course: Course) -> dict[str, Any]:
    run = {"alpha0": course.step_size, "steps": course.steps, "lms": _is_lms(course)}
    return run | {"free_intercept": course.objective.free_intercept} | course.run.parameters


def _is_lms(course: Course) -> bool:
    """Its gradient is just (w·x − y)x for one example, and nothing else pulls on w."""
    fit = course.objective
    pulled = fit.l2 or fit.l1 or course.run.parameters.get("shrink")
    return isinstance(fit, LeastSquares) and course.pace.batch == 1 and not pulled


def _equations(course: Course) -> Sequence[Equation]:
    lines, rule = list(course.solver.rule), course.run.rule
    if not any(line.arithmetic for line in lines):
        lines.append(_ANY_STEP)
    if rule.latex:
        first_use = next((i for i, line in enumerate(lines) if "alpha" in line.arithmetic), 0)
        lines.insert(first_use, Equation(rule.latex, f"alpha = {rule.arithmetic or 'searched'}"))
    if course.objective.constraint is not None and not course.solver.proximal:
        lines.append(_PROJECTION)
    return lines


def _worked(line: Equation, course: Course, values: dict[str, Any]) -> WorkedLine:
    if not line.arithmetic:
        return WorkedLine(line.latex, "", "", "")
    arithmetic = parsed(_with_prox_spelt_out(line.arithmetic, course))
    target = arithmetic.target
    if values.get(target) is None:  # the solver did not note it, and later lines may want it
        if (value := arithmetic.value(values)) is None:
            return WorkedLine(line.latex, "", "", "")
        values[target] = value
    numbers, result = arithmetic.written(values, values[target]), shown(values[target])
    name = _name(target, course, values)
    return WorkedLine(line.latex, name, "" if numbers == result else numbers, result)


def _with_prox_spelt_out(arithmetic: str, course: Course) -> str:
    if "prox(" not in arithmetic:
        return arithmetic
    inner = r"soft(\1, threshold)" if course.objective.l1 else r"\1"
    whole = inner if course.objective.constraint is None else f"project({inner})"
    return re.sub(r"\bprox\((\w+)\)", whole, arithmetic)


def _name(target: str, course: Course, values: dict[str, Any]) -> str:
    step = f"⁽{superscript(values['r'] + 1)}⁾"
    if target == ("w_projected" if "unprojected" in values else "w_next"):
        return f"w{step}"
    if target == "w_j_next" and "j" in values:
        return course.objective.names[values["j"]] + step
    return _NAMES.get(target, target.removesuffix("_next"))
