"""Saves marks, unless the answer, its mark or the rubric has changed since the marker looked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum

from nbgrader.api import Gradebook

from grovelab.autograded.answers import DIGEST_LENGTH
from grovelab.classroom.by_hand import turn_to_write, write_marks
from grovelab.classroom.notes import Earlier, Note, ticked_score
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.course.rubrics import Question, read_questions
from grovelab.marking.answers import Answer, answers_in
from grovelab.text import printable


@dataclass(frozen=True)
class Verdict:
    """A mark to be saved."""

    student: str
    question: str
    digest: str
    """`Answer.digest`, as it was when the answer was read."""
    revision: str
    """`Answer.revision`, likewise."""
    score: float
    comment: str = ""
    """It replaces the answer's comment, even if it is empty."""
    ticks: dict[str, bool] = field(default_factory=dict)
    """Every line of the rubric, by its id. Empty for a score that was only typed."""
    adjustment: float = 0.0
    """What the marker added to the ticked lines to make `score`."""


class Refusal(Enum):
    NO_SUCH_ANSWER = "There is no such answer in the gradebook."
    ANSWER_CHANGED = "The answer has changed since it was read."
    NEWER_MARK = "It has been given another mark or comment since it was read."
    RUBRIC_CHANGED = "The rubric has changed since it was read."
    OUT_OF_RANGE = "The score is not between 0 and the question's points."


def save_marks(
    room: Classroom, gradebook: Gradebook, assignment: str, verdicts: Sequence[Verdict], marker: str
) -> list[Refusal | None]:
    """In one transaction, all that can be saved. Returns, for each, why it was not.

    Saving a mark that the answer already has is no refusal, and changes nothing.
    """
    if not verdicts:
        return []
    questions = {question.name: question for question in read_questions(room.course, assignment)}
    refusals = []
    notes: dict[str, dict[str, Note]] = defaultdict(dict)
    with turn_to_write(gradebook, assignment) as db:
        marks = read_marks(room, gradebook, assignment, {v.student for v in verdicts})
        answers = {(a.student, a.question): a for a in answers_in(marks)}
        for verdict in verdicts:
            answer = answers.get((verdict.student, verdict.question))
            refusal = _refusal(verdict, answer, questions.get(verdict.question))
            if answer and not refusal and not is_saved(verdict, answer):
                note = _note(verdict, answer, marker)
                first = notes[verdict.student].setdefault(answer.cell.row.name, note)
                if (first.score, first.comment) != (note.score, note.comment):
                    refusal = Refusal.NEWER_MARK
            refusals.append(refusal)
        write_marks(db, assignment, [(mark, notes[mark.student]) for mark in marks])
    return refusals


def _refusal(verdict: Verdict, answer: Answer | None, question: Question | None) -> Refusal | None:
    if answer is None:
        return Refusal.NO_SUCH_ANSWER
    # autograded/answers.py says why a digest may grow.
    if verdict.digest not in (answer.digest, answer.digest[:DIGEST_LENGTH]):
        return Refusal.ANSWER_CHANGED
    if verdict.ticks and not (question and _adds_up(verdict, question)):
        return Refusal.RUBRIC_CHANGED
    if not 0 <= verdict.score <= answer.cell.row.points:
        return Refusal.OUT_OF_RANGE
    if verdict.revision != answer.revision and not is_saved(verdict, answer):
        return Refusal.NEWER_MARK
    return None


def _adds_up(verdict: Verdict, question: Question) -> bool:
    if verdict.ticks.keys() != {line.id for line in question.lines}:
        return False
    return ticked_score(question, verdict.ticks, verdict.adjustment) == round(verdict.score, 6)


def is_saved(verdict: Verdict, answer: Answer) -> bool:
    """As when a sheet is imported twice, or a page never heard that its save arrived."""
    ticks = answer.cell.note.ticks if answer.cell.note else {}
    return (
        answer.cell.is_by_hand
        and (answer.score, _tidy(answer.comment)) == (verdict.score, _tidy(verdict.comment))
        and verdict.ticks in ({}, ticks)
    )


def _note(verdict: Verdict, answer: Answer, marker: str) -> Note:
    earlier = answer.earlier
    if answer.revision:
        earlier.append(Earlier(answer.score, answer.comment, answer.marker, answer.marked_at))
    return Note(
        round(verdict.score, 6),
        _tidy(verdict.comment),
        printable(marker),
        datetime.now(UTC),
        answer.cell.answer[:DIGEST_LENGTH],
        verdict.ticks,
        verdict.adjustment,
        earlier=earlier,
    )


def _tidy(comment: str) -> str:
    return printable(comment.replace("\r\n", "\n")).strip()
