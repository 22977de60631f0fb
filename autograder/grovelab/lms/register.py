"""What imports leave in a course beside `submitted/`: who was who."""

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
    attachments: dict[str, str] | None = None
    """The names of the files last seen, by Canvas's id for each. Version 0.3 did not keep them."""


class Register:
    def __init__(self, room: Classroom, assignment: str, lms: Lms) -> None:
        self.lms = lms
        self._path = room.imports(assignment) / f"{lms.lower()}.json"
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
        partial = self._path.with_suffix(".partial")
        partial.write_bytes(msgspec.json.format(msgspec.json.encode(self.entries), indent=1))
        partial.replace(self._path)
