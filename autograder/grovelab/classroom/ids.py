"""Students' ids that nbgrader would take for someone else's, or cannot store."""

import unicodedata
from collections.abc import Collection, Iterable


def lookalikes(enrolled: Iterable[str], collected: Collection[str]) -> dict[str, str]:
    """For each student who seems to have handed in nothing, a folder that is probably theirs.

    To nbgrader `SAM` and `sam` are two people, and it would export 0 for the first.
    """
    folders, handed_in = {_loosely(student): student for student in collected}, set(collected)
    absent = sorted(student for student in enrolled if student not in handed_in)
    return {student: folders[key] for student in absent if (key := _loosely(student)) in folders}


def is_storable(student: str) -> bool:
    """False for a folder's name that is not UTF-8, whose stray bytes Python reads as surrogates."""
    return not any(unicodedata.category(character) == "Cs" for character in student)


def _loosely(student: str) -> str:
    """Without what a roster or a spreadsheet changes: case, spaces, a domain, leading zeros."""
    login = unicodedata.normalize("NFKC", student).casefold().partition("@")[0].strip()
    return login.lstrip("0") if login.isdecimal() else login
