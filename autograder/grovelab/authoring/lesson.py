"""From a lesson and its reference solution to the master, the stub notebook and the script."""

import ast
import copy
import re
import symtable
import textwrap
from typing import Any

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.preprocessors import ClearSolutions, ComputeChecksums, LockCells

from grovelab.course.cells import (
    ANSWER_PREFIX,
    CHECK_PREFIX,
    GIVEN_PREFIX,
    PROMPT_PREFIX,
    QUESTION_PREFIX,
    content_id,
    nbgrader_metadata,
)
from grovelab.course.layout import Course, read_source
from grovelab.course.reference import BEGIN, END, Reference
from grovelab.errors import GrovelabError

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
SCRIPT_HEADER = '''\
"""{name}, for those who prefer an editor. The lesson is in {name}.ipynb.

Replace each `raise NotImplementedError()` with your code. Use NumPy and the standard library
only, and leave a function's arguments unchanged. `pytest {name}.py` runs the public
checks; the hidden checks go further. Written answers go in the notebook.
"""'''


def master_notebook(course: Course, assignment: str) -> NotebookNode:
    path = course.lesson(assignment)
    reference = Reference(course.solution(assignment))
    imports, cells = _imports(course, reference), []
    for cell in jupytext.reads(read_source(path), fmt="md").cells:
        try:
            cells += _expand(cell, reference, imports)
        except GrovelabError as error:
            raise GrovelabError(f"{path}: {error}") from None
    names = [nbgrader_metadata(cell)["grade_id"] for cell in cells if nbgrader_metadata(cell)]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise GrovelabError(f"{path}: {', '.join(twice)} is there twice.")
    _state_points(cells)
    taken: set[str] = set()
    for cell in cells:
        # Ids follow content, so that an edit to the lesson moves no other cell's id.
        name = nbgrader_metadata(cell).get("grade_id") or content_id(cell.source)
        while name in taken:
            name = content_id(name)
        taken.add(name)
        cell.id = name
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook: NotebookNode = new_notebook(cells=cells, metadata=metadata)
    return notebook


def stub_notebook(master: NotebookNode) -> NotebookNode:
    """What `nbgrader generate_assignment` makes of the master, by the same preprocessors."""
    notebook = copy.deepcopy(master)
    for step in (LockCells, ClearSolutions, ComputeChecksums):
        notebook, _ = step().preprocess(notebook, {})
    return notebook


def stub_script(stub: NotebookNode, assignment: str) -> str:
    parts = []
    for cell in stub.cells:
        if cell.id == "imports":
            parts.append(f"{SCRIPT_HEADER.format(name=assignment)}\n\n{cell.source}")
        elif cell.id.startswith((ANSWER_PREFIX, GIVEN_PREFIX)):
            parts.append(cell.source)
        elif cell.id.startswith(CHECK_PREFIX):
            task = cell.id.removeprefix(CHECK_PREFIX)
            parts.append(f"def test_{task}() -> None:\n{textwrap.indent(cell.source, '    ')}")
    return "\n\n\n".join(parts) + "\n"


def _state_points(cells: list[NotebookNode]) -> None:
    """Fills in `@points(TASK)` and `@workload`, so that points are written in one place."""
    graded = {m["grade_id"]: m["points"] for m in map(nbgrader_metadata, cells) if m.get("grade")}
    tasks = [points for name, points in graded.items() if name.startswith(CHECK_PREFIX)]
    workload = (
        f"{len(tasks)} functions to write ({sum(tasks):g} points) and {len(graded) - len(tasks)} "
        f"written questions ({sum(graded.values()) - sum(tasks):g} points)"
    )

    def worth(task: re.Match[str]) -> str:
        points = graded.get(CHECK_PREFIX + task[1])
        return "not graded" if points is None else f"{points:g} point{'' if points == 1 else 's'}"

    for cell in cells:
        cell.source = re.sub(r"@points\((\w+)\)", worth, cell.source).replace("@workload", workload)


