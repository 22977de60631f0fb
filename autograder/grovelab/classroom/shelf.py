"""Puts work in `submitted/`, for `collect` and `import`, and keeps whatever it replaces.

Only whole folders are moved, so a run that is killed leaves no half of a submission, loses
nothing, and may simply be repeated.
"""

import errno
import shutil
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from grovelab.classroom.marks import Mark
from grovelab.classroom.room import Classroom
from grovelab.classroom.submitted import Submitted
from grovelab.errors import Unreadable

_LATE = "late"
# The last three come of names that differ only in case, on a disk that ignores it.
_DUE_TO_A_NAME = (
    errno.ENAMETOOLONG,
    errno.EILSEQ,
    errno.EINVAL,
    errno.EEXIST,
    errno.ENOTDIR,
    errno.EISDIR,
)


class Shelf:
    """An assignment's folder in `imports/`. Use it only while the assignment is locked."""

    def __init__(self, room: Classroom, assignment: str) -> None:
        self._room, self._assignment = room, assignment
        self._folder = room.imports(assignment)
        self._staging = self._folder / "unpacking"
        room.make_staff_folder(self._folder.parent)
        (self._folder.parent / ".gitignore").write_text("*\n")
        self._folder.mkdir(exist_ok=True)
        self.clear_staging()

    def stage(self, student: str, files: Mapping[str, bytes]) -> Path:
        """Writes the files where nothing reads them yet."""
        staged = self._staging / student
        try:
            write_files(staged, files)
        except OSError as error:
            if error.errno not in _DUE_TO_A_NAME:
                raise
            shutil.rmtree(staged, ignore_errors=True)
            raise Unreadable(
                "bad_path", f"A name in it cannot be used: {error.strerror}."
            ) from None
        return staged

    def swap_in(self, student: str, **outdated: Path) -> Path | None:
        """Makes the staged files the student's submission.

        The earlier one is kept, with any `outdated` folders. Returns where in the course.
        """
        folder = self._room.submitted(self._assignment, student)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # A move to another disk is a copy, so it must not end under the real name.
        arriving = folder.with_name(f".{folder.name}.partial")
        shutil.rmtree(arriving, ignore_errors=True)
        shutil.move(self._staging / student, arriving)
        earlier = {
            name: path for name, path in {**outdated, "submitted": folder}.items() if path.exists()
        }
        kept = self._free_place(student)
        for name, path in earlier.items():
            kept.mkdir(parents=True, exist_ok=True)
            shutil.move(path, kept / name)
        arriving.rename(folder)
        return kept.relative_to(self._room.course.root) if earlier else None

    def keep_copy(self, student: str) -> None:
        """Of a submission that is about to be changed where it is."""
        folder = self._room.submitted(self._assignment, student)
        shutil.copytree(folder, self._free_place(student) / "submitted", symlinks=True)

    def note_late_upload(self, student: str) -> None:
        """For an LMS that says that new work is late, but not when it came."""
        now = f"{datetime.now(UTC):%F %T.%f} UTC".encode()
        write_files(self._folder / _LATE / student, {"timestamp.txt": now})

    def clear_staging(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def _free_place(self, student: str) -> Path:
        places = (self._folder / "replaced" / student / str(number) for number in count(1))
        return next(place for place in places if not place.exists())


def work_that_was_marked(room: Classroom, assignment: str, mark: Mark) -> Submitted | None:
    """Among the submissions that were kept as newer ones replaced them."""
    for folder in map(Submitted, room.replaced(assignment, mark.student)):
        if mark.basis and folder.digest == mark.basis.files:
            return folder
        if not mark.basis and mark.timestamp and folder.timestamp_if_legible() == mark.timestamp:
            return folder
    return None


def late_upload(room: Classroom, assignment: str, mark: Mark) -> datetime | None:
    """When a late upload was imported in place of the work that was marked, in UTC."""
    noted = Submitted(room.imports(assignment) / _LATE / mark.student).timestamp_if_legible()
    return noted if noted and work_that_was_marked(room, assignment, mark) else None


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # never write through a link
        path.write_bytes(data)
