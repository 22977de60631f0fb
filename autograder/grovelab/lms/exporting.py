"""`grovelab export`: fills an assignment's marks into the LMS's own grade file, and picks who is
due their feedback."""

from dataclasses import dataclass
from pathlib import Path

from grovelab.classroom.clock import local_time
from grovelab.classroom.marks import Absence, Mark
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.classroom.team import use_umask_for
from grovelab.errors import GrovelabError
from grovelab.lms.columns import Column, find_column, number
from grovelab.lms.gradefile import GradeFile, read_grade_file
from grovelab.lms.outcome import Outcome
from grovelab.lms.people import Lms, Person, full_name, match
from grovelab.lms.register import Imported, Register
from grovelab.lms.returning import zip_feedback
from grovelab.lms.table import Row
from grovelab.text import one_line


def export_marks(
    room: Classroom,
    assignment: str,
    source: Path,
    target: Path,
    *,
    column: str | None = None,
    partial: bool = False,
    scale: bool = False,
    feedback: bool = True,
    encoding: str = "utf-8",
) -> Outcome:
    if target.exists() and target.samefile(source):
        raise GrovelabError("The output would overwrite the grade file. Give -o another name.")
    sheet = read_grade_file(source, encoding)
    with room.gradebook() as gradebook:
        marks = read_marks(room, gradebook, assignment)
        our_maximum = float(gradebook.find_assignment(assignment).max_score)
    chosen = find_column(sheet, assignment, column, our_maximum)
    scaling = f"{assignment} is out of {our_maximum:g}, and {sheet.lms}'s of {chosen.maximum:g}."
    is_scaled = abs(chosen.maximum - our_maximum) >= 0.005
    if is_scaled and not (scale and our_maximum):
        raise GrovelabError(f'Column "{chosen.title}": {scaling} Give --scale to scale the marks.')

    summary = Outcome()
    register = Register(room, assignment, sheet.lms)
    pairs = _pair(sheet, marks, register, summary)
    factor = chosen.maximum / our_maximum if is_scaled else 1.0
    filler = _Filler(sheet, chosen, factor, partial, summary)
    numbers = [
        (row, text)
        for person, row in sheet.people
        if (text := filler.text_for(person, row, pairs.get(person.key)))
    ]
    use_umask_for(target)  # which may be outside the course
    try:
        target.write_bytes(sheet.table.filled(chosen.index, numbers).encode(encoding))
    except OSError as error:
        raise GrovelabError(f"{target} cannot be written: {error.strerror}.") from None
    summary.add("Rows that are nobody's, left as they were", *sheet.other_rows)
    summary.headline = (
        f"Wrote {one_line(str(target), 500)}: marks for {len(numbers)} of {len(sheet.people)} "
        f'students in {sheet.lms}\'s column "{chosen.title}".'
    )
    if is_scaled:
        summary.headline += f"\nThey are scaled: {scaling}"
    if feedback and register.entries:
        due = [(p, pairs.get(p.key)) for p, row in sheet.people if not filler.is_closed(row)]
        due += _anonymous(sheet.lms, register, marks)
        ready = {person: mark for person, mark in due if mark and _is_ready(mark, partial)}
        archive = target.with_name(f"{target.stem}-feedback.zip")
        zip_feedback(room, assignment, register, ready, archive, summary)
    return summary


def _is_ready(mark: Mark, partial: bool) -> bool:
    """Feedback goes out with the mark, or to say why the work could not be read."""
    if mark.absence:
        return mark.absence is Absence.UNREADABLE
    return partial or not mark.waiting


def _anonymous(lms: Lms, register: Register, marks: list[Mark]) -> list[tuple[Person, Mark | None]]:
    """Canvas's grade file has no row for them, but it takes their feedback."""
    by_id = {mark.student: mark for mark in marks}
    people = {Person(lms, key): by_id.get(student) for key, student in register.students.items()}
    return [(person, mark) for person, mark in people.items() if person.is_anonymous_in_canvas]


