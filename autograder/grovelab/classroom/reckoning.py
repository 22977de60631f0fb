"""Works out each `Mark` from the submission, the stored result, the gradebook and the due date.

Nothing else does, and this writes nothing.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import cached_property
from typing import Any

from msgspec.structs import replace
from nbgrader import api
from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select

from grovelab.classroom.basis import NOT_KNOWN, Basis, read_bases
from grovelab.classroom.marks import Absence, CellMark, GradeRow, Mark, Wait
from grovelab.classroom.notes import Note, read_notes, ticked_score
from grovelab.classroom.penalties import LatePenalties
from grovelab.classroom.returned import FeedbackDates
from grovelab.classroom.room import Classroom
from grovelab.classroom.shelf import late_upload
from grovelab.classroom.submitted import Submitted
from grovelab.course.cells import ANSWER_PREFIX, CHECK_PREFIX
from grovelab.course.rubrics import Question, read_questions
from grovelab.errors import GrovelabError

_CAUSES = {
    Absence.NOT_GRADED: "Collected but not graded",
    Absence.WORK_CHANGED: "A newer submission is not graded yet",
    Absence.POINTS_CHANGED: "The points have changed since it was graded",
    Absence.RESULT_LOST: "Its result is missing, or its grading did not finish",
}


def read_marks(
    room: Classroom, gradebook: Gradebook, name: str, only: Collection[str] = ()
) -> list[Mark]:
    """Everyone's, or `only` some students'."""
    try:
        assignment = gradebook.find_assignment(name)
    except api.MissingEntry:
        room.require_not_lost(gradebook, [name])
        raise GrovelabError(f"{name} is not in the gradebook: it has not been released.") from None
    people = select(
        Student.id, Student.first_name, Student.last_name, Student.email, Student.lms_user_id
    ).order_by(Student.last_name, Student.first_name)
    notebooks = (
        select(SubmittedNotebook.id, SubmittedNotebook.flagged)
        .add_columns(SubmittedNotebook.late_submission_penalty, SubmittedAssignment.student_id)
        .add_columns(SubmittedAssignment.timestamp, SubmittedAssignment.extension)
        .join(SubmittedAssignment, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .where(SubmittedAssignment.assignment_id == assignment.id)
    )
    if only:
        people = people.where(Student.id.in_(only))
        notebooks = notebooks.where(SubmittedAssignment.student_id.in_(only))
    db = gradebook.db.connection()
    marks = {person.id: Mark(*person) for person in db.execute(people)}
    stored = db.execute(notebooks).all()
    ids = [notebook.id for notebook in stored]
    grades = read_grades(gradebook, assignment, ids if only else None)
    if name not in room.course.assignments:
        for notebook in stored:
            _add_as_in_nbgrader(marks[notebook.student_id], notebook, grades[notebook.id])
        return list(marks.values())

    collected = set(room.collected(name, only))
    marks |= {student: Mark(student) for student in sorted(collected - marks.keys())}
    reckoner = _Reckoner(room, gradebook, assignment, ids)
    for student in collected:
        reckoner.explain(marks[student], Absence.NOT_GRADED)
    comments = _read_comments(gradebook, assignment, ids if only else None)
    for notebook in stored:
        student = notebook.student_id
        marks[student].comments = comments[notebook.id]
        reckoner.reckon(marks[student], notebook, grades[notebook.id], student in collected)
    return list(marks.values())


def read_grades(
    gradebook: Gradebook, assignment: Any, notebook_ids: Collection[str] | None
) -> dict[str, list[GradeRow]]:
    """By submitted notebook, in one query. nbgrader's totals scan every grade once per student."""
    cells = {
        cell.id: (cell.name, cell.max_score)
        for notebook in assignment.notebooks
        for cell in notebook.grade_cells + notebook.task_cells
    }
    # Naming the cells lets the database use its one index, on (cell, notebook).
    query = select(Grade.notebook_id, Grade.cell_id, Grade.id).where(Grade.cell_id.in_(cells))
    query = query.add_columns(
        Grade.auto_score, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade
    )
    if notebook_ids is not None:
        query = query.where(Grade.notebook_id.in_(notebook_ids))
    grades = defaultdict(list)
    for notebook_id, cell_id, id, *scores in gradebook.db.connection().execute(query).all():
        grades[notebook_id].append(GradeRow(id, *cells[cell_id], *scores))
    return grades


