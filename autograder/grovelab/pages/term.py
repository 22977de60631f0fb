"""`grovelab status --csv`: a row for each student, with every assignment and the term's total."""

import csv
import io

from grovelab.classroom.marks import Mark, State
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.text import spreadsheet_text


def term_sheet(room: Classroom) -> bytes:
    """Work that was not handed in counts as 0. Any other mark, and the total, wait to be final."""
    students: dict[str, dict[str, Mark]] = {}
    with room.gradebook() as gradebook:
        room.require_not_lost(gradebook, room.course.assignments)
        worth = {assignment.name: assignment.max_score for assignment in gradebook.assignments}
        names = sorted(worth)
        for name in names:
            for mark in read_marks(room, gradebook, name):
                students.setdefault(mark.student, {})[name] = mark
    text = io.StringIO()
    writer = csv.writer(text)
    person = ["student_id", "last_name", "first_name", "email"]
    writer.writerow([*person, *map(spreadsheet_text, names), "total", "max_total", "not_final"])
    for student, marks in sorted(students.items()):
        handed_in = {name: mark for name, mark in marks.items() if mark.submitted}
        scores = [handed_in[name].score if name in handed_in else 0.0 for name in names]
        not_final = [f"{n}: {m.reason}" for n, m in handed_in.items() if m.state is not State.FINAL]
        total = None if not_final else round(sum(score or 0.0 for score in scores), 6)
        known = next(iter(marks.values()))
        words = student, known.last_name, known.first_name, known.email
        writer.writerow(
            [spreadsheet_text(word or "") for word in words]
            + ["" if n is None else f"{n:.12g}" for n in (*scores, total, sum(worth.values()))]
            + [spreadsheet_text(" ".join(not_final))]
        )
    # Without the byte order mark, Excel reads the file in the system's old code page.
    return text.getvalue().encode("utf-8-sig")
