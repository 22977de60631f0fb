"""Errors whose message is meant for the user, and the words for failures that are expected."""

import errno

_FULL = "The disk is full. Free some space"
_READ_ONLY = "Make it writable, or work in a copy of the course"
_DENIED = "Have its owner change its permissions or its folder's"
_BY_ERRNO = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: "Your disk quota is used up. Free some space",
    errno.EROFS: f"The disk is read-only. {_READ_ONLY}",
    errno.EACCES: f"Permission denied. {_DENIED}",
    errno.EPERM: f"Operation not permitted. {_DENIED}",
    errno.ENOENT: "No such file or folder. Put it back or correct the name",
}
_LOCKED = "The gradebook is locked by another program. Close that program"
_DAMAGED = "The gradebook (gradebook.db) is damaged. Move it aside and restore a backup"
_CLOSED = "The gradebook (gradebook.db) cannot be written. Make it and its folder writable"
_BY_SQLITE_NAME = {
    "BUSY": _LOCKED,
    "LOCKED": _LOCKED,
    "CORRUPT": _DAMAGED,
    "NOTADB": _DAMAGED,
    "READONLY": _CLOSED,
    "CANTOPEN": _CLOSED,
    "FULL": f"The gradebook cannot be written. {_FULL}",
    "IOERR": "The gradebook's disk gave an error. Check that it has room and is connected",
}


class GrovelabError(Exception):
    """Something that the instructor can put right. Shown without a traceback."""


class Unreadable(Exception):
    """A submission that holds nothing to grade. The cause has a stable `id` and a message."""

    def __init__(self, id: str, message: str) -> None:
        super().__init__(message)
        self.id = id


class CannotGrade(GrovelabError):
    """The graders do not load, or the reference fails them here. Nobody is marked."""


class NoConfinement(GrovelabError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Students' code cannot be confined here ({cause}), so it was not run. Either grade on "
            "Linux 5.13 or later with Landlock and libseccomp (Ubuntu 22.04 and Debian 12 have "
            "both; a virtual machine will do), or, if you trust the code or the machine is "
            "disposable, pass --unconfined to grovelab or pytest, or set "
            "c.Grovelab.unconfined = True in nbgrader_config.py."
        )


def explain(error: BaseException) -> str | None:
    """The cause and the remedy, if the user can put this right. None for a bug."""
    if isinstance(error, GrovelabError):
        return str(error)
    if isinstance(error, UnicodeEncodeError) and error.encoding != "utf-8":
        text = error.object[error.start : error.end]
        return f"This locale cannot write {text!a}. Set PYTHONUTF8=1 and run the command again."
    if isinstance(error, OSError):
        if error.errno not in _BY_ERRNO:
            return str(error)
        where = f"{str(error.filename)!r}: " if error.filename else ""
        return f"{where}{_BY_ERRNO[error.errno]}, then run the command again."
    # SQLAlchemy keeps the driver's error in `orig`. Its name is like SQLITE_IOERR_WRITE.
    name = getattr(getattr(error, "orig", error), "sqlite_errorname", "_")
    advice = _BY_SQLITE_NAME.get(name.split("_")[1])
    return advice and f"{advice}, then run the command again."
