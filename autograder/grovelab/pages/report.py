"""Reads the gradebook and writes an assignment's report."""

from datetime import UTC, datetime
from pathlib import Path

from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.course.cells import nbgrader_metadata
from grovelab.errors import GrovelabError
from grovelab.pages.same_work import passages
from grovelab.pages.sheet import sheet
from grovelab.pages.summary import Part, Summary
from grovelab.pages.templating import render
from grovelab.samework.finding import find_same_work


def write_report(room: Classroom, assignment: str) -> list[Path]:
    """Returns the page and the spreadsheet."""
    parts = _parts(room, assignment)
    with room.gradebook() as gradebook:
        marks = read_marks(room, gradebook, assignment)
        due_date = gradebook.find_assignment(assignment).duedate
    if not any(mark.submitted for mark in marks):
        raise GrovelabError(
            f"Nothing is collected for {assignment}. Run `nbgrader collect {assignment}`, "
            f"then `grovelab grade {assignment}`."
        )
    notebooks = {
        mark.student: room.autograded_notebook(assignment, mark.student)
        for mark in marks
        if not mark.absence
    }
    tasks = [part.name for part in parts if part.is_task]
    same_work = find_same_work(room.course, assignment, tasks, notebooks)
    summary = Summary(assignment, parts, marks, due_date, same_work)
    folder = room.course.root / "reports"
    files = {
        folder / f"{assignment}.html": page(summary, room.folders.course_id),
        folder / f"{assignment}.csv": sheet(summary),
    }
    room.make_staff_folder(folder)
    for path, data in files.items():
        path.write_bytes(data)
    return list(files)


def page(summary: Summary, course_id: str) -> bytes:
    return render(
        "report.html",
        summary=summary,
        course_id=course_id,
        now=datetime.now(UTC).replace(tzinfo=None),
        passages=passages,
    ).encode()


def _parts(room: Classroom, assignment: str) -> list[Part]:
    """From the released notebook, since the gradebook does not keep their order."""
    return [
        Part.of(metadata["grade_id"], metadata["points"])
        for metadata in map(nbgrader_metadata, room.released(assignment)["cells"])
        if metadata.get("grade") or metadata.get("task")
    ]
