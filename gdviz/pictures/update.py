"""A step in brief: its rule, and its move as a sum of terms in the colours of their arrows."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.text import vector
from gdviz.engine.plan import RunPlan
from gdviz.live.moment import Moment

_HEAVY_BALL = r"w \leftarrow w + \beta\, \Delta w - \alpha\, \nabla F(w)"
_STEP, _DESCENT = r"w \leftarrow w - \alpha\, g", r"w \leftarrow w - \alpha\, \nabla F(w)"
_TERM_ROLES = {
    "shrink": r"\\lambda|shrink|decay|prox|project",
    "carried": r"\\beta(_r)?(\\,)? *(\\Delta w|\(w)",
    "downhill": r"\\alpha",
}


class Piece(NamedTuple):
    latex: str
    color: str


class Row(NamedTuple):
    name: str
    value: str
    color: str


class Brief(NamedTuple):
    rules: list[list[Piece]]  # a line each
    rows: list[Row]  # now, each term, next


def brief(moment: Moment, run_color: str, letter: str, *, reveals: bool) -> Brief:
    """The moment must have a record. At the run's end there is no next step, so one row."""
    terms = _terms(moment, run_color)
    colors = {color for _, _, color in terms}
    lines = [line.latex for line in moment.lines if line.latex]
    if _is_plain_heavy_ball(moment.plan, lines):
        lines = [_HEAVY_BALL.replace("F", letter)]
    elif _is_true_gradient(moment.plan):
        lines = [_DESCENT.replace("F", letter) if line == _STEP else line for line in lines]
    rules = [list(_pieces(line, colors, run_color)) for line in lines]
    if moment.is_last:
        # A weight that has fallen from 3 to 1e-12 is zero to the back row.
        size = np.abs([moment.w, moment.plan.start]).max()
        end = np.where(np.abs(moment.w) < 1e-5 * size, 0.0, moment.w)
        rough = "≈ " * (not np.array_equal(end, moment.w))
        return Brief(rules, [Row("end", rough + vector(end), "ink")])
    after = _noted(moment)["w_next"]
    moves = [Row(name, vector(_tidy(move)), color) for name, move, color in terms]
    digits = _digits_apart(moment.w, after)
    return Brief(
        rules,
        [
            Row("now", vector(_tidy(moment.w), digits), "ink"),
            *moves,
            Row("next", vector(_tidy(after), digits) if reveals else "?", "ink"),
        ],
    )


def _tidy(values: Array) -> Array:
    """Without what rounding leaves beside a far larger entry."""
    size = np.abs(values[np.isfinite(values)]).max(initial=0.0)
    return np.where(np.abs(values) <= 1e-14 * size, 0.0, values)


def _noted(moment: Moment) -> dict[str, Any]:
    assert moment.record
    return {name: moment.record.quantities[name] for name in moment.record.noted}


@np.errstate(all="ignore")
def _terms(moment: Moment, run_color: str) -> list[tuple[str, Array, str]]:
    """They add up to the move. One that is not made of these terms is given whole."""
    known, w = _noted(moment), moment.w
    after, terms = known["w_next"], []
    whole = [("step", after - w, run_color)]
    vectors = [known[name] for name in ("g", "carried", "u", "p", "unprojected") if name in known]
    if "g" not in known or any(np.shape(each) != w.shape for each in vectors):
        return whole
    if "carried" in known:
        terms.append(("carried", -known["alpha"] * known["carried"], "carried"))
    elif "u" in known:
        terms.append(("carried", known["u"] - w, "carried"))
    terms.append(("downhill", -known["alpha"] * known["g"], "downhill"))
    reached = w + sum(move for _, move, _ in terms)
    if "p" in known or "unprojected" in known:
        before = known.get("p", known.get("unprojected"))
        name = "shrink" if "p" in known and moment.plan.objective.l1 else "project"
        terms.append((name, after - before, "shrink"))
        reached = reached + after - before
    elif share := moment.plan.run.value_for("shrink"):
        terms.append(("shrink", -share * moment.plan.objective.penalized * w, "shrink"))
        reached = reached + terms[-1][1]
    size = np.abs([w, after]).max()
    return terms if np.abs(reached - after).max() <= 1e-12 * size else whole


def _is_true_gradient(plan: RunPlan) -> bool:
    """Whether g is ∇F(w), and not a batch's, a clipped one or a subgradient."""
    smooth = plan.objective.smooth and not plan.objective.l1
    return plan.solver.built_in and smooth and not (plan.stochastic or plan.run.clip)


def _is_plain_heavy_ball(plan: RunPlan, lines: list[str]) -> bool:
    """Then −αβv is β times the last move."""
    steady = plan.solver.built_in and plan.run.rule_name == "constant" and not plan.stochastic
    return steady and lines == [r"v \leftarrow \beta\, v + g", r"w \leftarrow w - \alpha\, v"]


def _pieces(line: str, colors: set[str], run_color: str) -> Iterator[Piece]:
    """Each term is coloured only if the table has a row for it."""
    for term in terms_of(line, "+-"):
        role = next((r for r, sign in _TERM_ROLES.items() if re.search(sign, term)), "ink")
        if role == "downhill" and (r"\alpha\, v" in term or run_color in colors):
            role = run_color  # it is the whole move
        yield Piece(term, role if role in colors and not term.startswith(r"\alpha") else "ink")


def terms_of(line: str, signs: str) -> list[str]:
    """Cut before each of `signs` that is outside all brackets."""
    first, *rest = re.split(f" (?=[{signs}] )", line)
    terms = [first]
    for piece in rest:
        if all(terms[-1].count(a) == terms[-1].count(b) for a, b in ("()", "{}", "[]")):
            terms.append(piece)
        else:
            terms[-1] += f" {piece}"
    return terms


def _digits_apart(now: Array, after: Array) -> int:
    """Enough to see that the weights move, if a few will do."""
    return next((digits for digits in (3, 4, 5) if vector(now, digits) != vector(after, digits)), 3)
