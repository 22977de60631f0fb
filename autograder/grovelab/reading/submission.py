"""Chooses among a student's files, and gives each task the program that it needs."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from grovelab.errors import Unreadable
from grovelab.reading.answers import Work, find_answers
from grovelab.reading.documents import Cell, Document, read_document
from grovelab.reading.files import CHECKPOINTS, Files
from grovelab.reading.parsing import Broken
from grovelab.reading.slicing import Slicer
from grovelab.sandbox.messages import SOURCE_PREFIX, Program, Raised, Step
from grovelab.text import one_line

_MOST_DOCUMENTS = 50


class Submission:
    """Task by task, the notebook's answer counts; where it has none, the script's does."""

    def __init__(self, files: Files, assignment: str, tasks: Collection[str]) -> None:
        self._tasks = list(tasks)
        self.notes: list[str] = []
        self.attention: list[str] = []
        self.other_files = [name for name, data in files.items() if data is None]
        works, failures = _read_all(files, assignment, tasks)
        notebook, script = (
            _best([w for w in works if w.document.is_notebook == kind], assignment)
            for kind in (True, False)
        )
        used = [work for work in (script, notebook) if work and work.answers]
        if not used:
            _require_blank(works, failures, self.other_files, assignment)
        self.notebook: Document | None = notebook.document if notebook else None
        self.script: Document | None = script.document if script in used and script else None
        self._explain(used, works, failures, assignment)

        statements = [statement for work in used for statement in work.statements]
        for position, statement in enumerate(statements):
            statement.position = position
        self.answers = {task: found for work in used for task, found in work.answers.items()}
        self._horizons = {
            task: work.checks[task].position
            if task in work.checks
            else work.statements[-1].position + 1
            for work in used
            for task in work.answers
        }
        self._cells = {SOURCE_PREFIX + s.cell.place: s.cell for s in statements}
        self._slicer = Slicer(statements, self.answers, tasks)

    def program(self, task: str, also: Iterable[str]) -> tuple[Program, set[str]]:
        """What to run for an answered `task` and the functions passed to it; the names it uses."""
        statements, names = self._slicer.slice([task, *also], self._horizons[task])
        program = Program([], self._tasks)
        for statement in statements:
            if isinstance(code := statement.code, Broken):
                file = SOURCE_PREFIX + statement.cell.place
                raised = Raised("SyntaxError", code.message, file, code.line)
                program.broken.update(dict.fromkeys(statement.binds, raised))
            else:
                program.steps.append(Step(code, sorted(statement.binds)))
        return program, names

    def cell(self, file: str) -> Cell | None:
        """The cell that a traceback's file name stands for."""
        return self._cells.get(file)

    def _explain(
        self, used: list[Work], works: list[Work], failures: list[str], assignment: str
    ) -> None:
        for work in used:
            name = work.document.name
            rivals = [
                other.document.name
                for other in works
                if other not in used
                and _answers_differ(other, work)
                and other.document.is_notebook == work.document.is_notebook
                and CHECKPOINTS not in other.document.name
            ]
            if name != f"{assignment}.ipynb" or rivals:
                self.notes.append(f"The answers were read from {name}.")
            if rivals:
                self.attention.append(f"{name} was graded; {_some(rivals)} has other answers.")
            if CHECKPOINTS in name:
                self.attention.append(f"The fullest answers are in a checkpoint, {name}.")
            self.notes += work.notes
        if len(used) == 2:
            script, notebook = used
            both = f"Both {notebook.document.name} and {script.document.name} hold answers."
            self.notes.append(f"{both} The notebook's count; where it has none, the script's do.")
            if clashes := _answers_differ(script, notebook, shared_only=True):
                self.attention.append(f"{both} They differ on {_some(clashes)}.")
        self.notes += failures
        self.attention += failures


def _read_all(
    files: Files, assignment: str, tasks: Collection[str]
) -> tuple[list[Work], list[str]]:
    """The files that belong to this assignment, and why any that might have could not be read."""
    works, failures, strangers = [], [], []
    code = {name: data for name, data in files.items() if data is not None}
    if len(code) > _MOST_DOCUMENTS:
        raise Unreadable(
            f"There are more notebooks and scripts than the limit of {_MOST_DOCUMENTS}."
        )
    for name, data in code.items():
        try:
            work = find_answers(read_document(name, data), assignment, tasks)
        except RecursionError:
            failures.append(f"{name} has code that is nested past Python's limit.")
        except Unreadable as cause:
            if CHECKPOINTS not in name and (data or len(code) == 1 or not name.endswith("__.py")):
                failures.append(one_line(str(cause), 500))
        else:
            if work.mentions_tasks:
                works.append(work)
            elif CHECKPOINTS not in name:
                strangers.append(work)
    if not any(work.answers for work in works):
        for work in strangers:
            if work.document.is_notebook or not works:
                failures.append(_stranger(work, assignment))
    return works, failures


def _stranger(work: Work, assignment: str) -> str:
    defined = [name for s in work.statements if s.is_definition for name in s.binds]
    instead = f" It defines {_some(defined)}: is it another assignment's?" if defined else ""
    return one_line(f"{work.document.name} has none of {assignment}'s functions.{instead}", 500)


def _best(works: list[Work], assignment: str) -> Work | None:
    """The file with the most answers. A checkpoint counts only if no saved file has any."""

    def merit(work: Work) -> tuple[bool, int, bool, bool, int]:
        path = PurePosixPath(work.document.name)
        saved = CHECKPOINTS not in path.parts
        answers = len(work.answers)
        return saved and answers > 0, answers, saved, path.stem == assignment, -len(path.parts)

    # Of equals the last by name, since browsers and Canvas number later copies upwards.
    return max(sorted(works, key=_copy_order, reverse=True), key=merit, default=None)


def _copy_order(work: Work) -> list[str]:
    name = work.document.name.rpartition(".")[0]
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _require_blank(works: list[Work], failures: list[str], others: list[str], name: str) -> None:
    """No answer was found. That is a mark of 0 only if nothing else could have held them."""
    if failures:
        raise Unreadable(" ".join(failures[:5]))
    if not works:
        found = f" It has only {_some(others)}." if others else ""
        raise Unreadable(f"The submission has no notebook or script for {name}.{found}")
    if others:
        raise Unreadable(f"No task is answered, and the work may be in {_some(others)}.")


def _answers_differ(one: Work, other: Work, shared_only: bool = False) -> list[str]:
    def text(work: Work, task: str) -> list[str]:
        return [statement.source for statement in work.answers.get(task, ())]

    tasks = [task for task in one.answers if task in other.answers or not shared_only]
    return [task for task in tasks if text(one, task) != text(other, task)]


def _some(names: list[str]) -> str:
    return one_line(", ".join(names[:4]) + (" and more" if len(names) > 4 else ""), 400)
