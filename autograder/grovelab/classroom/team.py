"""A course that a Unix group shares.

Its folders are setgid, so whatever is made in them belongs to the group. A umask that leaves the
group's rights alone does the rest, and is in force only while a command writes to the course.
"""

import os
import secrets
import shutil
import stat
from pathlib import Path

from grovelab.course.layout import Course
from grovelab.errors import GrovelabError

SHARED_MODE = 0o2770

# Reading the umask means setting it.
_PERSONAL_UMASK = os.umask(0o077)
os.umask(_PERSONAL_UMASK)

# The modes that nbgrader gives a course's folders in the exchange under `groupshared`.
_EXCHANGE_MODES = {".": 0o2775, "outbound": 0o2775, "inbound": 0o2773, "feedback": 0o2771}


def is_shared(root: Path) -> bool:
    return root.is_dir() and root.stat().st_mode & SHARED_MODE == SHARED_MODE


def is_in_shared_course(path: Path) -> bool:
    course = Course.around(path)
    return bool(course and is_shared(course.root))


def use_umask_for(path: Path) -> None:
    """From now on, new files are open to the group if `path` is in a shared course."""
    if is_in_shared_course(path):
        os.umask(_PERSONAL_UMASK & ~stat.S_IRWXG)
    else:
        use_personal_umask()


def use_personal_umask() -> None:
    os.umask(_PERSONAL_UMASK)


def make_replaceable(folder: Path) -> None:
    """Lets this member delete `folder`, even if another has opened a notebook in it.

    JupyterLab leaves checkpoints in a subfolder that only its owner can empty. So `folder` is
    moved aside under a hidden name, and copied back without what this member cannot use.
    """

    def unusable(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if _is_closed_by_another(Path(parent, name))]

    if any(unusable(parent, subfolders) for parent, subfolders, _ in os.walk(folder)):
        aside = folder.rename(folder.with_name(f".{folder.name}-{secrets.token_hex(4)}"))
        shutil.copytree(aside, folder, symlinks=True, ignore=unusable)


def _is_closed_by_another(path: Path) -> bool:
    needed = os.R_OK | os.W_OK | os.X_OK if path.is_dir() else os.R_OK
    return not os.access(path, needed) and path.lstat().st_uid != os.getuid()


def share_exchange(folder: Path, group: int) -> None:
    """Gives the group a course's `folder` in the exchange.

    nbgrader would give it to the primary group of whoever releases first, which may hold students.
    """
    for name, mode in _EXCHANGE_MODES.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        give_to_group(folder / name, group, mode)


def give_to_group(path: Path, group: int, mode: int) -> None:
    status = path.lstat()
    if stat.S_ISLNK(status.st_mode):
        raise GrovelabError(f"{path} is a link, so it cannot be shared with the group.")
    if (status.st_gid, stat.S_IMODE(status.st_mode)) == (group, mode):
        return
    try:
        os.chown(path, -1, group)
        path.chmod(mode)
    except PermissionError:
        raise GrovelabError(
            f"{path} is not shared with the group, and only its owner can change that."
        ) from None
