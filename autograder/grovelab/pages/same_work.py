"""The same work as the report shows it. A student adds little to it, in any size of group."""

from collections import defaultdict
from collections.abc import Iterator

from grovelab.samework.matches import Exhibit, Group, Match

MOST_NAMED = 10
SHOWN_CHARACTERS = 6000


def same_work_as(groups: list[Group]) -> dict[str, list[str]]:
    """By student, whose work theirs matches. Being linked through a third student is not enough."""
    sources: dict[str, set[str]] = defaultdict(set)
    for match in (match for group in groups for match in group.matches):
        students = match.students
        # Two more: the student may be among them, and one too many shows that the list was cut.
        named = [_reference(match)] if match.is_with_reference else students[: MOST_NAMED + 2]
        for student in students:
            sources[student].update(name for name in named if name != student)
    return {student: _cut(sorted(names)) for student, names in sources.items()}


def passages(exhibit: Exhibit) -> Iterator[tuple[str, bool]]:
    """Its text in pieces, each with whether it is shared."""
    text, done = exhibit.text[:SHOWN_CHARACTERS], 0
    for start, end in exhibit.shared:
        if start < len(text):
            yield text[done:start], False
            yield text[start:end], True
            done = end
    yield text[done:] + (" ... (cut short)" if text != exhibit.text else ""), False


def _reference(match: Match) -> str:
    return "(reference solution)" if match.is_code else "(model answer)"


def _cut(names: list[str]) -> list[str]:
    return [*names[:MOST_NAMED], "(and others)"] if names[MOST_NAMED:] else names
