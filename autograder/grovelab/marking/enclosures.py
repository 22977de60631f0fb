"""The files that a student handed in besides code, such as a photograph of a derivation."""

import re
from pathlib import Path

from grovelab.classroom.marks import Mark
from grovelab.classroom.room import Classroom
from grovelab.classroom.shelf import work_that_was_marked
from grovelab.classroom.submitted import Submitted
from grovelab.submission.files import NBGRADER_FILES, is_code


def enclosures(room: Classroom, assignment: str, mark: Mark) -> list[Path]:
    folder: Submitted | None = Submitted(room.submitted(assignment, mark.student))
    if mark.held_back:
        folder = work_that_was_marked(room, assignment, mark)
    if folder is None:
        return []
    return [
        folder.path / name
        for name in folder.regular_files
        if not (is_code(name) or name in NBGRADER_FILES)
    ]


def unnamed(path: Path, number: int) -> str:
    """What to call it, since its own name may be the student's."""
    suffix = path.suffix.lower()
    return f"file-{number}{suffix if re.fullmatch(r'[.][a-z0-9]{1,5}', suffix) else ''}"
