"""`nbgrader export` with its stock columns, but blank where a submission has no mark."""

import csv

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from grovelab.classroom.marks import read_marks
from grovelab.classroom.room import Classroom
from grovelab.text import spreadsheet_text

COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email "
    "raw_score late_submission_penalty score max_score"
)


class CsvExport(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        room = Classroom.of(self, self.parent.coursedir)
        students, names = set(map(str, self.student)), set(map(str, self.assignment))
        rows = []
        for assignment in gradebook.assignments:
            if names and assignment.name not in names:
                continue
            name, duedate, max_score = assignment.name, assignment.duedate, assignment.max_score
            for mark in read_marks(room, gradebook, name):
                if students and mark.student not in students:
                    continue
                if mark.blank_because:
                    self.log.warning(
                        "No mark for %r on %s. %s", mark.student, name, mark.blank_because
                    )
                person = mark.student, mark.last_name, mark.first_name, mark.email
                penalty = None if mark.blank_because else mark.penalty
                rows.append(
                    [name, duedate, mark.timestamp]
                    + [spreadsheet_text(text or "") for text in person]
                    + [mark.raw_score, penalty, mark.score, max_score]
                )
        self.log.info("Exporting grades to %s", self.to or "grades.csv")
        with open(self.to or "grades.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([COLUMNS.split(), *rows])
