"""Builds the autograded notebook on the released one, so that the formgrader always opens it."""

import hashlib
from functools import lru_cache
from typing import Any

import msgspec

from grovelab.course import ANSWER_PREFIX, CHECK_PREFIX
from grovelab.reading.documents import Cell, read_document
from grovelab.reading.submission import Submission
from grovelab.rebuilding import inert
from grovelab.rebuilding.placing import QUESTION_PREFIX, Placement, place
from grovelab.results import Result
from grovelab.text import printable

Json = dict[str, Any]


def rebuild(
    released: bytes, submission: Submission | None, result: Result
) -> tuple[bytes, dict[str, str | None]]:
    """The notebook, and the state of each written answer. Adds its own findings to `result`."""
    shell, lesson = _parse(released)
    answers = submission.answers if submission else {}
    holders = {found[0].cell: task for task, found in reversed(answers.items())}
    theirs = submission.notebook.cells if submission and submission.notebook else []
    placement = place(lesson, theirs, holders)
    written = _written_states(lesson, placement, submission, result)

    cells = [_added(cell) for cell in placement.added[-1]]
    for index, cell in enumerate(lesson):
        saved, twin = dict(cell.saved), placement.twins.get(index)
        if cell.grade_id.startswith(CHECK_PREFIX):
            saved["outputs"] = [inert.stream(_verdict(cell.grade_id, result))]
        elif cell.grade_id in written:
            saved |= _written_answer(placement.written[index], written[cell.grade_id], cell)
        elif twin and cell.kind == "code":
            saved["source"] = printable(twin.source)
            saved["outputs"] = inert.outputs(twin.saved.get("outputs"))
        found = answers.get(cell.grade_id.removeprefix(ANSWER_PREFIX))
        if found and twin is not found[0].cell:
            code = "\n\n".join(statement.source for statement in found)
            saved["source"] = printable(f"# From {found[0].cell.place}\n{code}")
        cells += [saved, *map(_added, placement.added[index])]
    if submission and submission.script:
        cells.append(_markdown(f"## {inert.markdown(submission.script.name)}"))
        cells += map(_added, submission.script.cells)
    cells.insert(0, _summary(result))
    for number, saved in enumerate(cells):
        saved.setdefault("id", f"added-{number}")
    return msgspec.json.encode(shell | {"cells": cells, "nbformat_minor": 5}), written


@lru_cache(maxsize=1)
def _parse(released: bytes) -> tuple[Json, list[Cell]]:
    return msgspec.json.decode(released), read_document("released.ipynb", released).cells


def _written_states(
    lesson: list[Cell], placement: Placement, submission: Submission | None, result: Result
) -> dict[str, str | None]:
    added = [cell for cells in placement.added.values() for cell in cells]
    elsewhere = (
        submission is None
        or submission.notebook is None
        or bool(submission.other_files or submission.attention)
        or any(cell.kind != "code" for cell in added)
    )
    states: dict[str, str | None] = {}
    for index, cell in enumerate(lesson):
        if cell.grade_id.startswith(QUESTION_PREFIX):
            if parts := placement.written[index]:
                content = _written_answer(parts, "", cell)
                states[cell.grade_id] = hashlib.sha256(msgspec.json.encode(content)).hexdigest()[
                    :16
                ]
            else:
                nearby = placement.added[index - 1] or placement.added[index]
                states[cell.grade_id] = None if elsewhere or nearby else ""
    lost = [name.removeprefix(QUESTION_PREFIX) for name, state in states.items() if state is None]
    if lost and submission:
        note = f"No written answer is in its place for {', '.join(lost)}; it may be elsewhere."
        result.notes.append(f"{note} A person will look for it.")
        result.attention.append(note)
    return states


def _written_answer(parts: list[Cell], state: str | None, released: Cell) -> Json:
    if not parts:
        lost = "*No answer was found here. Any cells that the student added are shown in place.*"
        return {"source": lost if state is None else released.source}
    pictures: Json = {}
    for part in parts:
        pictures |= inert.attachments(part.saved.get("attachments"))
    text = inert.markdown("\n\n".join(part.source for part in parts))
    return {"source": text, "attachments": pictures}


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
            f"{len(result.tasks)} tasks passed.** Each task's feedback is under its check."
        ]
    notes = [
        inert.markdown(note).replace("_", r"\_").replace("![", r"\![") for note in result.notes
    ]
    return _markdown("\n".join([*lines, "", *(f"- {note}" for note in notes)]))


def _added(cell: Cell) -> Json:
    if cell.kind != "code":
        pictures = inert.attachments(cell.saved.get("attachments"))
        return _markdown(inert.markdown(cell.source)) | {"attachments": pictures}
    return {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "source": printable(cell.source),
        "outputs": inert.outputs(cell.saved.get("outputs")),
    }


def _markdown(text: str) -> Json:
    return {"cell_type": "markdown", "metadata": {}, "source": text}
