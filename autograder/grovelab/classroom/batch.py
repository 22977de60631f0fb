"""`grovelab grade`: the whole class, in parallel, into the gradebook."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from statistics import mean, median

from nbgrader.api import Student
from sqlalchemy import select

from grovelab.classroom.ledger import auto_score
from grovelab.classroom.marks import Mark, read_marks
from grovelab.classroom.room import Classroom, Record
from grovelab.classroom.settings import Settings, unused_settings
from grovelab.classroom.storing import Store, Ticket
from grovelab.errors import GrovelabError
from grovelab.grading.jobs import Job, Setup
from grovelab.running.pool import Pool
from grovelab.running.scoring import with_progress
from grovelab.text import one_line

_SECONDS_BETWEEN_COMMITS = 0.5


@dataclass
class Run:
    setup: Setup
    marks: list[Mark]
    previous: dict[str, Record | None]
    """For each student graded in this run, their record before it."""
    not_enrolled: list[str]
    hook_failures: list[str]
    unused_settings: list[str]

    def __str__(self) -> str:
        return "\n".join(self._lines())

    @property
    def is_complete(self) -> bool:
        statuses = [mark.record.result.status for mark in self.marks if mark.record]
        return not self.not_enrolled and "grader_error" not in statuses

    def _lines(self) -> Iterator[str]:
        graded, total = len(self.previous), len(self.marks)
        unchanged = f"; {total - graded} left as they were" if graded < total else ""
        yield f"{self.setup.assignment}: graded {graded} of {total}{unchanged}."
        if scores := [s for mark in self.marks if (s := _score(mark.record)) is not None]:
            yield (
                f"Automatic points, of {self.setup.max_score:g}: mean {mean(scores):.1f}, "
                f"median {median(scores):g}, lowest {min(scores):g}, highest {max(scores):g}."
            )
        if not self.setup.confined:
            yield "The code ran unconfined."
        if self.unused_settings:
            yield f"Not used for {self.setup.assignment}: {', '.join(self.unused_settings)}."
        again = [(m, old) for m in self.marks if (old := self.previous.get(m.student))]
        changed = [(m, old) for m, old in again if _score(old) != _score(m.record)]
        if again:
            yield f"\nRegraded {len(again)}, of which {len(changed)} changed."
            yield from (
                f"  {one_line(m.student)}: {_points(o)} -> {_points(m.record)}" for m, o in changed
            )
        if late := [mark for mark in self.marks if mark.seconds_late > 0]:
            yield f"\nLate ({len(late)}):"
            for mark in late:
                hours = mark.seconds_late / 3600
                yield f"  {one_line(mark.student)}: {hours:.1f} h, penalty {mark.penalty:g}"
        if needy := [mark for mark in self.marks if mark.attention]:
            yield f"\nNeed a person ({len(needy)}):"
            for mark in needy:
                blank = "NO MARK. " if mark.blank_because else ""
                yield f"  {one_line(mark.student)}: {blank}{' '.join(mark.attention)}"
        if self.not_enrolled:
            yield "\nNot graded: not in the gradebook, and Autograde.create_student is False:"
            yield from (f"  {one_line(student)}" for student in self.not_enrolled)
        if self.hook_failures:
            yield f"\nHooks that failed ({len(self.hook_failures)}):"
            yield from (f"  {failure}" for failure in self.hook_failures)
        if waiting := sum(bool(m.unmarked) for m in self.marks if not m.blank_because):
            yield f"\nWith answers to mark in the formgrader: {waiting}."
        if errors := [
            m.record.result.error for m in self.marks if m.record and m.record.result.error
        ]:
            yield f"\nThe first grader error in full:\n{errors[0]}"


def grade_class(
    room: Classroom,
    setup: Setup,
    unopened_pool: AbstractContextManager[Pool],
    only: tuple[str, ...] = (),
    force: bool = False,
) -> Run:
    name = setup.assignment
    collected = room.collected(name)
    if not collected:
        raise GrovelabError(f"Nothing is collected for {name}. Run `nbgrader collect {name}`.")
    if unknown := sorted(set(only) - set(collected)):
        raise GrovelabError(f"Nothing is collected for {name} from {', '.join(unknown)}.")
    settings = Settings(room, name)
    chosen = set(only or filter(settings.selects, collected))
    if not chosen:
        raise GrovelabError(f"CourseDirectory.student_id matches nobody who handed in {name}.")
    force = force or settings.force
    with room.gradebook() as gradebook, room.lock(name):
        enrolled = set(gradebook.db.scalars(select(Student.id)))
        not_enrolled = set() if settings.create_student else chosen - enrolled
        store = Store(room, gradebook, setup)
        marks = {mark.student: mark for mark in read_marks(room, gradebook, name)}
        # Also for those who are not graded again: a due date or a manual mark may have changed.
        store.save_penalties(list(marks.values()))
        due = [s for s in sorted(chosen - not_enrolled) if force or not _is_done(store, marks[s])]
        previous = {student: marks[student].record for student in due}
        if due:
            with unopened_pool as pool:
                _grade(store, settings, pool, due)
            marks = {mark.student: mark for mark in read_marks(room, gradebook, name)}
    return Run(
        setup,
        [marks[student] for student in collected if student not in not_enrolled],
        previous,
        sorted(not_enrolled),
        settings.hook_failures,
        unused_settings(room.config),
    )


def _grade(store: Store, settings: Settings, pool: Pool, students: list[str]) -> None:
    def prepare(student: str) -> tuple[Ticket, Job]:
        settings.before_grading(student)
        return store.prepare(student)

    def commit() -> None:
        for student in store.flush():
            settings.after_grading(student)

    committed = time.monotonic()
    try:
        for ticket, graded in with_progress(pool.run(map(prepare, students)), len(students)):
            store.add(ticket, graded)
            if time.monotonic() - committed > _SECONDS_BETWEEN_COMMITS:
                commit()
                committed = time.monotonic()
    finally:
        commit()


def _is_done(store: Store, mark: Mark) -> bool:
    record = mark.record
    if record is None or record.result.status == "grader_error" or not mark.cells:
        return False
    ticket, _ = store.prepare(mark.student)
    return (
        (ticket.inputs, ticket.timestamp) == (record.inputs, mark.timestamp)
        and all(cell.auto == auto_score(record, name) for name, cell in mark.cells.items())
        and store.notebook_path(mark.student).is_file()
    )


def _score(record: Record | None) -> float | None:
    return record.result.score if record else None


def _points(record: Record | None) -> str:
    score = _score(record)
    return "no mark" if score is None else f"{score:g}"
