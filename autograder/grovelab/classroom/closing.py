"""What a grading run tells the instructor at its end."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from statistics import mean, median

from grovelab.classroom.clock import duration, local_time
from grovelab.classroom.marks import Mark, State
from grovelab.classroom.room import Record
from grovelab.grading.jobs import Setup
from grovelab.results import Result
from grovelab.text import one_line


@dataclass
class Run:
    setup: Setup
    due_date: datetime | None
    collected: int
    marks: list[Mark]
    """Of the students that the run was for."""
    previous: dict[str, Record | None]
    """For each student graded in this run, their record before it."""
    faults: dict[str, Result]
    not_kept: list[str]
    """Those to grade again whose marked work is gone, and whose newer work is held back."""
    not_enrolled: list[str]
    misnamed: list[str]
    lookalikes: dict[str, str]
    """For each student who seems to have handed in nothing, a folder that is probably theirs."""
    hook_failures: list[str]
    unused_settings: list[str]

    def __str__(self) -> str:
        return "\n".join([*self._figures(), *self._changes(), *self._to_do()])

    @property
    def is_complete(self) -> bool:
        return not (self.not_enrolled or self.misnamed or self.faults or self.not_kept)

    def _figures(self) -> Iterator[str]:
        name, graded, total = self.setup.assignment, len(self.previous), self.collected
        unchanged = f"; {total - graded} left as they were" if graded < total else ""
        yield f"{name}: graded {graded} of {total}{unchanged}."
        yield f"Due {local_time(self.due_date)}." if self.due_date else "It has no due date."
        scores = [s for m in self.marks if m.result and (s := m.result.score) is not None]
        if len(scores) == 1:
            yield f"Automatic points, of {self.setup.max_score:g}: {scores[0]:g}."
        elif scores:
            yield (
                f"Automatic points, of {self.setup.max_score:g}: mean {mean(scores):.1f}, "
                f"median {median(scores):g}, lowest {min(scores):g}, highest {max(scores):g}."
            )
        states = Counter(mark.state for mark in self.marks)
        yield (
            f"Marks: {states[State.FINAL]} final, {states[State.PROVISIONAL]} with answers to "
            f"mark, {states[State.ABSENT]} absent."
        )
        if any(mark.has_answers_waiting for mark in self.marks):
            yield f"To mark them: grovelab mark {name}"
        if not self.setup.confined:
            yield "The code ran unconfined."
        if self.unused_settings:
            yield f"Not used for {name}: {', '.join(self.unused_settings)}."

    def _changes(self) -> Iterator[str]:
        graded = (mark for mark in self.marks if mark.student not in self.faults)
        again = [(mark, old) for mark in graded if (old := self.previous.get(mark.student))]
        changed = [(mark, old) for mark, old in again if _points(old) != _points(mark.record)]
        if again:
            yield f"\nRegraded {len(again)}, of which {len(changed)} changed."
            for mark, old in changed:
                yield f"  {one_line(mark.student)}: {_points(old)} -> {_points(mark.record)}"
        late = [mark for mark in self.marks if mark.seconds_late and not mark.absence]
        yield from _section(
            "Late", {m.student: f"{duration(m.seconds_late)}, penalty {m.penalty:g}" for m in late}
        )

    def _to_do(self) -> Iterator[str]:
        name = self.setup.assignment
        held = {m.student: local_time(m.held_back) for m in self.marks if m.held_back}
        yield from _section("Not counted: handed in after the deadline and the feedback", held)
        if held:
            student = one_line(shlex.quote(next(iter(held))))
            yield f"  To count one: grovelab grade {name} --accept {student}"
        remedy = "Put the work that was marked back in submitted/, or --accept the newer."
        yield from _section("Not graded again", dict.fromkeys(self.not_kept, remedy))
        needy = {
            mark.student: ("NO MARK. " if mark.absence else "") + " ".join(mark.attention)
            for mark in self.marks
            if mark.attention
        }
        yield from _section("Need a person", needy)
        if self.not_enrolled:
            yield "\nNot graded: not in the gradebook, and Autograde.create_student is False:"
            yield from (f"  {one_line(student)}" for student in self.not_enrolled)
        rename = "The folder's name is not UTF-8. Rename it to the student's id."
        yield from _section("Not graded", dict.fromkeys(self.misnamed, rename))
        alike = {
            student: f"would export as 0, but may be the one who handed in as {one_line(folder)}."
            for student, folder in self.lookalikes.items()
        }
        yield from _section("Enrolled under another id?", alike)
        if alike:
            yield "  Remove the id that is not their login: nbgrader db student remove ID"
        if self.hook_failures:
            yield f"\nHooks that failed ({len(self.hook_failures)}):"
            yield from (f"  {failure}" for failure in self.hook_failures)
        failed = {student: " ".join(result.attention) for student, result in self.faults.items()}
        yield from _section("Could not be graded; any earlier result is kept", failed)
        if errors := [result.error for result in self.faults.values() if result.error]:
            yield f"\nThe first grader error in full:\n{errors[0]}"


def _section(title: str, by_student: dict[str, str]) -> Iterator[str]:
    if by_student:
        yield f"\n{title} ({len(by_student)}):"
        yield from (f"  {one_line(student)}: {text}" for student, text in by_student.items())


def _points(record: Record | None) -> str:
    score = record.result.score if record else None
    return "no mark" if score is None else f"{score:g}"
