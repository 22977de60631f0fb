"""The files that a student handed in besides code, such as a photograph of a derivation."""

import re
from pathlib import Path

from grovelab.classroom.marks import Mark
from grovelab.classroom.room import Classroom
from grovelab.classroom.shelf import work_that_was_marked
from grovelab.classroom.submitted import Submitted
from grovelab.classroom.work import Work
from grovelab.marking.answers import Answer
from grovelab.submission.files import NBGRADER_FILES, is_code


def enclosures(room: Classroom, assignment: str, mark: Mark) -> dict[int, Path]:
    """By the number that stands for each while names are hidden."""
    folder: Submitted | None = Submitted(room.submitted(assignment, mark.student))
    if mark.held_back:
        folder = work_that_was_marked(room, assignment, mark)
    if folder is None:
        return {}
    names = (n for n in folder.regular_files if not (is_code(n) or n in NBGRADER_FILES))
    return {number: folder.path / name for number, name in enumerate(names, 1)}


def enclosed_with(room: Classroom, assignment: str, answer: Answer, work: Work) -> dict[int, Path]:
    """Those that an answer cites, or all if it may be in any of them."""
    text, is_alone = work.text(answer.question), answer.stands_alone(work)
    paths = enclosures(room, assignment, answer.mark)
    return {number: path for number, path in paths.items() if path.name in text or not is_alone}


def unnamed(path: Path, number: int) -> str:
    """What to call it, since its own name may be the student's."""
    suffix = path.suffix.lower()
    return f"file-{number}{suffix if re.fullmatch(r'[.][a-z0-9]{1,5}', suffix) else ''}"
