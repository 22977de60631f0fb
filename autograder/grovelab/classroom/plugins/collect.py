"""Collects from the file exchange, one student at a time, and destroys nothing.

Stock nbgrader deletes the earlier submission before it copies the next, stops the class at the
first odd folder, and lets any hand-in replace work that staff put in `submitted/`.
"""

import os
import re
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import parse_utc

from grovelab.classroom.inbound import read_folder
from grovelab.classroom.plugins.failures import stopping
from grovelab.classroom.room import Classroom
from grovelab.classroom.shelf import Shelf
from grovelab.errors import Unreadable
from grovelab.submission.choosing import some
from grovelab.submission.files import NBGRADER_FILES
from grovelab.text import one_line

# A student can submit under any id, and nbgrader puts ids unescaped in its pages and patterns.
_USABLE_ID = re.compile(r'[^<>"%*?\[\]\\]{1,128}')
_TIMESTAMP, _SECRET = NBGRADER_FILES
_LONGEST_TIME = 100
_NOTICE = "not-collected.txt"
"""Stands in for work that could not be collected, which would otherwise export as 0."""


class HandIn(NamedTuple):
    time: datetime
    path: Path


class CarefulCollect(ExchangeCollect):
    def start(self) -> None:
        with stopping(self, ExchangeError):
            super().start()

    def init_src(self) -> None:
        self._hand_ins: dict[str, list[HandIn]] = defaultdict(list)
        super().init_src()

    def _path_to_record(self, path: str) -> dict[str, Any]:
        """nbgrader calls this for every hand-in, but keeps only each student's latest."""
        try:
            record: dict[str, Any] = super()._path_to_record(path)
        except Exception:  # dateutil has errors of many kinds
            self._warn(f"Not collected: {Path(path).name}. Its name holds no date.")
            return {"username": "", "timestamp": datetime.min}
        student = record["username"]
        if _USABLE_ID.fullmatch(student) and student.isprintable():
            self._hand_ins[student].append(HandIn(record["timestamp"], Path(path)))
        else:
            self._warn(f"Not collected: {Path(path).name}. nbgrader cannot use such a student id.")
        return record

    def copy_files(self) -> None:
        self._room = Classroom.of(self, self.coursedir)
        self._assignment: str = self.coursedir.assignment_id
        if not self._hand_ins:
            self._warn(f"No submissions of {self._assignment} to collect.")
            return
        self.log.info("Processing %d submissions of %s", len(self._hand_ins), self._assignment)
        with self._room.lock(self._assignment):
            self._shelf = Shelf(self._room, self._assignment)
            try:
                for student, hand_ins in sorted(self._hand_ins.items()):
                    self._collect(student, sorted(hand_ins, key=self._preference, reverse=True))
            finally:
                self._shelf.clear_staging()

    def _preference(self, hand_in: HandIn) -> tuple[bool, datetime]:
        in_time = self.before_duedate and self.duedate and hand_in.time <= self.duedate
        return bool(in_time), hand_in.time

    def _collect(self, student: str, hand_ins: list[HandIn]) -> None:
        """Takes the first of the hand-ins that can be read, unless what is there should stay."""
        folder = self._room.submitted(self._assignment, student)
        there = set(os.listdir(folder)) if folder.is_dir() else set()
        has_work = bool(there - {_NOTICE})
        if has_work and not (self.update or self.before_duedate):
            self.log.info("Submission already exists, use --update to update: %s", student)
            return
        for hand_in in hand_ins:
            if has_work and not self._is_replaced_by(student, hand_in):
                return
            try:
                self._place(student, self._files(student, hand_in))
                return
            except Unreadable as cause:
                self._warn(
                    f"Not collected: {student}'s hand-in of {hand_in.time:%F %T} UTC. {cause} "
                    "Ask for it again."
                )
        if not there:
            notice = "What this student handed in could not be read. `nbgrader collect` says why.\n"
            self._shelf.stage(student, {_NOTICE: notice.encode()})
            self._shelf.swap_in(student)

    def _is_replaced_by(self, student: str, hand_in: HandIn) -> bool:
        folder = self._room.submitted(self._assignment, student)
        stamp = None
        with suppress(Unreadable):
            stamp = self._room.timestamp(self._assignment, student)
        original = next((h for h in self._hand_ins[student] if h.time == stamp), None)
        if original == hand_in:
            # `nbgrader submit` writes this last, and may have been running at the last collection.
            is_due = os.path.isfile(hand_in.path / _SECRET) and not (folder / _SECRET).exists()
        else:
            # Only --before-duedate goes back in time, and only from one hand-in to another.
            is_due = not stamp or stamp < hand_in.time or bool(self.before_duedate and original)
        if not is_due:
            self.log.info("No newer submission to collect: %s", student)
            return False
        changed = self._differences(folder, (original or hand_in).path)
        if stamp and not original:
            # Staff wrote this timestamp, or cleared the exchange. It dates what was there then.
            if not changed or ((folder / _SECRET).exists() and folder / _SECRET not in changed):
                return False  # the same hand-in, with its lateness forgiven
            stamped = (folder / _TIMESTAMP).stat().st_ctime
            changed = [path for path in changed if path.stat().st_ctime > stamped]
        handed_in = hand_in.time.replace(tzinfo=UTC).timestamp()
        if any(path.stat().st_ctime > handed_in for path in changed):
            self._warn(
                f"Kept {folder}, which was changed by hand after {student}'s hand-in of "
                f"{hand_in.time:%F %T} UTC. To take that instead, move the folder away."
            )
            return False
        return True

    def _differences(self, folder: Path, hand_in: Path) -> list[Path]:
        """The files in `folder` that did not come from `hand_in`."""
        try:
            ours, theirs = (read_folder(path, self.coursedir).files for path in (folder, hand_in))
        except Unreadable:
            return [folder]
        return [folder / n for n, data in ours.items() if n != _TIMESTAMP and data != theirs.get(n)]

    def _files(self, student: str, hand_in: HandIn) -> dict[str, bytes]:
        files, left_out = read_folder(hand_in.path, self.coursedir)
        if left_out:
            self._warn(
                f"Left out of {student}'s work, as links, pipes or too large: {some(left_out)}."
            )
        if self.check_owner and (owner := _owner(hand_in.path)) != student:
            self._warn(f"{hand_in.path} claims to be submitted by {student}; {owner} owns it.")
        if _time_in(files.get(_TIMESTAMP, b"")) != hand_in.time:
            self._warn(
                f"{student}'s {_TIMESTAMP} is missing or wrong; the exchange's time is used."
            )
            files = {n: data for n, data in files.items() if Path(n).parts[0] != _TIMESTAMP}
            files[_TIMESTAMP] = f"{hand_in.time} UTC".encode()
        return files

    def _place(self, student: str, files: dict[str, bytes]) -> None:
        staged = self._shelf.stage(student, files)
        if self.coursedir.groupshared:
            self.set_perms(staged, fileperms=0o664, dirperms=0o2775)
        if kept := self._shelf.swap_in(student):
            self.log.info("Updating submission: %s. The earlier one is kept in %s", student, kept)
        else:
            self.log.info("Collecting submission: %s %s", student, self._assignment)

    def _warn(self, message: str) -> None:
        self.log.warning("%s", one_line(message, 1000))


def _time_in(data: bytes) -> datetime | None:
    try:
        time: datetime = parse_utc(data[:_LONGEST_TIME].decode().strip())
    except Exception:
        return None
    return time if len(data) <= _LONGEST_TIME else None


def _owner(path: Path) -> str:
    try:
        return path.owner()
    except KeyError:
        return "an unknown account"
