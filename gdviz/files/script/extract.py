"""Copies functions out of the running program, with all that they use and no more.

Methods of the oracle, the objective and their parts become plain functions, and their attributes
become named values. Branches that the scene's settings rule out are left behind.
"""

import ast
import inspect
import math
import sys
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from gdviz.common.errors import InputError
from gdviz.files.script.tidy import expression, names_in, text_of, tidied, without_identity

VARIES = object()  # as a value: it changes from step to step


@dataclass(frozen=True)
class Known:
    """A value that is known now, and how the script would write it. Parts have no spelling."""

    value: Any
    spell: Callable[[], ast.expr] | None = None


Parts = dict[int | str, Known]  # arguments, by place or keyword
ALL_ROWS = Known(slice(None), lambda: expression("slice(None)"))


class Unexportable(InputError):
    def __init__(self, what: str) -> None:
        super().__init__(f"a script cannot be made, because {what}")


def definition_of(thing: Any) -> Any:
    """The syntax tree of a function or a class, without decorators that register it."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]
    except (OSError, TypeError, SyntaxError):
        tree = None
    if not isinstance(tree, ast.FunctionDef | ast.ClassDef):
        raise Unexportable(f"`{thing.__name__}` was not written with `def` in a file")
    if hasattr(thing, "__wrapped__"):
        raise Unexportable(f"`{thing.__name__}` is wrapped by a decorator")
    if isinstance(tree, ast.FunctionDef):
        tree.decorator_list = []
    return tree


def namespace_of(thing: Any) -> Mapping[str, Any]:
    if not inspect.isfunction(thing):
        return vars(sys.modules[thing.__module__])
    cells = zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True)
    return thing.__globals__ | {name: cell.cell_contents for name, cell in cells}


def literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({literal(value.tolist())})"
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    if value is None or type(value) in (bool, int, float, str):
        return repr(value)
    raise Unexportable(f"the solver uses a {type(value).__name__} that it does not make itself")


class Source:
    """What a `Specializer` asks of the script that it works for."""

    unread: tuple[str, ...] = ()  # targets whose assignment can be left out

    def attribute(self, part: Any, name: str) -> Known:
        raise NotImplementedError

    def call(self, function: Any, parts: Parts, call: ast.Call) -> ast.expr:
        """`parts` are the arguments that were taken out of `call`."""
        raise NotImplementedError

    def named(self, name: str, value: Any) -> ast.expr:
        """A module, function, class or constant that the code names."""
        raise NotImplementedError


class Specializer(ast.NodeTransformer):
    def __init__(self, source: Source, namespace: Mapping[str, Any], bound: Mapping[str, Known]):
        self._source, self._namespace, self._bound = source, namespace, dict(bound)
        self._own: set[str] = set()
        self._ours = str(namespace.get("__name__")).startswith("gdviz.")  # so free of side effects
        self._missed: set[str] = set()  # variables that hold a cache's miss

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        arguments = [part for part in ast.walk(node.args) if isinstance(part, ast.arg)]
        node.returns = None
        for argument in arguments:
            argument.annotation = None
        inner = (part for part in ast.walk(node) if part is not node)
        self._own |= {part.name for part in inner if isinstance(part, ast.FunctionDef)}
        self._own |= {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
        self._own |= set(names_in([node], ast.Store))
        self.generic_visit(node)
        node.body = (tidied(node.body) if self._ours else node.body) or [ast.Pass()]
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return node.value and self.visit(ast.Assign([node.target], node.value))

    def visit_Global(self, node: ast.Global) -> None:
        raise Unexportable(f"the solver changes the global `{node.names[0]}`")

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if known := self._known(node):
            return self._spelled(node, known)
        if node.id in self._own or node.id not in self._namespace:
            return node
        return self._source.named(node.id, self._namespace[node.id])

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        known = self._known(node)
        return self._spelled(node, known) if known else self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        called = self._known(node.value.func) if isinstance(node.value, ast.Call) else None
        only_watches = called and getattr(called.value, "__name__", "") == "note"
        return None if only_watches or text_of(node) == "checkpoint()" else self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        """The oracle's cache of gradients is left out, and so is a record that nobody reads."""
        if self._ours and text_of(node.value).startswith("self.known.get("):
            self._missed.add(text_of(node.targets[0]))
            return None
        records = ("self.known[", *self._source.unread) if self._ours else ()
        node.targets = [t for t in node.targets if not text_of(t).startswith(records)]
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> Any:
        """A loop over blocks of rows, which is there to be cancelled, takes all rows at once."""
        name = text_of(node.target)
        if not (self._ours and text_of(node.iter).startswith("blocks(")):
            return self._filled(self.generic_visit(node))
        if f"{name}.start" in text_of(node):
            return self.generic_visit(node)
        self._bound[name] = ALL_ROWS
        return self._lines(node.body)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        if text_of(node.slice) == "slice(None)" and isinstance(node.ctx, ast.Load):
            return node.value
        if isinstance(node.slice, ast.Tuple):
            places = node.slice.elts
            node.slice.elts = [ast.Slice() if text_of(p) == "slice(None)" else p for p in places]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return without_identity(node) if self._ours else node

    def visit_If(self, node: ast.If) -> Any:
        if (holds := self._truth(node.test)) is None:
            return self._filled(self.generic_visit(node))
        return self._lines(node.body if holds else node.orelse)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (holds := self._truth(node.test)) is None:
            return self.generic_visit(node)
        return self.visit(node.body if holds else node.orelse)

    def visit_Call(self, node: ast.Call) -> Any:
        if self._ours and text_of(node.func) == "cast":
            return self.visit(node.args[1])
        parts: Parts = {}
        for place, argument in enumerate(node.args):
            known = ALL_ROWS if text_of(argument) == "slice(None)" else self._known(argument)
            if known and (not known.spell or known is ALL_ROWS):
                parts[place] = known
        for keyword in node.keywords:
            if keyword.arg and (known := self._known(keyword.value)) and known.value is not VARIES:
                parts[keyword.arg] = known
        if (called := self._known(node.func)) and not called.spell:
            function = called.value
        elif any(not part.spell for part in parts.values()):
            function = self._namespace.get(text_of(node.func))
        else:
            return self.generic_visit(node)
        if not (inspect.isfunction(function) or inspect.ismethod(function)):
            raise Unexportable(f"`{text_of(node)}` cannot be followed")
        node.args = [self.visit(a) for place, a in enumerate(node.args) if place not in parts]
        node.keywords = [self.visit(k) for k in node.keywords if k.arg not in parts]
        return self._source.call(function, parts, node)

    def _lines(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return self.generic_visit(ast.Module(body, [])).body  # type: ignore[attr-defined]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Stops at a return, so that nothing is copied for lines that are never reached."""
        lines, kept = getattr(node, "body", None), list[ast.stmt]()
        if not isinstance(lines, list):
            return super().generic_visit(node)
        node.body = []  # type: ignore[attr-defined]
        super().generic_visit(node)
        for line in lines:
            if not (kept and isinstance(kept[-1], ast.Return)):
                made = self.visit(line) or []
                kept += made if isinstance(made, list) else [made]
        node.body = kept  # type: ignore[attr-defined]
        return node

    def _filled(self, node: Any) -> Any:
        node.body = node.body or [ast.Pass()]
        return node

    def _known(self, node: ast.expr) -> Known | None:
        if type(node) is ast.Name:
            return self._bound.get(node.id)
        owner = self._known(node.value) if isinstance(node, ast.Attribute) else None
        if isinstance(node, ast.Attribute) and owner and not owner.spell:
            return self._source.attribute(owner.value, node.attr)
        return None

    def _spelled(self, node: ast.Name | ast.Attribute, known: Known) -> ast.expr:
        if not known.spell:
            raise Unexportable(f"`{text_of(node)}` is passed around, and not just called or read")
        spelled = known.spell()
        if isinstance(node.ctx, ast.Store):
            if known.value is not VARIES or not isinstance(spelled, ast.Name):
                raise Unexportable(f"the solver changes `{text_of(node)}`")
            spelled.ctx = node.ctx
        return spelled

    def _truth(self, test: ast.expr) -> bool | None:
        """None if it is not known until the script runs."""
        match test:
            case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [ast.Constant(value=None)]):
                known = Known(None) if text_of(left) in self._missed else self._known(left)
                if known and known.value is not VARIES:
                    return (known.value is None) == isinstance(op, ast.Is)
            case ast.BoolOp(op, values):
                truths = list(map(self._truth, values))
                if None not in truths:
                    return any(truths) if isinstance(op, ast.Or) else all(truths)
            case _ if (known := self._known(test)) and isinstance(known.value, bool | int | float):
                return bool(known.value)
        return None


def import_line(name: str, value: Any) -> str | None:
    """How to import a module, or a library's function or class. None for code to be copied."""
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    package = str(home).partition(".")[0]
    if isinstance(value, ModuleType):
        if package == "gdviz":
            raise Unexportable(f"the solver calls on `{home}` itself")
        return f"import {home}" if name == home else f"import {home} as {name}"
    if isinstance(value, np.ufunc) and hasattr(np, value.__name__):
        home = package = "numpy"
    if not callable(value) or package not in ("numpy", "scipy", *sys.stdlib_module_names):
        return None
    return f"from {home} import {value.__name__}" + f" as {name}" * (name != value.__name__)
