"""Finds, in one notebook or script, the definition that counts for each task."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from grovelab import limits
from grovelab.errors import Unreadable
from grovelab.reading.documents import Document
from grovelab.reading.statements import Statement, statements_of

_FENCED = re.compile(r"^[ \t]*```[^\n]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
_NOT_FUNCTIONS = (ast.Constant, ast.BinOp, ast.List, ast.ListComp, ast.Dict, ast.JoinedStr)


@dataclass(eq=False)
class Work:
    document: Document
    statements: list[Statement]
    answers: dict[str, list[Statement]] = field(default_factory=dict)
    """Per answered task, the statements that make its function."""
    checks: dict[str, Statement] = field(default_factory=dict)
    """Per task, the public check at which its answer is in effect."""
    mentions_tasks: bool = False
    notes: list[str] = field(default_factory=list)


def find_answers(document: Document, assignment: str, tasks: Collection[str]) -> Work:
    by_cell = {
        cell: statements_of(cell, cell.source, assignment, document.is_notebook)
        for cell in document.cells
        if cell.kind == "code"
    }
    answered = {
        task for found in by_cell.values() for s in found for task in s.binds if _answers(s, task)
    }
    notes = []
    if missing := "|".join(task for task in tasks if task not in answered):
        defines = re.compile(
            rf"^[ \t]*(?:def[ \t]+({missing})[ \t]*\(|({missing}) *= *lambda)", re.M
        )
        for cell in document.cells:
            if cell.kind != "code" and (found := defines.search(cell.source[:100_000])):
                code = "\n".join(_FENCED.findall(cell.source[:100_000])) or cell.source[:100_000]
                by_cell[cell] = statements_of(cell, code, assignment, True)
                task = found[1] or found[2]
                notes.append(f"{task} is in {cell.place}, not a code cell; it was read as code.")
    statements = [statement for cell in document.cells for statement in by_cell.get(cell, ())]
    if len(statements) > limits.STATEMENTS:
        raise Unreadable(f"{document.name} has more statements than the limit of 10,000.")
    work = Work(document, statements, notes=notes)
    binders: dict[str, list[Statement]] = {task: [] for task in tasks}
    for position, statement in enumerate(statements):
        statement.position = position
        if statement.checked_task in binders:
            work.checks[statement.checked_task] = statement
        for task in statement.binds & binders.keys():
            work.mentions_tasks |= statement.is_definition or _answers(statement, task)
            if _answers(statement, task):
                binders[task].append(statement)
    for task, candidates in binders.items():
        if candidates:
            _choose(work, task, candidates)
    return work


def _answers(statement: Statement, task: str) -> bool:
    """Whether it may make `task` a function: not a stub, and not `margins = margins(...)`."""
    if statement.is_definition or statement.broken:
        return not statement.is_stub
    value = statement.node.value if isinstance(statement.node, ast.Assign) else None
    is_loop_variable = isinstance(statement.node, ast.For) and "def " not in statement.source
    return not (isinstance(value, _NOT_FUNCTIONS) or is_loop_variable or statement.calls(task))


def _choose(work: Work, task: str, candidates: list[Statement]) -> None:
    check = work.checks.get(task)
    # A definition that does not parse never takes effect, so it counts only if there is no other.
    written = [s for s in candidates if s.is_definition]
    usable = [s for s in candidates if not s.broken] if written else candidates
    before = [s for s in usable if check and s.position < check.position]
    if written and all(s.is_import for s in before):
        before = []
    if not before:
        work.checks.pop(task, None)
    chosen = before or usable
    last = max((i for i, s in enumerate(chosen) if s.is_definition), default=0)
    work.answers[task] = chosen[last:]
    versions = [s for s in candidates if s.is_definition or s.broken]
    if len({s.source for s in versions}) > 1:
        rule = "the one in effect at its check" if before else "the last that parses"
        place = chosen[last].cell.place
        work.notes.append(f"{task} is defined more than once. Graded: {rule}, in {place}.")
