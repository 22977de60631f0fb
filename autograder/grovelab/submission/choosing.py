"""Chooses among a student's files, and says why."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from grovelab import limits
from grovelab.errors import Unreadable
from grovelab.results import Remark
from grovelab.submission.allowance import Allowance
from grovelab.submission.answers import Work, find_answers
from grovelab.submission.documents import BLANK_ANSWER, Document, read_document
from grovelab.submission.files import CHECKPOINTS, Files
from grovelab.text import one_line

# What Canvas and browsers add to the name of a second upload or download.
_COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))+$")


class _Merit(NamedTuple):
    """What makes one file count before another, most important first."""

    has_answers_outside_a_checkpoint: bool
    has_own_answers: bool
    answered_tasks: int
    is_not_a_checkpoint: bool
    fewest_blank_questions: int
    has_the_assignments_name: bool
    shallowest: int


class Choice:
    """The one notebook and the one script that count."""

    def __init__(
        self, files: Files, assignment: str, tasks: Collection[str], allowance: Allowance
    ) -> None:
        self._assignment, self._tasks, self._allowance = assignment, tasks, allowance
        self._failures: list[Remark] = []
        self.remarks: list[Remark] = []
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
            cause = f"There are more notebooks and scripts than the limit of {limit}."
            raise Unreadable("too_many_files", cause)
        documents = []
        for name, data in code.items():
            try:
                documents.append(read_document(name, data))
            except Unreadable as error:
                # An empty `untitled.py` beside the work is no loss.
                if data or len(code) == 1 or self._assignment in name.rpartition("/")[2]:
                    self._fail(name, error)
        return documents

    def _read(self, documents: list[Document], script: str) -> list[Work]:
        works: list[Work] = []
        for document in sorted(documents, key=lambda document: CHECKPOINTS in document.name):
            if CHECKPOINTS in document.name and any(map(_has_answers_outside_a_checkpoint, works)):
                break
            try:
                works.append(find_answers(document, self._tasks, script, self._allowance))
            except RecursionError:
                cause = f"{document.name} has code nested past Python's limit."
                self._fail(document.name, Unreadable("nested_too_deeply", cause))
            except Unreadable as error:
                self._fail(document.name, error)
        self._allowance.spend(0)  # raises if it ran out, since the best file may then be unread
        return works

    def _fail(self, name: str, error: Unreadable) -> None:
        if CHECKPOINTS not in name:
            self._failures.append(Remark(error.id, one_line(str(error), 500), needs_person=True))

    def _best(self, works: list[Work]) -> Work | None:
        """The file with the most answers. A checkpoint counts only if no saved file has any."""

        def merit(work: Work) -> _Merit:
            path = PurePosixPath(work.document.name)
            blanks = sum(cell.source.strip() == BLANK_ANSWER for cell in work.document.cells)
            return _Merit(
                has_answers_outside_a_checkpoint=_has_answers_outside_a_checkpoint(work),
                has_own_answers=_has_own_answers(work),
                answered_tasks=len(work.answers),
                is_not_a_checkpoint=CHECKPOINTS not in path.parts,
                fewest_blank_questions=-blanks,
                has_the_assignments_name=path.stem == self._assignment,
                shallowest=-len(path.parts),
            )

        ours = [work for work in works if work.mentions_tasks or self._assignment in work.imports]
        # Of equals the last by name, since browsers and Canvas number later copies upwards.
        return max(sorted(ours, key=_copy_order, reverse=True), key=merit, default=None)

    def _notice_missing_script(self) -> None:
        name = self._assignment
        is_imported = self.notebook is not None and name in self.notebook.imports
        unanswered = set(self._tasks).difference(*(work.answers for work in self.used))
        if is_imported and unanswered and name not in map(module_name, self.scripts):
            cause = f"The notebook imports {name}.py, which was not handed in."
            self._failures.append(Remark("script_missing", cause, needs_person=True))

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
            raise Unreadable(causes[0].id, " ".join(cause.text for cause in causes[:5]))
        if not is_blank:
            found = f" It has only {others}." if others else ""
            raise Unreadable(
                "no_notebook",
                f"The submission has no notebook or script for {self._assignment}.{found}",
            )
        if others:
            raise Unreadable(
                "work_elsewhere", f"No task is answered, and the work may be in {others}."
            )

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
                self.remarks.append(Remark("file_chosen", f"The answers were read from {name}."))
            if rivals:
                self._flag("rival_files", f"{name} was graded; {some(rivals)} has other answers.")
            if CHECKPOINTS in name:
                self._flag("checkpoint", f"The fullest answers are in a checkpoint, {name}.")
            self.remarks += work.remarks
        if len(self.used) == 2:
            script, notebook = self.used
            both = f"Both {notebook.document.name} and {script.document.name} hold answers."
            rule = f"{both} The notebook's count; where it has none, the script's do."
            self.remarks.append(Remark("notebook_and_script", rule))
            if clashes := [t for t in _answers_differ(script, notebook) if t in notebook.answers]:
                self._flag("answers_differ", f"{both} They differ on {some(clashes)}.")
        elif self.used and self._may_be_another_courses(work := self.used[0]):
            self._flag(
                "perhaps_wrong_file",
                f"{work.document.name} defines only {some(list(work.answers))}, and shows no "
                f"other sign of {self._assignment}. It may be the wrong file.",
            )
        self.remarks += self._failures

    def _may_be_another_courses(self, work: Work) -> bool:
        """A function called `entropy` can be in any notebook."""
        has_signs = work.checks or any("grovekit" in cell.source for cell in work.document.cells)
        return not has_signs and len(work.answers) < len(self._tasks) / 2

    def _flag(self, id: str, text: str) -> None:
        self.remarks.append(Remark(id, text, for_student=False, needs_person=True))


def module_name(work: Work) -> str:
    """The name by which the student imported a script, before it was uploaded."""
    path = PurePosixPath(work.document.name)
    name = path.parent.name if path.stem == "__init__" else path.stem
    # Python normalises the names in code in the same way. macOS stores Korean ones decomposed.
    return unicodedata.normalize("NFKC", _COPY_NUMBER.sub("", name))


def some(names: list[str]) -> str:
    """The first few of `names`, for a sentence."""
    return one_line(", ".join(names[:4]) + (" and more" if len(names) > 4 else ""), 400)


def _has_own_answers(work: Work) -> bool:
    return any(not found[0].is_import for found in work.answers.values())


def _has_answers_outside_a_checkpoint(work: Work) -> bool:
    return CHECKPOINTS not in work.document.name and _has_own_answers(work)


def _stranger(work: Work, assignment: str) -> Remark:
    defined = [name for s in work.statements if s.is_definition for name in s.binds]
    instead = f" It defines {some(defined)}: is it another assignment's?" if defined else ""
    lack = "checks" if work.is_foreign else "functions"
    cause = f"{work.document.name} has none of {assignment}'s {lack}.{instead}"
    return Remark("other_assignment", one_line(cause, 500))


def _copy_order(work: Work) -> list[str]:
    name = work.document.name.rpartition(".")[0]
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _answers_differ(one: Work, other: Work) -> list[str]:
    """The tasks that `one` answers in its own code, and not as `other` does."""

    def text(work: Work, task: str) -> list[str]:
        return [s.source for s in work.answers.get(task, ()) if not s.is_import]

    return [task for task in one.answers if text(one, task) not in ([], text(other, task))]
