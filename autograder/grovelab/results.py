"""The one record of a graded submission, which feeds every output."""

from typing import Literal

from msgspec import Struct, field

VERSION = 1


class CheckResult(Struct):
    name: str
    passed: bool


class TaskResult(Struct):
    status: Literal["passed", "failed", "not_attempted"]
    score: float
    max_score: float
    feedback: str = ""
    mistake: str | None = None
    """The catalogue's hint, if the results match a known mistake."""
    stand_ins: list[str] = field(default_factory=list)
    """The earlier tasks for which the reference stood in to give this mark."""
    checks: list[CheckResult] = field(default_factory=list)


class Result(Struct):
    path: str
    status: Literal["graded", "unreadable", "grader_error"]
    score: float | None
    max_score: float
    notes: list[str] = field(default_factory=list)
    """What was chosen or repaired, or why there is no mark. Students see these too."""
    tasks: dict[str, TaskResult] = field(default_factory=dict)
    attention: list[str] = field(default_factory=list)
    """Why a person should look at this submission."""
    confined: bool = True
    error: str | None = None
    """A grader error in full, for the instructor alone."""

    @classmethod
    def unreadable(cls, path: str, max_score: float, cause: str) -> "Result":
        return cls(path, "unreadable", None, max_score, [cause], attention=[cause])

    @classmethod
    def grader_error(cls, path: str, max_score: float, error: str) -> "Result":
        note = "The grader failed. That is not the submission's fault, and it has no mark yet."
        cause = f"The grader failed: {error.strip().splitlines()[-1]}"
        return cls(path, "grader_error", None, max_score, [note], attention=[cause], error=error)
