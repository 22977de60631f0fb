"""Who gave each manual mark and which lines they ticked, in a table of ours in the gradebook.

The score and the comment themselves are in nbgrader's tables. A note repeats them only to show
whether the formgrader has changed them since.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime

import msgspec
from msgspec import Struct, field
from sqlalchemy import Column, Connection, MetaData, String, Table, Text, inspect, select

from grovelab.course.rubrics import Question

# No foreign key, which would stop nbgrader from removing a submission.
NOTES = Table(
    "grovelab_note",
    MetaData(),
    Column("submitted_notebook_id", String(32), primary_key=True),
    Column("cell", String(128), primary_key=True),
    Column("note", Text, nullable=False),
)


class Earlier(Struct, frozen=True):
    """A mark that was replaced. It has no marker or time if it was given in the formgrader."""

    score: float | None
    comment: str
    marker: str
    at: datetime | None


class Note(Struct, frozen=True, omit_defaults=True):
    """It is stored, so fields may be added but never changed."""

    score: float
    comment: str
    marker: str
    at: datetime
    """In UTC."""
    answer: str
    """The digest of the answer that was read."""
    ticks: dict[str, bool] = field(default_factory=dict)
    """Every line that the marker was shown, by its id. Empty if the score was only typed."""
    adjustment: float = 0.0
    earlier: list[Earlier] = field(default_factory=list)


def ticked_score(question: Question, ticks: Mapping[str, bool], adjustment: float) -> float:
    return round(sum(line.worth for line in question.lines if ticks[line.id]) + adjustment, 6)


def read_notes(db: Connection, notebook_ids: Collection[str]) -> dict[str, dict[str, Note]]:
    """By the id of the gradebook's submitted notebook, then by cell."""
    notes: dict[str, dict[str, Note]] = defaultdict(dict)
    if inspect(db).has_table(NOTES.name):
        decode = msgspec.json.Decoder(Note).decode
        query = select(NOTES).where(NOTES.c.submitted_notebook_id.in_(notebook_ids))
        for id, cell, text in db.execute(query):
            notes[id][cell] = decode(text)
    return notes


def write_notes(db: Connection, cell: str, notes: Mapping[str, Note]) -> None:
    """`notes` are by the id of the submitted notebook."""
    if notes:
        NOTES.create(db, checkfirst=True)
        rows = [
            {"submitted_notebook_id": id, "cell": cell, "note": msgspec.json.encode(note).decode()}
            for id, note in notes.items()
        ]
        db.execute(
            NOTES.delete().where(NOTES.c.cell == cell, NOTES.c.submitted_notebook_id.in_(notes))
        )
        db.execute(NOTES.insert(), rows)
