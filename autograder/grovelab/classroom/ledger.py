"""Writes marks into nbgrader's gradebook, many students to a transaction.

It uses nbgrader's own tables, since its per-cell calls commit and reload for every cell.
Manual marks, extra credit and manual comments are never written.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from msgspec.structs import replace
from nbgrader import api
from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import bindparam, insert, select, update

from grovelab.classroom.basis import NOT_KNOWN, Basis, read_bases, write_bases
from grovelab.classroom.marks import CellMark, GradeRow, Mark, Wait
from grovelab.classroom.reckoning import cell_mark, read_grades
from grovelab.classroom.room import Record
from grovelab.course.cells import CHECK_PREFIX

Values = dict[str, Any]


class Entry(NamedTuple):
    """A new result."""

    before: Mark
    record: Record
    basis: Basis


class Ledger:
    def __init__(self, gradebook: Gradebook, assignment: str) -> None:
        self._gradebook, self._db = gradebook, gradebook.db
        notebook = gradebook.find_notebook(assignment, assignment)
        self._assignment, self._assignment_id = notebook.assignment, notebook.assignment_id
        self._notebook_id = notebook.id
        graded = notebook.grade_cells + notebook.task_cells
        self._graded = {cell.id: (cell.name, cell.max_score) for cell in graded}
        self.cells: list[str] = [cell.name for cell in graded]
        self._commented = {c.id: c.name for c in notebook.solution_cells + notebook.task_cells}

    @contextmanager
    def saving(self, entries: list[Entry]) -> Iterator[None]:
        """Commits when the block ends. Until then no marker can save, and a failure undoes all."""
        try:
            notebooks = self._submitted_notebooks(entries)
            self._save_grades(notebooks)
            self._save_comments(notebooks)
            yield
            self._db.commit()
        finally:
            self._db.rollback()

    def follow(self, marks: list[Mark]) -> None:
        """Brings the flags and penalties that the formgrader shows into line with `marks`."""
        graded = {mark.notebook_id: mark for mark in marks if mark.notebook_id}
        query = select(SubmittedNotebook.id, SubmittedNotebook.late_submission_penalty)
        penalties = dict(self._db.execute(query.filter_by(notebook_id=self._notebook_id)).all())
        stored = read_bases(self._db.connection(), graded)
        bases = {}
        for id, mark in graded.items():
            if not mark.absence and mark.penalty != (penalties[id] or 0.0):
                self._update(
                    SubmittedNotebook, {id: {"late_submission_penalty": mark.penalty or None}}
                )
            if mark.basis and (basis := self._follow_flags(id, mark, mark.basis)) != stored[id]:
                bases[id] = basis
        write_bases(self._db.connection(), bases)
        self._db.commit()

    def _follow_flags(self, notebook_id: str, mark: Mark, basis: Basis) -> Basis:
        """Writes only what differs, so as not to undo what a marker has saved meanwhile."""
        cells = list(mark.cells.values())
        stale = [cell for cell in cells if cell.row.needs_manual_grade != bool(cell.waits)]
        self._update(Grade, {c.row.id: {"needs_manual_grade": bool(c.waits)} for c in stale})
        if mark.flag != basis.flagged_for:
            is_a_persons = mark.is_flagged and (basis.was_flagged or not basis.flagged_for)
            flagged = bool(mark.flag) or is_a_persons
            self._update(SubmittedNotebook, {notebook_id: {"flagged": flagged}})
            basis = replace(basis, flagged_for=mark.flag, was_flagged=is_a_persons)
        return replace(basis, sent_back=_sent_back(cells))

    def _submitted_notebooks(self, entries: list[Entry]) -> dict[str, Entry]:
        """Makes the rows that are missing. Returns each entry by its submitted notebook's id."""
        by_student = {entry.before.student: entry for entry in entries}
        known = set(self._db.scalars(select(Student.id).where(Student.id.in_(by_student))))
        self._insert(Student, [{"id": student} for student in by_student if student not in known])
        rows = self._db.execute(
            select(SubmittedAssignment.student_id, SubmittedAssignment.id)
            .where(SubmittedAssignment.assignment_id == self._assignment_id)
            .where(SubmittedAssignment.student_id.in_(by_student))
        )
        submissions = self._upsert(
            SubmittedAssignment,
            dict(rows.all()),
            {
                student: {
                    "assignment_id": self._assignment_id,
                    "student_id": student,
                    "timestamp": entry.basis.timestamp,
                }
                for student, entry in by_student.items()
            },
        )
        rows = self._db.execute(
            select(SubmittedNotebook.assignment_id, SubmittedNotebook.id)
            .where(SubmittedNotebook.notebook_id == self._notebook_id)
            .where(SubmittedNotebook.assignment_id.in_(submissions.values()))
        )
        notebooks = self._upsert(
            SubmittedNotebook,
            dict(rows.all()),
            {
                id: {
                    "assignment_id": id,
                    "notebook_id": self._notebook_id,
                    "late_submission_penalty": None,
                }
                for id in submissions.values()
            },
        )
        return {notebooks[submissions[student]]: entry for student, entry in by_student.items()}

    def _save_grades(self, notebooks: dict[str, Entry]) -> None:
        # Read anew, since markers may have been at work during the grading.
        grades = read_grades(self._gradebook, self._assignment, notebooks)
        inserted, updated, bases = [], {}, {}
        for notebook_id, entry in notebooks.items():
            rows, cells = {row.name: row for row in grades[notebook_id]}, []
            for cell_id, (name, points) in self._graded.items():
                old = rows.get(name) or GradeRow("", name, points, None, None, None, False)
                cells.append(cell := _regraded(old, entry))
                values = {
                    "id": cell.row.id,
                    "auto_score": cell.row.auto,
                    "needs_manual_grade": bool(cell.waits),
                }
                if name in rows:
                    updated[old.id] = values
                else:
                    inserted.append(values | {"notebook_id": notebook_id, "cell_id": cell_id})
            bases[notebook_id] = replace(entry.basis, sent_back=_sent_back(cells))
        self._insert(Grade, inserted)
        self._update(Grade, updated)
        write_bases(self._db.connection(), bases)

    def _save_comments(self, notebooks: dict[str, Entry]) -> None:
        rows = self._db.execute(
            select(Comment.notebook_id, Comment.cell_id, Comment.id)
            .where(Comment.cell_id.in_(self._commented))
            .where(Comment.notebook_id.in_(notebooks))
        )
        wanted = {
            (notebook_id, cell_id): {
                "notebook_id": notebook_id,
                "cell_id": cell_id,
                "auto_comment": "No response." if entry.record.written.get(name) == "" else None,
            }
            for notebook_id, entry in notebooks.items()
            for cell_id, name in self._commented.items()
        }
        self._upsert(Comment, {(row.notebook_id, row.cell_id): row.id for row in rows}, wanted)

    def _upsert(self, model: Any, ids: dict[Any, str], wanted: dict[Any, Values]) -> dict[Any, str]:
        """Updates the rows that have `ids`, inserts the others, and returns the ids of all."""
        new = {key: api.new_uuid() for key in wanted if key not in ids}
        self._insert(model, [{"id": id, **wanted[key]} for key, id in new.items()])
        self._update(model, {id: wanted[key] for key, id in ids.items()})
        return ids | new

    def _insert(self, model: Any, rows: list[Values]) -> None:
        if rows:
            self._db.execute(insert(model.__table__), rows)

    def _update(self, model: Any, by_id: dict[str, Values]) -> None:
        if by_id:
            table, rows = model.__table__, [{"row": id, **values} for id, values in by_id.items()]
            self._db.execute(update(table).where(table.c.id == bindparam("row")), rows)


