"""What was found: matches, each of one task or question, and the groups of students they link."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

REFERENCE = ""
"""Stands among students' ids for the reference solution or the model answer."""


class Exhibit(NamedTuple):
    """One side of a match."""

    student: str
    text: str
    shared: Sequence[tuple[int, int]] = ()
    """In a written answer, where each passage that matches starts and ends."""


class Match(NamedTuple):
    name: str
    is_code: bool
    exhibits: list[Exhibit]
    """Two or more. The others match the first."""

    @property
    def is_with_reference(self) -> bool:
        return self.exhibits[0].student == REFERENCE

    @property
    def students(self) -> list[str]:
        return [exhibit.student for exhibit in self.exhibits if exhibit.student != REFERENCE]


class Group(NamedTuple):
    """Students whom matches link, directly or through others. Or all who match the reference."""

    students: list[str]
    matches: list[Match]

    @property
    def is_with_reference(self) -> bool:
        return self.matches[0].is_with_reference


def grouped(matches: list[Match]) -> list[Group]:
    """The reference's group comes first, and then those with the most matches."""
    among_students = [match for match in matches if not match.is_with_reference]
    unvisited = defaultdict(list)
    for number, match in enumerate(among_students):
        for student in match.students:
            unvisited[student].append(number)
    groups = []
    while unvisited:
        pending, numbers = [next(iter(unvisited))], set[int]()
        while pending:
            for number in set(unvisited.pop(pending.pop(), ())) - numbers:
                numbers.add(number)
                pending += among_students[number].students
        groups.append(_group([among_students[number] for number in sorted(numbers)]))
    groups.sort(key=lambda group: (-len(group.matches), group.students))
    with_reference = [match for match in matches if match.is_with_reference]
    return [_group(with_reference), *groups] if with_reference else groups


def _group(matches: list[Match]) -> Group:
    return Group(sorted({student for match in matches for student in match.students}), matches)
