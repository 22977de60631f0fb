"""Stock `nbgrader autograde`, and the formgrader's button, on our engine.

It is the converter's exporter and not a preprocessor, because nbgrader would fail on a
damaged notebook before any preprocessor saw it.
"""

import contextlib
import weakref
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from grovelab.classroom.marks import read_marks
from grovelab.classroom.room import Classroom
from grovelab.classroom.storing import Store
from grovelab.errors import GrovelabError
from grovelab.running.pool import Judges, failed


class GradingExporter(NotebookExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)  # type: ignore[no-untyped-call]
        self._converter = parent
        self._room = Classroom.of(self, self._converter.coursedir)
        self._batches: dict[str, tuple[Any, ...]] = {}
        self._cleanup = contextlib.ExitStack()
        weakref.finalize(self, self._cleanup.close)
        self._their_hook = self._converter.pre_convert_hook
        self._converter.pre_convert_hook = self._before_submission

    def _before_submission(self, notebooks: list[str], **kwargs: Any) -> None:
        """Whatever the student's notebooks are called, have nbgrader ask for the one it knows."""
        found = self._converter.init_single_notebook_resources(notebooks[0])["nbgrader"]
        if found["assignment"] in self._room.course.assignments:
            notebooks[:] = [str(Path(notebooks[0]).with_name(f"{found['assignment']}.ipynb"))]
        if self._their_hook:
            self._their_hook(notebooks=notebooks, **kwargs)

    def from_filename(self, filename: str, resources: Any = None, **kwargs: Any) -> Any:
        assignment, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        if assignment not in self._room.course.assignments:
            return super().from_filename(filename, resources, **kwargs)
        notebook = self._room.autograded(assignment, student) / f"{assignment}.ipynb"
        # nbgrader asks twice: for the submitted notebook, then for what came of that.
        if Path(filename) != notebook:
            try:
                self._grade(assignment, student)
            except GrovelabError as error:
                raise NbGraderException(str(error)) from None
            finally:
                if Path(filename).parent == Path(max(self._converter.assignments)):
                    self._cleanup.close()  # the formgrader's server lives on
        return notebook.read_text("utf-8"), resources | {"output_extension": ".ipynb"}

    def _grade(self, assignment: str, student: str) -> None:
        if assignment not in self._batches:
            setup = self._room.setup(assignment)
            gradebook = self._cleanup.enter_context(self._room.gradebook())
            judges = self._cleanup.enter_context(contextlib.closing(Judges(setup)))
            self._batches[assignment] = (
                setup,
                gradebook,
                Store(self._room, gradebook, setup),
                judges,
            )
        setup, gradebook, store, judges = self._batches[assignment]
        ticket, job = store.prepare(student)
        try:
            graded = judges.grade(job)
        except GrovelabError as error:
            # Stored all the same: nbgrader has already given a renamed notebook zeros.
            graded = failed(setup, job, str(error))
        store.add(ticket, graded)
        store.flush()
        read_marks(self._room, gradebook, assignment, student)  # sets the late penalty
        result = graded.result
        if result.error:
            raise GrovelabError(result.error)
        score = "no mark" if result.score is None else f"{result.score:g} of {result.max_score:g}"
        self.log.info("Hidden checks for %r: %s", student, score)
        for reason in result.attention:
            self.log.warning("%r needs a person: %s", student, reason)