def _regraded(old: GradeRow, entry: Entry) -> CellMark:
    """The cell with its new score and answer. A person's mark stays tied to what they read."""
    before, answer = cell_mark(old, entry.before.basis), entry.basis.answers.get(old.name, "")
    shown = before.answer or (answer if _looks_unchanged(old.name, entry) else NOT_KNOWN)
    row = old._replace(
        id=old.id if old.id and answer.startswith(shown) else api.new_uuid(),
        auto=entry.record.auto_score(old.name),
    )
    return CellMark.of(row, answer, before.answer_read or shown)


def _looks_unchanged(cell: str, entry: Entry) -> bool:
    """For a grading by an earlier version, which kept digests only of answers in their place."""
    before = entry.before
    if before.record and (before.record.written.get(cell) or entry.record.written.get(cell)):
        return before.record.written.get(cell) == entry.record.written.get(cell)
    # Files that staff replace keep their timestamp, or have none. Code that passes only now is new.
    if before.record and _passes(cell, entry.record) and not _passes(cell, before.record):
        return False
    return before.timestamp == entry.basis.timestamp


def _passes(cell: str, record: Record) -> bool:
    task = record.result.tasks.get(cell.removeprefix(CHECK_PREFIX))
    return cell.startswith(CHECK_PREFIX) and task is not None and task.status == "passed"


def _sent_back(cells: list[CellMark]) -> dict[str, str]:
    return {cell.row.name: cell.answer_read for cell in cells if cell.waits is Wait.ANSWER_CHANGED}
