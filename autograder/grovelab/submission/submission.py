"""A submission as the graders see it: its answers, and the programs that define them."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from grovelab.errors import Unreadable
from grovelab.sandbox.messages import SOURCE_PREFIX
from grovelab.submission.allowance import Allowance
from grovelab.submission.choosing import Choice, module_name
from grovelab.submission.documents import Cell
from grovelab.submission.files import CHECKPOINTS, Files
from grovelab.submission.programs import Programs
from grovelab.submission.statements import Statement


class Submission:
    """Task by task, the notebook's answer counts; where it has none, the script's does."""

    def __init__(self, files: Files, assignment: str, tasks: Collection[str]) -> None:
        choice = Choice(files, assignment, tasks, Allowance())
        self.remarks, self.other_files = choice.remarks, choice.other_files
        others = [
            work.document
            for work in choice.notebooks
            if work is not choice.notebook
            and not (work.is_foreign or CHECKPOINTS in work.document.name)
        ]
        self.notebooks = [choice.notebook.document, *others] if choice.notebook else others
        """Those that may hold written answers, the graded one first."""

        works = [work for work in (choice.script, choice.notebook) if work]
        self.answers: dict[str, list[Statement]] = {}
        """Per answered task, the statements that make its function."""
        for work in works:
            for task, found in work.answers.items():
                # `variance = y.var()` in a notebook leaves the script's function standing.
                is_written = found[0].is_definition or found[0].broken
                self.answers[task] = ([] if is_written else self.answers.get(task, [])) + found

        saved = [work for work in choice.scripts if CHECKPOINTS not in work.document.name]
        # Of scripts with one name, the last here counts: the shallowest, and not a numbered copy.
        saved.sort(key=lambda w: (w.document.name.count("/"), len(w.document.name)), reverse=True)
        folders = {part for work in saved for part in PurePosixPath(work.document.name).parts[:-1]}
        scripts = {module_name(work): work for work in saved}
        self.programs = Programs(works, self.answers, scripts, folders, tasks)

        run = list(dict.fromkeys([*works, *self.programs.imported.values()]))
        self.scripts = [work.document for work in run if not work.document.is_notebook]
        """Those that are run."""
        self.statements = [statement for work in run for statement in work.statements]
        self.binders: dict[str, list[Statement]] = {}
        """Per name, the statements that give it a value."""
        for statement in self.statements:
            for name in statement.binds:
                self.binders.setdefault(name, []).append(statement)
        self._scripts_not_run = [work for work in saved if work not in run]
        self._cells = {SOURCE_PREFIX + s.cell.place: s.cell for s in self.statements}
        if any(work.document.has_stray_bytes for work in run):
            self._require_utf8()

    def cell(self, file: str) -> Cell | None:
        """The cell that a traceback's file name stands for."""
        return self._cells.get(file)

    def with_helpers(self, task: str) -> list[Statement]:
        """The task's code and all that it uses, other tasks apart, which have their own marks."""
        found, seen = list(self.answers[task]), set(self.answers)
        for statement in found:  # which grows
            for name in sorted(statement.uses - seen):
                seen.add(name)
                found += [s for s in self.binders.get(name, ()) if not s.is_import]
        return found

    def redefined(self) -> set[str]:
        """The tasks that have another definition beside the one that is graded."""
        return {
            task
            for statement in self.statements
            for task in statement.binds & self.answers.keys()
            if statement.code and statement not in self.answers[task]
        }

    def stray_helpers(self) -> list[str]:
        """Scripts that are not imported, but define what an import of another name asks for."""
        imports = [s for s in self.statements if s.modules]
        failing = [s for s in imports if self.programs.imported.keys().isdisjoint(s.modules)]
        bound = {name for statement in failing for name in statement.binds}
        wanted = {name for statement in failing for name in statement.modules}
        for statement in self.statements:
            attributes = re.findall(r"\b(\w+)\.(\w+)", statement.source)
            wanted.update(name for owner, name in attributes if owner in bound)
        if "*" in bound:
            wanted |= self.programs.names_used(self.answers)
        wanted -= {name for s in self.statements if s.is_definition for name in s.binds}
        wanted -= self.answers.keys()
        return [
            work.document.name
            for work in self._scripts_not_run
            if any(s.binds & wanted for s in work.statements if not s.is_import)
        ]

    def _require_utf8(self) -> None:
        """A syntax error at a stray byte may have been none on the student's own machine."""
        used = self.programs.names_used(self.answers)
        for statement in self.statements:
            error, cell = statement.broken, statement.cell
            if not (error and statement.binds & used):
                continue
            if "\\x" in cell.line(error.line).partition("#")[0]:
                where = f"Line {error.line} of {cell.place}"
                raise Unreadable("not_utf8", f"{where} is not saved as UTF-8.")
