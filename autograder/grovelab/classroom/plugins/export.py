"""`nbgrader export` with its stock columns, but with `score` blank until a mark is final."""

import csv
import gc

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from grovelab.classroom.marks import Mark, State
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.text import spreadsheet_text

COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email "
    "raw_score late_submission_penalty score max_score"
)


class CsvExport(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        gc.freeze()  # so that collections do not walk all of nbgrader again as the marks are read
        room = Classroom.of(self, self.parent.coursedir)
        students, names = set(map(str, self.student)), set(map(str, self.assignment))
        room.require_not_lost(gradebook, names or room.course.assignments)
        rows = []
        for assignment in gradebook.assignments:
            if names and assignment.name not in names:
                continue
            name, duedate, max_score = assignment.name, assignment.duedate, assignment.max_score
            marks = [
                m
                for m in read_marks(room, gradebook, name)
                if m.student in students or not students
            ]
            is_ours = name in room.course.assignments
            if is_ours:
                self._say_what_is_blank(name, marks)
            for mark in marks:
                person = mark.student, mark.last_name, mark.first_name, mark.email
                rows.append(
                    [name, duedate, mark.timestamp]
                    + [spreadsheet_text(text or "") for text in person]
                    + [*_figures(mark, is_ours), max_score]
                )
        self.log.info("Exporting grades to %s", self.to or "grades.csv")
        with open(self.to or "grades.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([COLUMNS.split(), *rows])

    def _say_what_is_blank(self, name: str, marks: list[Mark]) -> None:
        for mark in marks:
            if mark.absence and mark.submitted:
                self.log.warning("No mark for %r on %s. %s", mark.student, name, mark.reason)
        if waiting := sum(mark.state is State.PROVISIONAL for mark in marks):
            self.log.warning(
                "%s: `score` is blank for %d with answers still to mark. `raw_score` has their "
                "points so far.",
                name,
                waiting,
            )


def _figures(mark: Mark, is_ours: bool) -> tuple[float | None, float | None, float | None]:
    """As in stock nbgrader for those who handed nothing in, and for other assignments."""
    if not mark.submitted:
        return 0.0, 0.0, 0.0
    if mark.absence:
        return None, None, None
    return mark.raw_score, mark.penalty, mark.score if is_ours else mark.score_so_far
