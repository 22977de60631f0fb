"""`grovelab init`: lay out a course, or add these assignments to an existing nbgrader course."""

import os
import re
import stat
from pathlib import Path

from traitlets.config.loader import PyFileConfigLoader

from grovelab.classroom.team import SHARED_MODE
from grovelab.course.edition import Files, normalised
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from grovelab.installing import sharing
from grovelab.installing.base import (
    PYTEST_INI,
    assignments_in,
    read_base,
    starting_files,
    write_base,
)
from grovelab.installing.exposure import exposed_answers
from grovelab.installing.origin import fetch
from grovelab.installing.writing import make_folder, write

NEW_CONFIG = """\
from pathlib import Path

c = get_config()  # noqa: F821

root = Path(__file__).resolve().parent
c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = {course_id!r}

# Students fetch and submit through this folder. On a shared server, name the server's exchange.
c.Exchange.root = str(root / "exchange")
(root / "exchange").mkdir(exist_ok=True)
"""
PLUG_IN = """
# Grovelab grades its own assignments. Keep these lines last.
from grovelab.classroom.config import configure  # noqa: E402

configure(get_config())  # noqa: F821
"""
_ANSWERS = ("solutions", "source", "autograder")


def init(
    root: Path, course_id: str, group: str | None = None, source: str | None = None
) -> list[str]:
    """Adds what is missing and overwrites nothing. Returns remarks for the instructor."""
    course, config = Course(root.resolve()), root / "nbgrader_config.py"
    _require_usable_folder(course.root)
    _require_plain("course id", course_id)
    if group is not None:
        sharing.group_id(group)
    if config.exists():
        _require_usual_layout(config, course)
    is_new = not (root.exists() and any(root.iterdir()))
    is_teams = root.exists() and stat.S_IMODE(root.stat().st_mode) == SHARED_MODE

    if course.graders.is_dir() or course.stamp.exists():
        if not config.exists():
            _plug_in(config, course_id)  # first, since `grovelab upgrade` cannot do without it
        course.require_current()
        # From its own copy, since an assistant may have no right to read Grovelab's source.
        files = {} if course.is_checkout else read_base(course)
        remarks = [
            f"Kept your {path}, which differs from Grovelab's."
            for path in _differing(course, files)
        ]
    else:
        shipped = fetch(source)
        files = starting_files(shipped)
        _require_room(course, shipped.files)
        root.mkdir(0o700, parents=True, exist_ok=True)
        if is_new and not is_teams:
            root.chmod(0o700)  # nbgrader leaves submissions and the gradebook readable by all
        if is_new:
            write(root / PYTEST_INI, files[PYTEST_INI])
        remarks = _make_folders(course, is_teams) + exposed_answers(shipped.origin)
        write_base(course, files)
        write(course.stamp, shipped.edition.encode())

    for name, data in files.items():
        # An existing nbgrader course may have tests of its own, which our pytest.ini would hide.
        if name != PYTEST_INI and not (root / name).exists():
            write(root / name, data)
    course.seed(create=True)
    remarks += _plug_in(config, course_id)
    if group is None and is_new and is_teams:
        group = root.group()
    if group is not None:
        sharing.share(root, group)
        remarks.append(f"The course is shared with the group {group}.")
    return remarks


def _make_folders(course: Course, is_teams: bool) -> list[str]:
    """Keeps the answers from other accounts, whatever the modes of an existing course."""
    (course.root / "assignments").mkdir(exist_ok=True)
    remarks = []
    for folder in (course.root / name for name in _ANSWERS):
        if is_teams:
            make_folder(folder)
            continue
        folder.mkdir(0o700, exist_ok=True)
        mode = stat.S_IMODE(folder.stat().st_mode)
        if os.name == "posix" and mode & stat.S_IRWXO:
            # A group that may write here is the staff. One that may only read could be anyone.
            folder.chmod(mode & (SHARED_MODE if mode & stat.S_IWGRP else 0o700))
            remarks.append(f"Closed {folder} to other accounts, since it now holds answers.")
    return remarks


def _plug_in(config: Path, course_id: str) -> list[str]:
    if not config.exists():
        write(config, (NEW_CONFIG.format(course_id=course_id) + PLUG_IN).encode())
    elif b"grovelab.classroom.config" not in config.read_bytes():
        with config.open("a", encoding="utf-8") as file:
            file.write("\n" + PLUG_IN)
        return [f"Added Grovelab's lines to the end of {config}."]
    return []


def _differing(course: Course, files: Files) -> list[Path]:
    paths = {course.root / name: data for name, data in files.items() if name != PYTEST_INI}
    return [p for p, data in paths.items() if p.exists() and normalised(p.read_bytes()) != data]


def _require_usable_folder(root: Path) -> None:
    if root.exists() and not root.is_dir():
        raise GrovelabError(f"{root} is a file.")
    _require_plain("folder", str(root))


def _require_plain(kind: str, name: str) -> None:
    """nbgrader puts these unescaped in its file patterns, and the folder in the gradebook's URL."""
    if found := re.search(r"\[.+\]|[*?]|%[0-9A-Fa-f]{2}|[\ud800-\udfff]", name):
        raise GrovelabError(
            f"nbgrader misreads {found[0]!r} in {name!r}. Choose a {kind} with no square brackets, "
            "*, ?, %-codes or bytes that are not UTF-8."
        )


def _require_room(course: Course, files: Files) -> None:
    masters = [course.master(name).parent for name in assignments_in(files)]
    if clashes := _differing(course, files) + [folder for folder in masters if folder.exists()]:
        raise GrovelabError(f"Nothing was written: {clashes[0]} is in the way. Rename it first.")


def _require_usual_layout(config: Path, course: Course) -> None:
    try:
        folders = PyFileConfigLoader(str(config.resolve())).load_config().CourseDirectory
    except Exception as error:
        raise GrovelabError(f"Nothing was written: {config} cannot be read ({error!r}).") from None
    structure = folders.get("directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}")
    step = folders.get("source_directory", "source")
    masters = structure.format(nbgrader_step=step, student_id=".", assignment_id="name")
    if (course.root / folders.get("root", ".") / masters).resolve() != course.master("name").parent:
        raise GrovelabError(
            f"Nothing was written: {config} keeps its master notebooks somewhere other than "
            f"{course.root / 'source'}, where Grovelab's must be."
        )
