"""Writes a course's files whole, and open to the same people as what is around them."""

import os
import stat
from pathlib import Path

from grovelab.course.edition import Files


def write_all(root: Path, files: Files) -> None:
    for name, data in files.items():
        write(root / name, data)


def write(path: Path, data: bytes) -> None:
    """A file keeps its mode and group, and a new one takes its folder's, whatever the umask."""
    path = path.resolve()  # a link stays a link
    make_folder(path.parent)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)  # left by a killed run, perhaps another account's
    with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    if path.exists():
        _copy_access(path, partial, 0o777)
    else:
        _copy_access(path.parent, partial, 0o666)
    partial.replace(path)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        # With no umask the folder has its mode from the start, even if the run is then killed.
        umask = os.umask(0)
        try:
            folder.mkdir(folder.parent.stat().st_mode & 0o777)
        finally:
            os.umask(umask)
        _copy_group(folder.parent, folder)


def _copy_access(model: Path, path: Path, mask: int) -> None:
    _copy_group(model, path)
    path.chmod(model.stat().st_mode & mask)


def _copy_group(model: Path, path: Path) -> None:
    wanted = model.stat()
    if wanted.st_mode & stat.S_IWGRP and wanted.st_gid != path.stat().st_gid:
        os.chown(path, -1, wanted.st_gid)
