"""The per-task marks as CSV. As in `nbgrader export`, `score` is empty until a mark is final."""

import csv
import io

from grovelab.pages.summary import Summary
from grovelab.text import spreadsheet_text


def sheet(summary: Summary) -> bytes:
    parts = summary.parts
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["student_id", "last_name", "first_name", "email", "status"]
        + [part.name if part.is_task else part.cell for part in parts]
        + ["raw_score", "late_submission_penalty", "score", "max_score", "attention"]
        + ["same_work_as"]
    )
    for student in summary.students:
        mark = student.mark
        words = mark.student, mark.last_name, mark.first_name, mark.email, student.status
        totals = [None] * 3 if mark.absence else [mark.raw_score, mark.penalty, mark.score]
        numbers = [*(student.scores.get(part.cell) for part in parts), *totals, summary.max_score]
        writer.writerow(
            [spreadsheet_text(word or "") for word in words]
            + ["" if number is None else f"{number:.12g}" for number in numbers]
            + [spreadsheet_text(" ".join(mark.attention))]
            + [spreadsheet_text("; ".join(student.same_work_as))]
        )
    # Without the byte order mark, Excel reads the file in the system's old code page.
    return text.getvalue().encode("utf-8-sig")
