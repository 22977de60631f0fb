"""The one `Mark` that every output shows. reckoning.py works it out; no mark is None, never 0."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from grovelab.classroom.basis import Basis
from grovelab.classroom.notes import Note
from grovelab.classroom.room import Record
from grovelab.course.cells import CHECK_PREFIX, QUESTION_PREFIX
from grovelab.results import Remark, Result

# Marking the written answers settles these, since the marker must look for each answer.
_REMARKS_FOR_THE_MARKER = ("answer_misplaced", "text_in_other_file", "answer_cites_file")


class State(StrEnum):
    FINAL = auto()
    PROVISIONAL = auto()
    """The points so far are right, and some cell waits for a person."""
    ABSENT = auto()


class Absence(StrEnum):
    """Why there is no mark."""

    NOT_SUBMITTED = auto()
    NOT_GRADED = auto()
    WORK_CHANGED = auto()
    POINTS_CHANGED = auto()
    RESULT_LOST = auto()
    """The stored result is missing, or is not the gradebook's."""
    GRADER_ERROR = auto()
    UNREADABLE = auto()
    """The only cause that grading again does not cure."""


class Wait(StrEnum):
    """Why a cell needs a person."""

    UNMARKED = auto()
    ANSWER_CHANGED = auto()
    ABOVE_POINTS = auto()
    """It has since been made worth less than the person gave."""
    RUBRIC_CHANGED = auto()
    """The rubric has other lines than those that the person ticked from."""


class GradeRow(NamedTuple):
    """A cell as nbgrader's gradebook has it."""

    id: str
    """Replaced when the answer changes, so that a mark sent from an older page finds no row."""
    name: str
    points: float
    auto: float | None
    manual: float | None
    extra_credit: float | None
    needs_manual_grade: bool


class CellMark(NamedTuple):
    """One task or written question."""

    row: GradeRow
    score: float | None
    """What counts. A person's mark that was sent back stays in `row`, and does not."""
    waits: Wait | None
    answer: str = ""
    """A digest of the answer that a marker is shown now."""
    answer_read: str = ""
    """That of the answer for which the person's mark was given."""
    note: Note | None = None
    """How the person's mark was given. None if that was in the formgrader."""
    replaced: Note | None = None
    """That of a mark which the formgrader has since changed or cleared."""

    @classmethod
    def of(cls, row: GradeRow, answer: str = "", answer_read: str = "") -> CellMark:
        _, name, points, automatic, manual, extra, _ = row
        is_nothing_for_nothing = manual == automatic == 0 and name.startswith(QUESTION_PREFIX)
        is_a_persons = extra or (manual is not None and not is_nothing_for_nothing)
        # autograded/answers.py says why a digest may grow.
        if is_a_persons and not answer.startswith(answer_read):
            return cls(row, automatic, Wait.ANSWER_CHANGED, answer, answer_read)
        if not points:
            return cls(row, extra or 0.0, None, answer, answer)
        if manual is not None and manual > points:
            return cls(row, automatic, Wait.ABOVE_POINTS, answer, answer)
        given = automatic if manual is None else manual
        if given is None:
            return cls(row, None, Wait.UNMARKED, answer, answer)
        return cls(row, given + (extra or 0.0), None, answer, answer)

    @property
    def title(self) -> str:
        return self.row.name.removeprefix(CHECK_PREFIX).removeprefix(QUESTION_PREFIX)

    @property
    def is_by_hand(self) -> bool:
        """Whether a person's mark is the one that counts."""
        return self.row.manual is not None and not self.waits


