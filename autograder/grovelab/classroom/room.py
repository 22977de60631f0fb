"""A course as nbgrader is configured to see it: folders, collected work and stored results."""

import glob
import logging
import os
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager, chdir
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct
from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory, default
from sqlalchemy import make_url
from traitlets import Bool
from traitlets.config import Config, Configurable

from grovelab.classroom import team
from grovelab.classroom.submitted import Submitted
from grovelab.course.cells import CHECK_PREFIX
from grovelab.course.layout import Course, read_generated
from grovelab.errors import GrovelabError
from grovelab.results import VERSION, Result

_RESULTS = "grovelab-results"


class Grovelab(Configurable):
    unconfined = Bool(False, help="Run students' code with no confinement.").tag(config=True)


class Record(Struct):
    """What is kept of a student's latest grading, beside the gradebook."""

    result: Result
    written: dict[str, str | None]
    inputs: str
    """A digest of all that the result depends on."""
    version: int = VERSION

    def auto_score(self, cell: str) -> float | None:
        """None wherever a person must give the mark; 0 for a written answer left blank."""
        if cell.startswith(CHECK_PREFIX):
            task = self.result.tasks.get(cell.removeprefix(CHECK_PREFIX))
            return task.score if task else None
        return 0.0 if self.written.get(cell) == "" else None


_decode_record = msgspec.json.Decoder(Record).decode


