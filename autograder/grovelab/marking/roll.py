"""An assignment's answers, kept in memory between a server's requests.

Working out every mark of a large class takes too long to repeat for each answer. So only the
students whose rows in the gradebook have changed are read again, and everyone now and then.
"""

import time
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from nbgrader.api import BaseCell, Comment, Grade, Gradebook
from sqlalchemy import Select, inspect, select

from grovelab.classroom.by_hand import cell_ids, follow_rubrics
from grovelab.classroom.marks import Mark
from grovelab.classroom.notes import NOTES
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.classroom.work import Work, read_work
from grovelab.course.rubrics import Question, read_questions
from grovelab.errors import GrovelabError
from grovelab.marking.answers import Answer, answers_in
from grovelab.marking.likeness import alike_together

# How long it may take to notice what changes no row, such as newly collected work.
_SECONDS_BETWEEN_RELOADS = 60
_GIST_CHARACTERS = 4000


class Gist(NamedTuple):
    text: str
    """The start of the answer, on one line."""
    stands_alone: bool
    """Whether nothing else in the submission is needed to mark it."""


class Roll:
    def __init__(self, room: Classroom, gradebook: Gradebook, assignment: str) -> None:
        self.room, self.gradebook, self.assignment = room, gradebook, assignment
        self.questions: dict[str, Question] = {}
        self.marks: dict[str, Mark] = {}
        """Of everyone who handed something in, by student."""
        self.answers: dict[str, dict[str, Answer]] = defaultdict(dict)
        """By question, then by `Answer.id`."""
        self._rows: dict[str, set[Any]] = {}
        self._loaded_at, self._master_at = 0.0, 0
        self._gists: dict[tuple[str, str, str], Gist] = {}
        self._orders: dict[str, list[str]] = {}

    def reload(self) -> None:
        master_at = self._master_changed_at()
        questions = read_questions(self.room.course, self.assignment)
        self.questions = {question.name: question for question in questions if question.points}
        rows = self._read_rows()  # first, so that what changes meanwhile is noticed later
        marks = follow_rubrics(self.room, self.gradebook, self.assignment)
        self.marks, self.answers = {}, defaultdict(dict)
        self._take(marks)
        self._rows, self._loaded_at, self._master_at = rows, time.monotonic(), master_at

    def reload_if_old(self) -> None:
        is_old = time.monotonic() - self._loaded_at > _SECONDS_BETWEEN_RELOADS
        if is_old or self._master_changed_at() != self._master_at:
            self.reload()

    def catch_up(self) -> None:
        """With what anyone has saved. It only reads, so it may run in a `turn_to_write`."""
        rows = self._read_rows()
        changed = {id for id in rows.keys() | self._rows if rows.get(id) != self._rows.get(id)}
        if changed:
            known = {m.notebook_id: m.student for m in self.marks.values()}
            only = [known[id] for id in changed] if changed <= known.keys() else []
            for answers in self.answers.values():
                for id in changed:
                    answers.pop(id, None)
            self._take(read_marks(self.room, self.gradebook, self.assignment, only))
        self._rows = rows

    def gist(self, answer: Answer) -> Gist:
        if _key(answer) not in self._gists:
            with suppress(GrovelabError):  # which is shown when the answer is opened
                work = read_work(self.room, self.assignment, answer.student)
                for answers in self.answers.values():
                    if same_work := answers.get(answer.id):
                        self._gists[_key(same_work)] = _gist(same_work, work)
        return self._gists.get(_key(answer), Gist("", False))

    def order(self, question: str) -> list[str]:
        """The ids of its answers, like ones together. It says nothing of who wrote them."""
        answers = self.answers[question]
        if set(self._orders.setdefault(question, [])) != answers.keys():
            ids = sorted(answers)
            places = alike_together([self.gist(answers[id]).text for id in ids])
            self._orders[question] = [ids[place] for place in places]
        return self._orders[question]

    def _take(self, marks: list[Mark]) -> None:
        self.marks |= {mark.student: mark for mark in marks if mark.submitted}
        graded = [mark for mark in marks if not mark.absence]
        for answer in answers_in(graded):
            self.answers[answer.question][answer.id] = answer

    def _master_changed_at(self) -> int:
        return self.room.course.master(self.assignment).stat().st_mtime_ns

    def _read_rows(self) -> dict[str, set[Any]]:
        """By submitted notebook, all that saving a mark or changing an answer can alter."""
        db, names = self.gradebook.db.connection(), [q.cell for q in self.questions.values()]
        cells = db.scalars(cell_ids(self.assignment).where(BaseCell.name.in_(names))).all()
        scores = Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade
        queries: list[Select[*tuple[Any, ...]]] = [
            select(Grade.notebook_id, Grade.id, *scores).where(Grade.cell_id.in_(cells)),
            select(Comment.notebook_id, Comment.id, Comment.manual_comment).where(
                Comment.cell_id.in_(cells), Comment.manual_comment.is_not(None)
            ),
        ]
        if inspect(db).has_table(NOTES.name):
            graded = select(Grade.notebook_id).where(Grade.cell_id.in_(cells))
            queries.append(select(NOTES).where(NOTES.c.submitted_notebook_id.in_(graded)))
        rows = defaultdict(set)
        for query in queries:
            for row in db.execute(query).all():
                rows[row[0]].add(tuple(row))
        return rows


def _gist(answer: Answer, work: Work) -> Gist:
    parts = work.elsewhere() if answer.is_misplaced else work.answer(answer.question)
    text = " ".join(part.text[:_GIST_CHARACTERS] for part in parts)[:_GIST_CHARACTERS]
    return Gist(" ".join(text.split()), answer.stands_alone(work))


def _key(answer: Answer) -> tuple[str, str, str]:
    return answer.id, answer.question, answer.digest
