"""One step worked out: each line of the update rule, and the same line with this step's numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gdviz.common.text import superscript
from gdviz.engine.plan import RunPlan
from gdviz.engine.replay import StepRecord
from gdviz.objectives.objective import Objective
from gdviz.solvers.contract import Equation
from gdviz.theory.expression import parsed, shown

_ANY_STEP = Equation(r"w \leftarrow w + \Delta w", "w_next = w + w_change")
_PROJECTION = Equation(r"w \leftarrow \mathrm{project}(w)", "w_projected = project(unprojected)")
_WARM_UP = Equation(
    r"\alpha \leftarrow \alpha\, (r + 1) / \mathrm{warmup}",
    "alpha = full_alpha * (r + 1) / warmup",
    when="warmup",
)
_CLIPPING = Equation(
    r"g \leftarrow g \cdot \min(1, \mathrm{clip} / \|g\|)",
    "g = unclipped * min(1, clip / unclipped_norm)",
)
_NAMES = {"alpha": "α", "full_alpha": "α", "m_hat": "m̂", "v_hat": "v̂", "vertex": "s", "p_j": "p"}


@dataclass(frozen=True)
class WorkedLine:
    """It reads `name = numbers = result`. `numbers` is empty where there is no sum to do."""

    latex: str
    name: str
    numbers: str
    result: str

    def text(self, *, reveals: bool) -> str:
        if not self.numbers:
            return f"{self.name} = {self.result}"
        return f"{self.name} = {self.numbers} = {self.result if reveals else '?'}"


@np.errstate(all="ignore")
def worked_step(record: StepRecord) -> list[WorkedLine]:
    plan = record.plan
    values: dict[str, Any] = {"alpha0": plan.step_size, "steps": plan.steps, "lms": _is_lms(plan)}
    values["free_intercept"] = plan.objective.free_intercept
    values |= plan.run.parameters | record.quantities
    if "unprojected" in values:
        values["w_projected"], values["w_next"] = values["w_next"], values["unprojected"]
    values["project"] = partial(_projected, plan.objective)
    values["pull"] = -values["g"] if values.get("g") is not None else None
    values["w_change"] = values["w_next"] - values["w"]
    return [_worked(line, plan, values) for line in _equations(plan) if _applies(line, values)]


def _projected(objective: Objective, w: Any) -> Any:
    """Of all the weights, or of one that a box holds."""
    one = not np.ndim(w)
    return objective.constraint.project(w) if one and objective.constraint else objective.project(w)


def _applies(line: Equation, values: dict[str, Any]) -> bool:
    def holds(name: str) -> bool:
        quantity = values.get(name)
        return bool(quantity.any() if isinstance(quantity, np.ndarray) else quantity)

    return (not line.when or holds(line.when)) and not any(map(holds, line.unless.split()))


def _is_lms(plan: RunPlan) -> bool:
    """Its gradient is just (w·x − y)x for one example, and nothing else pulls on w."""
    fit = plan.objective
    pulled = fit.l2 or fit.l1 or plan.run.value_for("shrink")
    return bool(fit.linear) and fit.quadratic and plan.pace.batch == 1 and not pulled


def _as_ridge(line: Equation, plan: RunPlan) -> Equation:
    """With λ outside α and no other penalty, the update as lecture notes write it."""
    objective, fit = plan.objective, plan.objective.fit
    if line.when != "shrink" or not fit or fit.l2:
        return line
    decay = r"\lambda\, " + (r"\tilde w" if objective.free_intercept else "w")
    if not (objective.linear and objective.quadratic) or fit.l1 or plan.run.clip:
        return replace(line, latex=rf"w \leftarrow w - \alpha\, g - {decay}")
    mean = rf"\frac{{1}}{{{'m' if plan.stochastic else 'n'}}}" if fit.mean else ""
    total = rf"{mean} \sum" if plan.pace.batch > 1 else ""
    latex = rf"w \leftarrow w + \alpha\, {total} (y - w \cdot x)\, x - {decay}"
    return Equation(latex, "w_next = w + alpha * pull - shrink * penalized", when="shrink")


def _equations(plan: RunPlan) -> Sequence[Equation]:
    lines, rule = [_as_ridge(line, plan) for line in plan.solver.rule], plan.run.rule
    if not any(line.arithmetic for line in lines):
        lines.append(_ANY_STEP)
    first_use = next((i for i, line in enumerate(lines) if "alpha" in line.arithmetic), 0)
    lines.insert(first_use, _WARM_UP)
    if rule.latex:
        value = rule.arithmetic or "searched"
        lines[first_use:first_use] = [
            Equation(rule.latex, f"alpha = {value}", unless="warmup"),
            Equation(rule.latex, f"full_alpha = {value}", when="warmup"),
        ]
    if plan.run.clip:
        lines.insert(0, _CLIPPING)
    if plan.objective.constraint is not None and not plan.solver.proximal:
        lines.append(_PROJECTION)
    return lines


def _worked(line: Equation, plan: RunPlan, values: dict[str, Any]) -> WorkedLine:
    if not line.arithmetic:
        return WorkedLine(line.latex, "", "", "")
    arithmetic = parsed(_with_prox_spelt_out(line.arithmetic, plan))
    target = arithmetic.target
    if values.get(target) is None:  # the solver did not note it, and later lines may want it
        if (value := arithmetic.value(values)) is None:
            return WorkedLine(line.latex, "", "", "")
        values[target] = value
    numbers, result = arithmetic.written(values, values[target]), shown(values[target])
    name = _name(target, plan, values)
    return WorkedLine(line.latex, name, "" if numbers == result else numbers, result)


def _with_prox_spelt_out(arithmetic: str, plan: RunPlan) -> str:
    if "prox(" not in arithmetic:
        return arithmetic
    inner = r"soft(\1, threshold)" if plan.objective.l1 else r"\1"
    whole = inner if plan.objective.constraint is None else f"project({inner})"
    return re.sub(r"\bprox\((\w+)\)", whole, arithmetic)


def _name(target: str, plan: RunPlan, values: dict[str, Any]) -> str:
    step = f"⁽{superscript(values['r'] + 1)}⁾"
    if target == ("w_projected" if "unprojected" in values else "w_next"):
        return f"w{step}"
    if target == "w_j_next" and "j" in values:
        return plan.objective.names[values["j"]] + step
    return _NAMES.get(target, target.removesuffix("_next"))
