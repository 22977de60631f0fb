"""What the marking page can ask of its server, for one assignment."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from grovelab.classroom.marks import Absence
from grovelab.classroom.room import Classroom
from grovelab.classroom.submitted import digest
from grovelab.course.cells import CHECK_PREFIX
from grovelab.marking import cards, dealing
from grovelab.marking.answers import Answer
from grovelab.marking.cards import Json
from grovelab.marking.dealing import Hand, Seen
from grovelab.marking.enclosures import enclosures
from grovelab.marking.roll import Roll
from grovelab.marking.saving import Verdict, is_saved, save_marks


class Asker(Struct):
    page: str
    """A random id for one open page."""
    marker: str


class _Nothing(Struct):
    pass


class _Question(Struct):
    question: str


class _Answer(_Question):
    id: str


class _Save(_Question):
    answers: list[Seen]
    score: float
    comment: str = ""
    ticks: dict[str, bool] = field(default_factory=dict)
    adjustment: float = 0.0


class Desk:
    """Use it from one thread."""

    def __init__(self, room: Classroom, assignment: str) -> None:
        self._roll = Roll(room, room.gradebook(), assignment)
        self._actions: dict[str, tuple[type, Callable[[Any, Asker], object]]] = {
            "open": (_Nothing, self._open),
            "deal": (Hand, self._deal),
            "save": (_Save, self._save),
            "look": (_Answer, self._look),
            "whole": (_Answer, self._whole),
            "list": (_Question, self._list),
            "names": (_Nothing, self._names),
            "leave": (_Nothing, self._leave),
        }

    def reply(self, action: str, body: bytes, asker: Asker) -> bytes:
        kind, act = self._actions[action]
        request: object = msgspec.json.decode(body, type=kind)
        try:
            if action == "open":
                self._roll.reload()
            self._roll.reload_if_old()
            return msgspec.json.encode(act(request, asker), enc_hook=str.__str__)
        finally:
            self._put_down()

    def enclosure(self, id: str, number: int) -> Path | None:
        roll = self._roll
        marks = [mark for mark in roll.marks.values() if mark.notebook_id == id]
        return enclosures(roll.room, roll.assignment, marks[0]).get(number) if marks else None

    def _put_down(self) -> None:
        """So that no lock is held, and a gradebook restored from a backup is the one used next."""
        self._roll.gradebook.db.close()
        self._roll.gradebook.engine.pool.dispose()

    def _open(self, _: _Nothing, asker: Asker) -> Json:
        roll = self._roll
        return {
            "course": roll.gradebook.find_assignment(roll.assignment).id,
            "questions": [cards.question_card(roll, q) for q in roll.questions.values()],
            **self._standing(),
        }

    def _deal(self, hand: Hand, asker: Asker) -> Json:
        roll = self._roll
        if hand.question not in roll.questions:  # the page will see that `edition` has changed
            return {"cards": [], "changed": [], "withOthers": {}, "comments": []} | self._standing()
        groups, changed, with_others = dealing.deal(roll, hand, asker.page, asker.marker)
        return {
            "cards": [cards.answer_card(roll, first, twins) for first, *twins in groups],
            "changed": changed,
            "withOthers": with_others,
            "comments": cards.offered_comments(roll.answers[hand.question].values()),
            **self._standing(),
        }

    def _save(self, save: _Save, asker: Asker) -> Json:
        roll = self._roll
        students = {mark.notebook_id: mark.student for mark in roll.marks.values()}
        given = save.score, save.comment, save.ticks, save.adjustment
        verdicts = {
            s.id: Verdict(students.get(s.id, ""), save.question, s.digest, s.revision, *given)
            for s in save.answers
        }
        refusals = save_marks(
            roll.room, roll.gradebook, roll.assignment, list(verdicts.values()), asker.marker
        )
        roll.catch_up()
        refused, revisions = {}, {}
        for (id, verdict), refusal in zip(verdicts.items(), refusals, strict=True):
            answer = roll.answers[save.question].get(id)
            if refusal:
                refused[id] = refusal.value
            elif answer and is_saved(verdict, answer):  # and nobody has replaced it already
                revisions[id] = answer.revision
        return {"refused": refused, "revisions": revisions}

    def _look(self, wanted: _Answer, asker: Asker) -> Json | None:
        """None if it is gone, which a page must tell from a failure that may pass."""
        roll, answer = self._roll, self._find(wanted)
        twins = dealing.twins(roll, wanted.question)
        return cards.answer_card(roll, answer, twins(answer)) if answer else None

    def _whole(self, wanted: _Answer, asker: Asker) -> str | None:
        answer = self._find(wanted)
        return cards.whole_submission(self._roll, answer) if answer else None

    def _list(self, wanted: _Question, asker: Asker) -> list[Json]:
        roll = self._roll
        roll.catch_up()
        answers = roll.answers[wanted.question]
        return [cards.row(roll, answers[id]) for id in roll.order(wanted.question)]

    def _names(self, _: _Nothing, asker: Asker) -> dict[str, str]:
        """The only reply that names students."""
        names = {}
        for mark in self._roll.marks.values():
            name = " ".join(filter(None, (mark.first_name, mark.last_name)))
            if mark.notebook_id:
                names[mark.notebook_id] = f"{name} ({mark.student})" if name else mark.student
        return names

    def _leave(self, _: _Nothing, asker: Asker) -> None:
        dealing.leave(self._roll, asker.page)

    def _find(self, wanted: _Answer) -> Answer | None:
        self._roll.catch_up()
        is_asked = wanted.question in self._roll.questions
        return self._roll.answers[wanted.question].get(wanted.id) if is_asked else None

    def _standing(self) -> Json:
        roll, progress = self._roll, {}
        points = set()
        for name in roll.questions:
            cells = [answer.cell for answer in roll.answers[name].values()]
            points |= {(name, cell.row.points) for cell in cells}
            progress[name] = {"waiting": sum(bool(c.waits) for c in cells), "total": len(cells)}
        edition = digest(ascii((roll.questions, sorted(points))).encode())
        return {"progress": progress, "edition": edition, "leftOut": self._left_out()}

    def _left_out(self) -> list[str]:
        """What still stands between the class and final marks, and cannot be done on this page."""
        roll = self._roll
        absences = Counter(mark.absence for mark in roll.marks.values() if mark.absence)
        unreadable = absences.pop(Absence.UNREADABLE, 0)
        tasks = sum(
            cell.row.name.startswith(CHECK_PREFIX)
            for mark in roll.marks.values()
            if not mark.absence
            for cell in mark.waiting
        )
        counts = {
            f"Submissions that need `grovelab grade {roll.assignment}` first": absences.total(),
            f"Unreadable submissions, which `grovelab report {roll.assignment}` names": unreadable,
            "Manual marks on tasks that were sent back, to give again in the formgrader": tasks,
        }
        return [f"{what}: {count}." for what, count in counts.items() if count]
