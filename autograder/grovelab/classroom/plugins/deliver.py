"""Releases feedback to the file exchange: only if up to date, and where its student will look.

Stock nbgrader publishes a page under the released notebook's name, which a student may have
changed, and stops the class at the first folder that lacks a timestamp or a secret.
"""

import fnmatch
import os
import secrets
import shutil
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeReleaseFeedback

from grovelab.classroom.addresses import Addresses
from grovelab.classroom.ids import is_storable
from grovelab.classroom.marks import Mark
from grovelab.classroom.plugins.failures import stopping
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.returned import FeedbackDates, has_current_page, page_path
from grovelab.classroom.room import Classroom
from grovelab.submission.choosing import some
from grovelab.text import one_line


class ReleaseFeedback(ExchangeReleaseFeedback):
    def copy_files(self) -> None:
        self._room = Classroom.of(self, self.coursedir)
        names = fnmatch.filter(self._room.course.assignments, self.coursedir.assignment_id)
        if not names:
            super().copy_files()
            return
        with stopping(self, ExchangeError), self._room.gradebook() as gradebook:
            refusals = [refusal for name in names if (refusal := self._release(gradebook, name))]
        if refusals:
            self.fail(" ".join(refusals))

    def _release(self, gradebook: Gradebook, name: str) -> str:
        """Returns why some pages were refused, if they were."""
        room, remedy = self._room, f"Run `grovelab feedback {name}`, then release again."
        current, stale, missing = [], [], []
        for mark in self._chosen(gradebook, name):
            if has_current_page(room, name, mark):
                current.append(mark)
            elif page_path(room, name, mark.student).exists():
                stale.append(mark.student)
            elif mark.submitted:
                missing.append(mark.student)
        dates = FeedbackDates(room, gradebook, name)
        dates.keep(current)
        self._deliver(name, current)
        dates.note_release(current)
        if missing:
            self.log.warning("There is no page for %s. %s", some(missing), remedy)
        if stale:
            return f"Not released: the feedback of {some(stale)} is out of date. {remedy}"
        return ""

    def _chosen(self, gradebook: Gradebook, name: str) -> list[Mark]:
        students = {*self._room.collected(name), *self._room.with_feedback(name)}
        pattern = self.coursedir.student_id or "*"
        chosen = [s for s in students if is_storable(s) and fnmatch.fnmatchcase(s, pattern)]
        return read_marks(self._room, gradebook, name, chosen) if chosen else []

    def _deliver(self, name: str, marks: list[Mark]) -> None:
        addresses = Addresses(self._room, name, Path(self.course_path))
        by_hand = []
        for mark in marks:
            page = page_path(self._room, name, mark.student)
            files, obstacle = addresses.of(mark.student)
            for file in files:
                _publish(page, file)
            if obstacle:
                shown = os.path.relpath(page, self._room.course.root)
                by_hand.append(f"{mark.student} cannot fetch it, so send them {shown}. {obstacle}")
        reached = len(marks) - len(by_hand)
        self.log.info("Released %s: %d of %d can fetch their page.", name, reached, len(marks))
        for line in by_hand:
            self.log.warning("%s", one_line(line, 1000))


def _publish(page: Path, file: Path) -> None:
    """Whole or not at all, and readable under any umask: only its name keeps it private."""
    draft = file.with_name(f".{secrets.token_hex(16)}.partial")
    try:
        shutil.copyfile(page, draft)
        draft.chmod(0o644)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
