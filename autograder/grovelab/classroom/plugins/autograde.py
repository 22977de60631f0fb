"""Stock `nbgrader autograde`, and the formgrader's button, on our engine.

nbgrader makes its exporter once it has listed the submissions, and before it touches any. So this
one grades ours then, as `grovelab grade` would, and takes them off the list. Left on it, a
submission would lose its autograded folder to any failure, and a renamed one would be given zeros.
"""

from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from grovelab.classroom.batch import grade_class
from grovelab.classroom.blank import class_setup
from grovelab.classroom.plugins.failures import stopping
from grovelab.classroom.plugins.refusing import stop_converter
from grovelab.classroom.plugins.taking import take_ours
from grovelab.classroom.room import Classroom
from grovelab.classroom.settings import Settings
from grovelab.classroom.team import make_replaceable
from grovelab.errors import GrovelabError
from grovelab.running.pool import cores, local_pool


class GradingExporter(NotebookExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)  # type: ignore[no-untyped-call]
        stop_converter(parent)
        room = Classroom.of(self, parent.coursedir)
        ours = take_ours(room, parent)
        for notebooks in parent.assignments.values():
            found = parent.init_single_notebook_resources(notebooks[0])["nbgrader"]
            make_replaceable(room.autograded(found["assignment"], found["student"]))
        for assignment in ours:
            with stopping(self, NbGraderException):
                self._grade(room, assignment, parent)

    def _grade(self, room: Classroom, assignment: str, converter: Any) -> None:
        setup, settings = class_setup(room, assignment), Settings(room, assignment, converter)
        run = grade_class(room, setup, local_pool(setup, cores()), settings)
        self.log.info("%s", run)
        if not run.is_complete:
            raise GrovelabError(f"Some of {assignment} could not be graded.")
