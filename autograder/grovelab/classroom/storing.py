"""Prepares a collected submission for grading, and stores what comes back.

The gradebook is written first, then the notebook, then the record. A submission counts as
done only when all three agree, so a run may be killed at any point and simply repeated.
"""

import os
import re
import secrets
import stat
import sys
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
from nbgrader.api import Gradebook
from nbgrader.utils import remove, rmtree

from grovelab.classroom.basis import Basis
from grovelab.classroom.ledger import Entry, Ledger
from grovelab.classroom.marks import Absence, Mark
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom, Record
from grovelab.classroom.submitted import Submitted, digest
from grovelab.classroom.team import make_replaceable
from grovelab.errors import Unreadable
from grovelab.grading.jobs import Job, Setup
from grovelab.results import Result
from grovelab.running.fingerprint import fingerprint
from grovelab.running.protocol import Graded
from grovelab.submission.files import NBGRADER_FILES

_SECRET = re.compile(rb"[ -~\n]+")


class Ticket(NamedTuple):
    """What is remembered of a submission while it is being graded."""

    before: Mark
    folder: Submitted
    timestamp: datetime | None
    nbgrader_files: dict[str, bytes]


def graders_digest(setup: Setup, seed: int) -> str:
    """Of all that the class's results depend on, besides the submissions."""
    shared = fingerprint(setup.course, setup.assignment), seed, setup.released
    return digest(msgspec.msgpack.encode(shared))


class Store:
    def __init__(self, room: Classroom, gradebook: Gradebook, setup: Setup) -> None:
        self._room, self._gradebook, self._setup = room, gradebook, setup
        self.ledger = Ledger(gradebook, setup.assignment)
        self._seed = room.course.seed(create=True)
        self._graders = graders_digest(setup, self._seed)
        self._pending: list[tuple[Entry, dict[str, bytes]]] = []
        self._folder = room.make_results_folder(setup.assignment)
        self.faults: dict[str, Result] = {}
        """By student, each fault of ours or the machine's in this run."""

    def is_done(self, mark: Mark) -> bool:
        result, basis = mark.result, mark.basis
        if not (result and basis) or _is_a_fault(result):
            return False
        notebook = self._notebook(mark.student)
        return (
            (basis.graders, result.confined) == (self._graders, self._setup.confined)
            and notebook.is_file()
            and digest(notebook.read_bytes()) == basis.notebook
        )

    def prepare(self, mark: Mark, folder: Submitted) -> tuple[Ticket, Job]:
        # Digests come first, so that a file which changes meanwhile is graded again.
        digests = folder.file_digests
        job = Job.read(folder.path, self._seed)
        job.path, job.digests = os.path.relpath(job.path, self._room.course.root), digests
        extras = {name: folder.small_file(name) for name in NBGRADER_FILES}
        try:
            timestamp = folder.timestamp()
        except Unreadable as cause:
            timestamp, job.refusal = None, (cause.id, str(cause))
            extras["timestamp.txt"] = b""
        return Ticket(mark, folder, timestamp, extras), job

    def add(self, ticket: Ticket, graded: Graded) -> None:
        """It is stored at the next `flush`, unless it is a fault and would replace some marks."""
        before, folder = ticket.before, ticket.folder
        if _is_a_fault(graded.result):
            self.faults[before.student] = graded.result
            is_marked = any(cell.row.manual is not None for cell in before.cells.values())
            if is_marked or before.has_points or before.absence is Absence.UNREADABLE:
                return
        assert graded.notebook is not None
        basis = Basis(
            ticket.timestamp,
            folder.digest,
            folder.dates_digest,
            self._graders,
            digest(graded.notebook),
            # Where nothing could be read, a person can only have marked the files themselves.
            graded.answers or dict.fromkeys(self.ledger.cells, folder.digest),
            flagged_for=before.basis.flagged_for if before.basis else "",
            was_flagged=before.basis.was_flagged if before.basis else False,
        )
        # The student's other files stay out, since the formgrader serves this folder to markers.
        files = {**ticket.nbgrader_files, self._notebook(before.student).name: graded.notebook}
        # `nbgrader release_feedback` stops at the first student whose secret it cannot read.
        if not _SECRET.fullmatch(files["submission_secret.txt"]):
            files["submission_secret.txt"] = secrets.token_hex(64).encode()
        record = Record(graded.result, graded.written, basis.inputs)
        self._pending.append((Entry(before, record, basis), files))

    def flush(self) -> list[str]:
        """Store the results that are waiting. Returns whose they are."""
        pending, self._pending = self._pending, []
        if not pending:
            return []
        entries = [entry for entry, _ in pending]
        written: list[Path] = []
        # A full disk or a locked gradebook is met before anything is replaced.
        for entry, files in pending:
            student = entry.before.student
            folder = self._notebook(student).parent
            _clear(folder, but=files)
            contents = {folder / name: data for name, data in files.items()}
            contents[self._folder / f"{student}.json"] = msgspec.json.encode(entry.record)
            for path, data in contents.items():
                _draft(path).write_bytes(data)
            written += contents
        with self.ledger.saving(entries):
            # Even after a kill, no marker may read one answer while the gradebook expects another.
            for before, _, basis in entries:
                notebook = self._notebook(before.student)
                if notebook.exists() and (
                    not before.basis or before.basis.answers != basis.answers
                ):
                    remove(str(notebook))
        for path in written:
            _replace_with_draft(path)
        students = [entry.before.student for entry in entries]
        self.ledger.follow(
            read_marks(self._room, self._gradebook, self._setup.assignment, students)
        )
        return students

    def _notebook(self, student: str) -> Path:
        return self._room.autograded_notebook(self._setup.assignment, student)


def _is_a_fault(result: Result) -> bool:
    """Whether it says something of us or the machine, and nothing of the student's work."""
    return result.status == "grader_error" or any(r.id == "cannot_open" for r in result.remarks)


def _clear(folder: Path, but: dict[str, bytes]) -> None:
    make_replaceable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        if path.is_dir():
            rmtree(str(path))
        elif path.name not in but:
            remove(str(path))


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


def _replace_with_draft(path: Path) -> None:
    """A reader sees the old file or the new one, never a part."""
    if sys.platform == "win32" and path.exists():
        # nbgrader leaves its files read-only, and Windows will not replace such a file.
        path.chmod(stat.S_IWRITE)
    _draft(path).replace(path)
