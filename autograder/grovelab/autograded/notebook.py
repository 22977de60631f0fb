"""Builds the autograded notebook on the released one, so that the formgrader always opens it."""

import hashlib
import re
from functools import lru_cache
from typing import Any

import msgspec

from grovelab.autograded import inert
from grovelab.course.cells import ANSWER_PREFIX, CHECK_PREFIX, QUESTION_PREFIX
from grovelab.results import Result
from grovelab.submission.choosing import some
from grovelab.submission.documents import Cell, Document, read_document
from grovelab.submission.placing import Placement, place
from grovelab.submission.submission import Submission
from grovelab.text import printable

Json = dict[str, Any]
_NOT_FOUND = "*No answer was found here. What the student added is shown in place, or at the end.*"
_SENTENCE = re.compile(r"(?:\b[^\W\d_]{1,30}[,.;:]? ){7}|[\u3040-\ud7af]{7}")


def rebuild(
    released: bytes, submission: Submission | None, result: Result
) -> tuple[bytes, dict[str, str | None]]:
    """The notebook, and the state of each written answer. Adds its own findings to `result`."""
    shell, lesson = _parse(released)
    answers = submission.answers if submission else {}
    holders = {found[0].cell: task for task, found in reversed(answers.items())}
    notebooks = submission.notebooks if submission else []
    placement = place(lesson, notebooks[0].cells if notebooks else [], holders)
    strays = _stray_prose(lesson, notebooks)
    contents = {i: inert.prose(parts) for i, parts in placement.written.items() if parts}
    written = _written_states(lesson, placement, contents, submission, bool(strays))
    if submission:
        _flag_written(written, placement, strays, submission, result)

    cells = [_added(cell) for cell in placement.added[-1]]
    for index, cell in enumerate(lesson):
        saved, twin = dict(cell.saved), placement.twins.get(index)
        if cell.grade_id.startswith(CHECK_PREFIX):
            saved["outputs"] = [inert.stream(_verdict(cell.grade_id, result))]
        elif cell.grade_id in written:
            lost = {"source": _NOT_FOUND} if written[cell.grade_id] is None else {}
            saved |= contents.get(index, lost)
        elif twin and cell.kind == "code":
            saved["source"] = printable(twin.source)
            saved["outputs"] = inert.outputs(twin.saved.get("outputs"))
        found = answers.get(cell.grade_id.removeprefix(ANSWER_PREFIX))
        if found and twin is not found[0].cell:
            code = "\n\n".join(statement.source for statement in found)
            saved["source"] = printable(f"# From {found[0].cell.place}\n{code}")
        cells += [saved, *map(_added, placement.added[index])]
    for document in [*strays, *(submission.scripts if submission else ())]:
        cells.append(_markdown(f"## From {_as_typed(document.name)}"))
        cells += map(_added, document.cells)
    cells.insert(0, _summary(result))
    for number, saved in enumerate(cells):
        saved.setdefault("id", f"added-{number}")
    return msgspec.json.encode(shell | {"cells": cells, "nbformat_minor": 5}), written


@lru_cache(maxsize=1)
def _parse(released: bytes) -> tuple[Json, list[Cell]]:
    return msgspec.json.decode(released), read_document("released.ipynb", released).cells


def _stray_prose(lesson: list[Cell], notebooks: list[Document]) -> list[Document]:
    """What the student wrote only in a notebook other than the graded one."""
    strays = []
    known = {cell.source.strip() for document in notebooks[:1] for cell in document.cells}
    for document in notebooks[1:]:
        placement = place(lesson, document.cells, {})
        own = [*placement.written.values(), *placement.added.values()]
        prose = [c for cells in own for c in cells if c.kind != "code"]
        if cells := [cell for cell in prose if cell.source.strip() not in known]:
            known.update(cell.source.strip() for cell in cells)
            strays.append(Document(document.name, True, cells))
    return strays


def _written_states(
    lesson: list[Cell],
    placement: Placement,
    contents: dict[int, Json],
    submission: Submission | None,
    has_strays: bool,
) -> dict[str, str | None]:
    """A digest of each answer; "" if it is surely blank, and None if it may be elsewhere."""
    questions = {
        i: c.grade_id for i, c in enumerate(lesson) if c.grade_id.startswith(QUESTION_PREFIX)
    }
    elsewhere = bool(questions.keys() - contents.keys()) and (
        has_strays or submission is None or _may_hold_prose(submission, lesson, placement)
    )
    states: dict[str, str | None] = {}
    for index, name in questions.items():
        if index in contents:
            states[name] = hashlib.sha256(msgspec.json.encode(contents[index])).hexdigest()[:16]
        else:
            nearby = placement.added[index - 1] or placement.added[index]
            states[name] = None if elsewhere or nearby else ""
    return states


def _may_hold_prose(submission: Submission, lesson: list[Cell], placement: Placement) -> bool:
    if submission.scripts or submission.other_files or submission.attention:
        return True
    added = [cell for cells in placement.added.values() for cell in cells]
    given = {line for cell in lesson if cell.kind == "code" for line in cell.source.split("\n")}
    return not submission.notebooks or any(
        cell.kind != "code" or any(map(_SENTENCE.search, set(cell.source.split("\n")) - given))
        for cell in added
    )


def _flag_written(
    written: dict[str, str | None],
    placement: Placement,
    strays: list[Document],
    submission: Submission,
    result: Result,
) -> None:
    notes = []
    if lost := [name.removeprefix(QUESTION_PREFIX) for name, s in written.items() if s is None]:
        notes.append(
            f"No written answer is in its place for {', '.join(lost)}; it may be elsewhere."
        )
    if strays:
        notes.append(f"Text found only in {some([d.name for d in strays])} is shown at the end.")
    text = "\n".join(c.source[:100_000] for cells in placement.written.values() for c in cells)
    if cited := [name for name in submission.other_files if name.rpartition("/")[2] in text]:
        notes.append(f"A written answer refers to {some(cited)}, in the submitted folder.")
    result.notes += [f"{note} A person will look at it." for note in notes]
    result.attention += notes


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
        for name, task in result.tasks.items():
            status, points = task.status.replace("_", " "), f"{task.score:g} / {task.max_score:g}"
            lines.append(f"| `{name}`&emsp; | {status}&emsp; | {points} |")  # pages pad no cell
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
