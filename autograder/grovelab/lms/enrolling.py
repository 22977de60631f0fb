"""Gives everyone in a download a place in the gradebook."""

import re
from collections import Counter
from dataclasses import replace

from nbgrader.api import Gradebook, Student

from grovelab.classroom.marks import Mark
from grovelab.errors import GrovelabError
from grovelab.lms.download import Download
from grovelab.lms.gradefile import GradeFile
from grovelab.lms.names import plain_name, safe_id, squashed
from grovelab.lms.outcome import Outcome
from grovelab.lms.people import Lms, Person, full_name, match, new_id
from grovelab.lms.register import Imported, Register
from grovelab.text import one_line

NOT_IMPORTED = "NOT IMPORTED"


def identify(download: Download, roster: GradeFile | None, summary: Outcome) -> dict[str, Person]:
    """Those who handed in, by key, with what the roster adds."""
    if roster is None:
        return {key: upload.person for key, upload in download.uploads.items()}
    if roster.lms is not download.lms:
        raise GrovelabError(f"The zip is from {download.lms}, but the roster from {roster.lms}.")
    listed = {person.key: (person, row) for person, row in roster.people}
    if listed.keys().isdisjoint(download.uploads):
        raise GrovelabError(
            "Nobody in the zip is in the roster. Are they for the same course and assignment? "
            "Anonymous Canvas submissions are imported without one."
        )
    people, status = {}, roster.column("Status")
    for key, upload in download.uploads.items():
        person = upload.person
        if key not in listed:
            people[key] = person
            summary.add("Imported, but not in the roster", str(person))
            continue
        full, row = listed[key]
        if download.lms is Lms.CANVAS:
            people[key] = full
        elif roster.is_anonymous(person.name):
            people[key] = replace(person, name="")
        elif full.may_be_called(person.name):
            people[key] = full if full.name else person
        else:  # a group's folder carries the group's id, which may be some participant's too
            summary.add_problem(NOT_IMPORTED, f"{person}: The roster has {full}. Is this a group?")
        if re.search(r"\blate\b|^Draft", row[status]):
            summary.add("Late or only a draft in Moodle", f"{full}: {one_line(row[status])}")
    absent = (str(person) for person, _ in roster.people if person.key not in download.uploads)
    summary.add("In the roster, but not in the zip", *absent)
    return people


def enrol(
    gradebook: Gradebook,
    students: list[Mark],
    register: Register,
    handed_in: dict[str, Person],
    roster: GradeFile | None,
    summary: Outcome,
) -> None:
    """Enters everyone who `handed_in` in the gradebook and the register."""
    everyone = ({p.key: p for p, _ in roster.people} if roster else {}) | handed_in
    matches = match(list(everyone.values()), students, register.students)
    by_id = {student.student: student for student in students}
    used = {id.casefold() for id in [*by_id, *register.students.values()]}
    rows = {row.id: row for row in gradebook.db.query(Student)}
    bearers = Counter(squashed(person.name) for person in everyone.values())
    names = {squashed(person.name) for person in handed_in.values()} - {""}
    in_gradebook = {squashed(full_name(student)) for student in students}
    for key, person in everyone.items():
        name = squashed(person.name)
        # Enter a namesake who handed nothing in too, or a later match by name would look certain.
        if key not in handed_in and name not in names:
            continue
        id = matches.students.get(key)
        if id and key in matches.by_name:
            if by_id[id].submitted:  # never replace someone's work on a name alone
                id = None
            elif roster is None or id != safe_id(person.name.lower()):
                summary.add("Matched by name alone", f"{person}: {one_line(id)}")
        if id is None:
            has_namesake = bool(name) and (bearers[name] > 1 or name in in_gradebook)
            id = new_id(person, has_namesake, used)
            if has_namesake and not person.logins:
                summary.add("Kept apart from another of the same name", f"{person}: {id}")
        if id not in rows:
            rows[id] = Student(id=id)
            gradebook.db.add(rows[id])
        _fill_blanks(rows[id], person)
        register.entries.setdefault(key, Imported(id, person.name))
    register.save()  # first, so that a run killed here finds the same ids again
    gradebook.db.commit()


def _fill_blanks(student: Student, person: Person) -> None:
    """Moodle does not say which part of a name is which, so all of it goes in the last name."""
    if not student.first_name and squashed(student.last_name or "") in ("", squashed(person.name)):
        last, first = person.name, ""
        if person.lms is Lms.CANVAS:
            last, _, first = person.name.partition(",")
        student.last_name, student.first_name = plain_name(last), plain_name(first)
    student.email = student.email or plain_name(person.email or "")
    student.lms_user_id = student.lms_user_id or person.user_id
