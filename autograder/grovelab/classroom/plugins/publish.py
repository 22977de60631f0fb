"""Releases to the file exchange: only a blank notebook, and only feedback that is up to date."""

import fnmatch
import os
import secrets
import shutil
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.exchange.default import ExchangeReleaseAssignment, ExchangeReleaseFeedback

from grovelab.classroom.blank import require_blank_release
from grovelab.classroom.marks import Mark
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.returned import FeedbackDates, has_current_page, page_path
from grovelab.classroom.room import Classroom
from grovelab.classroom.team import is_shared, share_exchange
from grovelab.errors import GrovelabError
from grovelab.submission.choosing import some
from grovelab.text import one_line


class ReleaseFeedback(ExchangeReleaseFeedback):
    def copy_files(self) -> None:
        room = Classroom.of(self, self.coursedir)
        names = fnmatch.filter(room.course.assignments, self.coursedir.assignment_id)
        with room.gradebook() as gradebook:
            chosen = {name: self._with_pages(room, gradebook, name) for name in names}
            for name, marks in chosen.items():
                if stale := [m.student for m in marks if not has_current_page(room, name, m)]:
                    self.fail(
                        f"Nothing was released: the feedback of {one_line(some(stale))} is out "
                        f"of date. Run `nbgrader generate_feedback {name}`."
                    )
                FeedbackDates(room, gradebook, name).keep(marks)
            super().copy_files()
            for name, marks in chosen.items():
                FeedbackDates(room, gradebook, name).keep(marks)

    def _with_pages(self, room: Classroom, gradebook: Gradebook, name: str) -> list[Mark]:
        students = [s for s in room.with_feedback(name) if page_path(room, name, s).exists()]
        chosen = fnmatch.filter(students, self.coursedir.student_id or "*")
        return read_marks(room, gradebook, name, chosen) if chosen else []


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
