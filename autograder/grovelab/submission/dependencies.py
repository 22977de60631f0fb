"""How a submission's statements depend on one another, going by the names in them.

The first run needs only `is_experiment`. The rest chooses the repairs and the stand-ins for a
task that has failed, so a wrong answer here can never lower a mark.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from grovelab.submission.statements import Statement

_EXPERIMENTS = "grovekit.experiments"


class _Changeable(NamedTuple):
    """A name through which something that an answer uses can be changed."""

    name: str


_Node = Statement | str | _Changeable


class Dependencies:
    """`provides` gives the names that each of the student's own scripts defines."""

    def __init__(
        self,
        statements: list[Statement],
        answers: dict[str, list[Statement]],
        tasks: Collection[str],
        provides: dict[str, set[str]],
    ) -> None:
        self._statements, self._tasks, self._provides = statements, set(tasks), provides
        labs = {name for s in statements if _imports_experiments(s) for name in s.binds}
        self._experiments = {*tasks, *labs, "check"}
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        self._answering = {statement for found in answers.values() for statement in found}
        for statement in statements:
            for name in statement.binds:
                # `variance = np.var(runs)` does not make the task `variance` need `runs`.
                if name not in tasks or statement.is_definition or statement in self._answering:
                    self._binders[name].append(statement)

    def is_experiment(self, statement: Statement) -> bool:
        """Whether it calls a task, directly or through a helper, or is one of the lesson's."""
        if not statement.is_action:
            return _imports_experiments(statement)
        if statement in self._answering:
            return False
        return bool(statement.calls & self._experiments or statement.calls & self._their_callers)

    def used_by(self, roots: Iterable[str]) -> set[str]:
        """`roots`, the names in their definitions, the names in those, and so on."""
        return _closure(roots, lambda name: self._names_in(self._binders.get(name, ())))

    def set_up_for(self, roots: Iterable[str]) -> set[Statement]:
        """The statements that bind a name which `roots` use, or may change what it holds."""
        # An attribute that is added to a class or a function can be reached without its name.
        start: set[_Node] = {*roots, *(s for s in self._statements if _sets_an_attribute(s))}
        return {node for node in _closure(start, self._neighbours) if isinstance(node, Statement)}

    def called(self, names: set[str]) -> set[str]:
        """Those of `names` that are tasks, or that some definition calls."""
        definitions = [s for s in self._statements if s.is_definition and s.uses & names]
        return names & self._tasks.union(*(definition.calls for definition in definitions))

    def _neighbours(self, node: _Node) -> set[_Node]:
        match node:
            case Statement():
                return set(self._names_in([node]))
            case _Changeable(name):
                # It can then be changed through the helpers and aliases made from it, too.
                changers = self._changers[name]
                return {*changers, *(_Changeable(n) for s in changers for n in s.binds)}
        binders = self._binders.get(node, [])
        if node not in self._tasks and self._can_change(node, binders):
            return {*binders, _Changeable(node)}
        return set(binders)

    def _can_change(self, name: str, binders: list[Statement]) -> bool:
        """True of a variable, a class or the student's module; not of a function or a library."""
        if not binders:  # a helper may bind it, with `global`
            return any("global " in changer.source for changer in self._changers[name])
        return any(
            s.is_action or isinstance(s.node, ast.ClassDef) or self._provides.keys() & s.modules
            for s in binders
        )

    def _names_in(self, statements: Iterable[Statement]) -> set[str]:
        names: set[str] = set()
        for statement in statements:
            names |= statement.uses
            for module in statement.modules:
                names |= self._provides.get(module, set())
        return names

    @cached_property
    def _changers(self) -> dict[str, list[Statement]]:
        """Per name, the statements and helpers that do more with it than read it."""
        changers = defaultdict(list)
        for statement in self._statements:
            if statement.node and statement.binds.isdisjoint(self._tasks):
                harmless = self._experiments | {"print", "len", "range"}
                for name in statement.uses & _not_just_read(statement.node, harmless):
                    changers[name].append(statement)
        return changers

    @cached_property
    def _their_callers(self) -> set[str]:
        """The student's helpers that call a task or an experiment, through however many others."""
        callers: dict[str, set[str]] = defaultdict(set)
        for statement in self._statements:
            if statement.is_definition and statement.binds.isdisjoint(self._tasks):
                for name in statement.calls:
                    callers[name] |= statement.binds
        return _closure(self._experiments, callers.__getitem__)


def _not_just_read(node: ast.stmt, harmless: set[str]) -> set[str]:
    """Its names, except where they are in arithmetic or are passed to a `harmless` function."""
    read: set[ast.AST] = set()
    names = set()
    for part in ast.walk(node):  # parents come before their children
        match part:
            case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.FormattedValue():
                read.update(ast.iter_child_nodes(part))
            case ast.Call(ast.Name(function), arguments) if function in harmless:
                read.update(arguments)
            case ast.AugAssign(value=value):
                read.add(value)
            case ast.Subscript() | ast.Attribute() if part in read:
                read.add(part.value)
            case ast.Name(name) if part not in read:
                names.add(name)
    return names


def _sets_an_attribute(statement: Statement) -> bool:
    match statement.node:
        case ast.Assign([ast.Attribute(), *_]) | ast.Expr(ast.Call(ast.Name("setattr"))):
            return True
    return False


def _imports_experiments(statement: Statement) -> bool:
    return statement.is_import and any(name.startswith(_EXPERIMENTS) for name in statement.imports)


def _closure[T](start: Iterable[T], neighbours: Callable[[T], set[T]]) -> set[T]:
    reached = set(start)
    pending = list(reached)
    while pending:
        fresh = neighbours(pending.pop()) - reached
        reached |= fresh
        pending += fresh
    return reached
