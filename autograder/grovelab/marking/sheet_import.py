"""`grovelab mark --import`: saves a sheet's marks, and says why a row was not saved."""

import getpass
from collections import defaultdict
from pathlib import Path

from grovelab.classroom.marks import Wait
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.errors import GrovelabError
from grovelab.lms.outcome import Outcome
from grovelab.marking.answers import Answer, answers_in
from grovelab.marking.saving import Refusal, Verdict, save_marks
from grovelab.marking.sheet_ids import RowId
from grovelab.marking.sheet_reading import Entry, read_sheet
from grovelab.text import one_line


def import_sheet(
    room: Classroom, assignment: str, path: Path, encoding: str = "utf-8", marker: str | None = None
) -> Outcome:
    """`marker` gave the marks whose rows name nobody."""
    entries = read_sheet(path, encoding)
    _require_assignment(entries, assignment, path)
    marker = marker or f"{path.name}, imported by {getpass.getuser()}"
    refused = _disagreements(entries) | {entry.row: entry.fault for entry in entries if entry.fault}
    by_marker: dict[str, list[tuple[int, Answer, Verdict]]] = defaultdict(list)
    with room.gradebook() as gradebook:
        everyone = answers_in(read_marks(room, gradebook, assignment))
        answers = {RowId.of(assignment, answer).answer: answer for answer in everyone}
        for entry in entries:
            if entry.id is None or entry.score is None or entry.row in refused:
                continue
            _, key, digest, revision, points = entry.id
            if not (answer := answers.get(key)):
                refused[entry.row] = Refusal.NO_SUCH_ANSWER.value
            elif points != (now := f"{answer.cell.row.points:g}"):
                refused[entry.row] = f"It is out of {points}, but the question is now worth {now}."
            else:
                comment = entry.comment or standing_comment(answer)
                verdict = Verdict(
                    answer.student, answer.question, digest, revision, entry.score, comment
                )
                by_marker[entry.marker or marker].append((entry.row, answer, verdict))
        is_new = {}
        for name, rows in by_marker.items():
            refusals = save_marks(room, gradebook, assignment, [v for _, _, v in rows], name)
            for (row, answer, verdict), refusal in zip(rows, refusals, strict=True):
                if refusal:
                    refused[row] = _explained(refusal, answer, verdict)
                else:
                    is_new[answer.student, answer.question] = verdict.revision == answer.revision
    saved = sum(is_new.values())
    empty = sum(bool(e.id) and e.score is None and e.row not in refused for e in entries)
    outcome = Outcome(
        f"Marks saved: {saved}. Already there: {len(is_new) - saved}. Rows left empty: {empty}."
    )
    outcome.add_problem("NOT SAVED", *(f"Row {row}: {refused[row]}" for row in sorted(refused)))
    return outcome


def standing_comment(answer: Answer) -> str:
    """What an empty cell leaves. A comment on an earlier answer is not one on this."""
    return "" if answer.cell.waits is Wait.ANSWER_CHANGED else answer.comment


def _require_assignment(entries: list[Entry], assignment: str, path: Path) -> None:
    named = {entry.id.assignment for entry in entries if entry.id}
    if named and assignment.lower() not in named:
        raise GrovelabError(one_line(f"{path.name} is for {min(named)}, not {assignment}.", 500))


def _disagreements(entries: list[Entry]) -> dict[int, str]:
    """The rows that give one answer different marks. Nothing says which is meant."""
    alike: dict[RowId, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.id and entry.score is not None:
            alike[entry.id].append(entry)
    refused = {}
    for group in alike.values():
        marks = {(entry.score, entry.comment): entry.row for entry in group}
        for entry in group if len(marks) > 1 else ():
            other = next(row for mark, row in marks.items() if mark != (entry.score, entry.comment))
            refused[entry.row] = f"Row {other} gives the same answer another score or comment."
    return refused


def _explained(refusal: Refusal, answer: Answer, verdict: Verdict) -> str:
    if refusal is Refusal.OUT_OF_RANGE:
        return f"Its score, {verdict.score:g}, is not between 0 and {answer.cell.row.points:g}."
    if refusal is Refusal.ANSWER_CHANGED:
        return "The answer has changed since the sheet was made. The next export has the new one."
    if refusal is Refusal.NEWER_MARK and answer.revision != verdict.revision:
        who = one_line(answer.marker) or "someone in the formgrader"
        gave = "a comment" if answer.score is None else f"{answer.score:g}"
        if answer.score == verdict.score:
            gave += " with another comment"
        return (
            f"It gives {verdict.score:g}, but since the sheet was made {who} gave {gave}, which "
            f"stands. That is {one_line(answer.student)}'s answer to {answer.question}."
        )
    return str(refusal.value)
