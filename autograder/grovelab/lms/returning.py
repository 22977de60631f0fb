"""The zip that an LMS's bulk upload of feedback takes.

Each page goes back under the id that its work was downloaded with, and never by a person's name.
The files' names hold nothing that a student chose, since both LMSs search them for ids.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grovelab.classroom.marks import Mark
from grovelab.classroom.returned import FeedbackDates, has_current_page, page_path
from grovelab.classroom.room import Classroom
from grovelab.classroom.settings import FeedbackSettings
from grovelab.classroom.team import is_in_shared_course, use_umask_for
from grovelab.classroom.work import NotGraded
from grovelab.lms.forms import FORMS, best_attachment
from grovelab.lms.outcome import Outcome
from grovelab.lms.people import Lms, Person
from grovelab.lms.register import Imported, Register
from grovelab.pages.feedback.contents import feedback_on
from grovelab.pages.feedback.writing import write_pages
from grovelab.text import one_line

_UPLOAD = {
    Lms.CANVAS: "Re-Upload Submissions",
    Lms.MOODLE: "Upload multiple feedback files in a zip",
}
_BY_HAND = "FEEDBACK TO ATTACH BY HAND"


class _NoWayBack(Exception):
    """Why the LMS's bulk upload cannot take a student's page."""


def zip_feedback(
    room: Classroom,
    assignment: str,
    register: Register,
    marks: dict[Person, Mark],
    path: Path,
    summary: Outcome,
) -> None:
    path.unlink(missing_ok=True)  # an earlier one must not pass for this export's
    marks = _with_pages(room, assignment, _with_ids(register, marks, summary), summary)
    with _private_zip(path) as archive:
        for person, mark in marks.items():
            page = page_path(room, assignment, mark.student)
            try:
                name, suffix = _address(person, register.entries.get(person.key), assignment)
                form = FORMS[suffix]
                archive.writestr(name, form(page.read_bytes(), feedback_on(room, assignment, mark)))
            except (_NoWayBack, NotGraded) as cause:
                shown = os.path.relpath(page, room.course.root)
                summary.add_problem(_BY_HAND, one_line(f"{person}: {shown}. {cause}", 1000))
        zipped = len(archive.infolist())
    with room.gradebook() as gradebook:
        FeedbackDates(room, gradebook, assignment).note_release(marks.values())
    if zipped:
        summary.headline += (
            f"\nWrote {one_line(str(path), 500)}: feedback for {zipped}, "
            f'to give to {register.lms}\'s "{_UPLOAD[register.lms]}".'
        )
    else:
        path.unlink()


def _with_ids(
    register: Register, marks: dict[Person, Mark], summary: Outcome
) -> dict[Person, Mark]:
    """Without those whose Canvas work was imported by a version that dropped its files' ids."""
    kept = {}
    for person, mark in marks.items():
        entry = register.entries.get(person.key)
        if register.lms is Lms.CANVAS and entry and entry.digest and entry.attachments is None:
            summary.add_problem("NO FEEDBACK: import Canvas's zip again, then export", str(person))
        else:
            kept[person] = mark
    return kept


def _with_pages(
    room: Classroom, assignment: str, marks: dict[Person, Mark], summary: Outcome
) -> dict[Person, Mark]:
    """Makes only the pages that these students lack, since a page counts as released once made."""
    if due := {m.student for m in marks.values() if not has_current_page(room, assignment, m)}:
        use_umask_for(room.course.root)
        written = write_pages(room, assignment, FeedbackSettings(room, assignment), due)
        summary.add_problem("HOOKS THAT FAILED", *written.hook_failures)
    kept = {}
    for person, mark in marks.items():
        if mark.student in due and not has_current_page(room, assignment, mark):
            summary.add_problem(f"NO FEEDBACK: run `grovelab feedback {assignment}`", str(person))
        else:
            kept[person] = mark
    return kept


def _address(person: Person, imported: Imported | None, assignment: str) -> tuple[str, str]:
    """The name in the zip, and the suffix under which the student will get the file."""
    # A row's id is not enough: in an assignment for groups, Moodle would take it for a group's.
    if not (imported and imported.digest):
        raise _NoWayBack(f"The work was not imported from {person.lms}.")
    if person.lms is Lms.MOODLE:
        # Flat, since Moodle 4.1 changed how it names a folder.
        return f"Participant_{person.key}_assignsubmission_file_{assignment}-feedback.html", ".html"
    if not (best := best_attachment(imported.attachments or {})):
        raise _NoWayBack("It would not open under the name of what they handed in.")
    attachment, suffix = best
    who = person.key if person.is_anonymous_in_canvas else f"user_{person.key}"
    return f"{who}_{attachment}_feedback{suffix}", suffix


@contextmanager
def _private_zip(path: Path) -> Iterator[ZipFile]:
    """It holds everyone's marks and work, and is often written outside the course."""
    mode = 0o660 if is_in_shared_course(path) else 0o600
    draft = path.with_name(f".{path.name}.partial")
    draft.unlink(missing_ok=True)
    try:
        with (
            open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file,
            ZipFile(file, "w", ZIP_DEFLATED) as archive,
        ):
            yield archive
        draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
