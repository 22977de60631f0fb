"""Finds, in one notebook or script, the definition that counts for each task."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from grovelab import limits
from grovelab.errors import Unreadable
from grovelab.results import Remark
from grovelab.submission.allowance import Allowance
from grovelab.submission.documents import Cell, Document
from grovelab.submission.parsing import is_other_language
from grovelab.submission.statements import Statement, statements_of

_FENCED = re.compile(r"^[ \t]*```[^\n]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
_PUBLIC_CHECK = re.compile(r'check\(\s*"(\w+)",\s*(?:#.*\s*)?example\(')
_NOT_FUNCTIONS = (ast.Constant, ast.BinOp, ast.List, ast.ListComp, ast.Dict, ast.JoinedStr)
_LONGEST_MISPLACED_ANSWER = 100_000


@dataclass(eq=False)
class Work:
    """One notebook or script, read."""

    document: Document
    statements: list[Statement]
    answers: dict[str, list[Statement]] = field(default_factory=dict)
    """Per answered task, the statements that make its function."""
    checks: dict[str, Statement] = field(default_factory=dict)
    """Per task, its public check, if that stands below its answer."""
    imports: set[str] = field(default_factory=set)
    """The scripts, or other libraries, that it imports."""
    mentions_tasks: bool = False
    is_foreign: bool = False
    """Whether its public checks are those of another assignment."""
    remarks: list[Remark] = field(default_factory=list)


def find_answers(
    document: Document, tasks: Collection[str], script: str, allowance: Allowance
) -> Work:
    """`script` names a module whose statements are read directly, so need not be imported."""
    by_cell = {
        cell: statements_of(cell, cell.source, document.is_notebook, allowance)
        for cell in document.cells
        if cell.kind == "code"
    }
    checked = {task for cell in by_cell for task in _PUBLIC_CHECK.findall(cell.source)}
    work = Work(document, [], is_foreign=bool(checked) and checked.isdisjoint(tasks))
    _read_misplaced(work, by_cell, tasks, allowance)
    statements = [statement for cell in document.cells for statement in by_cell.get(cell, ())]
    if len(statements) > limits.STATEMENTS:
        limit = f"{limits.STATEMENTS:,}"
        cause = f"{document.name} has more statements than the limit of {limit}."
        raise Unreadable("too_many_statements", cause)
    work.imports = {name for statement in statements for name in statement.modules}
    work.statements = _without_idle(statements, script, tasks)
    binders: dict[str, list[Statement]] = {task: [] for task in tasks if not work.is_foreign}
    for position, statement in enumerate(work.statements):
        statement.position = position
        if statement.checked_task in binders:
            work.checks[statement.checked_task] = statement
        if _binds_by_name(statement):
            statement.binds |= binders.keys() & re.findall(r"\w+", statement.source)
        for task in statement.binds & binders.keys():
            work.mentions_tasks |= statement.is_definition or _answers(statement, task)
            if _answers(statement, task):
                binders[task].append(statement)
    for task, candidates in binders.items():
        if candidates:
            _choose(work, task, candidates)
    return work


def _read_misplaced(
    work: Work, by_cell: dict[Cell, list[Statement]], tasks: Collection[str], allowance: Allowance
) -> None:
    """Adds the cells that are not run as code, but hold the only answer to a task."""
    missing = set(tasks) - _answered([s for found in by_cell.values() for s in found], tasks)
    if not missing or work.is_foreign:
        return
    names = "|".join(sorted(missing))
    defines = re.compile(rf"^[ \t]*(?:def[ \t]+(?:{names})[ \t]*\(|(?:{names}) *= *lambda)", re.M)
    for cell in work.document.cells:
        text = cell.source[:_LONGEST_MISPLACED_ANSWER]
        if (cell.kind != "code" or is_other_language(text)) and defines.search(text):
            code = "\n".join(_FENCED.findall(text)) or re.sub(r"\A\s*%%.*", "", text)
            found = statements_of(cell, code, True, allowance)
            if answered := sorted(_answered(found, missing)):
                for statement in found:
                    statement.never_ran = True
                by_cell[cell] = found
                note = (
                    f"{', '.join(answered)} is in {cell.place}, which Jupyter does not run as "
                    "Python; it was read as code."
                )
                work.remarks.append(Remark("answer_not_in_code_cell", note))


def _answered(statements: list[Statement], tasks: Collection[str]) -> set[str]:
    return {task for s in statements for task in s.binds if task in tasks and _answers(s, task)}


def _without_idle(
    statements: list[Statement], script: str, tasks: Collection[str]
) -> list[Statement]:
    """Leaves out what must never replace the student's work.

    That is a task's untouched stub, code that their kernel never ran, and an import from the
    script whose statements are run anyway.
    """
    kept: list[Statement] = []
    settled: set[str] = set()
    for statement in statements:
        match statement.node:
            case ast.ImportFrom(str(module), [ast.alias(asname=None)]):
                if module.rpartition(".")[2] == script:
                    continue
            case ast.FunctionDef(name) if name in tasks and statement.is_stub:
                statement.code = b""
        if statement.code and not statement.is_import:
            if not statement.never_ran:
                settled |= statement.binds
            elif statement.binds & settled and not statement.is_loop:
                continue
        kept.append(statement)
    return kept


def _binds_by_name(statement: Statement) -> bool:
    """As in `globals()["gini"] = ...`, where no name is assigned to."""
    return statement.is_action and not statement.calls.isdisjoint(("globals", "exec"))


def _answers(statement: Statement, task: str) -> bool:
    """Whether it may make `task` a function: not a stub, and not `margins = margins(...)`."""
    if statement.is_definition or statement.broken or _binds_by_name(statement):
        return not statement.is_stub
    if re.search(rf"\bdef +{task}\b", statement.source):  # inside an `if` or a `try`
        return True
    value = statement.node.value if isinstance(statement.node, ast.Assign) else None
    if isinstance(statement.node, ast.AugAssign | ast.Delete):
        return False
    return not (isinstance(value, _NOT_FUNCTIONS) or statement.is_loop or task in statement.calls)


def _choose(work: Work, task: str, candidates: list[Statement]) -> None:
    check = work.checks.get(task)
    # Neither a namesake from a library nor code that does not parse displaces a definition.
    written = any(s.is_definition for s in candidates)
    usable = [s for s in candidates if not (written and (s.broken or s.is_import))]
    before = [s for s in usable if check and s.position < check.position]
    if not before:
        work.checks.pop(task, None)
    chosen = before or usable
    last = max((i for i, s in enumerate(chosen) if s.is_definition), default=0)
    work.answers[task] = chosen[last:]
    versions = [s for s in candidates if s.is_definition or s.broken]
    if len({s.source for s in versions}) > 1:
        rule = "the one in effect at its check" if before else "the last that parses"
        place = chosen[last].cell.place
        note = f"{task} is defined more than once. Graded: {rule}, in {place}."
        work.remarks.append(Remark("defined_twice", note))
