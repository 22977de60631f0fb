"""Where in the file exchange each student's `nbgrader fetch_feedback` will look for their page.

It goes through the student's own copy of each hand-in. For every notebook at the top of that
folder, it asks for a file named by a hash of the hand-in's secret and the notebook's name.
"""

import glob
import os
import unicodedata
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nbgrader.utils import notebook_hash

from grovelab import limits
from grovelab.classroom.ids import is_storable
from grovelab.classroom.room import Classroom
from grovelab.classroom.submitted import Submitted


class Address(NamedTuple):
    files: list[Path]
    """The page belongs in each: `nbgrader list` offers feedback only if every notebook has some."""
    obstacle: str = ""
    """Why there are no files."""


class _Copy(NamedTuple):
    """A hand-in, where the student left it or where the course keeps it."""

    student: str
    folder: Path
    is_original: bool


class Addresses:
    """Reads the whole class's secrets, since one student's may have been copied from another's."""

    def __init__(self, room: Classroom, assignment: str, exchange: Path) -> None:
        self._room, self._assignment, self._exchange = room, assignment, exchange
        self._originals = _hand_ins(exchange / "inbound", assignment)
        self._by_secret: dict[str, list[_Copy]] = defaultdict(list)
        for student, folders in self._originals.items():
            for folder in folders:
                self._by_secret[secret_in(folder)].append(_Copy(student, folder, True))
        for student in room.collected(assignment):
            for folder in room.submitted(assignment, student), *room.replaced(assignment, student):
                self._by_secret[secret_in(folder)].append(_Copy(student, folder, False))
        self._by_secret.pop("", None)

    def of(self, student: str) -> Address:
        """That of the work that was marked, or else of another hand-in that is surely theirs."""
        marked = self._under(secret_in(self._room.autograded(self._assignment, student)), student)
        if marked.files:
            return marked
        for folder in reversed(self._originals.get(student, [])):
            other = self._under(secret_in(folder), student)
            # Anyone can hand in under any id, so the folder's name proves nothing.
            if other.files and _owner(folder) == student:
                return other
        return marked

    def _under(self, secret: str, student: str) -> Address:
        copies = self._by_secret.get(secret)
        if not copies:
            return Address([], "The work has no submission_secret.txt from `nbgrader submit`.")
        if others := self._holders(copies) - {student}:
            return Address([], f"Its submission_secret.txt is also {min(others)}'s.")
        # Staff may have renamed or unpacked files in the course's copy.
        folders = [c.folder for c in copies if c.is_original] or [c.folder for c in copies]
        names = {name for folder in folders for name in glob.glob("*.ipynb", root_dir=folder)}
        if not names:
            return Address([], "nbgrader fetches only for a notebook at the top of the folder.")
        if not all(map(is_storable, names)):
            return Address([], "nbgrader stops at a notebook whose name is not UTF-8.")
        stems = [self._assignment]
        for name in sorted(names)[: limits.CODE_FILES]:
            stem = name.removesuffix(".ipynb")
            # The student's disk may not spell an accent or a Korean syllable as this one does.
            stems += stem, unicodedata.normalize("NFC", stem), unicodedata.normalize("NFD", stem)
        return Address([page_in(self._exchange, secret, stem) for stem in dict.fromkeys(stems)])

    def _holders(self, copies: list[_Copy]) -> set[str]:
        """Who knows the secret. An id with no work in the course is one that staff corrected."""
        senders = {
            copy.student
            for copy in copies
            if copy.is_original and self._room.submitted(self._assignment, copy.student).is_dir()
        }
        return senders or {copy.student for copy in copies if not copy.is_original}


def page_in(exchange: Path, secret: str, notebook: str) -> Path:
    return exchange / "feedback" / f"{notebook_hash(secret=secret, notebook_id=notebook)}.html"


def secret_in(folder: Path) -> str:
    """Empty if there is none that can be read."""
    with suppress(OSError):
        return Submitted(folder).small_file("submission_secret.txt").decode(errors="replace")
    return ""


def _hand_ins(inbound: Path, assignment: str) -> dict[str, list[Path]]:
    """By student, oldest first."""
    found = defaultdict(list)
    for name in sorted(glob.glob(f"*+{assignment}+*", root_dir=inbound)):
        if not os.path.islink(folder := inbound / name):
            found[name.partition(f"+{assignment}+")[0]].append(folder)
    return found


def _owner(folder: Path) -> str | None:
    with suppress(KeyError, OSError):
        return folder.owner()
    return None
