"""A course's base: its private copy of the files as they were shipped.

Comparing with it tells the instructor's edits from a later edition's changes.
"""

from pathlib import Path, PurePosixPath

from grovelab.course.edition import Files
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from grovelab.installing.archives import BadArchive, pack, unpack
from grovelab.installing.origin import Shipped
from grovelab.installing.writing import write

PYTEST_INI = "pytest.ini"
_PYTEST_CONFIG = b"""\
# Keeps a bare `pytest` out of submitted/, where it would run students' files unconfined.
[pytest]
testpaths = autograder
addopts = -rN
"""


def starting_files(shipped: Shipped) -> Files:
    """The source's own course, and the one file that differs between it and any other."""
    return shipped.files | {PYTEST_INI: _PYTEST_CONFIG}


def assignments_in(files: Files) -> list[str]:
    paths = map(PurePosixPath, files)
    return sorted(path.stem for path in paths if path.parent.as_posix() == "solutions")


def base_path(course: Course) -> Path:
    return course.stamp.with_name("base.tar")


def write_base(course: Course, files: Files) -> None:
    write(base_path(course), pack(files))


def read_base(course: Course) -> Files:
    try:
        return unpack(base_path(course).read_bytes())
    except BadArchive, FileNotFoundError:
        raise GrovelabError(
            f"{base_path(course)} is missing or damaged. Restore it, or delete its folder and run "
            "`grovelab upgrade`, which may then take unedited files for edited ones."
        ) from None
