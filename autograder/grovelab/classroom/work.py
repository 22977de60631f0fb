"""What a student wrote, read back from the autograded notebook."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import msgspec
from msgspec import Raw, Struct

from grovelab.autograded.inert import as_typed
from grovelab.autograded.notebook import SUMMARY_ID
from grovelab.classroom.room import Classroom
from grovelab.course.cells import ANSWER_PREFIX, QUESTION_PREFIX
from grovelab.errors import GrovelabError
from grovelab.submission.documents import as_text

_ADDED_PREFIX = "added-"


class NotGraded(GrovelabError):
    """The autograded notebook is missing or damaged."""


class _Role(Struct):
    grade_id: str = ""


class _Metadata(Struct):
    nbgrader: _Role = msgspec.field(default_factory=_Role)


class Part(Struct):
    """One cell. Its outputs are most of a notebook, so they are decoded only when wanted."""

    cell_type: str
    source: str | list[str]
    metadata: _Metadata
    id: str = ""
    attachments: dict[str, dict[str, str]] | None = None
    """Only prose that the student wrote has this, even if it is empty."""
    outputs: Raw = Raw(b"[]")

    @property
    def role(self) -> str:
        return self.metadata.nbgrader.grade_id

    @property
    def question(self) -> str:
        """The one that it answers, if any."""
        return (
            self.role.removeprefix(QUESTION_PREFIX) if self.role.startswith(QUESTION_PREFIX) else ""
        )

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @property
    def is_added(self) -> bool:
        """Whether it is no cell of the lesson."""
        return self.id.startswith(_ADDED_PREFIX) and self.id != SUMMARY_ID

    @property
    def text(self) -> str:
        """As it was typed: Markdown, or Python if it `is_code`."""
        return as_text(self.source) if self.is_code else as_typed(as_text(self.source))

    @property
    def shown(self) -> list[dict[str, Any]]:
        """Its outputs, which are only plain text and pictures."""
        found: list[dict[str, Any]] = msgspec.json.decode(self.outputs)
        return found


class _Notebook(Struct):
    cells: list[Part]


_decode = msgspec.json.Decoder(_Notebook).decode


@dataclass(frozen=True)
class Work:
    """One submission. Read it after its `Answer`, so that a digest is never newer than its text."""

    cells: list[Part]

    @classmethod
    def of(cls, notebook: bytes) -> Work:
        return cls(_decode(notebook).cells)

    def answer(self, question: str) -> list[Part]:
        """The answer's cell, and the code that the student added below it. Empty if it is blank."""
        role = QUESTION_PREFIX + question
        for index, cell in enumerate(self.cells):
            if cell.role == role and cell.attachments is not None:
                return [
                    cell,
                    *takewhile(lambda c: c.is_added and c.is_code, self.cells[index + 1 :]),
                ]
        return []

    def cell(self, role: str) -> Part | None:
        return next((cell for cell in self.cells if cell.role == role), None)

    def text(self, question: str) -> str:
        return "\n\n".join(part.text for part in self.answer(question))

    def elsewhere(self) -> list[Part]:
        """The cells that the student added, in any file: where a misplaced answer may be."""
        added = [cell for cell in self.cells if cell.is_added]
        prose = [cell for cell in added if cell.attachments is not None]
        return prose + [cell for cell in added if cell.is_code]

    def own(self) -> list[Part]:
        """All that is the student's, in order: answers, added cells and what their code showed."""
        return [
            cell
            for cell in self.cells
            if cell.attachments is not None
            or cell.role.startswith(ANSWER_PREFIX)
            or (cell.is_code and not cell.role and (cell.is_added or cell.shown))
        ]


def read_work(room: Classroom, assignment: str, student: str) -> Work:
    try:
        return Work.of(room.autograded_notebook(assignment, student).read_bytes())
    except OSError, UnicodeDecodeError, msgspec.DecodeError:
        # The path would name the student.
        raise NotGraded(
            f"Its notebook in autograded/ cannot be read: run `grovelab grade {assignment}`."
        ) from None
