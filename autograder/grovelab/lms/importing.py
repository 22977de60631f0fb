"""`grovelab import`: from a bulk download into nbgrader's `submitted/`."""

import hashlib
import shutil
from collections import Counter
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from nbgrader.api import Gradebook

from grovelab.classroom.marks import read_marks
from grovelab.classroom.room import Classroom
from grovelab.errors import GrovelabError, Unreadable
from grovelab.lms.download import Download, Upload
from grovelab.lms.enrolling import NOT_IMPORTED, enrol, identify
from grovelab.lms.gradefile import GradeFile
from grovelab.lms.register import Register
from grovelab.lms.summary import Summary
from grovelab.lms.times import submission_times
from grovelab.reading.files import NBGRADER_FILES
from grovelab.text import one_line

_SUPERSEDED = datetime(1970, 1, 1)
"""A mark is withheld while the gradebook's timestamp differs from the submission's. Most imports
have none, so a replaced one's is set to this until it is graded again. It is never late."""


def import_download(
    room: Classroom,
    assignment: str,
    download: Download,
    roster: GradeFile | None = None,
    timezone: str | None = None,
) -> Summary:
    summary = Summary(sections={NOT_IMPORTED: [], "Nobody's files, left out": download.strays})
    people = identify(download, roster, summary)
    times = submission_times(roster, timezone) if timezone else {}
    outcomes: Counter[str] = Counter()
    with room.gradebook() as gradebook, _lock(room, assignment):
        register = Register(room, assignment, download.lms)
        enrol(gradebook, read_marks(room, gradebook, assignment), register, people, roster, summary)
        placer = _Placer(room, assignment, gradebook, register, summary)
        try:
            for key, person in people.items():
                upload = download.uploads[key]
                try:
                    outcomes[placer.place(upload, download.files(upload), times.get(key))] += 1
                except (Unreadable, OSError) as cause:
                    summary.add(NOT_IMPORTED, f"{person}: {one_line(str(cause), 400)}")
                if upload.late:
                    summary.add("Late in Canvas, with no penalty here", str(person))
        finally:
            register.save()
    counts = ", ".join(f"{outcomes[kind]} {kind}" for kind in ("new", "replaced", "unchanged"))
    summary.headline = f"{assignment} from {download.lms}: {counts}."
    if not timezone:
        summary.headline += " The zip gives no times, so no late penalty comes of it."
    summary.headline += f"\nNext: grovelab grade {assignment}"
    summary.complete = not summary.sections[NOT_IMPORTED]
    return summary


class _Placer:
    def __init__(
        self,
        room: Classroom,
        assignment: str,
        gradebook: Gradebook,
        register: Register,
        summary: Summary,
    ) -> None:
        self._room, self._assignment, self._db = room, assignment, gradebook.db
        self._register, self._summary = register, summary
        self._graded = {s.student_id: s for s in gradebook.assignment_submissions(assignment)}
        self._db.expire_on_commit = False

    def place(self, upload: Upload, files: dict[str, bytes], time: datetime | None) -> str:
        """Says whether the submission is new, replaced or unchanged."""
        entry = self._register.entries[upload.person.key]
        folder = self._room.submitted(self._assignment, entry.student)
        digest = hashlib.sha256(msgspec.msgpack.encode(files)).hexdigest()
        stamp = {"timestamp.txt": f"{time:%Y-%m-%d %H:%M:%S} UTC".encode()} if time else {}
        # Going by the last import lets a repair that the instructor made in the folder stand.
        if folder.is_dir() and (digest == entry.digest or _holds(folder, files)):
            _write(folder, stamp)
            outcome = "unchanged"
        else:
            outcome = "replaced" if folder.exists() else "new"
            self._swap(entry.student, folder, files | stamp)
        entry.digest = digest
        return outcome

    def _swap(self, student: str, folder: Path, files: dict[str, bytes]) -> None:
        """Whole folders are moved, so a killed run leaves no half of a submission."""
        staged = self._register.folder / "partial"
        shutil.rmtree(staged, ignore_errors=True)
        _write(staged, files)
        if student in self._graded:
            self._graded[student].timestamp = _SUPERSEDED
            self._db.commit()
        # Without timestamps, stock autograde would skip a student who has this folder.
        autograded = self._room.autograded(self._assignment, student)
        earlier = {"submitted": folder, "autograded": autograded}
        if earlier := {name: path for name, path in earlier.items() if path.exists()}:
            kept = self._register.place_for_replaced(student)
            kept.mkdir()
            for name, path in earlier.items():
                shutil.move(path, kept / name)
            where = kept.relative_to(self._room.course.root)
            self._summary.add("Replaced; the earlier work is kept", one_line(str(where)))
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(staged, folder)


def _holds(folder: Path, files: dict[str, bytes]) -> bool:
    there = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    return there.keys() - set(NBGRADER_FILES) == files.keys() and all(
        there[name].stat().st_size == len(data) and there[name].read_bytes() == data
        for name, data in files.items()
    )


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # never write through a link
        path.write_bytes(data)


def _lock(room: Classroom, assignment: str) -> AbstractContextManager[object]:
    """The one that `grovelab grade` holds."""
    folder = room.results_folder(assignment)
    folder.parent.mkdir(0o770 if room.folders.groupshared else 0o700, exist_ok=True)
    folder.mkdir(exist_ok=True)
    try:
        return FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise GrovelabError(f"{assignment} is being graded or imported. Try again after.") from None
