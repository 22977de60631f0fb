"""Answers, marks and questions as the marking page is sent them. Nothing here names a student."""

import base64
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader
from msgspec.structs import replace

from grovelab import limits
from grovelab.classroom.marks import Wait
from grovelab.classroom.work import read_work
from grovelab.course.rubrics import Question
from grovelab.errors import GrovelabError
from grovelab.marking.answers import Answer
from grovelab.marking.dealing import Seen
from grovelab.marking.enclosures import enclosed_with, enclosures, unnamed
from grovelab.marking.roll import Roll
from grovelab.pages import templating
from grovelab.pages.prose import lesson_prose

Json = dict[str, Any]

_PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_PICTURE_BYTES = 8 * limits.MB  # on one card; the rest are links
_OFFERED_COMMENTS = 300
# Grading puts this above code that it found in another file, whose name may be the student's.
_ORIGIN = re.compile(r"\A# From .*\.\w+.*\n")


class _File(NamedTuple):
    number: int
    label: str
    picture: str
    """As a data URL, if it is one."""


@cache
def templates() -> Environment:
    shared = templating.environment()
    assert shared.loader
    own = PackageLoader("grovelab.marking", "page")
    return shared.overlay(loader=ChoiceLoader([own, shared.loader]))


def question_card(roll: Roll, question: Question) -> Json:
    stored = {answer.cell.row.points for answer in roll.answers[question.name].values()}
    fault = ""
    if stored - {question.points}:
        fault = (
            f"The lesson gives this question {question.points:g} points, and the gradebook "
            f"{max(stored):g}. Run `nbgrader generate_assignment {roll.assignment} --force`."
        )
    return {
        "name": question.name,
        "points": question.points,
        "prompt": lesson_prose(question.prompt),
        "model": lesson_prose(question.model_answer),
        "notes": lesson_prose(question.notes),
        "lines": [
            {"id": n.id, "worth": n.worth, "html": lesson_prose(n.text)} for n in question.lines
        ],
        "fault": fault,
    }


def answer_card(roll: Roll, answer: Answer, twins: list[Answer]) -> Json:
    try:
        html, fault = _drawn(roll, answer), ""
    except GrovelabError as error:
        html, fault = "", str(error)
    return {
        "seen": Seen.of(answer),
        "twins": [Seen.of(twin) for twin in twins],
        "html": html,
        "fault": fault,
        "waits": bool(answer.cell.waits),
        "reason": answer.reason,
        "mark": _given(roll, answer),
        "markOfTwin": _mark_of_a_twin(roll, answer),
        "earlier": answer.earlier,
        "extraCredit": answer.cell.row.extra_credit or 0,
    }


def whole_submission(roll: Roll, answer: Answer) -> str:
    work = read_work(roll.room, roll.assignment, answer.student)
    files = _files(enclosures(roll.room, roll.assignment, answer.mark), "")
    own = [replace(p, source=_ORIGIN.sub("", p.text)) if p.is_code else p for p in work.own()]
    return _render(roll, answer, parts=[], elsewhere=own, files=files, is_whole=True)


def row(roll: Roll, answer: Answer) -> Json:
    """For the list of all answers."""
    text, waits = roll.gist(answer).text, bool(answer.cell.waits)
    return {"id": answer.id, "text": text, "waits": waits, "mark": _given(roll, answer)}


def offered_comments(answers: Iterable[Answer]) -> list[Json]:
    """Each paragraph of the comments so far, commonest first, with the ticks that went with it."""
    uses: Counter[str] = Counter()
    ticks = defaultdict(set)
    for answer in answers:
        for paragraph in filter(None, map(str.strip, re.split(r"\n\s*\n", answer.comment))):
            uses[paragraph] += 1
            ticks[paragraph].add(" ".join(sorted(_ticked(answer))))
    return [
        {"text": text, "uses": count, "ticks": ticks[text]}
        for text, count in uses.most_common(_OFFERED_COMMENTS)
    ]


def _given(roll: Roll, answer: Answer) -> Json | None:
    if not answer.revision:
        return None
    note = answer.cell.note
    return {
        "score": answer.score,
        "comment": answer.comment,
        "ticks": _ticked(answer),
        "adjustment": _adjustment(answer, roll.questions[answer.question]),
        "marker": answer.marker,
        "at": answer.marked_at,
        "isCommentEdited": bool(note and note.comment != answer.comment),
    }


def _adjustment(answer: Answer, question: Question) -> float:
    """What the ticks leave of the score. With it, a page can follow a change in their worth."""
    if answer.cell.note and answer.cell.waits is Wait.RUBRIC_CHANGED:
        return answer.cell.note.adjustment  # the score includes lines that are gone
    ticked = sum(line.worth for line in question.lines if line.id in _ticked(answer))
    return round((answer.score or 0.0) - ticked, 6)


def _ticked(answer: Answer) -> list[str]:
    note = answer.cell.note
    return [id for id, is_ticked in note.ticks.items() if is_ticked] if note else []


def _mark_of_a_twin(roll: Roll, answer: Answer) -> Json | None:
    if answer.cell.waits and roll.gist(answer).stands_alone:
        for other in roll.answers[answer.question].values():
            is_marked_twin = other.digest == answer.digest and other.cell.is_by_hand
            if is_marked_twin and roll.gist(other).stands_alone:
                return _given(roll, other)
    return None


def _drawn(roll: Roll, answer: Answer) -> str:
    work = read_work(roll.room, roll.assignment, answer.student)
    paths = enclosed_with(roll.room, roll.assignment, answer, work)
    files = _files(paths, work.text(answer.question))
    parts, elsewhere = work.answer(answer.question), answer.elsewhere(work)
    return _render(roll, answer, parts=parts, elsewhere=elsewhere, files=files, is_whole=False)


def _files(paths: dict[int, Path], text: str) -> list[_File]:
    """A file goes by its own name only if the answer's `text` gives that anyway."""
    files, room = [], _PICTURE_BYTES
    for number, path in paths.items():
        picture, kind = "", _PICTURES.get(path.suffix.lower())
        if kind and (size := path.stat().st_size) <= room:
            room -= size
            picture = f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
        label = path.name if path.name in text else unnamed(path, number)
        files.append(_File(number, label, picture))
    return files


def _render(roll: Roll, answer: Answer, **values: object) -> str:
    template = templates().get_template("answer.html")
    return template.render(values, assignment=roll.assignment, id=answer.id)
