"""Sample submissions, made from the graders' own solutions, for the demo, benchmark and tests."""

import ast
import json
import runpy
from pathlib import Path
from typing import Any

from grovelab.checks import Mistake
from grovelab.course.cells import ANSWER_PREFIX
from grovelab.course.layout import Course
from grovelab.course.reference import Reference

COURSE = Course(Path(__file__).resolve().parents[1])
Notebook = dict[str, Any]


def right_solution(assignment: str, style: str = "reference") -> Path:
    """The reference, or one of the graders' right solutions, such as "loops"."""
    if style == "reference":
        return COURSE.solution(assignment)
    return COURSE.graders / assignment / "right" / f"{style}.py"


def answers(assignment: str, style: str = "reference") -> dict[str, str]:
    """Each task's cell, as a student would fill it: helpers stand above the task that follows."""
    text = right_solution(assignment, style).read_text("utf-8")
    lines = [line for line in text.split("\n") if " SOLUTION" not in line]
    tasks, cells, module = COURSE.points(assignment), {}, ast.parse("\n".join(lines))
    start = module.body[0].end_lineno if ast.get_docstring(module) else 0
    for node in module.body:
        names = [getattr(node, "name", None)]
        names += [getattr(target, "id", None) for target in getattr(node, "targets", [])]
        for name in tasks.keys() & names:
            cells[name] = "\n".join(lines[start : node.end_lineno]).strip()
            start = node.end_lineno
    return cells


def mistakes(assignment: str) -> list[Mistake]:
    path = COURSE.graders / assignment / "mistakes.py"
    found: list[Mistake] = runpy.run_path(str(path))["MISTAKES"]
    return found


def mistaken_answer(assignment: str, mistake: Mistake) -> dict[str, str]:
    source = mistake.applied_to(Reference(COURSE.solution(assignment)).functions[mistake.task])
    assert source
    return {mistake.task: "\n".join(line for line in source.split("\n") if " SOLUTION" not in line)}


def disguised(cell: str) -> str:
    """A task's cell as a copier would hand it in: other variables, comments and layout."""
    module = ast.parse(cell)
    for function in (node for node in module.body if isinstance(node, ast.FunctionDef)):
        parts = list(ast.walk(function))
        own = {part.arg for part in parts if isinstance(part, ast.arg)}
        own |= {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
        for part in parts:
            if isinstance(part, ast.arg):
                part.arg, part.annotation = f"my_{part.arg}", None
            elif isinstance(part, ast.Name) and part.id in own:
                part.id = f"my_{part.id}"
        function.body.insert(0, ast.Expr(ast.Constant("All my own work.")))
    return ast.unparse(module).replace(":\n", ":  # the next step\n\n")


def notebook(
    assignment: str, code: dict[str, str], written: str | None = None, blank: Path | None = None
) -> Notebook:
    """The `blank` notebook with `code` in its tasks' cells and `written` under every question."""
    filled: Notebook = json.loads((blank or COURSE.stub(assignment, ".ipynb")).read_bytes())
    for cell in filled["cells"]:
        if cell["id"].startswith(ANSWER_PREFIX):
            cell["source"] = code.get(cell["id"].removeprefix(ANSWER_PREFIX), cell["source"])
        elif cell["id"].startswith("question-") and written:
            cell["source"] = written
    return filled


def save(filled: Notebook, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(filled, indent=1, ensure_ascii=False), "utf-8")
    return path
