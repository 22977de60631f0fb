"""A submission as the graders see it: for each task, the program that it needs."""

import re
import sys
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from grovelab.errors import Unreadable
from grovelab.sandbox.messages import SOURCE_PREFIX, Program, Raised, Step
from grovelab.sandbox.runtime import ALLOWED_IMPORTS
from grovelab.submission.allowance import Allowance
from grovelab.submission.choosing import Choice, module_name
from grovelab.submission.documents import Cell
from grovelab.submission.files import CHECKPOINTS, Files
from grovelab.submission.parsing import Broken
from grovelab.submission.slicing import Slicer
from grovelab.submission.statements import Statement


class Submission:
    """Task by task, the notebook's answer counts; where it has none, the script's does."""

    def __init__(self, files: Files, assignment: str, tasks: Collection[str]) -> None:
        self._tasks, self._allowance = list(tasks), Allowance()
        choice = Choice(files, assignment, tasks, self._allowance)
        self.notes, self.attention = choice.notes, choice.attention
        self.other_files = choice.other_files
        others = [
            work.document
            for work in choice.notebooks
            if work is not choice.notebook
            and not (work.is_foreign or CHECKPOINTS in work.document.name)
        ]
        self.notebooks = [choice.notebook.document, *others] if choice.notebook else others
        """Those that may hold written answers, the graded one first."""
        self.scripts = [choice.script.document] if choice.script else []
        """Those that were read for `program` so far."""

        works = [work for work in (choice.script, choice.notebook) if work]
        statements = [statement for work in works for statement in work.statements]
        for position, statement in enumerate(statements):
            statement.position = position
        self.answers: dict[str, list[Statement]] = {}
        self._horizons: dict[str, int] = {}
        for work in works:
            for task, found in work.answers.items():
                # `variance = y.var()` in a notebook leaves the script's function standing.
                is_written = found[0].is_definition or found[0].broken
                self.answers[task] = ([] if is_written else self.answers.get(task, [])) + found
                horizon = work.horizons.get(task)
                end = work.statements[-1].position + 1
                self._horizons[task] = horizon.position if horizon else end
        self._slicer = Slicer(statements, self.answers, tasks, self._allowance)
        self._cells: dict[str, Cell] = {}
        saved = [work for work in choice.scripts if CHECKPOINTS not in work.document.name]
        saved.sort(key=lambda work: -work.document.name.count("/"))
        self._modules = {module_name(work): work for work in saved}
        self._folders = {
            folder for work in saved for folder in PurePosixPath(work.document.name).parent.parts
        }

    def program(self, task: str, also: Iterable[str]) -> tuple[Program, set[str]]:
        """What to run for an answered `task` and the functions passed to it; the names it uses."""
        statements, names = self._slicer.slice([task, *also], self._horizons[task])
        program = self._compile(statements)
        local = [*self._modules, *self._folders]
        if any(name in s.source for s in statements if "import" in s.source for name in local):
            for name, kept in self._imported(statements).items():
                program.modules[name] = self._compile(kept)
                names.update(*(statement.binds for statement in kept))
        return program, names

    def cell(self, file: str) -> Cell | None:
        """The cell that a traceback's file name stands for."""
        return self._cells.get(file)

    def _imported(self, statements: list[Statement]) -> dict[str, list[Statement]]:
        """Of each script beside them that `statements` import, the part that they mention."""
        modules: dict[str, list[Statement]] = {}
        words: set[str] = set()
        imports: set[str] = set()
        while True:
            text = "\n".join(statement.source for statement in statements)
            self._allowance.spend(len(text) // 10)
            known = len(words) + len(imports)
            words.update(re.findall(r"\w+", text))
            imports.update(
                *(re.findall(r"\w+", row) for row in text.split("\n") if "import" in row)
            )
            if len(words) + len(imports) == known:
                return {folder: [] for folder in imports & self._folders} | modules
            for name in sorted((imports - ALLOWED_IMPORTS) & self._modules.keys()):
                work = self._modules[name]
                slicer = Slicer(work.statements, {}, (), self._allowance)
                modules[name] = slicer.slice(words, len(work.statements))[0]
                if work.document not in self.scripts:
                    self.scripts.append(work.document)
            statements = [statement for kept in modules.values() for statement in kept]

    def _compile(self, statements: list[Statement]) -> Program:
        variables = {n for s in statements if not (s.is_definition or s.is_import) for n in s.binds}
        called = {n for s in statements for n in variables & s.uses_later if n in s.calls}
        program = Program([], [*self._tasks, *sorted(called)])
        for statement in statements:
            file = SOURCE_PREFIX + statement.cell.place
            self._cells[file] = statement.cell
            if isinstance(code := statement.code, Broken):
                self._doubt(statement, code)
                raised = Raised("SyntaxError", code.message, file, code.line)
                program.broken.update(dict.fromkeys(statement.binds, raised))
            else:
                program.steps.append(Step(code, sorted(statement.binds)))
        return program

    def _doubt(self, statement: Statement, error: Broken) -> None:
        """A syntax error here may have been none on the student's own machine."""
        place = statement.cell.place
        line = "".join(statement.cell.source.split("\n")[error.line - 1 :][:1])
        if "\ufffd" in line.partition("#")[0]:
            raise Unreadable(f"Line {error.line} of {place} is not saved as UTF-8.")
        if sys.version_info < (3, 12) and re.search(r"""\bf["'].*\{""", line):
            doubt = f"Line {error.line} of {place} may need Python 3.12; the grader runs 3.11."
            if doubt not in self.attention:
                self.notes.append(doubt)
                self.attention.append(doubt)