@dataclass
class Mark:
    """One student and one assignment. Students who handed nothing in have one too."""

    student: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None
    absence: Absence | None = Absence.NOT_SUBMITTED
    why_absent: str = "Nothing was handed in."
    """For staff: the cause and the remedy."""
    cells: dict[str, CellMark] = field(default_factory=dict)
    """By nbgrader's id: `check-TASK` and `question-NAME`. They mean nothing while it is absent."""
    comments: dict[str, str] = field(default_factory=dict)
    """People's, by the same ids."""
    timestamp: datetime | None = None
    seconds_late: float = 0.0
    penalty: float = 0.0
    held_back: datetime | None = None
    """When newer work came in that does not count: it was after the deadline and the feedback."""
    record: Record | None = None
    basis: Basis | None = None
    notebook_id: str | None = None
    """Of the gradebook's submitted notebook."""
    is_flagged: bool = False
    """The formgrader's "Flagged?"."""

    @property
    def submitted(self) -> bool:
        return self.absence is not Absence.NOT_SUBMITTED

    @property
    def state(self) -> State:
        if self.absence:
            return State.ABSENT
        return State.PROVISIONAL if self.waiting else State.FINAL

    @property
    def raw_score(self) -> float | None:
        """The points so far, before any penalty."""
        return None if self.absence else self._points

    @property
    def score_so_far(self) -> float | None:
        """Show this only beside the state."""
        return None if self.absence else max(0.0, round(self._points - self.penalty, 6))

    @property
    def score(self) -> float | None:
        """None until it is final."""
        return None if self.waiting else self.score_so_far

    @property
    def max_score(self) -> float:
        """0 until it has been graded once."""
        return sum(cell.row.points for cell in self.cells.values())

    @property
    def reason(self) -> str:
        """For staff: why it is not final. Empty if it is."""
        if self.absence:
            return self.why_absent
        return f"Still to mark: {_titles(self.waiting)}." if self.waiting else ""

    @property
    def result(self) -> Result | None:
        """What the hidden checks said of the work that this mark is for."""
        is_current = self.absence in (None, Absence.UNREADABLE, Absence.GRADER_ERROR)
        return self.record.result if self.record and is_current else None

    @cached_property
    def waiting(self) -> list[CellMark]:
        return [cell for cell in self.cells.values() if cell.waits]

    @property
    def has_answers_waiting(self) -> bool:
        """Written ones, for `grovelab mark`. A task's manual mark is given in the formgrader."""
        return not self.absence and any(
            c.row.name.startswith(QUESTION_PREFIX) for c in self.waiting
        )

    @property
    def has_points(self) -> bool:
        """Whether the gradebook holds some task's points, even if they are out of date."""
        rows = (cell.row for name, cell in self.cells.items() if name.startswith(CHECK_PREFIX))
        return any(row.auto is not None or row.manual is not None for row in rows)

    @cached_property
    def attention(self) -> list[str]:
        """Why a person should look, other than to mark an answer for the first time."""
        if self.absence:
            return [self.why_absent] if self.submitted else []
        is_dismissed = self.basis and self.basis.flagged_for == self.flag and not self.is_flagged
        reasons = [
            remark.text
            for remark in self._remarks
            if (self.waiting if remark.id in _REMARKS_FOR_THE_MARKER else not is_dismissed)
        ]
        for wait, text in (
            (Wait.ANSWER_CHANGED, "Changed since it was marked"),
            (Wait.ABOVE_POINTS, "Marked above what it is now worth"),
            (Wait.RUBRIC_CHANGED, "Marked before the rubric's lines changed"),
        ):
            if cells := [cell for cell in self.waiting if cell.waits is wait]:
                reasons.append(f"{text}: {_titles(cells)}.")
        return reasons

    @property
    def flag(self) -> str:
        """Identifies what the formgrader's flag should be raised for. Empty for nothing."""
        ids = [remark.id for remark in self._remarks if remark.id not in _REMARKS_FOR_THE_MARKER]
        causes = [self.absence] if self.absence else ids
        return " ".join([*causes, self.basis.files]) if causes and self.basis else ""

    @property
    def _remarks(self) -> list[Remark]:
        result = self.result
        if result is None or result.score is None:
            return []
        # A result stored by version 0.1 has only the sentences.
        remarks = result.remarks or [Remark("", text, True, True) for text in result.attention]
        return [remark for remark in remarks if remark.needs_person]

    @cached_property
    def _points(self) -> float:
        return round(sum([cell.score or 0.0 for cell in self.cells.values()], 0.0), 6)


def _titles(cells: list[CellMark]) -> str:
    return ", ".join(sorted(cell.title for cell in cells))
