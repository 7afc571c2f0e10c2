"""An equation's arithmetic, written out with numbers that give its result on a calculator."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from gdviz.common.arrays import norm
from gdviz.common.text import number, superscript, vector
from gdviz.solvers.contract import assignment

DIGITS = 4  # of a result
_OPERAND_DIGITS = (4, 5, 6, 8, 10)  # the fewest that give the result are shown
_MOST = 4  # entries of a vector
_MOST_ROWS = 3  # of a matrix
_CANNOT_FOLLOW = LookupError, ValueError, TypeError  # an unknown operation, or unlike shapes

Values = Mapping[str, Any]
Text = tuple[str, int]  # with how tightly it binds
_SUM, _PRODUCT, _POWER, _ATOM = range(4)

_OPERATORS: dict[type[ast.operator], tuple[Callable[[Any, Any], Any], str, int]] = {
    ast.Add: (operator.add, "+", _SUM),
    ast.Sub: (operator.sub, "−", _SUM),
    ast.Mult: (operator.mul, "·", _PRODUCT),
    ast.MatMult: (np.dot, "·", _PRODUCT),
    ast.Div: (np.divide, "/", _PRODUCT),
    ast.Pow: (np.float_power, "^", _POWER),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("sqrt", "abs", "sign", "exp", "log", "cos", "tanh")},
    "max": np.maximum,
    "min": np.minimum,
    "norm": norm,
    "pinv": lambda matrix: np.linalg.pinv(_writable(matrix), hermitian=True),
    "soft": lambda p, threshold: np.sign(p) * np.maximum(np.abs(p) - threshold, 0.0),
}


@dataclass(frozen=True)
class Arithmetic:
    target: str
    expression: ast.expr
    operands: tuple[str, ...]

    def written(self, values: Values, result: Any) -> str:
        """The right side with numbers in it. Empty if `values` lacks something that it names."""
        if any(name not in values for name in self.operands):
            return ""
        wanted = _entries(result)
        for digits in _OPERAND_DIGITS:
            rounded = {name: _rounded(values[name], digits) for name in self.operands}
            rounded["project"] = values.get("project")
            try:
                if _agrees(_entries(_evaluate(self.expression, rounded)), wanted):
                    break
            except _CANNOT_FOLLOW:
                break
        return _write(self.expression, rounded, digits)[0]

    def value(self, values: Values) -> Any:
        """None if it cannot be worked out."""
        try:
            return _evaluate(self.expression, values)
        except _CANNOT_FOLLOW:
            return None


@cache
def parsed(arithmetic: str) -> Arithmetic:
    target, expression = assignment(arithmetic)
    nodes = list(ast.walk(expression))
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    names = {node.id for node in nodes if isinstance(node, ast.Name) and id(node) not in called}
    return Arithmetic(target, expression, tuple(names - {"pi"}))


def shown(value: Any, digits: int = DIGITS) -> str:
    """A number, a vector or a small matrix."""
    if not isinstance(value, np.ndarray) or not value.ndim:
        return str(value).replace("-", "−") if type(value) is int else number(value, digits)
    if value.ndim == 1:
        return vector(value[: _MOST + 1].tolist(), digits, _MOST)
    if len(value) > _MOST_ROWS:
        return f"[{' × '.join(map(str, value.shape))} matrix]"
    return f"[{', '.join(shown(row, digits) for row in value)}]"


def _writable(matrix: Any) -> Any:
    if len(matrix) > _MOST_ROWS:
        raise LookupError("its entries are not shown, so no one can check it")
    return matrix


def _entries(value: Any) -> list[float]:
    return value.ravel()[:_MOST].tolist() if isinstance(value, np.ndarray) else [value]


def _rounded(value: Any, digits: int) -> Any:
    """`value` with the entries that are shown cut to `digits`."""
    if not isinstance(value, np.ndarray) or not value.ndim:
        return value if type(value) is int else float(f"{value:.{digits}g}")
    if value.ndim > 1:
        small = len(value) <= _MOST_ROWS
        return np.array([_rounded(row, digits) for row in value]) if small else value
    form = f".{digits}g"
    head = [float(format(entry, form)) for entry in value[:_MOST].tolist()]
    return np.array(head) if len(value) <= _MOST else np.concatenate([head, value[_MOST:]])


def _agrees(found: list[float], wanted: list[float]) -> bool:
    for a, b in zip(found, wanted, strict=False):
        # Closeness spares a result that lies exactly between two roundings.
        if not math.isclose(a, b) and f"{a:.{DIGITS}g}" != f"{b:.{DIGITS}g}":
            return False
    return True


def _evaluate(node: ast.expr, values: Values) -> Any:
    if isinstance(node, ast.Name):
        return math.pi if node.id == "pi" else values[node.id]
    if isinstance(node, ast.BinOp):
        operate = _OPERATORS[type(node.op)][0]
        return operate(_evaluate(node.left, values), _evaluate(node.right, values))
    match node:
        case ast.Constant(value=int() | float()):
            return node.value
        case ast.UnaryOp(op=ast.USub()):
            return -_evaluate(node.operand, values)
        case ast.Call(func=ast.Name(id=name)):
            function = values[name] if name == "project" else _FUNCTIONS[name]
            return function(*(_evaluate(argument, values) for argument in node.args))
    raise LookupError(node)


def _rank(node: ast.AST, values: Values) -> int:
    """0 for what is written as a number, 1 for a vector and 2 for a matrix."""
    match node:
        case ast.Name(id=name):
            value = values.get(name)
            return value.ndim if isinstance(value, np.ndarray) and value.size > 1 else 0
        case ast.Call(func=ast.Name(id="norm")):
            return 0
        case ast.BinOp(op=ast.MatMult()):
            return max(_rank(node.left, values) + _rank(node.right, values) - 2, 0)
    return max((_rank(part, values) for part in ast.iter_child_nodes(node)), default=0)


def _bracketed(text: Text, least: int) -> str:
    return text[0] if text[1] >= least else f"({text[0]})"


def _write(node: ast.expr, values: Values, digits: int) -> Text:
    match node:
        case ast.Name(id="pi"):
            return "π", _ATOM
        case ast.Name():
            text = shown(values[node.id], digits)
            bare = text[0] in "(["
            return text, _ATOM if bare else _SUM if text[0] == "−" else _ATOM - ("e" in text)
        case ast.BinOp() if type(node.op) in _OPERATORS:
            left, right = _write(node.left, values, digits), _write(node.right, values, digits)
            vectors = bool(_rank(node.right, values) and _rank(node.left, values))
            return _joined(type(node.op), left, right, vectors)
        case ast.UnaryOp(op=ast.USub()):
            return f"−{_bracketed(_write(node.operand, values, digits), _PRODUCT)}", _SUM
        case ast.Call(func=ast.Name(id=name), args=[_, *_]):
            return _called(name, [_write(argument, values, digits) for argument in node.args])
    return ast.unparse(node), _ATOM if isinstance(node, ast.Constant) else _SUM


def _joined(kind: type[ast.operator], left: Text, right: Text, vectors: bool) -> Text:
    _, sign, level = _OPERATORS[kind]
    if kind is ast.Pow:
        whole = right[0].isdigit()
        power = superscript(int(right[0])) if whole else f"^{_bracketed(right, _ATOM)}"
        return _bracketed(left, _ATOM) + power, level
    if kind is ast.Mult and vectors:
        sign = "⊙"  # entry by entry, where a dot would mean the inner product
    return f"{_bracketed(left, level)} {sign} {_bracketed(right, level + 1)}", level


def _called(name: str, arguments: list[Text]) -> Text:
    match name, arguments:
        case "sqrt", [inner]:
            return f"√{_bracketed(inner, _ATOM)}", _POWER
        case "norm", [inner]:
            return f"‖{inner[0]}‖", _ATOM
        case "pinv", [inner]:
            return f"{_bracketed(inner, _ATOM)}⁺", _POWER
        case _, [inner] if inner[1] == _ATOM and inner[0].startswith("("):
            return name + inner[0], _ATOM
    texts = [text for text, _ in arguments]
    of_numbers = name in ("max", "min") and "," not in "".join(texts)  # a vector has commas
    return f"{name}({(', ' if of_numbers else '; ').join(texts)})", _ATOM
