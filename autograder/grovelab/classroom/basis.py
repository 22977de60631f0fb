"""What the gradebook's marks were given for, kept in a table of ours inside the gradebook.

There it changes in one transaction with the marks, and outlives every folder of the course.
nbgrader passes over tables that it does not know.
"""

from collections.abc import Collection, Mapping
from datetime import datetime

import msgspec
from msgspec import Struct, field
from sqlalchemy import Column, Connection, MetaData, String, Table, Text, inspect, select

# No foreign key, which would stop nbgrader from removing a submission.
_TABLE = Table(
    "grovelab_basis",
    MetaData(),
    Column("submitted_notebook_id", String(32), primary_key=True),
    Column("basis", Text, nullable=False),
)
NOT_KNOWN = "?"
"""In place of the digest of an answer that was read, and is no longer there."""


class Basis(Struct, frozen=True, omit_defaults=True):
    """Of one student's latest grading. It is stored, so fields may be added but never changed."""

    timestamp: datetime | None
    files: str
    """A digest of the submitted folder."""
    file_dates: str
    """A digest of its files' sizes and dates. While that holds, they need not be read."""
    graders: str
    """A digest of all else that the result depends on."""
    notebook: str
    """A digest of the autograded notebook."""
    answers: dict[str, str]
    """By cell, a digest of the answer that the notebook shows."""
    sent_back: dict[str, str] = field(default_factory=dict)
    """By cell, that of the earlier answer for which its manual mark was given."""
    flagged_for: str = ""
    """What we raised the formgrader's flag for. A person who lowers it has seen to that."""
    was_flagged: bool = False
    """Whether a person had raised it already, so that it is not ours to lower."""

    @property
    def inputs(self) -> str:
        """The stored result carries this too, which shows that it is of the same grading."""
        return self.graders + self.files

    def answer_read(self, cell: str, needs_manual_grade: bool) -> str:
        """The answer that the cell's manual mark is for.

        The formgrader only clears `needs_manual_grade` as it saves. That is enough: whoever saved
        was reading the answer that is shown now.
        """
        shown = self.answers.get(cell, "")
        return self.sent_back.get(cell, shown) if needs_manual_grade else shown


def read_bases(db: Connection, notebook_ids: Collection[str]) -> dict[str, Basis]:
    """By the id of the gradebook's submitted notebook."""
    if not inspect(db).has_table(_TABLE.name):
        return {}
    query = select(_TABLE).where(_TABLE.c.submitted_notebook_id.in_(notebook_ids))
    decode = msgspec.json.Decoder(Basis).decode
    return {id: decode(text) for id, text in db.execute(query)}


def write_bases(db: Connection, bases: Mapping[str, Basis]) -> None:
    if bases:
        _TABLE.create(db, checkfirst=True)
        rows = [
            {"submitted_notebook_id": id, "basis": msgspec.json.encode(basis).decode()}
            for id, basis in bases.items()
        ]
        db.execute(_TABLE.delete().where(_TABLE.c.submitted_notebook_id.in_(bases)))
        db.execute(_TABLE.insert(), rows)
