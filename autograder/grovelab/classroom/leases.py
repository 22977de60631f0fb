"""Which marker has which answer open, in a table of ours in the gradebook.

The gradebook is the one thing that all markers' servers share. Use these in a `turn_to_write`.
"""

import time
from collections.abc import Collection

from sqlalchemy import Column, Connection, Double, MetaData, String, Table, Text, or_, select

# A browser may wake a tab in the background only once a minute.
LEASE_SECONDS = 180

_TABLE = Table(
    "grovelab_lease",
    MetaData(),
    Column("submitted_notebook_id", String(32), primary_key=True),
    Column("cell", String(128), primary_key=True),
    Column("holder", String(32), nullable=False),
    Column("marker", Text, nullable=False),
    Column("until", Double, nullable=False),
)


def release(db: Connection, holder: str) -> None:
    """Frees all that one page holds, and all that any page has stopped renewing."""
    _TABLE.create(db, checkfirst=True)
    db.execute(_TABLE.delete().where(or_(_TABLE.c.holder == holder, _TABLE.c.until < time.time())))


def leased(db: Connection, cell: str) -> dict[str, str]:
    """The marker who holds each answer, by submitted notebook. Call `release` first."""
    query = select(_TABLE.c.submitted_notebook_id, _TABLE.c.marker).where(_TABLE.c.cell == cell)
    return dict(db.execute(query).all())


def lease(db: Connection, cell: str, ids: Collection[str], holder: str, marker: str) -> None:
    if ids:
        row = {"cell": cell, "holder": holder, "marker": marker}
        row_until = row | {"until": time.time() + LEASE_SECONDS}
        db.execute(_TABLE.insert(), [row_until | {"submitted_notebook_id": id} for id in ids])
