"""Matches a student's cells to the released ones, by whatever has survived of them."""

import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from grovelab.course.cells import ANSWER_PREFIX, PROMPT_PREFIX, QUESTION_PREFIX, content_id
from grovelab.submission.documents import BLANK_ANSWER, Cell, as_dict

_LESSON_ID = re.compile("[0-9a-f]{10}")


@dataclass
class Placement:
    """Each dictionary is keyed by a released cell's index."""

    twins: dict[int, Cell] = field(default_factory=dict)
    """The student's copy of a released code cell."""
    written: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    """The cells that make up a written answer."""
    added: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    """The student's own or edited cells that follow a released cell (-1: that come first)."""


def place(released: list[Cell], cells: list[Cell], answers: dict[Cell, str]) -> Placement:
    """`answers` gives the task, or the first of them, that a cell was graded for."""
    by_name = {name: i for i, cell in enumerate(released) for name in (cell.id, cell.grade_id)}
    by_text = {cell.source.strip(): i for i, cell in enumerate(released)}
    by_name.pop("", None)
    by_text.pop(BLANK_ANSWER, None)
    placement = Placement()
    copies = Counter(cell.grade_id or cell.id for cell in cells)
    seen: set[tuple[int, str]] = set()
    after, question = -1, None
    for cell in cells:
        text = cell.source.strip()
        index = by_name.get(ANSWER_PREFIX + answers[cell]) if cell in answers else None
        if index is not None:
            placement.twins[index] = cell
            if cell.kind == "code" or question is None or placement.written[question]:
                after, question = index, None
                continue
        index = by_text.get(text, by_name.get(cell.grade_id, by_name.get(cell.id)))
        role = "" if index is None else released[index].grade_id
        if role.startswith(QUESTION_PREFIX):
            # A copy of one question's cell, under another's prompt, answers that other.
            is_copy = question is not None and copies[cell.grade_id or cell.id] > 1
            question = index = question if is_copy else index
        elif index is not None:
            question = index + 1 if role.startswith(PROMPT_PREFIX) else None
        elif _LESSON_ID.fullmatch(cell.id):
            question = None  # prose from an earlier release of the lesson
        after = after if index is None else index
        if text in ("", BLANK_ANSWER) and not cell.saved.get("attachments"):
            continue
        is_prose = cell.kind != "code" or role.startswith(QUESTION_PREFIX)
        if index is not None and text == released[index].source.strip():
            if placement.twins.setdefault(index, cell) is not cell and cell.saved.get("outputs"):
                placement.added[index].append(cell)
        elif _is_as_released(cell):
            continue  # by an earlier release of the lesson, so it is not the student's text
        elif question is not None and is_prose and not role.startswith(PROMPT_PREFIX):
            if (question, text) not in seen or cell.saved.get("attachments"):
                seen.add((question, text))
                placement.written[question].append(cell)
        else:
            placement.added[after].append(cell)
    return placement


def _is_as_released(cell: Cell) -> bool:
    """Whether its id, or nbgrader's checksum, shows that it was never edited."""
    metadata = as_dict(as_dict(cell.saved.get("metadata")).get("nbgrader"))
    is_graded, is_answer = metadata.get("grade") is True, metadata.get("solution") is True
    # As nbgrader's `compute_checksum`, which is too slow to import. All but answers are locked.
    hashed = f"{cell.source}{cell.kind}{is_graded}{is_answer}{not is_answer}{cell.grade_id}"
    points = metadata.get("points")
    if is_graded and isinstance(points, int | float) and abs(points) < 1e6:
        hashed += str(float(points))
    checksum = hashlib.md5(hashed.encode(), usedforsecurity=False).hexdigest()
    return checksum == metadata.get("checksum") or cell.id == content_id(cell.source)
