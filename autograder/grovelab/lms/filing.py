"""Decides which imported files replace what is in `submitted/`, and withholds outdated marks."""

import hashlib
from datetime import datetime
from pathlib import Path

import msgspec
from nbgrader.api import Gradebook

from grovelab.classroom.room import Classroom
from grovelab.classroom.shelf import Shelf, write_files
from grovelab.classroom.submitted import Submitted
from grovelab.lms.register import Imported, Register
from grovelab.submission.files import NBGRADER_FILES

_SUPERSEDED = datetime(1970, 1, 1)
"""A mark is withheld while the gradebook's timestamp differs from the submission's. Most imports
have none, so a replaced one's is set to this until it is graded again. It is never late."""


class Placer:
    def __init__(self, room: Classroom, assignment: str, register: Register, shelf: Shelf) -> None:
        self._room, self._assignment, self._register = room, assignment, register
        self._shelf = shelf
        self.staged: dict[str, tuple[Imported, str]] = {}
        """Each student's entry and new digest."""
        self.unchanged = 0

    def stage(
        self, entry: Imported, files: dict[str, bytes], time: datetime | None, is_late: bool
    ) -> None:
        folder = self._room.submitted(self._assignment, entry.student)
        digest = hashlib.sha256(msgspec.msgpack.encode(files)).hexdigest()
        stamp = {"timestamp.txt": f"{time:%Y-%m-%d %H:%M:%S} UTC".encode()} if time else {}
        # Going by the last import lets a repair that the instructor made in the folder stand.
        if folder.is_dir() and (digest == entry.digest or _holds(folder, files)):
            if time and time.replace(tzinfo=None) != Submitted(folder).timestamp_if_legible():
                self._shelf.keep_copy(entry.student)  # its mark may have to stand
                write_files(folder, stamp)
            entry.digest = digest
            self.unchanged += 1
        else:
            self._shelf.stage(entry.student, files | stamp)
            self.staged[entry.student] = entry, digest
            if is_late and folder.is_dir():
                self._shelf.note_late_upload(entry.student)

    def finish(self, gradebook: Gradebook) -> list[Path]:
        """Returns where in the course the replaced work now is."""
        for submission in gradebook.assignment_submissions(self._assignment):
            if submission.student_id in self.staged:
                submission.timestamp = _SUPERSEDED
        gradebook.db.commit()
        kept = []
        for student, (entry, digest) in self.staged.items():
            # Without timestamps, stock autograde would skip whoever has an autograded folder.
            autograded = self._room.autograded(self._assignment, student)
            if place := self._shelf.swap_in(student, autograded=autograded):
                kept.append(place)
            entry.digest = digest
        self._register.save()
        self._shelf.clear_staging()
        return kept


def _holds(folder: Path, files: dict[str, bytes]) -> bool:
    there = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    return there.keys() - set(NBGRADER_FILES) == files.keys() and all(
        there[name].stat().st_size == len(data) and there[name].read_bytes() == data
        for name, data in files.items()
    )