def _read_comments(
    gradebook: Gradebook, assignment: Any, notebook_ids: Collection[str] | None
) -> dict[str, dict[str, str]]:
    """By submitted notebook and graded cell. The formgrader puts a task's on the answer's cell."""
    names = {}
    for notebook in assignment.notebooks:
        for cell in notebook.solution_cells + notebook.task_cells:
            task = cell.name.removeprefix(ANSWER_PREFIX)
            names[cell.id] = cell.name if task == cell.name else CHECK_PREFIX + task
    query = select(Comment.notebook_id, Comment.cell_id, Comment.manual_comment).where(
        Comment.cell_id.in_(names), Comment.manual_comment != ""
    )
    if notebook_ids is not None:
        query = query.where(Comment.notebook_id.in_(notebook_ids))
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    for notebook_id, cell_id, text in gradebook.db.connection().execute(query):
        comments[notebook_id][names[cell_id]] = text
    return comments


def cell_mark(row: GradeRow, basis: Basis | None) -> CellMark:
    if basis is None:  # graded by a version that did not keep which answer was read
        return CellMark.of(row, "", NOT_KNOWN if row.needs_manual_grade else "")
    read = basis.answer_read(row.name, row.needs_manual_grade)
    return CellMark.of(row, basis.answers.get(row.name, ""), read)


def _add_as_in_nbgrader(mark: Mark, notebook: Any, rows: list[GradeRow]) -> None:
    """For the course's own assignments, of which we know only what the gradebook says."""
    mark.absence, mark.timestamp = None, notebook.timestamp
    mark.penalty += notebook.late_submission_penalty or 0.0
    for row in rows:
        score = ((row.auto if row.manual is None else row.manual) or 0) + (row.extra_credit or 0)
        mark.cells[row.id] = CellMark(row, score, Wait.UNMARKED if row.needs_manual_grade else None)


