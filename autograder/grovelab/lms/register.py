"""What imports leave in a course beside `submitted/`: who was who, and work that was replaced."""

from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct

from grovelab.classroom.room import Classroom
from grovelab.errors import GrovelabError
from grovelab.lms.people import Lms


class Imported(Struct):
    student: str
    name: str
    """As the download gave it."""
    digest: str = ""
    """Of the files last imported."""


class Register:
    def __init__(self, room: Classroom, assignment: str, lms: Lms) -> None:
        self._room = room
        self.folder = room.course.root / "imports" / assignment
        self._path = self.folder / f"{lms.lower()}.json"
        self.entries: dict[str, Imported] = {}
        """By the LMS's key."""
        try:
            if self._path.exists():
                data = self._path.read_bytes()
                self.entries = msgspec.json.decode(data, type=dict[str, Imported])
        except (msgspec.DecodeError, UnicodeError) as error:
            raise GrovelabError(f"{self._path} is damaged: {error}") from None

    @property
    def students(self) -> dict[str, str]:
        return {key: entry.student for key, entry in self.entries.items()}

    def save(self) -> None:
        self._room.make_staff_folder(self.folder.parent)
        self.folder.mkdir(exist_ok=True)
        (self.folder.parent / ".gitignore").write_text("*\n")
        partial = self._path.with_suffix(".partial")
        partial.write_bytes(msgspec.json.format(msgspec.json.encode(self.entries), indent=1))
        partial.replace(self._path)

    def new_shelf(self, student: str) -> Path:
        """An empty folder for work that is being replaced."""
        folder = self.folder / "replaced" / student
        shelf = next(path for n in count(1) if not (path := folder / str(n)).exists())
        shelf.mkdir(parents=True)
        return shelf