def _imports(course: Course, reference: Reference) -> str:
    """The notebook's first cell: the types in the signatures, NumPy, and all of the kit."""
    lines = reference.imports.splitlines()
    types = "\n".join(line for line in lines if re.match(r"from (collections|typing)", line))
    (exported,) = [
        ast.literal_eval(node.value)
        for node in ast.parse((course.kit / "__init__.py").read_bytes()).body
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
    ]
    names = "".join(f"    {name},\n" for name in exported)
    return f"{types}\n\nimport numpy as np\n\nfrom grovekit import (\n{names})".lstrip()


def _expand(cell: NotebookNode, reference: Reference, imports: str) -> list[NotebookNode]:
    options = cell.metadata
    if "task" in options:
        return _task_cells(options, cell.source, reference)
    if "question" in options:
        return _question_cells(options, cell.source)
    if "BEGIN SOLUTION" in cell.source:
        raise GrovelabError(f"a solution stands outside any question: {cell.source[:60]!r}")
    if options.get("imports"):
        return [new_code_cell(imports, metadata=_nbgrader("imports", locked=True))]
    if cell.cell_type == "code":
        return [new_code_cell(cell.source)]
    return [new_markdown_cell(cell.source)]


def _task_cells(options: dict[str, Any], check: str, reference: Reference) -> list[NotebookNode]:
    task = options["task"]
    source = reference.functions.get(task, "")
    if BEGIN not in source:
        raise GrovelabError(f"the solution has no function {task} with a {BEGIN} line.")
    # The closing marker is a comment after the function's last statement.
    source += f"\n    {END}"
    _require_no_private_name(task, source, reference, is_given=bool(options.get("given")))
    if options.get("given"):
        source = re.sub(f"\n *({BEGIN}|{END})", "", source)
        return [new_code_cell(source, metadata=_nbgrader(GIVEN_PREFIX + task, locked=True))]
    if not re.match(rf'check\(\s*"{task}",\s*example\(', check):
        raise GrovelabError(f'task {task} must hold check("{task}", example(...), ...).')
    graded = _nbgrader(CHECK_PREFIX + task, grade=True, locked=True, points=_points(options))
    return [
        new_code_cell(source, metadata=_nbgrader(ANSWER_PREFIX + task, solution=True)),
        new_code_cell(check, metadata=graded),
    ]


def _require_no_private_name(task: str, source: str, reference: Reference, is_given: bool) -> None:
    """The solution's constants and helpers are not in the notebook, so it cannot use them."""
    outer = symtable.symtable(source, task, "exec")
    names = set(outer.get_identifiers())
    scopes = outer.get_children() if is_given else []
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        names.update(symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    if private := sorted(names & reference.private_names()):
        part = "code" if is_given else "signature"
        raise GrovelabError(
            f"students get the {part} of {task}, but not the solution's {private[0]}, which it "
            "uses. Write the value there in its place."
        )


def _question_cells(options: dict[str, Any], text: str) -> list[NotebookNode]:
    name = options["question"]
    prompt, _, answer = text.partition(BEGIN)
    if not answer.rstrip().endswith(END):
        raise GrovelabError(f"question {name} must end with its answer between {BEGIN} and {END}.")
    points = _points(options)
    graded = _nbgrader(QUESTION_PREFIX + name, grade=True, solution=True, points=points)
    return [
        new_markdown_cell(
            f"**Written question ({points:g} points).** {prompt.strip()}",
            metadata=_nbgrader(PROMPT_PREFIX + name, locked=True),
        ),
        new_markdown_cell(BEGIN + answer.rstrip(), metadata=graded),
    ]


def _points(options: dict[str, Any]) -> float:
    points = options.get("points")
    if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < 1e6:
        name = options.get("task") or options["question"]
        raise GrovelabError(f"{name} needs points=N, a number that is not negative.")
    return points


def _nbgrader(grade_id: str, **flags: Any) -> dict[str, Any]:
    defaults = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **defaults, **flags}}
