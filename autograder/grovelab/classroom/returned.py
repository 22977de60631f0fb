"""Each student's feedback: whether its page shows today's mark, and when it was first released.

A page's own date gives that time only until the page is released again, so the date is kept.
"""

import os
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import msgspec
from nbgrader.api import Gradebook
from sqlalchemy import Column, DateTime, MetaData, String, Table, inspect, select

from grovelab.classroom.addresses import Addresses, page_in, secret_in
from grovelab.classroom.marks import Mark
from grovelab.classroom.precedence import Default
from grovelab.classroom.room import Classroom
from grovelab.classroom.submitted import digest

_STAMP = "<!-- mark "
_TABLE = Table(
    "grovelab_feedback",
    MetaData(),
    Column("submitted_notebook_id", String(32), primary_key=True),
    Column("released", DateTime, nullable=False),
)


class FeedbackDates:
    def __init__(self, room: Classroom, gradebook: Gradebook, assignment: str) -> None:
        self._room, self._db, self._assignment = room, gradebook.db, assignment

    def first_release(self, mark: Mark) -> datetime | None:
        """In UTC."""
        return self._kept.get(mark.notebook_id) or self._date_of_page(mark.student)

    def keep(self, marks: Iterable[Mark]) -> None:
        """The dates of the pages that are out, before those are replaced."""
        self._add(marks, lambda mark: self._date_of_page(mark.student))

    def note_release(self, marks: Iterable[Mark]) -> None:
        now = datetime.now(UTC).replace(tzinfo=None)
        self._add(marks, lambda mark: self._date_of_page(mark.student) or now)

    def _add(self, marks: Iterable[Mark], date_of: Callable[[Mark], datetime | None]) -> None:
        rows = [
            {"submitted_notebook_id": mark.notebook_id, "released": date}
            for mark in marks
            if mark.notebook_id and mark.notebook_id not in self._kept
            if (date := date_of(mark))
        ]
        if rows:
            _TABLE.create(self._db.connection(), checkfirst=True)
            self._db.execute(_TABLE.insert(), rows)
            self._db.commit()
            del self._kept

    @cached_property
    def _kept(self) -> dict[str | None, datetime]:
        has_table = inspect(self._db.connection()).has_table(_TABLE.name)
        return dict(self._db.execute(select(_TABLE)).all()) if has_table else {}

    @cached_property
    def _exchange(self) -> Path | None:
        return None if self._room.is_from_an_lms(self._assignment) else self._room.exchange

    @cached_property
    def _addresses(self) -> Addresses | None:
        return Addresses(self._room, self._assignment, self._exchange) if self._exchange else None

    def is_page_released(self, mark: Mark) -> bool:
        """Whether the student can fetch the page that was made last, or staff know that not."""
        files = self._addresses.of(mark.student).files if self._addresses else []
        if not files:
            return bool(self.first_release(mark))
        made = page_path(self._room, self._assignment, mark.student)
        return os.path.isfile(files[0]) and files[0].stat().st_mtime >= made.stat().st_mtime

    def cannot_fetch(self, mark: Mark) -> bool:
        return bool(self._addresses and self._addresses.of(mark.student).obstacle)

    def _date_of_page(self, student: str) -> datetime | None:
        """Only the file exchange can be asked. Elsewhere, a page counts once it is made."""
        pages = [page_path(self._room, self._assignment, student)]
        if exchange := self._exchange:
            # It is published under the secret of the submission that it was made for.
            folders = pages[0].parent, self._room.autograded(self._assignment, student)
            secrets = filter(None, map(secret_in, folders))
            pages = [page_in(exchange, secret, self._assignment) for secret in secrets]
        times = [page.stat().st_mtime for page in pages if os.path.isfile(page)]
        return datetime.fromtimestamp(min(times), UTC).replace(tzinfo=None) if times else None


def stamp(mark: Mark) -> str:
    """The first line of a feedback page. It changes with all that the page says of the mark."""
    cells = [
        (name, c.score, c.row.points, c.row.extra_credit, c.waits, c.is_by_hand)
        for name, c in sorted(mark.cells.items())
    ]
    person = mark.student, mark.first_name, mark.last_name
    comments = sorted(mark.comments.items())
    lateness = mark.timestamp, mark.penalty, mark.penalty and mark.seconds_late, mark.held_back
    shown = person, mark.absence, lateness, cells, comments, mark.basis and mark.basis.notebook
    return f"{_STAMP}{digest(msgspec.json.encode(shown))} -->\n"


def has_current_page(room: Classroom, assignment: str, mark: Mark) -> bool:
    """An exporter of the course's own leaves no stamp, so its pages are taken on trust."""
    try:
        with page_path(room, assignment, mark.student).open(
            encoding="utf-8", errors="replace"
        ) as page:
            line = page.readline(100)
    except FileNotFoundError:
        return False
    is_our_exporter = isinstance(room.config.GenerateFeedback.get("exporter_class"), Default)
    return line == stamp(mark) or not (is_our_exporter or line.startswith(_STAMP))


def page_path(room: Classroom, assignment: str, student: str) -> Path:
    return room.feedback(assignment, student) / f"{assignment}.html"
