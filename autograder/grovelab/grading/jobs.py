"""What a grader is given: one `Setup` for a batch, and one `Job` for each submission."""

from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct, field

from grovelab.course.cells import task_points
from grovelab.course.layout import Course, read_generated
from grovelab.errors import Unreadable
from grovelab.results import ResultMaker
from grovelab.submission.files import Files, gather
from grovelab.text import one_line


class Setup(Struct, frozen=True, dict=True):
    root: str
    assignment: str
    confined: bool
    released: bytes
    """The blank notebook that students got. It gives the tasks' points and the questions."""
    wants_notebooks: bool = False
    """Whether an autograded notebook is to be made of each submission."""

    @classmethod
    def of(cls, course: Course, assignment: str, confined: bool) -> Setup:
        """For grading without a release, by the notebook in assignments/."""
        stub = read_generated(course.stub(assignment, ".ipynb"))
        return cls(str(course.root), assignment, confined, stub)

    @property
    def course(self) -> Course:
        return Course(Path(self.root))

    @cached_property
    def points(self) -> dict[str, float]:
        return task_points(msgspec.json.decode(self.released))

    @property
    def max_score(self) -> float:
        return sum(self.points.values())

    def results_for(self, job: Job) -> ResultMaker:
        return ResultMaker(job.path, self.max_score, self.confined)


class Job(Struct):
    path: str
    seed: int
    files: Files
    refusal: tuple[str, str] | None = None
    """If the files could not be collected, the id and the message of the cause."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of every file by its name, for those that are not sent. Only manual marks depend on them."""
    changed_task: str | None = None
    """For the reference with one function changed, whose other tasks need no grading."""

    @classmethod
    def read(cls, path: Path, seed: int) -> Job:
        name = one_line(str(path), 4096)
        try:
            return cls(name, seed, gather(path))
        except Unreadable as cause:
            return cls(name, seed, {}, (cause.id, str(cause)))
