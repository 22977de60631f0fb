"""`grovelab init --group`: open a course to a Unix group, and close it to everyone else."""

import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from nbgrader.exchange.default import Exchange

from grovelab.classroom.room import Classroom
from grovelab.classroom.team import SHARED_MODE, give_to_group, share_exchange
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError


def group_id(name: str) -> int:
    """The id of a group to which this user may give files."""
    if sys.platform == "win32":
        raise GrovelabError("--group needs Unix groups, which Windows does not have.")
    import grp

    try:
        group = grp.getgrnam(name).gr_gid
    except KeyError, ValueError:
        raise GrovelabError(f"There is no Unix group {name!r}.") from None
    if os.geteuid() != 0 and group not in (os.getegid(), *os.getgroups()):
        raise GrovelabError(
            f"You are not in the group {name!r}. If you have just been added, log in again."
        )
    return group


def share(root: Path, group: str) -> None:
    """Safe to repeat: any member may run it to share the files that they made by hand."""
    gid, root = group_id(group), root.resolve()
    room = Classroom.open(Course(root))
    exchange = Path(root, Exchange(config=room.config).root, room.folders.course_id).resolve()
    if exchange.is_relative_to(root) and exchange.is_dir() and root.stat().st_mode & stat.S_IXOTH:
        raise GrovelabError(
            f"Students reach {exchange} through the course, which --group closes to them. "
            "Move the exchange out of the course and set c.Exchange.root first."
        )
    # SQLite never makes a file that the group can write, but gives its journal the file's mode.
    room.gradebook().close()

    feedback = root / room.folders.feedback_directory
    refusals = []
    for path in _contents(root, leaving_out=exchange):
        try:
            give_to_group(path, gid, _shared_mode(path, feedback))
        except GrovelabError as refusal:
            refusals.append(refusal)
    give_to_group(root, gid, SHARED_MODE)
    if room.folders.course_id and exchange.is_dir():
        share_exchange(exchange, gid)
    if refusals:
        raise refusals[0]


def _shared_mode(path: Path, feedback: Path) -> int:
    mode = stat.S_IMODE(path.stat().st_mode)
    if path.is_dir():
        return mode | SHARED_MODE
    if path.is_relative_to(feedback):
        return mode | stat.S_IRGRP  # not writable, since the student's copy gets the same mode
    owners_rights = mode & stat.S_IRWXU
    return mode | owners_rights >> 3


def _contents(root: Path, leaving_out: Path) -> Iterator[Path]:
    """Links are left out, since what they point to may be outside the course."""
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if Path(folder, name) != leaving_out]
        paths = (Path(folder, name) for name in subfolders + files)
        yield from (path for path in paths if not path.is_symlink())
