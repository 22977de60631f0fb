"""Grades a class into the gradebook, for `grovelab grade` and for `nbgrader autograde`."""

import time
from collections.abc import Collection
from contextlib import AbstractContextManager

from nbgrader.api import Student
from sqlalchemy import select

from grovelab.classroom.by_hand import follow_rubrics
from grovelab.classroom.closing import Run
from grovelab.classroom.ids import is_storable, lookalikes
from grovelab.classroom.marks import Mark
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.returned import FeedbackDates
from grovelab.classroom.room import Classroom
from grovelab.classroom.settings import Settings, unused_settings
from grovelab.classroom.shelf import work_that_was_marked
from grovelab.classroom.storing import Store, Ticket
from grovelab.classroom.submitted import Submitted
from grovelab.errors import GrovelabError
from grovelab.grading.jobs import Job, Setup
from grovelab.running.pool import Pool
from grovelab.running.scoring import with_progress

_SECONDS_BETWEEN_COMMITS = 0.5


def grade_class(
    room: Classroom,
    setup: Setup,
    unopened_pool: AbstractContextManager[Pool],
    settings: Settings,
    only: Collection[str] = (),
    accepted: Collection[str] = (),
) -> Run:
    """The work of the `accepted` students counts even if it came after their feedback."""
    name = setup.assignment
    collected = room.collected(name)
    if not collected:
        raise GrovelabError(f"Nothing is collected for {name}. Run `nbgrader collect {name}`.")
    if unknown := sorted({*only, *accepted} - set(collected)):
        raise GrovelabError(f"Nothing is collected for {name} from {', '.join(unknown)}.")
    chosen = {*(only or filter(settings.selects, collected)), *accepted}
    if not chosen:
        raise GrovelabError(f"CourseDirectory.student_id matches nobody who handed in {name}.")
    misnamed = {student for student in chosen if not is_storable(student)}
    chosen -= misnamed
    with room.gradebook() as gradebook, room.lock(name):
        enrolled = set(gradebook.db.scalars(select(Student.id)))
        not_enrolled = set() if settings.create_student else chosen - enrolled
        store = Store(room, gradebook, setup)
        before = {mark.student: mark for mark in follow_rubrics(room, gradebook, name)}
        due, not_kept = [], []
        for student in sorted(chosen - not_enrolled):
            mark, folder = before[student], Submitted(room.submitted(name, student))
            if not mark.held_back:
                if settings.force or not store.is_done(mark):
                    due.append((mark, folder))
            elif student in accepted:
                due.append((mark, folder))
            elif settings.force or not store.is_done(mark):
                if earlier := work_that_was_marked(room, name, mark):
                    due.append((mark, earlier))
                else:
                    not_kept.append(student)
        marks = before
        if due:
            # Grading replaces the secret by which a released page is found.
            FeedbackDates(room, gradebook, name).keep(mark for mark, _ in due)
            gradebook.db.commit()  # so that the database is not locked during grading
            with unopened_pool as pool:
                _grade(store, settings, pool, due)
            marks = {mark.student: mark for mark in read_marks(room, gradebook, name)}
        # Also for those who were not graded: a due date or a manual mark may have changed.
        store.ledger.follow(list(marks.values()))
        due_date = gradebook.find_assignment(name).duedate
    return Run(
        setup,
        due_date,
        len(collected) - len(not_enrolled) - len(misnamed),
        [marks[student] for student in sorted(chosen - not_enrolled)],
        {mark.student: mark.record for mark, _ in due},
        store.faults,
        not_kept,
        sorted(not_enrolled),
        sorted(misnamed),
        lookalikes(enrolled, collected),
        settings.hook_failures,
        unused_settings(room.config),
    )


def _grade(store: Store, settings: Settings, pool: Pool, due: list[tuple[Mark, Submitted]]) -> None:
    def prepare(mark: Mark, folder: Submitted) -> tuple[Ticket, Job]:
        settings.before(mark.student)
        return store.prepare(mark, folder)

    def commit() -> None:
        for student in store.flush():
            settings.after(student)

    committed = time.monotonic()
    try:
        for ticket, graded in with_progress(pool.run(prepare(*one) for one in due), len(due)):
            store.add(ticket, graded)
            if time.monotonic() - committed > _SECONDS_BETWEEN_COMMITS:
                commit()
                committed = time.monotonic()
    finally:
        commit()
