"""Rewrites of syntax trees that keep their meaning and make them shorter."""

import ast
import copy
from collections.abc import Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)


class Outer(ast.Name):
    """A name that the script gives to something, as opposed to a function's own variable."""


def outer(name: str) -> ast.expr:
    return Outer(name, ast.Load())


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


class _Printable(ast.NodeTransformer):
    def visit_Outer(self, name: Outer) -> ast.Name:
        return ast.Name(name.id, name.ctx)

    def visit_Return(self, line: ast.Return | ast.Assign) -> ast.AST:
        """`ast.unparse` would put brackets round `a, b`."""
        self.generic_visit(line)
        if isinstance(line.value, ast.Tuple) and len(line.value.elts) > 1:
            line.value = ast.Name(ast.unparse(line.value)[1:-1], ast.Load())
        return line

    visit_Assign = visit_Return  # type: ignore[assignment]


def text_of(node: ast.AST) -> str:
    return ast.unparse(ast.fix_missing_locations(_Printable().visit(copy.deepcopy(node))))


def names_in(nodes: Sequence[ast.AST], kind: type[ast.expr_context]) -> list[str]:
    """The code's own names that are loaded, or stored, once for each time."""
    found = (node for tree in nodes for node in ast.walk(tree))
    return [n.id for n in found if type(n) is ast.Name and isinstance(n.ctx, kind)]


def share_if_changed(function: ast.FunctionDef, name: str) -> None:
    """Lets it assign to this variable of the function around it."""
    if any(n.id == name and isinstance(n.ctx, ast.Store) for n in _outer_names(function)):
        function.body.insert(bool(ast.get_docstring(function)), ast.Nonlocal([name]))


def _outer_names(tree: ast.AST) -> list[Outer]:
    return [node for node in ast.walk(tree) if isinstance(node, Outer)]


def substituted(tree: Node, values: Mapping[str, ast.expr]) -> Node:
    class Substitute(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            loads = isinstance(node.ctx, ast.Load)
            return copy.deepcopy(values.get(node.id, node)) if loads else node

        def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
            self.generic_visit(node)
            return without_identity(node)

    return Substitute().visit(copy.deepcopy(tree))


def unshadow(function: ast.FunctionDef) -> None:
    """Rename the function's own variables where they would hide a name of the script's."""
    arguments = [node for node in ast.walk(function) if isinstance(node, ast.arg)]
    own = {*names_in([function], ast.Store), *(argument.arg for argument in arguments)}
    clashes = own & {name.id for name in _outer_names(function)}
    for node in ast.walk(function):
        if type(node) is ast.Name and node.id in clashes:
            node.id += "_"
        elif isinstance(node, ast.arg) and node.arg in clashes:
            node.arg += "_"


def without_identity(node: ast.BinOp) -> ast.expr:
    """x for 1 * x, x * 1, 0 + x, x + 0 and x - 0, and 0 for 0 * x."""

    def equals(side: ast.expr, value: float) -> bool:
        return isinstance(side, ast.Constant) and type(side.value) is float and side.value == value

    neutral = {ast.Mult: 1, ast.Add: 0, ast.Sub: 0}.get(type(node.op))
    if neutral is None:
        return node
    if equals(node.right, neutral) or (neutral and equals(node.left, 0)):
        return node.left
    return node.right if equals(node.left, neutral) and not isinstance(node.op, ast.Sub) else node


def tidied(body: list[ast.stmt]) -> list[ast.stmt]:
    """Without variables that are unused, only returned, or just another name for something."""
    loaded = names_in(body, ast.Load)
    body = [line for line in body if _assigned(line) in (None, *loaded)]
    for place, line in enumerate(body[:-1]):
        name, value, rest = _assigned(line), getattr(line, "value", None), body[place + 1 :]
        if name and isinstance(value, Outer | ast.Constant):
            holds_for = 1 if _assigned(rest[0]) == name else len(rest)
            if holds_for < len(rest) or name not in names_in(rest, ast.Store):
                rest[:holds_for] = [substituted(s, {name: value}) for s in rest[:holds_for]]
                return tidied(body[:place] + rest)
    match body:
        case [*before, ast.Assign(value=value) as last, ast.Return(value=ast.Name(id=name))]:
            if _assigned(last) == name and loaded.count(name) == 1:
                return tidied([*before, ast.Return(value)])
    return body


def _assigned(line: ast.stmt) -> str | None:
    match line:
        case ast.Assign(targets=[ast.Name() as target]) if not isinstance(target, Outer):
            return target.id
    return None


def only_result(function: ast.FunctionDef) -> ast.expr | None:
    """What it returns, if it does nothing else."""
    match function.body[bool(ast.get_docstring(function)) :]:
        case [ast.Return(value=value)]:
            return value
    return None


def merely_forwards(result: ast.expr) -> bool:
    """Whether a function with this result deserves no name of its own."""
    if isinstance(result, ast.Call):
        return all(isinstance(part, ast.Name) for part in (result.func, *result.args))
    return isinstance(result, ast.Name | ast.Constant)
