"""What is run for a task: what the student's kernel ran before its check, less the experiments."""

from collections.abc import Collection, Iterable
from functools import cached_property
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
        self._answers, self._scripts = answers, scripts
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
        self._dependencies = Dependencies(
            [line.statement for line in self._lines], answers, tasks, provides
        )
        self._begin = Begin(
            (*self.imported, *sorted(folders - self.imported.keys())), self._errors()
        )
        self._steps: dict[_Line, Step] = {}

    def in_order(self, tasks: Iterable[str]) -> list[str]:
        """Answered `tasks`, in the order in which the kernel reaches their checks."""
        return sorted(tasks, key=self._ends.__getitem__)

    def names_used(self, tasks: Iterable[str]) -> set[str]:
        return self._dependencies.used_by(tasks)

    def as_in_the_kernel(self, task: str) -> Program:
        steps = self._kernels_steps[: self._ends[task]]
        return Program([step for step in steps if step], self._begin)

    def repaired(self, task: str, passed: Iterable[str]) -> Program:
        """The second try at a task, which forgives a notebook that does not run from the top.

        `passed` are the functions that the task's checks pass to it.
        """
        end = self._ends[task] if self._has_check[task] else self._before_next_answer(task)
        above = [line for line in self._lines[:end] if self._belongs_in_repair(line.statement)]
        used = self._dependencies.used_by([task, *passed])
        bound = {name for line in above for name in line.statement.binds}
        # The student must have run a cell further down first, if only it has a name in use.
        missing = used - bound
        cells = {s.cell for s, *_ in self._lines[end:] if s.binds & missing}
        below = [
            line
            for line in self._lines[end:]
            if line.statement.cell in cells and self._belongs_in_repair(line.statement)
            if not (line.statement.binds and line.statement.binds <= bound)
            or line.statement.is_loop
        ]
        variables = {n for s, *_ in above + below if s.is_action for n in s.binds}
        kept = tuple(sorted(self._dependencies.called(variables & used)))
        begin = msgspec.structs.replace(self._begin, kept_functions=kept)
        return Program([self._step(line) for line in above + below], begin, is_repaired=True)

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

    def _errors(self) -> tuple[tuple[str, Raised], ...]:
        return tuple(
            (name, Raised("SyntaxError", error.message, SOURCE_PREFIX + s.cell.place, error.line))
            for s, *_ in self._lines
            if (error := s.broken)
            for name in sorted(s.binds)
        )

    @cached_property
    def _kernels_steps(self) -> list[Step | None]:
        """For each line its step, or None if it is left out."""
        return [
            self._step(line)
            if (s := line.statement).code
            and not (s.never_ran or self._dependencies.is_experiment(s))
            else None
            for line in self._lines
        ]

    def _step(self, line: _Line) -> Step:
        if line not in self._steps:
            statement = line.statement
            # What stops a script or an import here is a library that the student has and we lack.
            ends_its_cell = line.in_notebook and not statement.is_import
            self._steps[line] = Step(
                Execute(statement.code, tuple(statement.binds), line.module),
                statement.cell.place,
                statement.cell if ends_its_cell else None,
                is_scratch=statement.is_action and not self._dependencies.is_set_up(statement),
            )
        return self._steps[line]

    def _belongs_in_repair(self, statement: Statement) -> bool:
        if not statement.code:
            return False
        if statement.is_import and any(
            statement not in self._answers.get(name, [statement]) for name in statement.binds
        ):
            return False  # a library's function with a task's name
        is_left_out = statement.never_ran and statement.is_action
        if is_left_out or self._dependencies.is_experiment(statement):
            return self._dependencies.is_set_up(statement)
        return True

    def _before_next_answer(self, task: str) -> int:
        """Where its check would have been, before a later task's cell can reuse a helper's name."""
        answer = self._answers[task][0]
        others = {found[0].cell for found in self._answers.values()} - {answer.cell}
        statements = [line.statement for line in self._lines[: self._ends[task]]]
        start = statements.index(answer)
        later = (i for i, s in enumerate(statements) if i > start and s.cell in others)
        return next(later, self._ends[task])
