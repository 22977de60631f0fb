"""Writes people's marks and comments into the gradebook, as the formgrader would."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace
from nbgrader.api import Assignment, BaseCell, Comment, Grade, Gradebook, Notebook
from sqlalchemy import Connection, Select, bindparam, select, update

from grovelab.classroom.basis import write_bases
from grovelab.classroom.marks import CellMark, Mark, Wait
from grovelab.classroom.notes import Note, write_notes
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom


@contextmanager
def turn_to_write(gradebook: Gradebook, assignment: str) -> Iterator[Connection]:
    """One transaction, in which what is read stays true: other markers wait until it ends."""
    try:
        gradebook.db.rollback()
        db = gradebook.db.connection()
        # A write that changes nothing is the one lock that every kind of database has.
        row = update(Assignment).where(Assignment.name == assignment)
        db.execute(row.values(duedate=Assignment.duedate))
        yield db
        gradebook.db.commit()
    finally:
        gradebook.db.rollback()


def cell_ids(assignment: str) -> Select[str]:
    return (
        select(BaseCell.id)
        .join(Notebook, Notebook.id == BaseCell.notebook_id)
        .join(Assignment, Assignment.id == Notebook.assignment_id)
        .where(Assignment.name == assignment)
    )


def write_marks(
    db: Connection, assignment: str, given: Collection[tuple[Mark, Mapping[str, Note]]]
) -> None:
    """Each student's new marks by cell, with their `Mark` as it was read in this turn."""
    cells: dict[str, dict[str, CellMark]] = defaultdict(dict)
    bases, comments = {}, []
    for mark, notes in given:
        id = str(mark.notebook_id)
        for name, note in notes.items():
            cells[name][id] = mark.cells[name]._replace(note=note, waits=None)
            comments.append({"submitted": id, "name": name, "manual_comment": note.comment or None})
        if mark.basis and mark.basis.sent_back.keys() & notes.keys():
            kept = {name: read for name, read in mark.basis.sent_back.items() if name not in notes}
            bases[id] = replace(mark.basis, sent_back=kept)
    write_bases(db, bases)
    for name, marked in cells.items():
        _write_cells(db, name, marked)
    if comments:
        commented = cell_ids(assignment).where(BaseCell.name == bindparam("name"))
        row = Comment.notebook_id == bindparam("submitted"), Comment.cell_id.in_(commented)
        db.execute(update(Comment).where(*row), comments)


def follow_rubrics(room: Classroom, gradebook: Gradebook, assignment: str) -> list[Mark]:
    """Gives the formgrader the scores that ticks are now worth. Returns everyone's mark."""
    marks = read_marks(room, gradebook, assignment)
    if not _outdated(marks):
        return marks
    with turn_to_write(gradebook, assignment) as db:
        for name, outdated in _outdated(read_marks(room, gradebook, assignment)).items():
            _write_cells(db, name, outdated)
    return read_marks(room, gradebook, assignment)


def _outdated(marks: list[Mark]) -> dict[str, dict[str, CellMark]]:
    """By cell and then by submitted notebook, those that the gradebook has otherwise."""
    found: dict[str, dict[str, CellMark]] = defaultdict(dict)
    for mark in marks:
        for name, cell in mark.cells.items():
            if cell.note and cell.waits in (None, Wait.RUBRIC_CHANGED):
                stored = cell.note.score, cell.row.needs_manual_grade
                if stored != (cell.row.manual, bool(cell.waits)):
                    note = replace(cell.note, score=cell.row.manual)
                    found[name][str(mark.notebook_id)] = cell._replace(note=note)
    return found


def _write_cells(db: Connection, name: str, cells: dict[str, CellMark]) -> None:
    notes = {id: cell.note for id, cell in cells.items() if cell.note}
    rows = [
        {"row": c.row.id, "manual_score": notes[id].score, "needs_manual_grade": bool(c.waits)}
        for id, c in cells.items()
    ]
    db.execute(update(Grade).where(Grade.id == bindparam("row")), rows)
    write_notes(db, name, notes)
