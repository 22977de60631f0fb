"""An assignment's written answers, each with the mark that it has or the reason why it waits."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from nbgrader.api import Gradebook

from grovelab.autograded.answers import DIGEST_LENGTH, POINTER_CHARACTERS
from grovelab.classroom.marks import CellMark, Mark, Wait
from grovelab.classroom.notes import Earlier
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.classroom.submitted import digest
from grovelab.classroom.work import Part, Work
from grovelab.course.cells import QUESTION_PREFIX

_SENT_BACK = {
    Wait.ANSWER_CHANGED: "The answer has changed since it was marked.",
    Wait.ABOVE_POINTS: "It was given more than the question is now worth.",
    Wait.RUBRIC_CHANGED: "The rubric's lines have changed since it was marked.",
}
_MISPLACED = "Its cell is empty, but the answer may be elsewhere in the submission."


@dataclass(frozen=True)
class Answer:
    """One student's answer to one question. classroom/work.py reads its text."""

    mark: Mark
    """The student's, for the whole assignment."""
    cell: CellMark
    comment: str

    @property
    def student(self) -> str:
        return self.mark.student

    @property
    def id(self) -> str:
        """Stands for the student without naming them, through any regrading."""
        return str(self.mark.notebook_id)

    @property
    def question(self) -> str:
        return self.cell.title

    @property
    def digest(self) -> str:
        """Of the answer as a marker reads it. Before version 0.3, only its row's id shows that."""
        return self.cell.answer or self.cell.row.id

    @property
    def score(self) -> float | None:
        """What a person gave, even if it has been sent back."""
        return self.cell.row.manual

    @property
    def marker(self) -> str:
        """Empty if it has no mark, or got it in the formgrader."""
        return self.cell.note.marker if self.cell.note else ""

    @property
    def marked_at(self) -> datetime | None:
        return self.cell.note.at if self.cell.note else None

    @property
    def earlier(self) -> list[Earlier]:
        """The marks that it had before, oldest first."""
        if old := self.cell.replaced:
            return [*old.earlier, Earlier(old.score, old.comment, old.marker, old.at)]
        return list(self.cell.note.earlier) if self.cell.note else []

    @property
    def revision(self) -> str:
        """Changes whenever anyone marks it or comments on it. Empty until someone does."""
        if self.score is None and not self.comment:
            return ""
        stands = self.cell.is_by_hand
        return digest(ascii((self.marked_at or self.score, self.comment, stands)).encode())[:8]

    @property
    def is_misplaced(self) -> bool:
        record = self.mark.record
        return bool(record and record.written.get(self.cell.row.name, "") is None)

    def stands_alone(self, work: Work) -> bool:
        """Not if it is misplaced, or so short that it may only point to other text or a file."""
        text, record = work.text(self.question), self.mark.record
        if self.is_misplaced or len(text) >= POINTER_CHARACTERS:
            return not self.is_misplaced
        is_any_misplaced = bool(record and None in record.written.values())
        return not (is_any_misplaced or len(self.cell.answer) > DIGEST_LENGTH)

    def elsewhere(self, work: Work) -> list[Part]:
        """The student's other cells, if a marker needs them."""
        own = work.answer(self.question)
        return [] if self.stands_alone(work) else [p for p in work.elsewhere() if p not in own]

    @property
    def reason(self) -> str:
        """What is unusual about an answer that waits. Empty for most."""
        if self.cell.waits is None:
            return ""
        reasons = [_SENT_BACK.get(self.cell.waits, ""), _MISPLACED if self.is_misplaced else ""]
        return " ".join(filter(None, reasons))


def read_answers(
    room: Classroom, gradebook: Gradebook, assignment: str, only: Collection[str] = ()
) -> list[Answer]:
    """Marked or not, of everyone (or `only` some) whose work is graded as it now stands."""
    marks = read_marks(room, gradebook, assignment, only)
    return answers_in([mark for mark in marks if not mark.absence])


def answers_in(marks: list[Mark]) -> list[Answer]:
    return [
        Answer(mark, cell, mark.comments.get(name, ""))
        for mark in marks
        for name, cell in mark.cells.items()
        if name.startswith(QUESTION_PREFIX) and cell.row.points
    ]
