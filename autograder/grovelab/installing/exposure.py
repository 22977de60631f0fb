"""Warns of answers that lie outside the course, where every account can read them."""

import os
import stat
from pathlib import Path

from grovelab.installing.origin import Origin


def exposed_answers(origin: Origin) -> list[str]:
    if not (origin.path and os.name == "posix" and _is_open_to_all(origin.path.resolve())):
        return []
    return [
        f"Every account on this machine can read the answers in {origin.path}. "
        "If students have accounts here, close it with `chmod o-rwx`."
    ]


def _is_open_to_all(path: Path) -> bool:
    needed = stat.S_IXOTH if path.is_dir() else stat.S_IROTH
    reachable = all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents)
    return reachable and bool(path.stat().st_mode & needed)
