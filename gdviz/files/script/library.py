"""The functions and values of one script: what each is called, and where it stands."""

import ast
import builtins
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from gdviz.common.lazy import lazy
from gdviz.data.examples import Examples
from gdviz.files.script import tidy
from gdviz.files.script.extract import (
    ALL_ROWS,
    VARIES,
    Known,
    Parts,
    Source,
    Specializer,
    Unexportable,
    definition_of,
    import_line,
    literal,
    namespace_of,
)
from gdviz.files.script.tidy import outer, text_of
from gdviz.objectives.constraints import Constraint
from gdviz.objectives.formula import FormulaObjective
from gdviz.objectives.losses import Loss
from gdviz.objectives.objective import Objective
from gdviz.solvers.oracle import Oracle

# Names that the page itself uses.
_RESERVED = ("np", "w", "steps", "start", "runs", "traces", "name", "run", "data", "batches")
# Better names, for things that have left their class behind.
_RENAMED = {
    "Oracle.alpha": "step_size",
    "Oracle.steps": "budget",
    "Oracle.gradient": "batch_gradient",
    "Oracle.step_size": "step_length",
    "Oracle.examples": "batch_indices",
    "Oracle.slopes": "example_slopes",
    "Oracle.prox": "batch_prox",
    "Objective.value": "objective",
    "Objective.examples": "n",
    "Examples.x": "X",
}


@dataclass
class Scope:
    """The whole script, or one run's function."""

    names: dict[Any, str] = field(default_factory=dict)  # by what they stand for
    functions: list[ast.FunctionDef] = field(default_factory=list)
    values: list[str] = field(default_factory=list)  # statements, in the order that they run


