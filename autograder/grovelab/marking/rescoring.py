"""What `grovelab build` does to the marks that were given with a rubric that it has changed."""

from collections.abc import Iterator

from grovelab.classroom.by_hand import follow_rubrics
from grovelab.classroom.marks import Wait
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom


def rescore(room: Classroom, assignment: str) -> Iterator[str]:
    """Yields what to tell the instructor."""
    with room.gradebook() as gradebook:
        marks = read_marks(room, gradebook, assignment)
        follow_rubrics(room, gradebook, assignment)
    cells = [cell for mark in marks for cell in mark.cells.values()]
    if rescored := sum(c.note.score != c.row.manual for c in cells if c.note and c.is_by_hand):
        yield f"Answers in {assignment} that were rescored: {rescored}."
    if sent_back := sum(cell.waits is Wait.RUBRIC_CHANGED for cell in cells):
        yield (
            f"Answers that were marked with other lines than their rubric now has: {sent_back}. "
            f"Run `grovelab mark {assignment}`."
        )