@dataclass(frozen=True)
class Classroom:
    course: Course
    config: Config
    folders: CourseDirectory

    @classmethod
    def open(cls, course: Course) -> Classroom:
        """Reads the same configuration files as `nbgrader` run in the course's folder."""
        if not (course.root / "nbgrader_config.py").is_file():
            raise GrovelabError(f"{course.root} has no nbgrader_config.py. Run `grovelab init .`")
        app = NbGrader(log_level=logging.ERROR, raise_config_file_errors=True)
        _make_importable(course.root)
        try:
            with chdir(course.root):
                app.load_config_file()
                folders = CourseDirectory(config=app.config)
                # These may depend on the working directory, so fix them before it changes back.
                folders.root = folders.root
                folders.db_url = _absolute(folders.db_url)
        except Exception as error:
            raise GrovelabError(f"nbgrader's configuration cannot be read: {error!r}") from None
        folders.groupshared |= team.is_shared(course.root)
        return cls(course, app.config, folders)

    @classmethod
    def of(cls, app: Configurable, folders: CourseDirectory) -> Classroom:
        """From inside one of nbgrader's own commands."""
        _make_importable(Path(folders.root))
        return cls(Course(Path(folders.root)), app.config, folders)

    def gradebook(self) -> Gradebook:
        return Gradebook(self.folders.db_url, self.folders.course_id)

    def require_not_lost(self, gradebook: Gradebook, assignments: Iterable[str]) -> None:
        """nbgrader makes an empty gradebook in place of one that is gone, without a word."""
        for name in sorted(set(assignments) - {known.name for known in gradebook.assignments}):
            if any(self.results_folder(name).glob("*.json")):
                raise GrovelabError(
                    f"{name} was graded, but is not in the gradebook. Restore the gradebook from a "
                    f"backup or, to go on without its manual marks, delete {_RESULTS}/{name}."
                )

    @cached_property
    def exchange(self) -> Path | None:
        """The course's folder in nbgrader's file exchange. None if it uses another kind."""
        kind = ExchangeFactory(config=self.config).release_feedback
        if not issubclass(kind, default.ExchangeReleaseFeedback):
            return None
        root = kind(coursedir=self.folders, config=self.config).root
        return Path(self.course.root, root, self.folders.course_id)

    def submitted(self, assignment: str, student: str) -> Path:
        return self._folder(self.folders.submitted_directory, assignment, student)

    def autograded(self, assignment: str, student: str) -> Path:
        return self._folder(self.folders.autograded_directory, assignment, student)

    def autograded_notebook(self, assignment: str, student: str) -> Path:
        return self.autograded(assignment, student) / f"{assignment}.ipynb"

    def feedback(self, assignment: str, student: str) -> Path:
        return self._folder(self.folders.feedback_directory, assignment, student)

    def replaced(self, assignment: str, student: str) -> list[Path]:
        """The student's earlier submissions, which `collect` and `import` keep."""
        return sorted((self.imports(assignment) / "replaced" / student).glob("*/submitted"))

    def imports(self, assignment: str) -> Path:
        return self.course.root / "imports" / assignment

    def is_from_an_lms(self, assignment: str) -> bool:
        return any(self.imports(assignment).glob("*.json"))

    def release(self, assignment: str) -> Path:
        return self._folder(self.folders.release_directory, assignment, ".")

    def collected(self, assignment: str, among: Collection[str] = ()) -> list[str]:
        """The students who have a submitted folder."""
        if among:
            return sorted(s for s in among if os.path.isdir(self.submitted(assignment, s)))
        return self._students_in(self.folders.submitted_directory, assignment)

    def with_feedback(self, assignment: str) -> list[str]:
        return self._students_in(self.folders.feedback_directory, assignment)

    def _students_in(self, step: str, assignment: str) -> list[str]:
        before, after = str(self._folder(step, assignment, "\0")).split("\0")
        student = re.compile(f"{re.escape(before)}(.*){re.escape(after)}", re.DOTALL)
        paths = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
        found = {
            match[1] for path in paths if os.path.isdir(path) and (match := student.fullmatch(path))
        }
        return sorted(found - set(self.folders.student_id_exclude.split(",")))

    def timestamp(self, assignment: str, student: str) -> datetime | None:
        """When the work was handed in, in UTC."""
        return Submitted(self.submitted(assignment, student)).timestamp()

    def released(self, assignment: str) -> dict[str, Any]:
        """The notebook in release/, as it is now."""
        path = self.release(assignment) / f"{assignment}.ipynb"
        data = read_generated(path, f"nbgrader generate_assignment {assignment}")
        notebook: dict[str, Any] = msgspec.json.decode(data)
        return notebook

    def results_folder(self, assignment: str) -> Path:
        return self.course.root / _RESULTS / assignment

    def lock(self, assignment: str) -> AbstractContextManager[object]:
        """Held while the assignment is graded or imported, and freed if its process dies."""
        path = self.make_results_folder(assignment) / ".lock"
        try:
            return FileLock(path, mode=0o660).acquire(timeout=0)
        except Timeout:
            raise GrovelabError(f"{assignment} is being graded or imported already.") from None

    def make_results_folder(self, assignment: str) -> Path:
        self.make_staff_folder(self.results_folder(assignment).parent)
        self.results_folder(assignment).mkdir(exist_ok=True)
        return self.results_folder(assignment)

    def make_staff_folder(self, folder: Path) -> None:
        """Closed to students, who in some courses pass through its root to reach the exchange."""
        folder.mkdir(0o770 if self.folders.groupshared else 0o700, exist_ok=True)

    def record(self, assignment: str, student: str) -> Record | None:
        """None if there is none or it is damaged: grading again makes it anew."""
        try:
            with open(f"{self.course.root}/{_RESULTS}/{assignment}/{student}.json", "rb") as file:
                return _decode_record(file.read())
        except FileNotFoundError, msgspec.DecodeError:
            return None

    def _folder(self, step: str, assignment: str, student: str) -> Path:
        return Path(self.folders.format_path(step, student, assignment))


def _make_importable(root: Path) -> None:
    """nbgrader's commands find plugins and hooks, such as a `late.py`, in the course's folder."""
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))


def _absolute(db_url: str) -> str:
    url = make_url(db_url)
    if url.get_backend_name() == "sqlite" and url.database and not os.path.isabs(url.database):
        return f"sqlite:///{os.path.abspath(url.database)}"
    return db_url
