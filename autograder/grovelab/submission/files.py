"""Collects the bytes of what a student handed in. Links are never followed."""

import io
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grovelab import limits
from grovelab.errors import Unreadable
from grovelab.text import one_line

Files = dict[str, bytes | None]
"""By relative name. None stands for a file that is there but is not code, so was not read."""

CHECKPOINTS = ".ipynb_checkpoints"
NBGRADER_FILES = ("timestamp.txt", "submission_secret.txt")
_NOT_THE_STUDENTS = {"grovekit", "feedback", "__pycache__", "__MACOSX", "venv", "site-packages"}
_TOO_LARGE = (
    f"The submission is larger than the limit of {limits.SUBMISSION_BYTES // limits.MB} MB."
)
_TOO_MANY = f"The submission has more files than the limit of {limits.SUBMISSION_ENTRIES:,}."


def gather(path: Path) -> Files:
    """The files of a notebook, script, zip or folder."""
    if path.is_symlink():
        raise Unreadable("link", f"{one_line(path.name)} is a link, and links are not followed.")
    files: Files = {}
    room = limits.SUBMISSION_BYTES
    try:
        is_folder = path.is_dir()
        for count, file in enumerate(_walk(path) if is_folder else [path]):
            if count >= limits.SUBMISSION_ENTRIES:
                raise Unreadable("too_many_files", _TOO_MANY)
            name = one_line(file.relative_to(path).as_posix() if is_folder else file.name, 4096)
            is_zip = name.lower().endswith(".zip")
            if file.is_symlink():
                files[f"{name} (a link, not followed)"] = None
            elif file.is_file() and (is_zip or is_code(name) or not is_folder):
                if (room := room - file.stat().st_size) < 0:
                    raise Unreadable("too_large", _TOO_LARGE)
                if is_zip:
                    members = _unzip(name, file.read_bytes(), room)
                    room -= sum(len(data or b"") for data in members.values())
                    files |= members
                else:
                    files[name] = file.read_bytes()
            elif not file.is_dir() and name not in NBGRADER_FILES:
                files[name] = None
    except OSError as error:
        cause = one_line(f"The submission cannot be read: {error}", 400)
        raise Unreadable("cannot_open", cause) from None
    return files


def is_code(name: str) -> bool:
    """Browsers and editors add suffixes of their own: `hw.ipynb.txt`, `hw.ipynb.json`."""
    return name.lower().removesuffix(".txt").removesuffix(".json").endswith((".ipynb", ".py"))


def is_noise(name: str) -> bool:
    return name in _NOT_THE_STUDENTS or (name.startswith(".") and name != CHECKPOINTS)


def _walk(folder: Path) -> Iterator[Path]:
    pending = [folder]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if not is_noise(entry.name):
                    yield Path(entry)
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(Path(entry))


def _unzip(name: str, data: bytes, room: int) -> Files:
    files: Files = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if len(archive.infolist()) > limits.SUBMISSION_ENTRIES:
                raise Unreadable("too_many_files", _TOO_MANY)
            for member in archive.infolist():
                if member.is_dir() or any(map(is_noise, PurePosixPath(member.filename).parts)):
                    continue
                inner = f"{name}/{one_line(member.filename, 4096)}"
                files[inner] = None
                if is_code(inner):
                    if (room := room - member.file_size) < 0:
                        raise Unreadable("too_large", _TOO_LARGE)
                    with archive.open(member) as file:
                        files[inner] = file.read(member.file_size)
    except Unreadable:
        raise
    except Exception:  # each kind of damage and of compression has an error of its own
        return {f"{name} (a damaged or encrypted zip)": None}
    return files
