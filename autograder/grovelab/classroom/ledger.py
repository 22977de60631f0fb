"""Writes marks into nbgrader's gradebook, many students to a transaction.

It uses nbgrader's own tables, since its per-cell calls commit and reload for every cell.
Manual marks, extra credit and manual comments are never written.
"""

from datetime import datetime
from typing import Any, NamedTuple

from nbgrader import api
from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import bindparam, insert, select, update

from grovelab.classroom.marks import Mark
from grovelab.classroom.room import Record
from grovelab.course.cells import CHECK_PREFIX
from grovelab.errors import GrovelabError
from grovelab.grading.jobs import Setup


class Entry(NamedTuple):
    student: str
    timestamp: datetime | None
    record: Record
    previous: Record | None


class Ledger:
    def __init__(self, gradebook: Gradebook, setup: Setup) -> None:
        self._db, name = gradebook.db, setup.assignment
        regenerate = f"Run `nbgrader generate_assignment {name} --force`."
        try:
            notebook = gradebook.find_notebook(name, name)
        except api.MissingEntry:
            raise GrovelabError(f"{name} is not in the gradebook. {regenerate}") from None
        points = {cell.name: cell.max_score for cell in notebook.grade_cells}
        if any(points.get(CHECK_PREFIX + task) != worth for task, worth in setup.points.items()):
            raise GrovelabError(
                f"{name}'s release and the gradebook differ in points. {regenerate}"
            )
        self._assignment_id, self._notebook_id = notebook.assignment_id, notebook.id
        self.due_date: datetime | None = notebook.assignment.duedate
        self._graded = {c.id: c.name for c in notebook.grade_cells + notebook.task_cells}
        self._commented = {c.id: c.name for c in notebook.solution_cells + notebook.task_cells}
        self._db.commit()  # so that the database is not locked during grading

    def save(self, entries: list[Entry]) -> None:
        try:
            notebooks = self._submitted_notebooks(entries)
            self._save_grades(notebooks)
            self._save_comments(notebooks)
            self._db.commit()
        finally:
            self._db.rollback()

    def save_penalties(self, marks: list[Mark]) -> None:
        """For the formgrader, which shows the stored penalty."""
        wanted = {mark.student: mark.penalty for mark in marks}
        rows = self._db.execute(
            select(SubmittedAssignment.student_id, SubmittedNotebook.id)
            .add_columns(SubmittedNotebook.late_submission_penalty)
            .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
            .where(SubmittedNotebook.notebook_id == self._notebook_id)
        )
        stale = {
            student: notebook_id
            for student, notebook_id, stored in rows
            if student in wanted and wanted[student] != (stored or 0.0)
        }
        penalties = {s: {"late_submission_penalty": wanted[s] or None} for s in stale}
        self._upsert(SubmittedNotebook, stale, penalties)
        self._db.commit()

    def _submitted_notebooks(self, entries: list[Entry]) -> dict[str, Entry]:
        """Makes the rows that are missing. Returns each entry by its submitted notebook's id."""
        students = [entry.student for entry in entries]
        known = set(self._db.scalars(select(Student.id).where(Student.id.in_(students))))
        self._insert(Student, [{"id": student} for student in students if student not in known])
        rows = self._db.execute(
            select(SubmittedAssignment.student_id, SubmittedAssignment.id)
            .where(SubmittedAssignment.assignment_id == self._assignment_id)
            .where(SubmittedAssignment.student_id.in_(students))
        )
        submissions = self._upsert(
            SubmittedAssignment,
            dict(rows.all()),
            {
                entry.student: {
                    "assignment_id": self._assignment_id,
                    "student_id": entry.student,
                    "timestamp": entry.timestamp,
                }
                for entry in entries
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
        return {notebooks[submissions[entry.student]]: entry for entry in entries}

    def _save_grades(self, notebooks: dict[str, Entry]) -> None:
        existing = self._cell_rows(
            Grade, self._graded, notebooks, "manual_score", "needs_manual_grade"
        )
        wanted = {}
        for notebook_id, entry in notebooks.items():
            for cell_id, name in self._graded.items():
                score, row = auto_score(entry.record, name), existing.get((notebook_id, cell_id))
                if row is None or row.manual_score is None:
                    needs_person = score is None
                else:  # keep the manual mark, but flag it if the answer or its score has changed
                    changed = _state(entry.previous, name) != _state(entry.record, name)
                    needs_person = row.needs_manual_grade or changed
                wanted[notebook_id, cell_id] = {
                    "notebook_id": notebook_id,
                    "cell_id": cell_id,
                    "auto_score": score,
                    "needs_manual_grade": needs_person,
                }
        self._upsert(Grade, {key: row.id for key, row in existing.items()}, wanted)

    def _save_comments(self, notebooks: dict[str, Entry]) -> None:
        existing = self._cell_rows(Comment, self._commented, notebooks)
        wanted = {
            (notebook_id, cell_id): {
                "notebook_id": notebook_id,
                "cell_id": cell_id,
                "auto_comment": "No response." if entry.record.written.get(name) == "" else None,
            }
            for notebook_id, entry in notebooks.items()
            for cell_id, name in self._commented.items()
        }
        self._upsert(Comment, {key: row.id for key, row in existing.items()}, wanted)

    def _cell_rows(
        self, model: Any, cells: dict[str, str], notebooks: dict[str, Entry], *columns: str
    ) -> dict[tuple[str, str], Any]:
        # Naming the cells lets the database use its one index, on (cell, notebook).
        query = select(*(getattr(model, c) for c in ("id", "notebook_id", "cell_id", *columns)))
        query = query.where(model.cell_id.in_(cells), model.notebook_id.in_(notebooks))
        return {(row.notebook_id, row.cell_id): row for row in self._db.execute(query)}

    def _upsert(
        self, model: Any, ids: dict[Any, str], wanted: dict[Any, dict[str, Any]]
    ) -> dict[Any, str]:
        """Updates the rows that have `ids`, inserts the others, and returns the ids of all."""
        updated, inserted = [], []
        for key, values in wanted.items():
            if key in ids:
                updated.append({"row": ids[key], **values})
            else:
                ids[key] = api.new_uuid()
                inserted.append({"id": ids[key], **values})
        self._insert(model, inserted)
        if updated:
            table = model.__table__
            self._db.execute(update(table).where(table.c.id == bindparam("row")), updated)
        return ids

    def _insert(self, model: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(insert(model.__table__), rows)


def auto_score(record: Record, cell: str) -> float | None:
    """None wherever a person must give the mark; 0 for a written answer left blank."""
    if cell.startswith(CHECK_PREFIX):
        task = record.result.tasks.get(cell.removeprefix(CHECK_PREFIX))
        return task.score if task else None
    return 0.0 if record.written.get(cell) == "" else None


def _state(record: Record | None, cell: str) -> object:
    return record and (auto_score(record, cell), record.written.get(cell))
