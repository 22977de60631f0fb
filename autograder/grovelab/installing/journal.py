"""Changes many files of a course so that a run killed at any point can be undone.

The journal holds each file before and after. While files are changing, the course's stamp says
that the upgrade is unfinished, and every other command refuses the course.
"""

import contextlib
import os
from pathlib import Path

from grovelab.course.edition import UNFINISHED, Edition, Files
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from grovelab.installing.archives import pack, unpack
from grovelab.installing.writing import write

Contents = dict[str, bytes | None]
"""By path. None stands for no file."""


def apply(course: Course, before: Contents, after: Contents, edition: Edition) -> None:
    entries: Files = {"stamp": Edition.read(course.stamp).encode()}
    for name in after:
        sides = {f"before/{name}": before[name], f"after/{name}": after[name]}
        entries |= {entry: data for entry, data in sides.items() if data is not None}
    write(_journal(course), pack(entries))
    write(course.stamp, Edition(edition.version, UNFINISHED).encode())
    for name, content in after.items():
        if _read(course.root / name) != before[name]:
            raise GrovelabError(f"{name} changed during the upgrade. Run `grovelab upgrade` again.")
        _put(course.root / name, content)
    write(course.stamp, edition.encode())
    _journal(course).unlink()


def undo_unfinished(course: Course) -> None:
    """Puts back what an interrupted upgrade changed, except for files edited since."""
    journal = _journal(course)
    if journal.exists() and Edition.read(course.stamp).digest == UNFINISHED:
        entries = unpack(journal.read_bytes())
        stamp = entries.pop("stamp")
        for name in sorted({entry.partition("/")[2] for entry in entries}):
            if _read(course.root / name) == entries.get(f"after/{name}"):
                _put(course.root / name, entries.get(f"before/{name}"))
        write(course.stamp, stamp)
    journal.unlink(missing_ok=True)


def _journal(course: Course) -> Path:
    return course.stamp.with_name("journal.tar")


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _put(path: Path, content: bytes | None) -> None:
    if content is not None:
        write(path, content)
        return
    path.unlink()
    with contextlib.suppress(OSError):
        os.removedirs(path.parent)  # only those left empty
