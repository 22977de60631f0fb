"""Prepares a collected submission for grading, and stores what comes back.

The notebook is written first, then the gradebook, then the record. A submission counts as
done only when all three agree, so a run may be killed at any point and simply repeated.
"""

import hashlib
import os
import secrets
import stat
import sys
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
from nbgrader.api import Gradebook
from nbgrader.utils import remove, rmtree

from grovelab.classroom.ledger import Entry, Ledger
from grovelab.classroom.marks import Mark, read_marks
from grovelab.classroom.room import Classroom, Record
from grovelab.classroom.team import make_replaceable
from grovelab.errors import Unreadable
from grovelab.grading.jobs import Job, Setup
from grovelab.running.fingerprint import fingerprint
from grovelab.running.protocol import Graded
from grovelab.submission.files import NBGRADER_FILES


class Ticket(NamedTuple):
    """What is remembered of a submission while it is being graded."""

    student: str
    timestamp: datetime | None
    inputs: str
    nbgrader_files: dict[str, bytes]


class Store:
    def __init__(self, room: Classroom, gradebook: Gradebook, setup: Setup) -> None:
        self._room, self._gradebook, self._assignment = room, gradebook, setup.assignment
        self._ledger = Ledger(gradebook, setup)
        self._seed = room.course.seed(create=True)
        shared = (
            fingerprint(room.course, setup.assignment),
            self._seed,
            setup.confined,
            setup.released,
        )
        self._shared_inputs = hashlib.sha256(msgspec.msgpack.encode(shared)).digest()
        self._pending: list[Entry] = []
        self._folder = room.make_results_folder(setup.assignment)

    def prepare(self, student: str) -> tuple[Ticket, Job]:
        job = Job.read(self._room.submitted(self._assignment, student), self._seed)
        job.path = os.path.relpath(job.path, self._room.course.root)
        extras = {
            name: self._room.small_file(self._assignment, student, name) for name in NBGRADER_FILES
        }
        try:
            timestamp = self._room.timestamp(self._assignment, student)
        except Unreadable as cause:
            timestamp, job.refusal = None, (cause.id, str(cause))
            extras["timestamp.txt"] = b""
        inputs = hashlib.sha256(msgspec.msgpack.encode([self._shared_inputs, job, extras]))
        return Ticket(student, timestamp, inputs.hexdigest(), extras), job

    def notebook_path(self, student: str) -> Path:
        return self._room.autograded(self._assignment, student) / f"{self._assignment}.ipynb"

    def add(self, ticket: Ticket, graded: Graded) -> None:
        """Write the autograded folder. The marks follow at the next `flush`."""
        assert graded.notebook is not None
        notebook = self.notebook_path(ticket.student)
        # The student's other files stay out, since the formgrader serves this folder to markers.
        files = {notebook.name: graded.notebook, **ticket.nbgrader_files}
        # `nbgrader release_feedback` stops at the first student who has no secret.
        files["submission_secret.txt"] = (
            files["submission_secret.txt"] or secrets.token_hex(64).encode()
        )
        make_replaceable(notebook.parent)
        notebook.parent.mkdir(parents=True, exist_ok=True)
        for path in notebook.parent.iterdir():
            if path.is_dir():
                rmtree(str(path))
            elif path.name not in files:
                remove(str(path))
        for name, data in files.items():
            _write_whole(notebook.with_name(name), data)
        record = Record(graded.result, graded.written, ticket.inputs)
        previous = self._room.record(self._assignment, ticket.student)
        self._pending.append(Entry(ticket.student, ticket.timestamp, record, previous))

    def flush(self) -> list[str]:
        """Store the marks that are waiting. Returns whose they are."""
        entries, self._pending = self._pending, []
        if not entries:
            return []
        self._ledger.save(entries)
        for entry in entries:
            _write_whole(self._folder / f"{entry.student}.json", msgspec.json.encode(entry.record))
        due = self._ledger.due_date
        if late := [e.student for e in entries if due and e.timestamp and e.timestamp > due]:
            self.save_penalties(read_marks(self._room, self._gradebook, self._assignment, late))
        return [entry.student for entry in entries]

    def save_penalties(self, marks: list[Mark]) -> None:
        self._ledger.save_penalties(marks)


def _write_whole(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    if sys.platform == "win32" and path.exists():
        # nbgrader leaves its files read-only, and Windows will not replace such a file.
        path.chmod(stat.S_IWRITE)
    partial.replace(path)
