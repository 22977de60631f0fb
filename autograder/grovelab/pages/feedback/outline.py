"""The gist of a student's feedback as text, for where no HTML can go."""

from collections.abc import Iterator
from typing import NamedTuple

from grovelab.classroom.clock import duration, local_time
from grovelab.classroom.marks import Mark
from grovelab.classroom.work import Part
from grovelab.pages.feedback.contents import Feedback, Item, Question, Task
from grovelab.pages.prose import without_pictures
from grovelab.text import points, printable


class Passage(NamedTuple):
    markdown: str
    """Our own words, or the lesson's."""
    verbatim: str = ""
    """What follows them. Anything that may hold a student's or a marker's text goes here."""


def outline(feedback: Feedback) -> list[Passage]:
    return [
        Passage(markdown, printable(verbatim.replace("\r\n", "\n")))
        for markdown, verbatim in _passages(feedback)
    ]


def _passages(feedback: Feedback) -> Iterator[Passage]:
    mark = feedback.mark
    heading = f"# Feedback on {feedback.assignment}"
    who = " · ".join(filter(None, [feedback.name, mark.student]))
    yield Passage("\n\n".join([heading, *_verdict(mark)]), who)
    if feedback.notes:
        yield Passage("## About what you handed in", "\n".join(feedback.notes))
    for task in feedback.tasks:
        if task.has_more_to_say:
            yield from _on_task(task)
    for status, title in ("not_attempted", "Not attempted"), ("passed", "Passed every check"):
        if tasks := [t for t in feedback.tasks if t.status == status and not t.has_more_to_say]:
            yield Passage(f"## {title}\n\n" + "\n".join(f"- {_title(task)}" for task in tasks))
    for question in feedback.questions:
        yield from _on_question(question)
    if feedback.elsewhere:
        yield Passage("## What you wrote elsewhere", _text(feedback.elsewhere))


def _verdict(mark: Mark) -> Iterator[str]:
    if mark.score_so_far is None:
        yield "No mark yet; that is not a zero. Ask your instructor how to hand it in again."
        return
    state = "so far: some answers are still to be marked" if mark.waiting else "(final)"
    yield f"Your mark is {points(mark.score_so_far)} of {points(mark.max_score)} {state}."
    if mark.penalty:
        yield f"It was {duration(mark.seconds_late)} late. The penalty is {points(mark.penalty)}."
    if mark.held_back:
        yield f"Your later work, of {local_time(mark.held_back)}, came too late to be counted."


def _on_task(task: Task) -> Iterator[Passage]:
    by_hand = ", set by a marker" if task.cell.is_by_hand else ""
    yield Passage(f"## {_title(task)}{by_hand}", task.result.feedback if task.result else "")
    yield from _comment(task)


def _on_question(question: Question) -> Iterator[Passage]:
    yield Passage(f"## {_title(question)}\n\n{question.prompt}")
    if question.answer:
        yield Passage("Your answer:", _text(question.answer))
    else:
        yield Passage("No answer was found under this question.")
    yield from _comment(question)


def _text(cells: list[Part]) -> str:
    return without_pictures("\n\n".join(cell.text for cell in cells))[0]


def _comment(item: Item) -> Iterator[Passage]:
    if item.comment:
        yield Passage("Marker's comment:", item.comment)


def _title(item: Item) -> str:
    cell = item.cell
    given = "still to be marked, out" if cell.waits or cell.score is None else points(cell.score)
    return f"`{item.name}`: {given} of {points(cell.row.points)}"
