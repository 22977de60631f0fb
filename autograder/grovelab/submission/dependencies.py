"""How a submission's global names lead to one another.

This tells which statements are experiments, which deserve more time than a scratch one, and
which earlier tasks an answer relies on.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

from grovelab.submission.statements import Statement

T = TypeVar("T")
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
        answering = {statement for found in answers.values() for statement in found}
        for statement in statements:
            for name in statement.binds:
                # `variance = np.var(runs)` does not make the task `variance` need `runs`.
                if name not in self._tasks or statement.is_definition or statement in answering:
                    self._binders[name].append(statement)

    def used_by(self, roots: Iterable[str]) -> set[str]:
        """`roots`, the names in their definitions, the names in those, and so on."""
        return _closure(roots, lambda name: self._names_in(self._binders.get(name, ())))

    def is_experiment(self, statement: Statement) -> bool:
        """Whether it calls a task, directly or through a helper, or is one of the lesson's."""
        if not statement.is_action:
            return _imports_experiments(statement)
        return bool(statement.calls & self._experiments or statement.calls & self._their_callers)

    def is_set_up(self, statement: Statement) -> bool:
        """Whether it shares a variable with an answer, so that its work may be needed."""
        return statement in self._connected

    def called(self, names: set[str]) -> set[str]:
        """Those of `names` that are tasks, or that some definition calls."""
        definitions = [s for s in self._statements if s.is_definition and s.uses & names]
        return names & self._tasks.union(*(definition.calls for definition in definitions))

    def _names_in(self, statements: Iterable[Statement]) -> set[str]:
        names: set[str] = set()
        for statement in statements:
            names |= statement.uses
            for module in statement.modules:
                names |= self._provides.get(module, set())
        return names

    @cached_property
    def _their_callers(self) -> set[str]:
        """The student's helpers that call a task or an experiment, through however many others."""
        callers: dict[str, set[str]] = defaultdict(set)
        for statement in self._statements:
            if statement.is_definition and statement.binds.isdisjoint(self._tasks):
                for name in statement.calls:
                    callers[name] |= statement.binds
        return _closure(self._experiments, callers.__getitem__)

    @cached_property
    def _connected(self) -> set[Statement]:
        """The statements that bind what the answers use, or that may fill it, and so on."""
        users = defaultdict(list)
        for statement in self._statements:
            for name in statement.uses if statement.binds.isdisjoint(self._tasks) else ():
                users[name].append(statement)

        def neighbours(node: _Node) -> set[_Node]:
            match node:
                case Statement():
                    return set(self._names_in([node]))
                case _Changeable(name):  # whatever mentions it may change it, helpers included
                    helpers = [user for user in users[name] if user.is_definition]
                    return {*users[name], *(_Changeable(n) for s in helpers for n in s.binds)}
            binders = self._binders.get(node, [])
            if node not in self._tasks and _can_change(binders, users[node]):
                return {*binders, _Changeable(node)}
            return set(binders)

        reached = _closure(set[_Node](self._tasks), neighbours)
        return {node for node in reached if isinstance(node, Statement)}


def _can_change(binders: list[Statement], users: list[Statement]) -> bool:
    """True of a table, an object or a class. A function or a constant is only ever read."""
    if any(isinstance(binder.node, ast.ClassDef) for binder in binders):
        return True
    if binders and not any(binder.is_action for binder in binders):
        return False
    values = [getattr(binder.node, "value", None) for binder in binders]
    is_constant = all(isinstance(value, ast.Constant) for value in values)
    return not is_constant or any("global " in user.source for user in users)


def _imports_experiments(statement: Statement) -> bool:
    return statement.is_import and any(name.startswith(_EXPERIMENTS) for name in statement.imports)


def _closure(start: Iterable[T], neighbours: Callable[[T], set[T]]) -> set[T]:
    reached = set(start)
    pending = list(reached)
    while pending:
        fresh = neighbours(pending.pop()) - reached
        reached |= fresh
        pending += fresh
    return reached
