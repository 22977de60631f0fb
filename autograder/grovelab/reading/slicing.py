"""Picks the statements that one task needs, and leaves the experiments out."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable

import grovekit
from grovelab.errors import Unreadable
from grovelab.reading.statements import Statement

_GIVEN = {"np", *grovekit.__all__, *vars(builtins)}
_MOST_STEPS = 1_000_000


class Slicer:
    """`answers` holds the statements that define each task; all others come from `statements`."""

    def __init__(
        self,
        statements: list[Statement],
        answers: dict[str, list[Statement]],
        tasks: Collection[str],
    ) -> None:
        self._answers, self._tasks = answers, set(tasks)
        self._steps = 0
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for name in statement.binds:
                self._binders[name].append(statement)
        self._reach = {task: self._reachable([task]) for task in answers}
        self._needed = set().union(*self._reach.values())
        self._writers = {name: [*binders] for name, binders in self._binders.items()}
        for statement in statements:
            for name in (self._fills(statement) & self._needed) - statement.binds:
                self._writers.setdefault(name, []).append(statement)
        for name in self._needed & self._writers.keys():
            real = [s for s in self._writers[name] if not self._is_experiment(s, name)]
            if any(name in s.binds for s in real):
                self._writers[name] = real
            self._writers[name].sort(key=lambda s: s.position)

    def slice(self, roots: Iterable[str], horizon: int) -> tuple[list[Statement], set[str]]:
        """The statements behind `roots` as they stand at position `horizon`, and the names used."""
        kept: set[Statement] = set()
        pending = {(root, horizon) for root in roots}
        seen = set(pending)
        while pending:
            name, at = pending.pop()
            for statement in self._in_effect(name, at):
                kept.add(statement)
                wanted = {(used, statement.position) for used in statement.uses_now - {name}}
                if name in statement.uses_now and statement.always_binds:
                    wanted.add((name, statement.position))
                times = {at, horizon} if statement.is_definition else {statement.position, horizon}
                wanted |= {(used, time) for used in statement.uses_later for time in times}
                self._spend(len(wanted))
                pending |= wanted - seen
                seen |= wanted
        names = {name for name, _ in seen}
        unexplained = names - _GIVEN - self._writers.keys() - self._tasks
        kept.update(s for s in self._binders["*"] if s.position < horizon or unexplained)
        return sorted(kept, key=lambda s: s.position), names

    def _in_effect(self, name: str, at: int) -> list[Statement]:
        if name in self._tasks:
            return self._answers.get(name, [])
        writers = self._writers.get(name, [])
        self._spend(len(writers))
        before = [s for s in writers if s.position < at]
        if not any(name in s.binds and not s.broken for s in before):
            return writers  # it is defined further down
        bindings = [i for i, s in enumerate(before) if name in s.binds and s.always_binds]
        if len(bindings) > 1:
            return before[bindings[-1] :]
        return before

    def _fills(self, statement: Statement) -> set[str]:
        """The names whose contents change when `statement` runs."""
        if statement.is_import or not statement.node:
            return set()
        if statement.is_definition:
            if not getattr(statement.node, "decorator_list", None):
                return set()
            surely, maybe = set[str](), set(statement.uses_now)
        else:
            surely, maybe = statement.effects
        reached = self._reachable(statement.uses_now)
        if reached & self._tasks and not statement.is_definition:
            return surely
        filled = surely | {name for name in maybe if self._holds_data(name)}
        # A function that a task calls is taken to fill a cache; any other, to set something up.
        for name in reached if statement.is_definition else reached - self._needed:
            for binder in self._binders.get(name, ()):
                if binder.is_definition and name not in self._tasks:
                    filled |= binder.global_writes | (binder.effects[0] & binder.uses_later)
        return filled

    def _holds_data(self, name: str) -> bool:
        return any(
            isinstance(s.node, ast.Assign | ast.AnnAssign)
            and not isinstance(s.node.value, ast.Constant | ast.Lambda)
            for s in self._binders.get(name, ())
        )

    def _is_experiment(self, statement: Statement, name: str) -> bool:
        """Whether it runs a task that itself needs `name`, as when a loop resets a counter."""
        if statement.is_definition or not statement.uses_now:
            return False
        reached = self._reachable(statement.uses_now | statement.uses_later)
        return any(name in self._reach[task] for task in reached & self._reach.keys())

    def _reachable(self, names: Iterable[str]) -> set[str]:
        reached, pending = set(names), list(names)
        while pending:
            name = pending.pop()
            binders = self._answers if name in self._tasks else self._binders
            for statement in binders.get(name, ()):
                self._spend(1)
                fresh = (statement.uses_now | statement.uses_later) - reached
                reached |= fresh
                pending += fresh
        return reached

    def _spend(self, steps: int) -> None:
        self._steps += steps + 1
        if self._steps > _MOST_STEPS:
            raise Unreadable(
                "The code's names depend on each other past the limit of what is read."
            )
