"""Collects the real source of some functions, and of all that they name."""

import ast
import builtins
import dis
import inspect
import re
import sys
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np

from gdviz.common.errors import InputError

_LOADS = ("LOAD_GLOBAL", "LOAD_NAME")


class Listing:
    """Of a class, only the members that some listed code mentions are listed."""

    def __init__(
        self, given: dict[str, Any], reserved: set[str], later: set[str], known: dict[str, bool]
    ) -> None:
        """`given` has values for names that gdviz's code leaves undefined. The page defines the
        `reserved` names itself, and may list others `later`. `known` answers some conditions."""
        self._known = known
        self._given, self._reserved, self._taken = given, reserved, {*given, *reserved, *later}
        self._named: dict[str, Any] = {}
        self._attributes = {"__init__"}
        self._members: dict[str, tuple[Any, dict[str, str]]] = {}  # by the class's name
        self.imports = {"import numpy as np"}
        self.functions: dict[str, str] = {}
        self.values: dict[str, str] = {}
        self.constants: dict[str, str] = {}  # a user's, which a `def` line may need

    def add(self, name: str, value: Any, *, own: bool = True) -> str:
        """List `value`, and give its name. One that is not gdviz's `own` may be renamed."""
        while self._named.get(name, value) is not value or (not own and name in self._taken):
            name += "_"
        if name not in self._named:
            self._named[name] = value
            self._define(name, value, self.values if own else self.constants)
        return name

    def mention(self, *members: str) -> None:
        self._attributes.update(members)

    def add_source(self, text: str, scope: dict[str, Any]) -> str:
        """List what `text` names, and give it as it then reads."""
        own = scope.get("__name__", "").startswith("gdviz.")
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Attribute):  # `f` is the oracle, and a model may share a name
                self.mention(f"Oracle.{node.attr}" if ast.unparse(node.value) == "f" else node.attr)
        for name in _global_names(compile(text, "", "exec")):
            if own and name in self._reserved:
                continue
            if name in (source := self._given if own and name in self._given else scope):
                listed = self.add(name, source[name], own=own or inspect.ismodule(source[name]))
                text = re.sub(rf"(?<![.\w]){name}\b", listed, text)
            elif not hasattr(builtins, name):
                raise InputError(f"the script cannot be written: `{name}` is not defined")
        return text

    def classes(self) -> list[str]:
        """Call it last, when all the code that mentions their members is listed."""
        while wanted := [
            (owner, members, name)
            for kind, (owner, members) in self._members.items()
            for name in sorted({name.removeprefix(f"{kind}.") for name in self._attributes})
            if name not in members and _has_member(owner, name)
        ]:
            for owner, members, name in wanted:
                members[name] = self._member(owner, name)
        return [_class_text(name, *parts) for name, parts in reversed(self._members.items())]

    def _define(self, name: str, value: Any, values: dict[str, str]) -> None:
        home = getattr(value, "__module__", None) or (
            "numpy" if isinstance(value, np.ufunc) else ""
        )
        called = getattr(value, "__name__", "")
        alias = called if called == name else f"{called} as {name}"
        if inspect.ismodule(value) and _is_at_hand(called):
            self.imports.add(f"import {alias}")
        elif _is_at_hand(home) and getattr(sys.modules[home], called, None) is value:
            self.imports.add(f"from {home} import {alias}")
        elif inspect.isfunction(value):
            self.functions[name] = ""  # so that it comes before its helpers
            self.functions[name] = self._function(value, name)
        else:
            text = self._expression(name, value)
            if text != name:
                values[name] = text

    def _expression(self, name: str, value: Any) -> str:
        if not _is_ours(value):
            return literal(value, name)
        kind = value if inspect.isclass(value) else type(value)
        self._members.setdefault(kind.__name__, (value, {}))
        return kind.__name__ + ("" if value is kind else "()")

    def _member(self, owner: Any, name: str) -> str:
        member = inspect.getattr_static(owner, name)
        if inspect.isclass(owner) and isinstance(member, property) and member.fget:
            return "@property\n" + self._function(member.fget, name)
        if inspect.isfunction(member):
            return self._function(member, name)
        return f"{name} = {self._expression(name, getattr(owner, name))}"

    def _function(self, function: Callable[..., Any], name: str) -> str:
        scope = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)

        def inherited(call: re.Match[str]) -> str:
            """A listed class has no base, so the base's method is listed as a function."""
            base = scope["__class__"].__base__
            scope[listed := f"{base.__name__}_{call[1]}"] = getattr(base, call[1])
            return f"{listed}(self, "

        text = re.sub(r"\bsuper\(\)\.(\w+)\(", inherited, _plain_source(function, name))
        return self.add_source(_pruned(text, self._known) if _is_ours(function) else text, scope)


