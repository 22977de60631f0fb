"""Reads a folder that a student left in the file exchange, and may still be changing.

Stock nbgrader copies what a link points to, with the instructor's rights: a link to the
solutions would arrive as a right answer. Here only plain files are read.
"""

import os
import stat
from pathlib import Path
from typing import NamedTuple, NoReturn

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import ignore_patterns

from grovelab import limits
from grovelab.errors import Unreadable


class Contents(NamedTuple):
    files: dict[str, bytes]
    """By relative path."""
    left_out: list[str]
    """Links, pipes and the like, and files over nbgrader's `max_file_size`."""


def read_folder(folder: Path, settings: CourseDirectory) -> Contents:
    """All or none, since a part could earn a wrong mark."""
    if folder.is_symlink() or not folder.is_dir():
        raise Unreadable("link", "It is a link or a file, and not a folder.")
    try:
        return _read(folder, settings)
    except OSError as error:
        raise Unreadable(
            "cannot_open", f"{error.filename} in it cannot be read: {error.strerror}."
        ) from None


def _read(folder: Path, settings: CourseDirectory) -> Contents:
    contents = Contents({}, [])
    ignored = ignore_patterns(settings.ignore, settings.include)
    # nbgrader's sizes are in thousands of bytes.
    room, largest = 1000 * settings.max_dir_size, 1000 * settings.max_file_size or float("inf")
    entries = 0
    # By descriptors, so that swapping a folder for a link half-way leads nowhere.
    for parent, subfolders, others, descriptor in os.fwalk(folder, onerror=_raise):
        inner, names = Path(parent).relative_to(folder), subfolders + others
        if len(inner.parts) > limits.COLLECTED_DEPTH:
            raise Unreadable("bad_path", f"Its folders are over {limits.COLLECTED_DEPTH} deep.")
        if (entries := entries + len(names)) > limits.COLLECTED_ENTRIES:
            raise Unreadable("too_many_files", f"It has over {limits.COLLECTED_ENTRIES:,} files.")
        subfolders.clear()
        for name in sorted(set(names).difference(ignored(parent, names))):
            status = os.lstat(name, dir_fd=descriptor)
            if stat.S_ISDIR(status.st_mode):
                subfolders.append(name)
            elif not stat.S_ISREG(status.st_mode) or status.st_size > largest:
                contents.left_out.append(str(inner / name))
            elif (room := room - status.st_size) < 0:
                limit = f"CourseDirectory.max_dir_size, {settings.max_dir_size:,} kB"
                raise Unreadable("too_large", f"It is larger than {limit}.")
            else:
                flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
                with open(os.open(name, flags, dir_fd=descriptor), "rb") as file:
                    contents.files[str(inner / name)] = file.read(status.st_size) or b""
    return contents


def _raise(error: OSError) -> NoReturn:
    raise error