class Library(Source):
    def __init__(self) -> None:
        self.imports = {"import numpy as np"}
        self.constants: list[str] = []  # that the copied code names
        self.copies: list[ast.stmt] = []  # each after those that it needs
        self.shared, self.run = Scope(), Scope()
        self.settings: dict[str, Any] = {}  # the arguments of the run being written
        self.recipes: dict[tuple[int, str], Callable[[], str]] = {}  # by part and attribute
        self._in_runs: set[str] = set()

    def begin_run(self, *, keeps_last_step: bool) -> None:
        self.unread = () if keeps_last_step else ("self.last_step",)
        self._in_runs |= set(self.run.names.values())
        self.run, self.settings = Scope(), {}

    def name(self, key: Any, wanted: str, scope: Scope) -> str:
        """A run's names may repeat another run's, but no other name does."""
        if key not in scope.names:
            taken = {*self.shared.names.values(), *self.run.names.values(), *_RESERVED}
            taken |= {*vars(builtins), *(self._in_runs if scope is self.shared else ())}
            candidates = (wanted if n == 1 else f"{wanted}_{n}" for n in range(1, len(taken) + 2))
            scope.names[key] = next(name for name in candidates if name not in taken)
        return scope.names[key]

    def setting(self, wanted: str, value: Any) -> Known:
        """An argument of the run's function, if the code turns out to use it."""

        def spell() -> ast.expr:
            self.settings[name := self.name(("setting", wanted), wanted, self.run)] = value
            return outer(name)

        return Known(value, spell)

    def read(self, part: Any, name: str) -> str:
        spell = self.attribute(part, name).spell
        assert spell
        return text_of(spell())

    def attribute(self, part: Any, name: str) -> Known:
        wanted, descriptor = _name_for(part, name), getattr(type(part), name, None)
        if not hasattr(part, name) or name == "known":
            raise Unexportable(f"the solver keeps or reads `{name}` on its oracle")
        if isinstance(part, Oracle) and name in ("r", "memory", "last_step", "batch"):
            if name == "batch" and part.batch is None:
                return Known(None, lambda: ast.Constant(None))
            value = part.batch if name == "batch" else VARIES
            return Known(value, lambda: outer(self.name(name, name, self.run)))
        value = getattr(part, name)
        if inspect.isroutine(value) or isinstance(value, Objective | Examples | Loss | Constraint):
            return Known(value)
        if value is None or isinstance(value, bool) or (name in ("l1", "l2") and not value):
            return Known(value, lambda: ast.Constant(value))
        if isinstance(part, Oracle) and name in ("l1", "penalized"):
            return self.attribute(part.objective, name)
        if isinstance(part, Oracle) and not isinstance(descriptor, lazy):
            return self.setting(wanted, value)

        def spell() -> ast.expr:
            key = id(getattr(part, "objective", part)), name
            if key not in self.shared.names:
                recipe = self.recipes.get((id(part), name))
                if isinstance(descriptor, lazy) and not recipe:
                    self._compute(key, wanted, descriptor._compute, part)
                else:
                    self._assign(key, wanted, recipe() if recipe else literal(value))
            return outer(self.shared.names[key])

        return Known(value, spell)

    def call(self, function: Any, parts: Parts, call: ast.Call) -> ast.expr:
        owner, wanted = getattr(function, "__self__", None), function.__name__
        if isinstance(owner, FormulaObjective) and wanted in owner.formula.python_source():
            if wanted not in self.shared.names:
                tree: Any = ast.parse(owner.formula.python_source()[wanted]).body[0]
                tree.name = self.name(wanted, wanted, self.shared)
                self.shared.functions.append(tree)
            return ast.Call(outer(self.shared.names[wanted]), call.args, call.keywords)
        signature = list(inspect.signature(function).parameters)
        bound = {signature[at] if isinstance(at, int) else at: part for at, part in parts.items()}
        if owner is not None:
            wanted, function = _name_for(owner, wanted), function.__func__
            bound = {"self": Known(owner), **bound}
        for name in signature[len(call.args) + len(parts) :]:
            if isinstance(inspect.signature(function).parameters[name].default, slice):
                bound[name] = ALL_ROWS
        if any(part is ALL_ROWS for part in bound.values()):
            wanted = wanted.replace("batch_", "all_")
        in_run = any(isinstance(part.value, Oracle) for part in bound.values())
        scope = self.run if in_run else self.shared
        key = function, id(owner), tuple(sorted(bound))
        if key not in scope.names:
            tree = self._specialized(function, bound)
            ours = function.__module__.startswith("gdviz.")
            if ours and (result := _written_out(tree, call)):
                return result
            tree.name = self.name(key, wanted, scope)
            scope.functions.append(tree)
        return ast.Call(outer(scope.names[key]), call.args, call.keywords)

    def named(self, name: str, value: Any) -> ast.expr:
        key = name, id(value)
        if name == "np" and getattr(value, "__name__", "") == "numpy":
            return outer(name)
        if key not in self.shared.names:
            own = self.name(key, name, self.shared)
            if line := import_line(own, value):
                self.imports.add(line)
            elif inspect.isfunction(value) or inspect.isclass(value):
                self.copy(value, own)
            else:
                self.constants.append(f"{own} = {literal(value)}")
        return outer(self.shared.names[key])

    def copy(self, thing: Any, name: str, without: tuple[str, ...] = ()) -> None:
        """A function, or a class less the methods `without`, as it stands."""
        tree = definition_of(thing)
        tree.name = name
        tree.body = [line for line in tree.body if getattr(line, "name", "") not in without]
        self.copies.append(Specializer(self, namespace_of(thing), {}).visit(tree))

    def _specialized(self, function: Any, bound: Mapping[str, Known]) -> ast.FunctionDef:
        tree = definition_of(function)
        arguments, changed = tree.args, set(tidy.names_in([tree], ast.Store))
        defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults
        plain = [
            (a, d) for a, d in zip(arguments.args, defaults, strict=True) if a.arg not in bound
        ]
        arguments.args = [argument for argument, _ in plain]
        arguments.defaults = [default for _, default in plain if default]
        keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        kept = [(a, d) for a, d in keywords if a.arg not in bound or a.arg in changed]
        arguments.kwonlyargs = [argument for argument, _ in kept]
        # A parameter that the function changes stays an argument, with its value as the default.
        starts = {
            a.arg: spell() for a, _ in kept if a.arg in bound and (spell := bound[a.arg].spell)
        }
        arguments.kw_defaults = [starts.get(argument.arg, default) for argument, default in kept]
        fixed = {name: known for name, known in bound.items() if name not in starts}
        tree = Specializer(self, namespace_of(function), fixed).visit(tree)
        tidy.unshadow(tree)
        return tree

    def _compute(self, key: Any, wanted: str, function: Any, part: Any) -> None:
        """An attribute that is computed once, when it is first read."""
        tree = self._specialized(function, {"self": Known(part)})
        if result := tidy.only_result(tree):
            self._assign(key, wanted, text_of(result))
        else:
            tree.name = self.name((key, "maker"), f"make_{wanted}", self.shared)
            self.shared.functions.append(tree)
            self._assign(key, wanted, f"{tree.name}()")

    def _assign(self, key: Any, wanted: str, text: str) -> None:
        if text in ("data", *self.shared.names.values()):  # it has a name already
            self.shared.names[key] = text
        else:
            self.shared.values.append(f"{self.name(key, wanted, self.shared)} = {text}")


def _name_for(part: Any, name: str) -> str:
    if isinstance(part, Loss | Constraint):
        kind = re.sub("(?<=.)(?=[A-Z])", "_", type(part).__name__).lower()
        return f"{kind}_{'loss' if name == 'value' else name}"
    if name == "arguments":
        return "margins" if part.loss.on_margin else "errors"
    kind = "Objective" if isinstance(part, Objective) else type(part).__name__
    return _RENAMED.get(f"{kind}.{name}", name.lstrip("_"))


def _written_out(function: ast.FunctionDef, call: ast.Call) -> ast.expr | None:
    """The call's value, where the function only hands its arguments on to another."""
    result, names = tidy.only_result(function), [argument.arg for argument in function.args.args]
    if not result or not tidy.merely_forwards(result) or len(names) != len(call.args):
        return None
    return (
        None
        if call.keywords
        else tidy.substituted(result, dict(zip(names, call.args, strict=True)))
    )
