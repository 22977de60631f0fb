"""The one record of a graded submission, which feeds every output.

It is stored and printed by `--json`, so fields may be added, with defaults, but never changed.
Ids are for programs and never change either. Sentences are for people: no logic reads them.
"""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct, field

from grovelab.errors import Unreadable

VERSION = 1


class Cause(StrEnum):
    """Why a call failed. grading/feedback.py has the sentence for each."""

    # It returned.
    WRONG_RESULT = auto()
    CHANGED_ARGUMENT = auto()
    # It raised.
    EXCEPTION = auto()
    SYNTAX_ERROR = auto()
    OTHER_LIBRARY = auto()
    STUB_LEFT_IN = auto()
    ENDLESS_RECURSION = auto()
    ASKED_FOR_INPUT = auto()
    # It was stopped.
    OUT_OF_TIME = auto()
    ASLEEP = auto()
    OUT_OF_MEMORY = auto()
    TOO_MANY_THREADS = auto()
    TOO_MANY_FILES = auto()
    RESULT_TOO_LARGE = auto()
    RESULT_TOO_MANY_PARTS = auto()
    RESULT_TOO_DEEP = auto()
    RESULT_HAS_CYCLE = auto()
    GARBLED_REPLY = auto()
    SEGMENTATION_FAULT = auto()
    PROCESS_ENDED = auto()
    NOT_RUN = auto()
    # It raised or was stopped beside reference code, so the details are kept back.
    WITHHELD = auto()


class Line(Struct, frozen=True):
    place: str
    """A cell or a script, as feedback names it."""
    number: int


class Excerpt(Struct):
    """A definition of the student's own."""

    place: str
    lines: dict[int, str]
    """By their numbers in the cell or script."""
    at_fault: list[int]


class Failure(Struct, omit_defaults=True):
    """A small call that fails. Values are written as Python."""

    cause: Cause
    call: str
    expected: str
    got: str = ""
    difference: str = ""
    """Where the result is wrong, in the words of the grader's rule."""
    argument: str = ""
    """The argument that the call changed."""
    exception: str = ""
    place: str = ""
    """The cell and line that raised, or else that `advice` is about."""
    advice: str = ""
    """A small edit to the student's code after which every call that was tried is right."""
    trees: str = ""
    """The wrong tree beside the right one, as lines of text."""
    lines: list[Line] = field(default_factory=list)
    """The one that raised, and one where a small edit mends the code."""


class CheckResult(Struct):
    name: str
    passed: bool
    id: str = ""
    calls: int = 0
    failed_calls: int = 0


StandInReason = Literal["wrong", "slow", "redefined", "inexact"]


class TaskResult(Struct):
    status: Literal["passed", "failed", "not_attempted"]
    score: float
    max_score: float
    feedback: str = ""
    """The other fields, as the student reads them."""
    mistake: str | None = None
    """The likely cause: a known mistake's hint, or what was observed of the function."""
    stand_ins: list[str] = field(default_factory=list)
    """The other tasks for which the reference stood in to give this mark."""
    checks: list[CheckResult] = field(default_factory=list)
    mistake_id: str | None = None
    stand_in_reason: StandInReason | None = None
    failure: Failure | None = None
    code: list[Excerpt] = field(default_factory=list)
    """Of a task that failed."""


class Remark(Struct):
    """Something about a whole submission: what was chosen or repaired, or why it has no mark."""

    id: str
    text: str
    for_student: bool = True
    needs_person: bool = False


class Result(Struct):
    path: str
    status: Literal["graded", "unreadable", "grader_error"]
    score: float | None
    max_score: float
    notes: list[str] = field(default_factory=list)
    """The text of the remarks that students see."""
    tasks: dict[str, TaskResult] = field(default_factory=dict)
    attention: list[str] = field(default_factory=list)
    """The text of the remarks that need a person."""
    confined: bool = True
    error: str | None = None
    """A grader error in full, for the instructor alone."""
    remarks: list[Remark] = field(default_factory=list)


class ResultMaker(Struct, frozen=True):
    """Makes the three kinds of result for one submission."""

    path: str
    max_score: float
    confined: bool

    def graded(self, tasks: dict[str, TaskResult], remarks: Sequence[Remark]) -> Result:
        score = round(sum(task.score for task in tasks.values()), 2)
        return self._result("graded", remarks, score, tasks)

    def unreadable(self, cause: Unreadable) -> Result:
        return self._result("unreadable", [Remark(cause.id, str(cause), needs_person=True)])

    def grader_error(self, error: str) -> Result:
        apology = "The grader failed. That is not the submission's fault, and it has no mark yet."
        cause = f"The grader failed: {error.strip().splitlines()[-1]}"
        remarks = [
            Remark("not_graded_yet", apology),
            Remark("grader_error", cause, for_student=False, needs_person=True),
        ]
        return self._result("grader_error", remarks, error=error)

    def _result(
        self,
        status: Literal["graded", "unreadable", "grader_error"],
        remarks: Sequence[Remark],
        score: float | None = None,
        tasks: dict[str, TaskResult] | None = None,
        error: str | None = None,
    ) -> Result:
        return Result(
            self.path,
            status,
            score,
            self.max_score,
            notes=[remark.text for remark in remarks if remark.for_student],
            tasks=tasks or {},
            attention=[remark.text for remark in remarks if remark.needs_person],
            confined=self.confined,
            error=error,
            remarks=list(remarks),
        )
