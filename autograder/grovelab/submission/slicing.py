"""Picks the statements that one task needs, and leaves the experiments out."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable

import grovekit
from grovelab.submission.allowance import Allowance
from grovelab.submission.statements import Statement

_GIVEN = {"np", *grovekit.__all__, *vars(builtins)}


class Slicer:
    """`answers` holds the statements that define each task; all others come from `statements`."""

    def __init__(
        self,
        statements: list[Statement],
        answers: dict[str, list[Statement]],
        tasks: Collection[str],
        allowance: Allowance,
    ) -> None:
        self._tasks, self._spend = set(tasks), allowance.spend
        self._homes = {found[0].cell for found in answers.values()}
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        self._uses: dict[str, set[str]] = defaultdict(set)
        for statement in statements:
            for name in statement.binds:
                self._binders[name].append(statement)
                if (
                    name not in self._tasks
                    or statement.is_definition
                    or statement in answers.get(name, ())
                ):
                    self._spend(len(statement.uses_now) + len(statement.uses_later))
                    self._uses[name] |= statement.uses_now | statement.uses_later
        self._aliases: dict[str, set[str]] = defaultdict(set)
        for statement in statements:
            match statement.node:
                case ast.Assign([ast.Name(one)], ast.Name(other)) if other in self._binders:
                    self._aliases[one].add(other)
                    self._aliases[other].add(one)
        self._answers = {
            task: [first, *(s for s in others if not self._needs_results(s, task))]
            for task, (first, *others) in answers.items()
        }
        self._reach = {task: self._reachable([task]) for task in answers}
        # Of a script that is only imported, anything may be needed.
        self._needed = set().union(*self._reach.values()) if tasks else set(self._binders)
        self._writers = {name: [*binders] for name, binders in self._binders.items()}
        for statement in statements:
            for name in (
                self._with_aliases(self._fills(statement)) & self._needed
            ) - statement.binds:
                self._writers.setdefault(name, []).append(statement)
        for name in self._needed & self._writers.keys():
            writers = self._writers[name]
            if len(writers) > 1:
                real = [s for s in writers if not self._is_experiment(s, name)]
                if any(name in s.binds for s in real):
                    writers[:] = real
                writers.sort(key=lambda s: s.position)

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
                if isinstance(statement.node, ast.ClassDef):
                    times.add(statement.position)  # its body runs at once
                wanted |= {(used, time) for used in statement.uses_later for time in times}
                self._spend(1 + len(wanted))
                pending |= wanted - seen
                seen |= wanted
        names = {name for name, _ in seen}
        stars = self._binders["*"]
        kept.update(s for s in stars if s.position < horizon or self._unexplained(names))
        return sorted(kept, key=lambda s: s.position), names

    def _unexplained(self, names: set[str]) -> bool:
        return any(
            n not in _GIVEN and n not in self._writers and n not in self._tasks for n in names
        )

    def _in_effect(self, name: str, at: int) -> list[Statement]:
        writers = self._writers.get(name, [])
        self._spend(len(writers))
        before = [s for s in writers if s.position < at]
        if name in self._tasks:
            return self._versions(name, before, at)
        if not any(name in s.binds and not s.broken for s in before):
            return before if name in _GIVEN else writers  # it is defined further down
        last = max(
            (i for i, s in enumerate(before) if name in s.binds and s.always_binds), default=0
        )
        if before[last].is_definition:
            return before[last:]
        # What stands if that assignment fails, or takes a function's name for a number.
        bindings = [s for s in before[:last] if name in s.binds and (s.always_binds or s.is_import)]
        cheap = [s for s in bindings if s.is_definition or s.uses_now <= _GIVEN]
        return cheap[-1:] + before[last:]

    def _versions(self, task: str, before: list[Statement], at: int) -> list[Statement]:
        """A task's answer, with whatever else of its name the code at `at` relies on."""
        answer = self._answers.get(task, [])
        if not answer or before == answer:
            return answer
        others = [s for s in before if s.is_definition and not s.is_stub and s not in answer]
        if at > answer[0].position:  # else an older version, as in `plain = grow_tree`
            others = [s for s in others if self._extends(s, answer[0])]
        attributes = [s for s in before if task not in s.binds and isinstance(s.node, ast.Assign)]
        return answer + others[-1:] + attributes

    def _extends(self, version: Statement, answer: Statement) -> bool:
        """Whether a task was defined again for a later one's sake, and not as a trial."""
        if version.position < answer.position or version.cell is answer.cell:
            return False
        return version.cell in self._homes or _arity(version) > _arity(answer) > 0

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
        for name in (
            reached - self._needed if self._tasks and not statement.is_definition else reached
        ):
            self._spend(len(binders := self._binders.get(name, ())))
            for binder in binders:
                if binder.is_definition and name not in self._tasks:
                    filled |= binder.global_writes | (binder.effects[0] & binder.uses_later)
        return filled

    def _with_aliases(self, names: set[str]) -> set[str]:
        aliases = names.union(*(self._aliases.get(name, ()) for name in names))
        self._spend(len(aliases))
        return aliases

    def _holds_data(self, name: str) -> bool:
        self._spend(len(self._binders.get(name, ())))
        return any(
            isinstance(s.node, ast.Assign | ast.AnnAssign)
            and not isinstance(s.node.value, ast.Constant | ast.Lambda)
            for s in self._binders.get(name, ())
        )

    def _is_experiment(self, statement: Statement, name: str) -> bool:
        """Whether it runs a task that itself needs `name`, as when a loop resets a counter."""
        if statement.is_definition or statement.is_import:
            return False
        if name in self._tasks:
            return self._needs_results(statement, name)
        if not statement.always_binds and self._only_imports_again(statement, name):
            return True
        if not statement.uses_now:
            return False
        if (
            statement.always_binds
            and self._unexplained(statement.uses_now)
            and not self._binders["*"]
        ):
            return True  # it can only fail
        reached = self._reachable(statement.uses_now | statement.uses_later)
        return any(name in self._reach[task] for task in reached & self._reach.keys())

    def _only_imports_again(self, statement: Statement, name: str) -> bool:
        """As a loop with its own `import numpy as np` does."""
        first = self._binders[name][:1]
        is_block = isinstance(statement.node, ast.For | ast.While | ast.With | ast.If)
        return is_block and name in statement.binds and first[0].is_import

    def _needs_results(self, statement: Statement, task: str) -> bool:
        """Whether it works on what a task has returned, as `variance = votes.var()` may."""
        seen, pending = {statement}, [statement]
        while pending:
            current = pending.pop()
            if self._reachable(current.calls) & self._tasks:
                return True
            for name in current.uses_now - {task}:
                self._spend(len(binders := self._binders.get(name, ())))
                fresh = {s for s in binders if not s.is_definition} - seen
                seen |= fresh
                pending += fresh
        return False

    def _reachable(self, names: Iterable[str]) -> set[str]:
        reached, pending = set(names), list(names)
        while pending:
            uses = self._uses.get(pending.pop(), ())
            self._spend(1 + len(uses))
            fresh = [name for name in uses if name not in reached]
            reached.update(fresh)
            pending += fresh
        return reached


def _arity(statement: Statement) -> int:
    node = statement.node
    if not isinstance(node, ast.FunctionDef):
        return 0
    return len(node.args.args) + len(node.args.kwonlyargs)
