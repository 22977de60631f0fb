"""Builds the autograded notebook on the released one, so that the formgrader always opens it."""

import hashlib
from functools import lru_cache
from typing import Any

import msgspec

from grovelab.autograded import inert
from grovelab.course.cells import ANSWER_PREFIX, CHECK_PREFIX
from grovelab.results import Result
from grovelab.submission.documents import Cell, read_document
from grovelab.submission.submission import Submission
from grovelab.submission.written import WrittenAnswers
from grovelab.text import printable

Json = dict[str, Any]
SUMMARY_ID = "added-0"
"""The first cell, which gives the marker the hidden checks' points."""
_NOT_FOUND = "*No answer was found here. What the student added is shown in place, or at the end.*"


def written_in_place(written: WrittenAnswers) -> dict[str, str | None]:
    """Per question, a digest of what a marker sees; "" if it is blank; None if it is misplaced."""
    digests: dict[str, str | None] = {
        name: hashlib.sha256(msgspec.json.encode(inert.prose(cells))).hexdigest()[:16]
        if cells
        else ""
        for name, cells in written.found.items()
    }
    return digests | dict.fromkeys(written.misplaced)


def autograded_notebook(
    released: bytes, submission: Submission | None, written: WrittenAnswers, result: Result
) -> bytes:
    shell, lesson = _parse(released)
    answers = submission.answers if submission else {}
    placement = written.placement
    cells = [_added(cell) for cell in placement.added[-1]]
    for index, cell in enumerate(lesson):
        saved, twin = dict(cell.saved), placement.twins.get(index)
        if cell.grade_id.startswith(CHECK_PREFIX):
            saved["outputs"] = [inert.stream(_verdict(cell.grade_id, result))]
        elif written.found.get(cell.grade_id):
            saved |= inert.prose(written.found[cell.grade_id])
        elif cell.grade_id in written.misplaced:
            saved["source"] = _NOT_FOUND
        elif twin and cell.kind == "code":
            saved["source"] = printable(twin.source)
            saved["outputs"] = inert.outputs(twin.saved.get("outputs"))
        found = answers.get(cell.grade_id.removeprefix(ANSWER_PREFIX))
        if found and twin is not found[0].cell:
            code = "\n\n".join(statement.source for statement in found)
            saved["source"] = printable(f"# From {found[0].cell.place}\n{code}")
        cells += [saved, *map(_added, placement.added[index])]
    for document in [*written.strays, *(submission.scripts if submission else ())]:
        cells.append(_markdown(f"## From {_as_typed(document.name)}"))
        cells += map(_added, document.cells)
    cells.insert(0, _summary(result) | {"id": SUMMARY_ID})
    for number, saved in enumerate(cells):
        saved.setdefault("id", f"added-{number}")
    return msgspec.json.encode(shell | {"cells": cells, "nbformat_minor": 5})


def ungraded_notebook(released: bytes, result: Result) -> tuple[bytes, dict[str, str | None]]:
    """The notebook and the answers' digests, for a submission of which nothing was read."""
    written = WrittenAnswers(_parse(released)[1], None)
    return autograded_notebook(released, None, written, result), written_in_place(written)


@lru_cache(maxsize=1)
def _parse(released: bytes) -> tuple[Json, list[Cell]]:
    return msgspec.json.decode(released), read_document("released.ipynb", released).cells


def _verdict(grade_id: str, result: Result) -> str:
    task = result.tasks.get(grade_id.removeprefix(CHECK_PREFIX))
    if task is None:
        return "Not graded: see the top of this page."
    if task.status == "passed":
        return f"All {len(task.checks)} hidden checks passed. {task.feedback}".strip()
    return task.feedback


def _summary(result: Result) -> Json:
    if result.score is None:
        lines = ["**This submission could not be graded. It has no mark; that is not a zero.**"]
    else:
        passed = sum(task.status == "passed" for task in result.tasks.values())
        lines = [
            f"**Hidden checks: {result.score:g} of {result.max_score:g} points; {passed} of "
            f"{len(result.tasks)} tasks passed.** Each task's feedback is under its check.",
            "",
            "| Task | Result | Points |",
            "|:--|:--|--:|",
        ]
        # The spaces are there because nbgrader's pages give table cells no padding.
        for name, task in result.tasks.items():
            status, points = task.status.replace("_", " "), f"{task.score:g} / {task.max_score:g}"
            lines.append(f"| `{name}`&emsp; | {status}&emsp; | {points} |")
    notes = [f"- {_as_typed(note)}" for note in result.notes]
    return _markdown("\n".join([*lines, "", *notes]))


def _as_typed(text: str) -> str:
    return inert.markdown(text).replace("_", r"\_").replace("![", r"\![")


def _added(cell: Cell) -> Json:
    if cell.kind != "code":
        return _markdown("") | inert.prose([cell])
    return {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "source": printable(cell.source),
        "outputs": inert.outputs(cell.saved.get("outputs")),
    }


def _markdown(text: str) -> Json:
    return {"cell_type": "markdown", "metadata": {}, "source": text}