class _Reckoner:
    """For one of Grovelab's assignments."""

    def __init__(
        self, room: Classroom, gradebook: Gradebook, assignment: Any, notebook_ids: list[str]
    ) -> None:
        self._room, self._name, self._due = room, assignment.name, assignment.duedate
        self._bases = read_bases(gradebook.db.connection(), notebook_ids)
        self._notes = read_notes(gradebook.db.connection(), notebook_ids)
        self._penalties = LatePenalties(room.config)
        self._feedback = FeedbackDates(room, gradebook, self._name)

    def reckon(self, mark: Mark, notebook: Any, rows: list[GradeRow], is_collected: bool) -> None:
        mark.notebook_id, mark.is_flagged = notebook.id, bool(notebook.flagged)
        mark.basis = basis = self._bases.get(notebook.id)
        mark.cells = {row.name: cell_mark(row, basis) for row in rows}
        for name, note in self._notes[notebook.id].items():
            if (cell := mark.cells.get(name)) and _is_still_the_mark(note, cell):
                mark.cells[name] = self._by_the_rubric(cell, note)
            elif cell:
                mark.cells[name] = cell._replace(replaced=note)
        mark.timestamp = basis.timestamp if basis else notebook.timestamp
        mark.record = self._room.record(self._name, mark.student)
        if mark.record and not _is_of_the_same_grading(mark):
            mark.record = None
        deadline = self._due and (
            self._due + notebook.extension if notebook.extension else self._due
        )
        if deadline and mark.timestamp:
            mark.seconds_late = max(0.0, (mark.timestamp - deadline).total_seconds())

        folder = Submitted(self._room.submitted(self._name, mark.student))
        if is_collected and not _is_as_graded(mark, folder):
            mark.held_back = self._too_late(mark, folder.timestamp_if_legible(), deadline)
            if not mark.held_back:
                self.explain(mark, Absence.WORK_CHANGED)
                return
        self.explain(mark, _absence(mark, is_collected))
        if mark.seconds_late and (points := mark.raw_score) is not None:
            # Afresh, since the stored one goes stale with a due date, extension or manual mark.
            mark.penalty = self._penalties.penalty(mark.student, points, mark.seconds_late)

    def explain(self, mark: Mark, absence: Absence | None) -> None:
        mark.absence = absence
        if absence in _CAUSES:
            mark.why_absent = f"{_CAUSES[absence]}: run `grovelab grade {self._name}`."
        else:
            mark.why_absent = " ".join(mark.result.attention) if absence and mark.result else ""

    @cached_property
    def _questions(self) -> dict[str, Question]:
        return {q.cell: q for q in read_questions(self._room.course, self._name)}

    def _by_the_rubric(self, cell: CellMark, note: Note) -> CellMark:
        """Ticks are worth what the lesson says now, even before the gradebook has caught up."""
        question = self._questions.get(cell.row.name) if note.ticks else None
        # New points count only once the assignment is generated again.
        if question and question.lines and question.points == cell.row.points:
            if note.ticks.keys() == {line.id for line in question.lines}:
                score = ticked_score(question, note.ticks, note.adjustment)
                row = cell.row._replace(manual=min(max(score, 0.0), question.points))
                cell = CellMark.of(row, cell.answer, cell.answer_read)
            elif cell.waits is not Wait.ANSWER_CHANGED:
                cell = cell._replace(score=cell.row.auto, waits=Wait.RUBRIC_CHANGED)
        return cell._replace(note=note)

    def _too_late(
        self, mark: Mark, handed_in: datetime | None, deadline: datetime | None
    ) -> datetime | None:
        """When the newer work came, if it must leave the mark as it is."""
        if handed_in is None:
            handed_in = late_upload(self._room, self._name, mark)
        elif not deadline or handed_in <= max(deadline, mark.timestamp or deadline):
            return None
        if not (handed_in and mark.has_points):
            return None
        released = self._feedback.first_release(mark)
        return handed_in if released and handed_in > released else None


def _is_still_the_mark(note: Note, cell: CellMark) -> bool:
    """Not once the formgrader has been given another score, or kept it for another answer."""
    return note.score == cell.row.manual and cell.answer_read.startswith(note.answer)


def _is_of_the_same_grading(mark: Mark) -> bool:
    assert mark.record
    if mark.basis and mark.basis.inputs != mark.record.inputs:
        return False
    return all(cell.row.auto == mark.record.auto_score(name) for name, cell in mark.cells.items())


def _is_as_graded(mark: Mark, folder: Submitted) -> bool:
    if mark.basis is None:
        return folder.timestamp_if_legible() == mark.timestamp
    if folder.dates_digest != mark.basis.file_dates:
        if folder.digest != mark.basis.files:
            return False
        # The course was copied, say. `grade` stores the new dates.
        mark.basis = replace(mark.basis, file_dates=folder.dates_digest)
    return True


def _absence(mark: Mark, is_collected: bool) -> Absence | None:
    """Of work that is as it was graded."""
    checks = [cell for name, cell in mark.cells.items() if name.startswith(CHECK_PREFIX)]
    if not checks:
        return Absence.NOT_GRADED
    if mark.has_points and all(cell.is_by_hand for cell in checks if cell.row.points):
        return None
    if mark.record is None:
        # With the submission gone too, as in an archived course, the gradebook is all there is.
        is_whole = all(c.row.auto is not None and c.row.auto <= c.row.points for c in checks)
        return None if is_whole and not is_collected else Absence.RESULT_LOST
    result = mark.record.result
    if result.score is None:
        return Absence(result.status)
    worth = {CHECK_PREFIX + name: task.max_score for name, task in result.tasks.items()}
    is_same = worth == {cell.row.name: cell.row.points for cell in checks}
    return None if is_same else Absence.POINTS_CHANGED
