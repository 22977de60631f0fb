"""Reads an assignment's marks for every export and report. No mark is None, never 0."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from nbgrader import api
from nbgrader.api import BaseCell, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select

from grovelab.classroom.penalties import LatePenalties
from grovelab.classroom.room import Classroom, Record
from grovelab.course.cells import CHECK_PREFIX
from grovelab.errors import GrovelabError, Unreadable


class CellMark(NamedTuple):
    auto: float | None
    manual: float | None
    extra_credit: float | None
    needs_person: bool

    @property
    def score(self) -> float | None:
        """What counts: a manual mark before the automatic one, plus any extra credit."""
        given = self.auto if self.manual is None else self.manual
        return None if given is None else given + (self.extra_credit or 0.0)


@dataclass
class Mark:
    """One student and one assignment. Students who handed nothing in have one too."""

    student: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None
    submitted: bool = False
    timestamp: datetime | None = None
    seconds_late: float = 0.0
    penalty: float = 0.0
    cells: dict[str, CellMark] = field(default_factory=dict)
    """By nbgrader's id: `check-TASK` and `question-NAME`."""
    record: Record | None = None
    blank_because: str | None = None

    @property
    def raw_score(self) -> float | None:
        if self.blank_because:
            return None
        return round(sum((cell.score or 0.0 for cell in self.cells.values()), 0.0), 6)

    @property
    def score(self) -> float | None:
        raw = self.raw_score
        return None if raw is None else max(0.0, round(raw - self.penalty, 6))

    @property
    def attention(self) -> list[str]:
        """Why a person should look at this submission, written answers apart."""
        if self.blank_because:
            return [self.blank_because]
        result = self.record and self.record.result
        return result.attention if result and result.score is not None else []

    @property
    def unmarked(self) -> list[str]:
        """The cells that wait for a person in the formgrader."""
        return [name for name, cell in self.cells.items() if cell.needs_person]


def read_marks(
    room: Classroom, gradebook: Gradebook, name: str, only: Collection[str] = ()
) -> list[Mark]:
    """Everyone's, or `only` some students'. Writes nothing.

    Our assignments' late penalties are worked out afresh, since the stored ones go stale when a
    due date, an extension or a manual mark changes.
    """
    try:
        assignment = gradebook.find_assignment(name)
    except api.MissingEntry:
        raise GrovelabError(f"{name} is not in the gradebook: it has not been released.") from None
    db, is_ours = gradebook.db, name in room.course.assignments
    people = select(
        Student.id, Student.first_name, Student.last_name, Student.email, Student.lms_user_id
    )
    submissions = (
        select(SubmittedAssignment, SubmittedNotebook.id, SubmittedNotebook.late_submission_penalty)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .where(SubmittedAssignment.assignment_id == assignment.id)
    )
    if only:
        people = people.where(Student.id.in_(only))
        submissions = submissions.where(SubmittedAssignment.student_id.in_(only))
    marks = {
        row.id: Mark(*row)
        for row in db.execute(people.order_by(Student.last_name, Student.first_name))
    }
    notebooks = db.execute(submissions).all()
    cells = _cell_marks(gradebook, assignment, [row[1] for row in notebooks] if only else None)
    penalties = LatePenalties(room.config) if is_ours else None
    for submission, notebook_id, stored_penalty in notebooks:
        mark = marks[submission.student_id]
        mark.submitted, mark.timestamp = True, submission.timestamp
        mark.seconds_late = submission.total_seconds_late if assignment.duedate else 0.0
        mark.cells |= {
            cell if is_ours else f"{notebook_id}/{cell}": m for cell, m in cells[notebook_id]
        }
        if penalties:
            mark.penalty = penalties.penalty(mark.student, mark.raw_score or 0.0, mark.seconds_late)
        else:
            mark.penalty += stored_penalty or 0.0
    if is_ours:
        collected = set(only or room.collected(name))
        marks |= {student: Mark(student) for student in sorted(collected - marks.keys())}
        for student, mark in marks.items():
            if mark.submitted or student in collected:
                mark.record = room.record(name, student)
                mark.blank_because = _why_blank(room, name, mark, student in collected)
                mark.submitted = True
    return list(marks.values())


def _cell_marks(
    gradebook: Gradebook, assignment: Any, notebook_ids: list[str] | None
) -> dict[str, list[tuple[str, CellMark]]]:
    """Reads them in one query. nbgrader's own totals scan every grade once per student."""
    query = (
        select(Grade.notebook_id, BaseCell.name)
        .add_columns(
            Grade.auto_score, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade
        )
        .join(BaseCell, BaseCell.id == Grade.cell_id)
        .where(BaseCell.notebook_id.in_([notebook.id for notebook in assignment.notebooks]))
    )
    if notebook_ids is not None:
        query = query.where(Grade.notebook_id.in_(notebook_ids))
    cells = defaultdict(list)
    for notebook_id, name, *scores in gradebook.db.execute(query):
        cells[notebook_id].append((name, CellMark(*scores)))
    return cells


def _why_blank(room: Classroom, assignment: str, mark: Mark, is_collected: bool) -> str | None:
    checks = [cell for name, cell in mark.cells.items() if name.startswith(CHECK_PREFIX)]
    by_hand = bool(checks) and all(cell.manual is not None for cell in checks)
    grade = f"run `grovelab grade {assignment}`"
    if not checks:
        return f"Collected but not graded: {grade}."
    try:
        if is_collected and room.timestamp(assignment, mark.student) != mark.timestamp:
            return f"A newer submission is not graded yet: {grade}."
    except Unreadable as cause:
        return None if by_hand else str(cause)
    if by_hand:
        return None
    if mark.record and mark.record.result.score is None:
        return " ".join(mark.record.result.attention)
    if any(cell.score is None for cell in checks) or (is_collected and not mark.record):
        return f"Its grading did not finish: {grade}."
    return None
