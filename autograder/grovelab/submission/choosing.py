"""Chooses among a student's files, and says why."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from grovelab import limits
from grovelab.errors import Unreadable
from grovelab.submission.allowance import Allowance
from grovelab.submission.answers import Work, find_answers
from grovelab.submission.documents import BLANK_ANSWER, Document, read_document
from grovelab.submission.files import CHECKPOINTS, Files
from grovelab.text import one_line


class Choice:
    """The one notebook and the one script that count."""

    def __init__(
        self, files: Files, assignment: str, tasks: Collection[str], allowance: Allowance
    ) -> None:
        self._assignment, self._tasks, self._allowance = assignment, tasks, allowance
        self._failures: list[str] = []
        self.notes: list[str] = []
        self.attention: list[str] = []
        self.other_files = [name for name, data in files.items() if data is None]
        documents = self._open({name: data for name, data in files.items() if data is not None})
        self.scripts = self._read([d for d in documents if not d.is_notebook], assignment)
        self.script = self._best(self.scripts)
        module = module_name(self.script) if self.script else assignment
        self.notebooks = self._read([d for d in documents if d.is_notebook], module)
        self.notebook = self._best(self.notebooks)
        self.used = [work for work in (self.script, self.notebook) if work and work.answers]
        self._notice_missing_script()
        if not self.used:
            self._require_blank()
        self._explain()
        if self.script and self.script not in self.used:
            is_imported = self.notebook is not None and module in self.notebook.imports
            self.script = self.script if is_imported else None

    def _open(self, code: dict[str, bytes]) -> list[Document]:
        if len(code) > limits.CODE_FILES:
            limit = limits.CODE_FILES
            raise Unreadable(f"There are more notebooks and scripts than the limit of {limit}.")
        documents = []
        for name, data in code.items():
            try:
                documents.append(read_document(name, data))
            except Unreadable as cause:
                if data or len(code) == 1 or self._assignment in name.rpartition("/")[2]:
                    self._fail(name, str(cause))
        return documents

    def _read(self, documents: list[Document], script: str) -> list[Work]:
        works: list[Work] = []
        for document in sorted(documents, key=lambda document: CHECKPOINTS in document.name):
            if CHECKPOINTS in document.name and any(map(_has_saved_answers, works)):
                break
            try:
                works.append(find_answers(document, self._tasks, script, self._allowance))
            except RecursionError:
                self._fail(document.name, f"{document.name} has code nested past Python's limit.")
            except Unreadable as cause:
                self._fail(document.name, str(cause))
        self._allowance.spend(0)  # if it ran out, the files that were read prove nothing
        return works

    def _fail(self, name: str, cause: str) -> None:
        if CHECKPOINTS not in name:
            self._failures.append(one_line(cause, 500))

    def _best(self, works: list[Work]) -> Work | None:
        """The file with the most answers. A checkpoint counts only if no saved file has any."""

        def merit(work: Work) -> tuple[int, ...]:
            path = PurePosixPath(work.document.name)
            saved = CHECKPOINTS not in path.parts
            has_own = _has_own_answers(work)
            blanks = sum(cell.source.strip() == BLANK_ANSWER for cell in work.document.cells)
            is_named = path.stem == self._assignment
            answers = len(work.answers)
            return (
                _has_saved_answers(work),
                has_own,
                answers,
                saved,
                -blanks,
                is_named,
                -len(path.parts),
            )

        ours = [work for work in works if work.mentions_tasks or self._assignment in work.imports]
        # Of equals the last by name, since browsers and Canvas number later copies upwards.
        return max(sorted(ours, key=_copy_order, reverse=True), key=merit, default=None)

    def _notice_missing_script(self) -> None:
        name = self._assignment
        is_imported = self.notebook is not None and name in self.notebook.imports
        unanswered = set(self._tasks).difference(*(work.answers for work in self.used))
        if is_imported and unanswered and name not in map(module_name, self.scripts):
            self._failures.append(f"The notebook imports {name}.py, which was not handed in.")

    def _require_blank(self) -> None:
        """No answer was found. That is a mark of 0 only if nothing else could have held them."""
        is_blank = self.notebook or self.script
        causes = self._failures + [
            _stranger(work, self._assignment)
            for work in self.notebooks + self.scripts
            if work not in (self.notebook, self.script) and not work.mentions_tasks
            if CHECKPOINTS not in work.document.name
            if work.document.is_notebook or work.is_foreign or not is_blank
        ]
        others = some(self.other_files)
        if causes:
            raise Unreadable(" ".join(causes[:5]))
        if not is_blank:
            found = f" It has only {others}." if others else ""
            raise Unreadable(
                f"The submission has no notebook or script for {self._assignment}.{found}"
            )
        if others:
            raise Unreadable(f"No task is answered, and the work may be in {others}.")

    def _explain(self) -> None:
        for work in self.used:
            name = work.document.name
            rivals = [
                other.document.name
                for other in (self.notebooks if work.document.is_notebook else self.scripts)
                if _answers_differ(other, work)
                and module_name(other) not in work.imports
                and CHECKPOINTS not in other.document.name
            ]
            if name != f"{self._assignment}.ipynb" or rivals:
                self.notes.append(f"The answers were read from {name}.")
            if rivals:
                self.attention.append(f"{name} was graded; {some(rivals)} has other answers.")
            if CHECKPOINTS in name:
                self.attention.append(f"The fullest answers are in a checkpoint, {name}.")
            self.notes += work.notes
        if len(self.used) == 2:
            script, notebook = self.used
            both = f"Both {notebook.document.name} and {script.document.name} hold answers."
            self.notes.append(f"{both} The notebook's count; where it has none, the script's do.")
            if clashes := [t for t in _answers_differ(script, notebook) if t in notebook.answers]:
                self.attention.append(f"{both} They differ on {some(clashes)}.")
        self.notes += self._failures
        self.attention += self._failures


def module_name(work: Work) -> str:
    path = PurePosixPath(work.document.name)
    return path.parent.name if path.stem == "__init__" else path.stem


def some(names: list[str]) -> str:
    return one_line(", ".join(names[:4]) + (" and more" if len(names) > 4 else ""), 400)


def _has_own_answers(work: Work) -> bool:
    return any(not found[0].is_import for found in work.answers.values())


def _has_saved_answers(work: Work) -> bool:
    return CHECKPOINTS not in work.document.name and _has_own_answers(work)


def _stranger(work: Work, assignment: str) -> str:
    defined = [name for s in work.statements if s.is_definition for name in s.binds]
    instead = f" It defines {some(defined)}: is it another assignment's?" if defined else ""
    lack = "checks" if work.is_foreign else "functions"
    return one_line(f"{work.document.name} has none of {assignment}'s {lack}.{instead}", 500)


def _copy_order(work: Work) -> list[str]:
    name = work.document.name.rpartition(".")[0]
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _answers_differ(one: Work, other: Work) -> list[str]:
    """The tasks that `one` answers in its own code, and not as `other` does."""

    def text(work: Work, task: str) -> list[str]:
        return [s.source for s in work.answers.get(task, ()) if not s.is_import]

    return [task for task in one.answers if text(one, task) not in ([], text(other, task))]
