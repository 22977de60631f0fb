"""Puts work in `submitted/`, for `collect` and `import`, and keeps whatever it replaces.

Only whole folders are moved, so a run that is killed leaves no half of a submission, loses
nothing, and may simply be repeated.
"""

import errno
import shutil
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from grovelab.classroom.room import Classroom
from grovelab.errors import Unreadable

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
        places = (self._folder / "replaced" / student / str(number) for number in count(1))
        kept = next(place for place in places if not place.exists())
        for name, path in earlier.items():
            kept.mkdir(parents=True, exist_ok=True)
            shutil.move(path, kept / name)
        arriving.rename(folder)
        return kept.relative_to(self._room.course.root) if earlier else None

    def clear_staging(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # never write through a link
        path.write_bytes(data)
