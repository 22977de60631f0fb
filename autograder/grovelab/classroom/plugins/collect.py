"""Collects from the file exchange without following links.

Stock nbgrader copies what a link points to, with the instructor's rights: a link to the
solutions would arrive as a right answer.
"""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect

from grovelab.classroom.room import Classroom
from grovelab.classroom.team import make_replaceable

# A student can submit under any id, and the formgrader puts ids in its pages unescaped.
_MARKUP = re.compile('[<>"%]')


class CollectWithoutLinks(ExchangeCollect):
    def init_src(self) -> None:
        super().init_src()
        for record in list(self.src_records):
            if _MARKUP.search(record["username"]):
                self.log.warning(
                    "Not collected, since its student id could act as HTML: %r", record["filename"]
                )
                self.src_records.remove(record)

    def init_dest(self) -> None:
        room = Classroom.of(self, self.coursedir)
        for record in self.src_records:
            make_replaceable(room.submitted(self.coursedir.assignment_id, record["username"]))

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if os.path.islink(src):
            self.log.warning("Not collected, since it is a link: %r", src)
            return
        with tempfile.TemporaryDirectory() as private:
            # Links are taken out of a private copy, where the student cannot put one back.
            staged = Path(private, "submission")
            shutil.copytree(src, staged, symlinks=True, ignore=_special_files)
            for folder, subfolders, files in os.walk(staged):
                os.chmod(folder, os.stat(folder).st_mode | 0o700)
                for path in (Path(folder, name) for name in subfolders + files):
                    if path.is_symlink():
                        self.log.warning("Left out a link: %r in %r", path.name, src)
                        path.unlink()
            super().do_copy(str(staged), dest, log)


def _special_files(folder: str, names: list[str]) -> list[str]:
    paths = (Path(folder, name) for name in names)
    return [
        path.name for path in paths if not (path.is_symlink() or path.is_file() or path.is_dir())
    ]