def _pair(
    sheet: GradeFile, marks: list[Mark], register: Register, summary: Outcome
) -> dict[str, Mark]:
    """The submissions, by the key of their row."""
    people = {person.key: person for person, _ in sheet.people}
    if sheet.lms is Lms.MOODLE and register.entries and people.keys().isdisjoint(register.entries):
        raise GrovelabError(
            "None of the participants who were imported is in this worksheet. "
            "Moodle makes one for each assignment: is this another's?"
        )
    matches = match(list(people.values()), marks, register.students)
    submitted = {mark.student: mark for mark in marks if mark.submitted}
    if not submitted:
        raise GrovelabError("Nothing is handed in yet. Import or collect the work, then grade it.")
    pairs, emails = {}, {mark.student: mark.email for mark in marks}
    for key, person in people.items():
        imported = register.entries.get(key)
        # A group's folder carries the group's id, which may be some participant's too.
        if imported and sheet.lms is Lms.MOODLE and not _is_same(sheet, person, imported, emails):
            summary.add("Imported under another name", f"{person}: {one_line(imported.name)}")
            continue
        if mark := submitted.pop(matches.students.get(key, ""), None):
            pairs[key] = mark
            if key in matches.by_name:
                summary.add("Matched by name alone", f"{person}: {one_line(mark.student)}")
    summary.add_problem(
        "HANDED IN, BUT MATCHED TO NO ROW",
        *(one_line(f"{id}: {full_name(mark) or 'no name'}") for id, mark in submitted.items()),
    )
    return pairs


def _is_same(
    sheet: GradeFile, person: Person, imported: Imported, emails: dict[str, str | None]
) -> bool:
    return (
        sheet.is_anonymous(imported.name)
        or person.may_be_called(imported.name)
        or emails.get(imported.student) in person.logins
    )


@dataclass
class _Filler:
    sheet: GradeFile
    column: Column
    factor: float
    partial: bool
    summary: Outcome

    def __post_init__(self) -> None:
        self._changeable = self.sheet.column("Grade can be changed")

    def is_closed(self, row: Row) -> bool:
        return row[self.column.index].upper() in ("EX", "N/A") or row[self._changeable] == "No"

    def text_for(self, person: Person, row: Row, mark: Mark | None) -> str | None:
        """What to write in the row. None leaves it as it is, and the summary says why."""
        old, note, problem = row[self.column.index], self.summary.add, self.summary.add_problem
        who = f"{person}, still {one_line(old)}" if old else str(person)
        if mark is None:
            note("Matched to no submission", who)
        elif (score := mark.score_so_far) is None:
            problem("NO MARK", f"{who}: {one_line(mark.reason, 500)}")
        elif self.is_closed(row):
            note(f"Excused, hidden or locked in {self.sheet.lms}", who)
        elif mark.waiting and not self.partial:
            problem("HELD BACK: mark their answers with `grovelab mark`, or give --partial", who)
        else:
            return self._written(person, old, mark, score * self.factor)
        return None

    def _written(self, person: Person, old: str, mark: Mark, score: float) -> str:
        note = self.summary.add
        if self.sheet.lms is Lms.MOODLE and round(score, 2) > self.column.maximum:
            note("Cut to the maximum, since Moodle ignores more", f"{person}: {score:g}")
            score = self.column.maximum
        text = self.column.written(score)
        if old and number(old) != number(text):
            note("Changed", f"{person}: {one_line(old)} -> {text}")
        if mark.waiting:
            note("Partial: answers still to mark", str(person))
        if mark.penalty:
            note("Late penalty already taken off", f"{person}: {mark.penalty * self.factor:g}")
        if mark.held_back:
            when = local_time(mark.held_back)
            note(
                "Work handed in after the deadline and the feedback is not counted",
                f"{person}: {when}",
            )
        if mark.attention:
            note("Filled, but worth a look", f"{person}: {one_line(' '.join(mark.attention), 500)}")
        return text
