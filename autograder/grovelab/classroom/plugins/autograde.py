"""Stock `nbgrader autograde`, and the formgrader's button, on our engine.

It is the converter's exporter and not a preprocessor, because nbgrader would fail on a
damaged notebook before any preprocessor saw it.
"""

import contextlib
import weakref
from pathlib import Path
from typing import Any, NamedTuple

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from grovelab.classroom.plugins.refusing import stop_converter
from grovelab.classroom.room import Classroom
from grovelab.classroom.settings import unused_settings
from grovelab.classroom.storing import Store
from grovelab.classroom.team import make_replaceable
from grovelab.errors import GrovelabError
from grovelab.grading.jobs import Setup
from grovelab.running.pool import Judges, failed


class _Batch(NamedTuple):
    """What the submissions of one assignment share."""

    setup: Setup
    store: Store
    judges: Judges


class GradingExporter(NotebookExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)  # type: ignore[no-untyped-call]
        stop_converter(parent)
        self._room = Classroom.of(self, parent.coursedir)
        self._batches: dict[str, _Batch] = {}
        self._resources = contextlib.ExitStack()
        # nbgrader never tells an exporter that it has finished. A whole class's judges end with
        # the command. The formgrader's server lives on, but asks for one submission at a time.
        self._is_one_submission = len(parent.assignments) == 1
        weakref.finalize(self, self._resources.close)
        for folder, notebooks in parent.assignments.items():
            found = parent.init_single_notebook_resources(notebooks[0])["nbgrader"]
            make_replaceable(self._room.autograded(found["assignment"], found["student"]))
            if found["assignment"] in self._room.course.assignments:
                # nbgrader would drop a renamed notebook, so list it under the released name.
                notebooks[:] = [str(Path(folder, f"{found['assignment']}.ipynb"))]

    def from_filename(self, filename: str, resources: Any = None, **kwargs: Any) -> Any:
        assignment, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        if assignment not in self._room.course.assignments:
            return super().from_filename(filename, resources, **kwargs)
        notebook = self._room.autograded(assignment, student) / f"{assignment}.ipynb"
        # nbgrader asks twice: first for the submitted notebook, then for the autograded one.
        if Path(filename) != notebook:
            try:
                self._grade(self._batch(assignment), student)
            except GrovelabError as error:
                raise NbGraderException(str(error)) from None
            finally:
                if self._is_one_submission:
                    self._resources.close()
        return notebook.read_text("utf-8"), resources | {"output_extension": ".ipynb"}

    def _batch(self, assignment: str) -> _Batch:
        if assignment not in self._batches:
            setup = self._room.setup(assignment)
            gradebook = self._resources.enter_context(self._room.gradebook())
            judges = self._resources.enter_context(contextlib.closing(Judges(setup)))
            self._batches[assignment] = _Batch(setup, Store(self._room, gradebook, setup), judges)
            if unused := unused_settings(self.config):
                self.log.warning("Not used for %s: %s.", assignment, ", ".join(unused))
        return self._batches[assignment]

    def _grade(self, batch: _Batch, student: str) -> None:
        ticket, job = batch.store.prepare(student)
        try:
            graded = batch.judges.grade(job)
        except GrovelabError as error:
            # Store the failure, or the zeros that nbgrader gives a renamed notebook would stand.
            graded = failed(batch.setup, job, str(error))
        batch.store.add(ticket, graded)
        batch.store.flush()
        result = graded.result
        if result.error:
            raise GrovelabError(result.error)
        score = "no mark" if result.score is None else f"{result.score:g} of {result.max_score:g}"
        self.log.info("Hidden checks for %r: %s", student, score)
        for reason in result.attention:
            self.log.warning("%r needs a person: %s", student, reason)
