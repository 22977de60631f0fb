"""Releases an assignment to the file exchange, but only a blank notebook."""

import os
import secrets
import shutil
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment

from grovelab.classroom.blank import require_blank_release
from grovelab.classroom.room import Classroom
from grovelab.classroom.team import is_shared, share_exchange
from grovelab.errors import GrovelabError


class Release(ExchangeReleaseAssignment):
    def init_src(self) -> None:
        super().init_src()
        room, name = Classroom.of(self, self.coursedir), self.coursedir.assignment_id
        try:
            if name in room.course.assignments:
                require_blank_release(room, name)
        except GrovelabError as error:
            self.fail(str(error))

    def init_dest(self) -> None:
        if self.coursedir.course_id and self._is_teams:
            if not os.path.exists(self.root):
                self.ensure_root()
            group = os.stat(self.coursedir.root).st_gid
            try:
                share_exchange(Path(self.root, self.coursedir.course_id), group)
            except (GrovelabError, OSError) as error:
                self.fail(str(error))
        super().init_dest()

    def set_perms(self, dest: str, fileperms: int, dirperms: int) -> None:
        """Not writable by the group, since a student's fetched copy gets the same modes."""
        super().set_perms(dest, *((0o644, 0o755) if self._is_teams else (fileperms, dirperms)))

    def copy_files(self) -> None:
        """Only its owner can delete an earlier release, but any member can move it aside."""
        outbound, release = Path(self.outbound_path), Path(self.dest_path)
        if self.force and self._is_teams and release.is_dir():
            release.rename(outbound / f".replaced-{secrets.token_hex(8)}")
        for replaced in outbound.glob(".replaced-*"):
            try:
                shutil.rmtree(replaced)
            except PermissionError:
                self.log.warning("%s stays readable until its owner releases again.", replaced)
        super().copy_files()

    @property
    def _is_teams(self) -> bool:
        return is_shared(Path(self.coursedir.root))
