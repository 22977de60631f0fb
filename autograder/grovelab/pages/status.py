"""`grovelab status`: how far each assignment has got, and what to do next."""

from collections import Counter
from typing import Any

from nbgrader.api import Gradebook

from grovelab.classroom.blank import class_setup
from grovelab.classroom.clock import local_time
from grovelab.classroom.marks import Absence, State
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.returned import FeedbackDates, has_current_page
from grovelab.classroom.room import Classroom
from grovelab.classroom.storing import graders_digest
from grovelab.errors import GrovelabError
from grovelab.submission.choosing import some
from grovelab.text import one_line

_HEADER = ("Assignment", "Collected", "Graded", "Waiting", "Final", "Next")


def status_table(room: Classroom) -> str:
    rows, notes = [_HEADER], []
    with room.gradebook() as gradebook:
        room.require_not_lost(gradebook, room.course.assignments)
        known = {assignment.name: assignment for assignment in gradebook.assignments}
        for name in sorted({*room.course.assignments, *known}):
            progress = _Progress(room, gradebook, name, known.get(name))
            rows.append((one_line(name), *progress.counts(), progress.next_step()))
            notes += progress.notes()
    width = max(len(row[0]) for row in rows)
    widths = [len(title) for title in _HEADER[1:]]
    lines = [
        "  ".join([name.ljust(width), *map(str.rjust, counts, widths, strict=False), step])
        for name, *counts, step in rows
    ]
    return "\n".join([*lines, *([""] if notes else []), *notes, ""])


class _Progress:
    def __init__(self, room: Classroom, gradebook: Gradebook, name: str, stored: Any) -> None:
        """`stored` is the gradebook's assignment, if it has one."""
        self._room, self._name, self._stored = room, name, stored
        self._is_ours = name in room.course.assignments
        marks = read_marks(room, gradebook, name) if stored else []
        self._marks = [mark for mark in marks if mark.submitted]
        self._with_folder = set(room.collected(name))
        self._collected = len(self._with_folder.union(mark.student for mark in self._marks))
        self._states = Counter(mark.state for mark in self._marks)
        self._unreadable = sum(mark.absence is Absence.UNREADABLE for mark in self._marks)
        self._waiting = self._states[State.PROVISIONAL] + self._unreadable
        self._graded = self._waiting + self._states[State.FINAL]
        self._feedback = FeedbackDates(room, gradebook, name)

    def counts(self) -> tuple[str, str, str, str]:
        final = self._states[State.FINAL]
        return str(self._collected), str(self._graded), str(self._waiting), str(final)

    def next_step(self) -> str:
        room, name = self._room, self._name
        if not (self._stored and self._stored.notebooks):
            return f"nbgrader generate_assignment {name}"
        if not self._collected:
            outbound = room.exchange and room.exchange / "outbound" / name
            if outbound and not outbound.is_dir():
                return f"nbgrader release_assignment {name}"
            return f"nbgrader collect {name} --update"
        if not self._is_ours:
            if self._graded < self._collected:
                return f"nbgrader autograde {name}"
            return "jupyter lab  # Nbgrader > Formgrader" if self._waiting else "nbgrader export"
        if self._graded < self._collected:
            return f"grovelab grade {name}"
        try:
            if self._have_the_graders_changed():
                return f"grovelab grade {name}  # the graders have changed"
        except GrovelabError as error:
            return str(error)
        if any(mark.has_answers_waiting for mark in self._marks):
            return f"grovelab mark {name}"
        if self._waiting:
            return "jupyter lab  # Nbgrader > Formgrader"
        if room.is_from_an_lms(name):
            return f"grovelab export {name} GRADEFILE"
        return self._feedback_step()

    def notes(self) -> list[str]:
        if not (self._stored and self._is_ours):
            return []
        notes = [f"due {local_time(self._stored.duedate)}"] if self._stored.duedate else []
        if self._unreadable:
            notes.append(f"{self._unreadable} unreadable")
        if held := sum(bool(mark.held_back) for mark in self._marks):
            notes.append(f"{held} with later work that is not counted")
        released = filter(self._feedback.first_release, self._marks)
        if cut_off := [mark.student for mark in released if self._feedback.cannot_fetch(mark)]:
            notes.append(f"{some(cut_off)} cannot fetch their feedback: release_feedback says why")
        return [f"{self._name}: {'; '.join(notes)}."] if notes else []

    def _have_the_graders_changed(self) -> bool:
        graders = graders_digest(class_setup(self._room, self._name), self._room.course.seed())
        bases = (mark.basis for mark in self._marks if mark.student in self._with_folder)
        return any(not basis or basis.graders != graders for basis in bases)

    def _feedback_step(self) -> str:
        room, name = self._room, self._name
        if not all(has_current_page(room, name, mark) for mark in self._marks):
            return f"grovelab feedback {name}"
        if not all(map(self._feedback.is_page_released, self._marks)):
            return f"nbgrader release_feedback {name}"
        return "nbgrader export"
