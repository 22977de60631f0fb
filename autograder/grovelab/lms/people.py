"""Decides which gradebook student each of the LMS's people is."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from grovelab.classroom.marks import Mark
from grovelab.lms.names import safe_id, squashed, words
from grovelab.text import one_line


class Lms(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"


@dataclass(frozen=True)
class Person:
    """Someone as a download or a grade file knows them."""

    lms: Lms
    key: str
    """Canvas's user id, which lasts, or Moodle's participant id, which is for one assignment."""
    name: str = ""
    """Empty under blind marking."""
    logins: tuple[str, ...] = ()
    """User names, student numbers and e-mail addresses."""

    def __str__(self) -> str:
        kind = "Canvas id" if self.lms is Lms.CANVAS else "participant"
        return one_line(f"{self.name or 'Anonymous'} ({kind} {self.key})")

    @property
    def email(self) -> str | None:
        return next((login for login in self.logins if "@" in login), None)

    @property
    def user_id(self) -> str | None:
        """For nbgrader's `lms_user_id`."""
        return self.key if self.lms is Lms.CANVAS and self.key.isdecimal() else None

    @property
    def is_anonymous_in_canvas(self) -> bool:
        return self.key.startswith("anon_")

    def may_be_called(self, name: str) -> bool:
        """False only for a wholly different name. Excel writes ? for letters that it loses."""
        one, other = squashed(self.name), squashed(name)
        shared = set(words(self.name)) & set(words(name))
        return bool(shared) or one in other or other in one or "?" in self.name + name


@dataclass
class Matches:
    students: dict[str, str] = field(default_factory=dict)
    """The gradebook's id, by the LMS's key."""
    by_name: set[str] = field(default_factory=set)
    """The keys for which the name was the only evidence."""


def match(people: list[Person], students: list[Mark], known: dict[str, str]) -> Matches:
    """Starts from what is `known`, then goes from the strongest evidence to the weakest."""
    found, taken = Matches(dict(known)), set(known.values())

    def pair(candidates: Iterable[tuple[Person, Mark]]) -> set[str]:
        paired = set()
        for person, student in candidates:
            if person.key not in found.students and student.student not in taken:
                found.students[person.key] = student.student
                taken.add(student.student)
                paired.add(person.key)
        return paired

    # Some courses keep other numbers in lms_user_id, so under another name a login outranks it.
    linked = list(_sharing(people, lambda p: [p.user_id], students, lambda s: [s.lms_user_id]))
    pair((p, s) for p, s in linked if p.may_be_called(full_name(s)))
    pair(_sharing(people, _logins, students, lambda s: [_login(s.student)]))
    pair(_sharing(people, _logins, students, lambda s: [_login(s.email or "")]))
    pair(linked)
    # `nbgrader zip_collect` is often set up to call students by their Canvas id.
    numbered = _sharing(people, lambda p: [p.user_id], students, lambda s: [s.student])
    pair((p, s) for p, s in numbered if not _differ(p, s) and p.may_be_called(full_name(s)))
    named = _sharing(people, lambda p: [squashed(p.name)], students, _names)
    found.by_name = pair((p, s) for p, s in named if not _differ(p, s))
    return found


def new_id(person: Person, has_namesake: bool, used: set[str]) -> str:
    """An id that is not among the case-folded `used` ones, to which it is added."""
    name = safe_id(person.name.lower()) or ("anonymous" if person.key.isdecimal() else "")
    numbered = "-".join(filter(None, [name, safe_id(person.key)]))
    choices = [safe_id(login.partition("@")[0]) for login in person.logins[:1]]
    if person.lms is Lms.MOODLE and squashed(person.name) and not has_namesake:
        choices.append(name)
    while numbered.casefold() in used:
        numbered += "x"
    chosen = next((id for id in choices if id and id.casefold() not in used), numbered)
    used.add(chosen.casefold())
    return chosen


def full_name(student: Mark) -> str:
    return " ".join(filter(None, [student.first_name, student.last_name]))


def _sharing(
    people: list[Person],
    of_person: Callable[[Person], Iterable[str | None]],
    students: list[Mark],
    of_student: Callable[[Mark], Iterable[str | None]],
) -> Iterator[tuple[Person, Mark]]:
    """The pairs that share a value which nobody else has, on either side."""
    holders: dict[str | None, tuple[list[Person], list[Mark]]] = defaultdict(lambda: ([], []))
    for person in people:
        for value in dict.fromkeys(of_person(person)):
            holders[value][0].append(person)
    for student in students:
        for value in dict.fromkeys(of_student(student)):
            holders[value][1].append(student)
    for value, (theirs, ours) in holders.items():
        if value and len(theirs) == len(ours) == 1:
            yield theirs[0], ours[0]


def _login(text: str) -> str:
    """Excel strips a student number of its leading zeros."""
    return text.lstrip("0") if text.isdecimal() else text.casefold()


def _logins(person: Person) -> list[str]:
    return [_login(login) for login in person.logins]


def _names(student: Mark) -> list[str]:
    first, last = squashed(student.first_name or ""), squashed(student.last_name or "")
    return [first + last, last + first]


def _differ(person: Person, student: Mark) -> bool:
    """Whether an address or a user id shows them to be two people."""
    if person.email and student.email and _login(student.email) not in _logins(person):
        return True
    theirs, ours = person.user_id, student.lms_user_id or ""
    return theirs is not None and ours.isdecimal() and _login(ours) not in _logins(person)