def literal(value: Any, name: str = "") -> str:
    """Python for plain data."""
    if isinstance(value, np.ndarray):
        uniform = value.ndim == 1 and value.size > 8 and (value == value[0]).all()
        return (
            f"np.full({value.size}, {literal(value[0])})"
            if uniform
            else f"np.array({literal(value.tolist())})"
        )
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, list | tuple):
        items = ", ".join(literal(item, name) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return (
            f"{{{', '.join(f'{literal(k, name)}: {literal(v, name)}' for k, v in value.items())}}}"
        )
    if isinstance(value, float):
        return re.sub("inf|nan", r"np.\g<0>", repr(value))
    if value is None or isinstance(value, int | str):
        return repr(value)
    raise InputError(
        f"the script cannot be written: it uses a {type(value).__name__}, `{name}`, "
        "and only functions, NumPy, Python's own modules and plain values can be copied"
    )


def _plain_source(function: Callable[..., Any], name: str) -> str:
    """Its source, less decorators, annotations and what it notes for the window."""
    try:
        text = textwrap.dedent(inspect.getsource(function))
        (tree,) = ast.parse(text).body
    except (OSError, SyntaxError, ValueError):
        tree = None
    if not isinstance(tree, ast.FunctionDef):
        raise InputError(
            f"the script cannot be written: `{name}` must be a `def` in a file or a cell"
        )
    lines, first = text.splitlines(), tree.lineno - 1
    tree.name = name
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    for node in sorted(statements, key=lambda node: -node.lineno):
        if isinstance(node, ast.FunctionDef) and node.body[0].lineno > node.lineno:
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            header = f"{' ' * node.col_offset}def {node.name}({ast.unparse(node.args)}):"
            last = (
                node.returns.end_lineno
                if node.returns and _is_ours(function)
                else node.body[0].lineno - 1
            )
            lines[node.lineno - 1 : last] = [header]
        elif isinstance(node, ast.AnnAssign) and node.value and _is_ours(function):
            lines[node.lineno - 1] = re.sub(": [^=]+ =", " =", lines[node.lineno - 1], count=1)
        elif _is_ours(function) and ast.unparse(node).startswith("f.note("):
            del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines[first:])


class _Pruner(ast.NodeTransformer):
    def __init__(self, known: dict[str, bool]) -> None:
        self._known, self.changed = known, False

    def visit_If(self, node: ast.If | ast.IfExp) -> Any:
        self.generic_visit(node)
        if (holds := self._known.get(ast.unparse(node.test))) is None:
            return node
        self.changed = True
        return node.body if holds else node.orelse

    visit_IfExp = visit_If


def _pruned(text: str, known: dict[str, bool]) -> str:
    """A function without the branches that cannot be taken, or what follows its return."""
    pruner = _Pruner(known)
    (tree,) = pruner.visit(ast.parse(text)).body
    returns = (place for place, node in enumerate(tree.body, 1) if isinstance(node, ast.Return))
    tree.body = tree.body[: next(returns, None)]
    return ast.unparse(tree) if pruner.changed else text


def _global_names(code: Any) -> dict[str, None]:
    names = {step.argval: None for step in dis.get_instructions(code) if step.opname in _LOADS}
    for inner in filter(inspect.iscode, code.co_consts):
        names |= _global_names(inner)
    return names


def _has_member(owner: Any, name: str) -> bool:
    """An object's values are written into its class, so it needs no constructor."""
    return hasattr(owner, name) and (name != "__init__" or inspect.isclass(owner))


def _class_text(name: str, owner: Any, members: dict[str, str]) -> str:
    kind = owner if inspect.isclass(owner) else type(owner)
    order = [member for base in kind.__mro__ for member in vars(base)]
    texts = [members[key] for key in sorted(members, key=lambda key: [*order, key].index(key))]
    values = [text for text in texts if not text.startswith(("def ", "@"))]
    doc = inspect.cleandoc(kind.__doc__ or "")
    about = f'"""{doc}"""' if doc and not doc.startswith(f"{name}(") else ""
    parts = [about, "\n".join(values), *(text for text in texts if text not in values)]
    return f"class {name}:\n" + textwrap.indent("\n\n".join(filter(None, parts)) or "pass", "    ")


def _is_ours(value: Any) -> bool:
    return str(getattr(value, "__module__", "")).startswith("gdviz.")


def _is_at_hand(module: str) -> bool:
    return module.partition(".")[0] in {"numpy", *sys.stdlib_module_names} - {"__main__"}
