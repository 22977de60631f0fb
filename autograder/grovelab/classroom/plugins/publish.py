"""Releases a shared course's assignment to the file exchange."""

import os
import secrets
import shutil
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment

from grovelab.classroom.team import share_exchange
from grovelab.errors import GrovelabError


class ReleaseAsTeam(ExchangeReleaseAssignment):
    def init_dest(self) -> None:
        if self.coursedir.course_id:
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
        super().set_perms(dest, 0o644, 0o755)

    def copy_files(self) -> None:
        """Only its owner can delete an earlier release, but any member can move it aside."""
        outbound, release = Path(self.outbound_path), Path(self.dest_path)
        if self.force and release.is_dir():
            release.rename(outbound / f".replaced-{secrets.token_hex(8)}")
        for replaced in outbound.glob(".replaced-*"):
            try:
                shutil.rmtree(replaced)
            except PermissionError:
                self.log.warning("%s stays readable until its owner releases again.", replaced)
        super().copy_files()
