"""Courses full of distinct submissions, for Grovelab and for the stock baseline."""

import ast
import base64
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.measuring import timed
from grovelab.course.cells import ANSWER_PREFIX
from tools import samples

Answers = dict[str, str]
PICTURE_BYTES = 15_000


def make_class(assignment: str, size: int, seed: int, loops: str) -> list[Answers]:
    """Half plain loops, a quarter vectorised, a quarter with one catalogue mistake."""
    rng = random.Random(seed)
    styles = {s: samples.answers(assignment, s) for s in (loops, "vectorised", "reference")}
    mistakes = samples.mistakes(assignment)
    students = []
    for number in range(size):
        code = styles[(loops, "vectorised", loops, "reference")[number % 4]]
        if number % 4 == 3:
            code = code | samples.mistaken_answer(assignment, rng.choice(mistakes))
        students.append({task: _made_distinct(cell, rng) for task, cell in code.items()})
    return students


def _made_distinct(cell: str, rng: random.Random) -> str:
    """Each function gains a statement of its own, so that no two students' code is the same."""
    lines = cell.split("\n")
    for node in reversed(ast.parse(cell).body):
        if isinstance(node, ast.FunctionDef):
            last = node.body[-1]
            lines.insert(last.lineno - 1, f"{' ' * last.col_offset}_ = {rng.getrandbits(48)}")
    return "\n".join(lines)


def our_course(
    root: Path,
    assignment: str,
    students: list[Answers],
    seed: int,
    write: Callable[[int], str] = lambda number: f"The answer of student {number}. " * 10,
) -> Path:
    """Whole lessons as students save them: a picture under each experiment, and written answers."""
    timed(root.parent, "grovelab", "init", root.name)
    (root / "autograder" / "seed.txt").write_text(str(seed))
    timed(root, "nbgrader", "generate_assignment", assignment)
    rng = random.Random(seed)
    for number, code in enumerate(students):
        notebook = samples.notebook(assignment, code, write(number))
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code" and re.match(r"lab\.", "".join(cell["source"])):
                cell["outputs"] = [picture(PICTURE_BYTES, rng)]
        _hand_in(root, assignment, number, notebook)
    return root


def stock_course(root: Path, assignment: str, students: list[Answers]) -> Path:
    """No Grovelab, and notebooks that only define the functions."""

    def definitions(code: Answers) -> samples.Notebook:
        notebook = samples.notebook(assignment, code)
        kept = (ANSWER_PREFIX, "imports")
        return notebook | {"cells": [c for c in notebook["cells"] if c["id"].startswith(kept)]}

    master = definitions(samples.answers(assignment))
    samples.save(master, root / "source" / assignment / f"{assignment}.ipynb")
    (root / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'stock'")
    timed(root, "nbgrader", "generate_assignment", assignment)
    for number, code in enumerate(students):
        _hand_in(root, assignment, number, definitions(code))
    return root


def picture(size: int, rng: random.Random) -> dict[str, Any]:
    data = {"image/png": base64.b64encode(rng.randbytes(size)).decode()}
    return {"output_type": "display_data", "metadata": {}, "data": data}


def student_id(number: int) -> str:
    return f"s{number:04}"


def submission(root: Path, assignment: str, number: int) -> Path:
    return root / "submitted" / student_id(number) / assignment / f"{assignment}.ipynb"


def _hand_in(root: Path, assignment: str, number: int, notebook: samples.Notebook) -> None:
    path = samples.save(notebook, submission(root, assignment, number))
    path.with_name("timestamp.txt").write_text("2030-01-10 12:00:00 UTC")
