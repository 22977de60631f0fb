"""`grovelab mark --export`: the answers still to mark, for a marker with only a spreadsheet."""

import csv
import os
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.classroom.team import is_shared
from grovelab.classroom.work import NotGraded, Part, Work, read_work
from grovelab.course.layout import Course
from grovelab.course.rubrics import Question, read_questions
from grovelab.errors import GrovelabError
from grovelab.lms.outcome import Outcome
from grovelab.marking.answers import Answer, answers_in
from grovelab.marking.enclosures import enclosed_with
from grovelab.marking.sheet_ids import RowId
from grovelab.marking.sheet_import import standing_comment
from grovelab.submission.documents import as_text
from grovelab.text import one_line, spreadsheet_text

# The id stands between the answer and the score, so whoever sorts those two sorts it too.
COLUMNS = (
    *("question", "note", "answer", "id", "out_of", "score", "comment", "marker"),
    *("rubric", "model_answer", "prompt"),
)
# Excel's cell holds 32,767 UTF-16 units, and spills the rest into rows of its own.
_CELL_UNITS = 32_000
_CUT = " [cut short]"
_PICTURE = "[picture]"
_ELSEWHERE = "[written elsewhere in the submission]"
_PICTURE_LINK = re.compile(r"!\[[^\[\]]*\]\((?:attachment:|data:image/)[^()]*\)")
_NOT_ALL_HERE = "If that matters, leave the score empty: the marking page shows it all."


def export_sheet(room: Classroom, assignment: str, target: Path) -> Outcome:
    _require_safe_place(room, target)
    with room.gradebook() as gradebook:
        marks = read_marks(room, gradebook, assignment)
        answers = answers_in([mark for mark in marks if not mark.absence])
    outcome = Outcome("No answer is waiting to be marked, so no sheet was written.")
    left_out = {mark.student: mark.reason for mark in marks if mark.submitted and mark.absence}
    rows = _rows(room, assignment, [answer for answer in answers if answer.cell.waits], left_out)
    outcome.add("Left out", *(one_line(f"{who}: {why}", 500) for who, why in left_out.items()))
    if rows:
        _write(target, rows)
        outcome.headline = (
            f"Wrote {one_line(str(target), 500)}. Answers to mark: {len(rows)}.\n"
            "It holds the model answers and rubrics, so keep it from students."
        )
    return outcome


def _require_safe_place(room: Classroom, target: Path) -> None:
    if target.suffix.lower() != ".csv":
        raise GrovelabError("The sheet is a CSV file. Give it a name that ends in .csv.")
    if os.path.lexists(target):
        raise GrovelabError(f"{target} exists, and may hold someone's marks. Give another name.")
    folders = room.folders
    handed_out = (folders.source_directory, folders.release_directory, folders.feedback_directory)
    for name in (*handed_out, "assignments"):
        if target.resolve().is_relative_to((room.course.root / name).resolve()):
            raise GrovelabError(
                f"Students get files from {name}/, and the sheet holds the rubrics. "
                "Write it elsewhere."
            )


def _rows(
    room: Classroom, assignment: str, answers: list[Answer], left_out: dict[str, str]
) -> list[dict[str, str]]:
    """By question, then by text: equal answers come together, and the order names nobody."""
    questions = read_questions(room.course, assignment)
    guides = {question.name: _guide(question) for question in questions}
    rows = []
    for student, own in groupby(answers, key=lambda answer: answer.student):
        try:
            work = read_work(room, assignment, student)
        except NotGraded as error:
            left_out[student] = str(error)
            continue
        rows += [_row(room, assignment, a, work) | guides.get(a.question, {}) for a in own]
    places = {question.name: place for place, question in enumerate(questions)}
    return sorted(rows, key=lambda r: (places.get(r["question"], 0), r["answer"], r["id"]))


def _guide(question: Question) -> dict[str, str]:
    lines = "\n".join(f"[{line.worth:g}] {line.text}" for line in question.lines)
    return {
        "rubric": _cell(f"{lines}\n\n{question.notes}".strip()),
        "model_answer": _cell(question.model_answer),
        "prompt": _cell(question.prompt),
    }


def _row(room: Classroom, assignment: str, answer: Answer, work: Work) -> dict[str, str]:
    own, other = (
        "\n\n".join(piece for part in parts for piece in _pieces(part))
        for parts in (work.answer(answer.question), answer.elsewhere(work))
    )
    cell = _cell(f"{own}\n\n{_ELSEWHERE}\n{other}" if own and other else own or other)
    has_files = bool(enclosed_with(room, assignment, answer, work))
    return {
        "question": spreadsheet_text(answer.question),
        "note": _cell(" ".join(filter(None, _notes(answer, cell, has_files)))),
        "answer": cell,
        "id": str(RowId.of(assignment, answer)),
        "out_of": f"{answer.cell.row.points:g}",
    }


def _pieces(part: Part) -> Iterator[str]:
    yield _PICTURE_LINK.sub(_PICTURE, part.text)
    for output in part.shown:
        yield f"[output]\n{as_text(output['text']).rstrip()}" if "text" in output else _PICTURE


def _notes(answer: Answer, cell: str, has_files: bool) -> Iterator[str]:
    yield answer.reason
    if answer.score is not None:
        yield f"It had {answer.score:g}."
    if answer.comment:
        fate = "stays unless you write another" if standing_comment(answer) else "will be dropped"
        yield f'Its comment {fate}: "{answer.comment}"'
    if answer.is_misplaced:
        yield f"Only the cells that the student added are here. {_NOT_ALL_HERE}"
    elif cell.endswith(_CUT):
        yield f"It is too long for a cell, and is cut short. {_NOT_ALL_HERE}"
    elif has_files:
        yield f"Some of it may be in a file, which a sheet cannot show. {_NOT_ALL_HERE}"
    elif _PICTURE in cell:
        yield f"It has a picture, which a sheet cannot show. {_NOT_ALL_HERE}"


def _cell(text: str) -> str:
    """Text that a spreadsheet keeps whole, and takes for no formula, number or date."""
    inert = spreadsheet_text(text)
    if inert[:1].isdigit() and not any(map(str.isalpha, inert)):
        inert = f"'{inert}"
    kept = inert.encode("utf-16-le")[: 2 * _CELL_UNITS].decode("utf-16-le", "ignore")
    return kept if kept == inert else kept + _CUT


def _write(target: Path, rows: list[dict[str, str]]) -> None:
    course = Course.around(target.parent)
    mode = 0o660 if course and is_shared(course.root) else 0o600
    # Without the byte order mark, Excel reads the file in the system's old code page.
    with open(
        target, "x", encoding="utf-8-sig", newline="", opener=lambda p, how: os.open(p, how, mode)
    ) as file:
        try:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            writer.writerows(rows)
            file.flush()
        except BaseException:
            target.unlink()  # half a sheet would pass for a whole one
            raise
