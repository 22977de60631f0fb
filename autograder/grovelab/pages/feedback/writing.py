"""Writes a class's pages into `feedback/`, laid out as nbgrader's `release_feedback` expects."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from grovelab.classroom.marks import Mark, State
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.returned import FeedbackDates, page_path
from grovelab.classroom.room import Classroom
from grovelab.classroom.settings import FeedbackSettings
from grovelab.classroom.work import NotGraded
from grovelab.errors import GrovelabError
from grovelab.pages.feedback.contents import feedback_on
from grovelab.pages.feedback.page import page
from grovelab.running.scoring import with_progress
from grovelab.submission.choosing import some


@dataclass
class Written:
    """What a run did, for the instructor."""

    assignment: str
    next_command: str
    hook_failures: list[str]
    pages: Counter[State] = field(default_factory=Counter)
    not_graded: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        words = {State.FINAL: "final", State.PROVISIONAL: "provisional", State.ABSENT: "no mark"}
        counts = ", ".join(f"{words[s]}: {self.pages[s]}" for s in State if self.pages[s])
        total = self.pages.total()
        lines = [f"Wrote {total} feedback page{'s' * (total != 1)} for {self.assignment}."]
        if total:
            lines[0] = f"{lines[0].removesuffix('.')} ({counts})."
        lines += self.hook_failures
        if self.not_graded:
            lines.append(
                f"No page for {some(self.not_graded)}: not graded, or the autograded notebook is "
                f"missing or damaged. Run `grovelab grade {self.assignment}`."
            )
        else:
            lines.append(f"Next: {self.next_command}")
        return "\n".join(lines)


def write_pages(
    room: Classroom, assignment: str, settings: FeedbackSettings, students: Collection[str] = ()
) -> Written:
    """For everyone who handed in, or only for `students`."""
    marks = _chosen_marks(room, assignment, settings, students)
    is_from_an_lms = room.is_from_an_lms(assignment)
    command = "grovelab export {} GRADEFILE" if is_from_an_lms else "nbgrader release_feedback {}"
    written = Written(assignment, command.format(assignment), settings.hook_failures)
    for mark in with_progress(marks, len(marks)):
        try:
            _write_page(room, assignment, mark, settings)
        except NotGraded:
            written.not_graded.append(mark.student)
        else:
            written.pages[mark.state] += 1
    return written


def _chosen_marks(
    room: Classroom, assignment: str, settings: FeedbackSettings, students: Collection[str]
) -> list[Mark]:
    with room.gradebook() as gradebook:
        marks = [m for m in read_marks(room, gradebook, assignment, students) if m.submitted]
        FeedbackDates(room, gradebook, assignment).keep(marks)
    if unknown := sorted(set(students) - {mark.student for mark in marks}):
        raise GrovelabError(f"Nothing is collected for {assignment} from {some(unknown)}.")
    if not marks:
        raise GrovelabError(f"Nothing is collected for {assignment}.")
    return [mark for mark in marks if settings.selects(mark.student)]


def _write_page(room: Classroom, assignment: str, mark: Mark, settings: FeedbackSettings) -> None:
    path = page_path(room, assignment, mark.student)
    if mark.absence and not room.autograded_notebook(assignment, mark.student).exists():
        path.unlink(missing_ok=True)  # it would show a mark that no longer stands
        raise NotGraded
    settings.before(mark.student)
    data = page(feedback_on(room, assignment, mark)).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    settings.copy_other_files(mark.student)
    # Replacing it whole leaves no half page to release, and works on another member's file.
    draft = path.with_name(f".{path.stem}.partial")
    draft.write_bytes(data)
    if path.exists() and path.read_bytes() == data:  # its date says whether it has been released
        os.utime(draft, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
    draft.replace(path)
    settings.after(mark.student)
