"""The student's own code that feedback shows for a failed task."""

import ast
from collections.abc import Iterator

from grovelab.course.cells import GIVEN_PREFIX
from grovelab.results import Excerpt, Line
from grovelab.submission.statements import Statement
from grovelab.submission.submission import Submission
from grovelab.text import one_line

_MOST_DEFINITIONS = 5
_MOST_LINES = 120
_LONGEST_LINE = 400


def excerpts(task: str, submission: Submission, at_fault: list[Line]) -> list[Excerpt]:
    """The task's function, whatever holds a line at fault, and the helpers that it uses."""
    holders = [
        statement
        for line in at_fault
        for statement in submission.statements
        if statement.cell.place == line.place and line.number in _span(statement)
    ]
    used = [
        s for s in submission.with_helpers(task) if not s.cell.grade_id.startswith(GIVEN_PREFIX)
    ]
    helpers = [s for s in [*used, *_from_modules(used, submission)] if s.is_definition]
    constants = [s for s in used if isinstance(s.node, ast.Assign | ast.AnnAssign)]
    shown = list(dict.fromkeys([submission.answers[task][0], *holders, *helpers, *constants]))
    return [_excerpt(statement, at_fault) for statement in shown[:_MOST_DEFINITIONS]]


def _from_modules(statements: list[Statement], submission: Submission) -> Iterator[Statement]:
    """What `helpers.f` and `from helpers import f as g` stand for, in the student's scripts."""
    names, scripts = [], submission.programs.imported
    for part in (part for s in statements if s.node for part in ast.walk(s.node)):
        match part:
            case ast.Attribute(ast.Name(module), name) if module in scripts:
                names.append(name)
            case ast.ImportFrom(module, aliases) if module in scripts:
                names += [alias.name for alias in aliases if alias.asname]
    places = {cell.place for work in scripts.values() for cell in work.document.cells}
    for name in dict.fromkeys(names):
        yield from (s for s in submission.binders.get(name, ()) if s.cell.place in places)


def _excerpt(statement: Statement, at_fault: list[Line]) -> Excerpt:
    cell, span = statement.cell, _span(statement)
    faulty = [line.number for line in at_fault if line.place == cell.place and line.number in span]
    docstring, lines = _docstring(statement), cell.source.split("\n")
    numbers = [n for n in span if n <= len(lines) and (n in faulty or n not in docstring)]
    centre = faulty[0] if faulty else span.start
    nearest = sorted(numbers, key=lambda n: abs(n - centre))[:_MOST_LINES]
    shown = {n: one_line(lines[n - 1], _LONGEST_LINE) for n in sorted(nearest)}
    return Excerpt(one_line(cell.place), shown, sorted(set(faulty)))


def _span(statement: Statement) -> range:
    """The numbers of its lines in its cell."""
    if node := statement.node:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
        return range(first, (node.end_lineno or first) + 1)
    if not statement.broken:
        return range(0)
    # Text that does not parse has no position but that of its error.
    height, error = statement.source.rstrip().count("\n") + 1, statement.broken.line
    above, found, _ = statement.cell.source.partition(statement.source)
    first = above.count("\n") + 1
    if found and first <= error <= first + height:
        return range(first, max(first + height, error + 1))
    return range(max(1, error - height + 1), error + 1)


def _docstring(statement: Statement) -> range:
    """Its lines, which are the lesson's words and would push the code off the screen."""
    match statement.node:
        case ast.FunctionDef(body=[ast.Expr(ast.Constant(str())) as text, following, *_]):
            if text.lineno < (text.end_lineno or 0) < following.lineno:
                return range(text.lineno, (text.end_lineno or 0) + 1)
    return range(0)
