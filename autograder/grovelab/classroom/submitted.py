"""One student's submitted folder: when it was handed in, and whether it has changed."""

import hashlib
import itertools
import os
import stat
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from nbgrader.utils import parse_utc

from grovelab import limits
from grovelab.errors import Unreadable
from grovelab.submission.files import CHECKPOINTS, is_noise
from grovelab.text import one_line


@dataclass
class Submitted:
    path: Path

    def timestamp(self) -> datetime | None:
        """In UTC."""
        text = self.small_file("timestamp.txt").decode(errors="replace").strip()
        try:
            return parse_utc(text) if text else None
        except ValueError, OverflowError:
            raise Unreadable("bad_timestamp", "timestamp.txt does not hold a date.") from None

    def timestamp_if_legible(self) -> datetime | None:
        try:
            return self.timestamp()
        except Unreadable:
            return None

    def small_file(self, name: str) -> bytes:
        """One of the files that nbgrader adds to a submission; empty if it is not there."""
        path = self.path / name
        if os.path.islink(path) or not os.path.isfile(path):
            return b""
        with path.open("rb") as file:
            return file.read(1024)

    @cached_property
    def dates_digest(self) -> str:
        """Changes whenever a file does: no program can set the time of a file's last change."""
        dates = [(n, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for n, s in self._files.items()]
        return digest(ascii(dates).encode())

    @cached_property
    def digest(self) -> str:
        return digest(ascii(self.file_digests).encode())

    @cached_property
    def file_digests(self) -> dict[str, str]:
        """Past the limit on a submission's size, a file goes by its size alone."""
        digests, room = {}, 2 * limits.SUBMISSION_BYTES
        for name, status in self._files.items():
            found = str(status.st_size)
            if stat.S_ISREG(status.st_mode) and status.st_size <= room:
                room -= status.st_size
                try:
                    found = digest((self.path / name).read_bytes())
                except OSError:
                    found = "unreadable"
            digests[one_line(name, 4096)] = found
        return digests

    @property
    def regular_files(self) -> list[str]:
        """Their relative names. Links are left out."""
        return [name for name, status in self._files.items() if stat.S_ISREG(status.st_mode)]

    @cached_property
    def _files(self) -> dict[str, os.stat_result]:
        """Without checkpoints, which Jupyter writes when staff only look at a notebook."""
        files, pending, room = {}, [""], limits.SUBMISSION_ENTRIES + 1
        while pending:
            folder = pending.pop()
            try:
                with os.scandir(f"{self.path}/{folder}") as entries:
                    wanted = (e for e in entries if not is_noise(e.name) and e.name != CHECKPOINTS)
                    for entry in itertools.islice(wanted, room):
                        room -= 1
                        if entry.is_dir(follow_symlinks=False):
                            pending.append(f"{folder}{entry.name}/")
                        else:
                            files[folder + entry.name] = entry.stat(follow_symlinks=False)
            except OSError:
                continue  # grading names the folder that cannot be read
        return dict(sorted(files.items()))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
