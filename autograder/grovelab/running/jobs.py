"""What is sent to a judge, wherever it runs, and what comes back."""

from msgspec import Struct, field

from grovelab.course.layout import Course
from grovelab.results import Result


class Setup(Struct, frozen=True):
    """What a batch has in common."""

    root: str
    assignment: str
    points: tuple[tuple[str, float], ...]
    confined: bool
    released: bytes | None = None
    """The released notebook, if each submission is to be rebuilt on it."""

    @classmethod
    def of(cls, course: Course, assignment: str, confined: bool) -> "Setup":
        """For scoring by the master's points."""
        return cls(str(course.root), assignment, tuple(course.points(assignment).items()), confined)

    @property
    def max_score(self) -> float:
        return sum(points for _, points in self.points)


class Job(Struct):
    path: str
    seed: int
    files: dict[str, bytes | None]
    refusal: str | None = None
    """Why the files could not be collected."""


class Graded(Struct):
    result: Result
    notebook: bytes | None = None
    written: dict[str, str | None] = field(default_factory=dict)
    """Per question, a digest of the answer; "" if there is none; None if it may be elsewhere."""
