"""What is run for a task: what the student's kernel ran before its check, less the experiments."""

import ast
from collections.abc import Collection, Iterable
from typing import NamedTuple

import msgspec

from grovelab.sandbox.messages import MAIN, SOURCE_PREFIX, Begin, Execute, Raised
from grovelab.sandbox.replay import Program, Step
from grovelab.submission.answers import Work
from grovelab.submission.dependencies import Dependencies
from grovelab.submission.statements import Statement


class _Line(NamedTuple):
    statement: Statement
    module: str
    in_notebook: bool


class Definition(NamedTuple):
    statement: Statement
    node: ast.stmt
    execute: Execute


class Programs:
    """`works` are run in turn. `scripts` are those that they may import, by module name."""

    def __init__(
        self,
        works: list[Work],
        answers: dict[str, list[Statement]],
        scripts: dict[str, Work],
        folders: set[str],
        tasks: Collection[str],
    ) -> None:
        self._answers, self._scripts, self._tasks = answers, scripts, tasks
        self.imported: dict[str, Work] = {}
        """The scripts that are imported."""
        self._lines: list[_Line] = []
        self._ends: dict[str, int] = {}
        self._has_check: dict[str, bool] = {}
        for work in works:
            places = self._add(work, MAIN)
            for task in work.answers:
                check = work.checks.get(task)
                self._ends[task] = places[check] if check else len(self._lines)
                self._has_check[task] = check is not None
        provides = {
            name: {bound for statement in work.statements for bound in statement.binds}
            for name, work in self.imported.items()
        }
        statements = [line.statement for line in self._lines]
        self._dependencies = Dependencies(statements, answers, tasks, provides)
        modules = (*self.imported, *sorted(folders - self.imported.keys()))
        self._begin = Begin(modules, self._syntax_errors())
        variables = {name for s in statements if s.is_action for name in s.binds}
        self._steps = {
            line: self._step(line, variables) for line in self._lines if line.statement.code
        }

    def in_order(self, tasks: Iterable[str]) -> list[str]:
        """Answered `tasks`, in the order in which the kernel reaches their checks."""
        return sorted(tasks, key=self._ends.__getitem__)

    def names_used(self, tasks: Iterable[str]) -> set[str]:
        return self._dependencies.used_by(tasks)

    def own_definitions(self, task: str, program: Program) -> list[Definition]:
        """The task's function, and the helpers and constants that it uses, but no other task."""
        run, latest = set(program.steps), {}
        for (statement, *_), step in self._steps.items():
            is_constant = isinstance(getattr(statement.node, "value", None), ast.Constant)
            if step in run and statement.node and (statement.is_definition or is_constant):
                definition = Definition(statement, statement.node, step.statement)
                latest.update(dict.fromkeys(statement.binds, definition))
        names = [task] if task in latest else []
        for name in names:  # it grows as helpers are found
            names += sorted((latest[name].statement.uses & latest.keys()) - {*names, *self._tasks})
        return [latest[name] for name in names]

    def as_in_the_kernel(self, task: str) -> Program:
        lines = self._lines[: self._ends[task]]
        run = [line for line in lines if line.statement.code and not line.statement.never_ran]
        return Program([self._steps[line] for line in run], self._begin)

    def repaired(self, task: str, arguments: Iterable[str]) -> Program:
        """The second try at a task: its definitions and their set-up, with no scratch work.

        `arguments` are the student's functions that the task's checks pass to it.
        """
        roots = [task, *arguments]
        used, set_up = self._dependencies.used_by(roots), self._dependencies.set_up_for(roots)
        end = self._ends[task] if self._has_check[task] else self._before_next_answer(task)
        above = [line for line in self._lines[:end] if self._is_wanted(line.statement, set_up)]
        bound = {name for line in above for name in line.statement.binds}
        # If a name is defined only further down, the student must have run that cell first.
        missing = used - bound
        cells = {s.cell for s, *_ in self._lines[end:] if s.binds & missing}
        below = [
            line
            for line in self._lines[end:]
            if (s := line.statement).cell in cells and self._is_wanted(s, set_up)
            if s.is_loop or not (s.binds and s.binds <= bound)
        ]
        variables = {name for s, *_ in above + below if s.is_action for name in s.binds}
        functions = tuple(sorted(self._dependencies.called(variables & used)))
        begin = msgspec.structs.replace(self._begin, is_repaired=True, kept_functions=functions)
        return Program([self._steps[line] for line in above + below], begin)

    def _add(self, work: Work, module: str) -> dict[Statement, int]:
        """Appends its statements, each after the scripts that it imports. Gives their places."""
        places = {}
        for statement in work.statements:
            for name in statement.modules:
                if name in self._scripts and name not in self.imported:
                    self.imported[name] = self._scripts[name]
                    self._add(self._scripts[name], name)
            places[statement] = len(self._lines)
            self._lines.append(_Line(statement, module, work.document.is_notebook))
        return places

    def _syntax_errors(self) -> tuple[tuple[str, Raised], ...]:
        return tuple(
            (name, Raised("SyntaxError", error.message, SOURCE_PREFIX + s.cell.place, error.line))
            for s, *_ in self._lines
            if (error := s.broken)
            for name in sorted(s.binds)
        )

    def _step(self, line: _Line, variables: set[str]) -> Step:
        statement = line.statement
        return Step(
            Execute(statement.code, tuple(statement.binds), line.module),
            statement.cell.place,
            # A script that raised for the student could not have been imported at all.
            cell=statement.cell if line.in_notebook else None,
            is_action=statement.is_action,
            is_experiment=self._dependencies.is_experiment(statement),
            variables=frozenset(
                statement.uses & variables if variables and statement.is_action else ()
            ),
        )

    def _is_wanted(self, statement: Statement, set_up: set[Statement]) -> bool:
        if not statement.code:
            return False
        if statement.is_action or self._dependencies.is_experiment(statement):
            return statement in set_up
        # An import of a library's function with a task's name must not replace the answer.
        return not statement.is_import or all(
            statement in self._answers[name] for name in statement.binds & self._answers.keys()
        )

    def _before_next_answer(self, task: str) -> int:
        """Where its check would have been, before a later task's cell can reuse a helper's name."""
        answer = self._answers[task][0]
        others = {found[0].cell for found in self._answers.values()} - {answer.cell}
        statements = [line.statement for line in self._lines[: self._ends[task]]]
        start = statements.index(answer)
        later = (i for i, s in enumerate(statements) if i > start and s.cell in others)
        return next(later, self._ends[task])
