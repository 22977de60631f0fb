"""A row's id on the marking sheet: which answer it is, as it stood when it was exported."""

import hashlib
import re
from typing import NamedTuple

from grovelab.marking.answers import Answer

_FORM = re.compile(r"'?(.+)-([0-9a-f]{12})-([0-9a-f]{16,32})-([0-9a-f]{8}|new)-of([0-9.]+)")


class RowId(NamedTuple):
    """It names no student, and no spreadsheet takes it for a number or a date."""

    assignment: str
    answer: str
    digest: str
    revision: str
    points: str

    @classmethod
    def of(cls, assignment: str, answer: Answer) -> RowId:
        key = hashlib.sha256(f"{answer.id} {answer.question}".encode()).hexdigest()[:12]
        points = f"{answer.cell.row.points:g}"
        return cls(assignment.lower(), key, answer.digest, answer.revision, points)

    @classmethod
    def parse(cls, text: str) -> RowId | None:
        if not (found := _FORM.fullmatch(text.lower())):
            return None
        assignment, key, digest, revision, points = found.groups()
        return cls(assignment, key, digest, revision.removeprefix("new"), points)

    def __str__(self) -> str:
        revision = self.revision or "new"
        return f"{self.assignment}-{self.answer}-{self.digest}-{revision}-of{self.points}"
