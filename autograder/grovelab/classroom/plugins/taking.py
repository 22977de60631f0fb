"""Takes our assignments off the list that one of nbgrader's converters is about to work through."""

from collections import defaultdict
from typing import Any

from grovelab.classroom.room import Classroom


def take_ours(room: Classroom, converter: Any) -> dict[str, list[str]]:
    """Returns the students who were listed, by assignment."""
    ours, taken = room.course.assignments, defaultdict(list)
    for folder, notebooks in list(converter.assignments.items()):
        found = converter.init_single_notebook_resources(notebooks[0])["nbgrader"]
        if found["assignment"] in ours:
            taken[found["assignment"]].append(found["student"])
            del converter.assignments[folder]
    return dict(sorted(taken.items()))
