"""Writes a program as a readable NumPy function."""

import math
from collections import Counter

from gdviz.objectives.formula.program import Program
from gdviz.objectives.formula.terms import OPERATIONS

_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)
# How tightly each operator binds, then how tightly its arguments must to go without brackets.
_BINDINGS = {
    "add": (_SUM, _SUM, _PRODUCT),
    "sub": (_SUM, _SUM, _PRODUCT),
    "mul": (_PRODUCT, _PRODUCT, _SIGN),
    "div": (_PRODUCT, _PRODUCT, _SIGN),
    "neg": (_SIGN, _POWER),
    "pow": (_POWER, _ATOM, _SIGN),
    "gate": (_ATOM, _SUM, _SIGN),
}
_CALL = (_ATOM, _SUM, _SUM)
_LONGEST_INLINE = 60


def function_source(name: str, program: Program, result: str) -> str:
    """`result` has a `{}` for each output. Subterms that are long or used twice get a line."""
    lines = ["x, y = w" if len(program.variables) == 2 else "x = w[0]"]
    slots = [(variable, _ATOM) for variable in program.variables]
    slots += map(_literal, program.constants)
    uses = Counter(program.outputs + [slot for _, args in program.steps for slot in args])
    for op, args in program.steps:
        binding, *needs = _BINDINGS.get(op, _CALL)
        parts = [
            slots[arg][0] if slots[arg][1] >= need else f"({slots[arg][0]})"
            for arg, need in zip(args, needs, strict=False)
        ]
        text = OPERATIONS[op].source.format(*parts)
        if uses[len(slots)] > 1 or len(text) > _LONGEST_INLINE:
            temporary = f"t{len(lines)}"
            lines.append(f"{temporary} = {text}")
            text, binding = temporary, _ATOM
        slots.append((text, binding))
    lines.append("return " + result.format(*(slots[output][0] for output in program.outputs)))
    return f"def {name}(w):\n" + "".join(f"    {line}\n" for line in lines)


def _literal(value: float) -> tuple[str, int]:
    if value < 0:
        text, binding = _literal(-value)
        return f"-{text}", min(binding, _SIGN)
    if value == 2 * math.pi:
        return "2 * np.pi", _PRODUCT
    if math.isnan(value):
        return "np.nan", _ATOM
    names = {math.pi: "np.pi", math.e: "np.e", math.inf: "np.inf"}
    return names.get(value, repr(value).removesuffix(".0")), _ATOM
