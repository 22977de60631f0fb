"""Stops nbgrader from working on our assignments when it is bound to fail.

That is in a course that is too old or too new, or whose gradebook or master cannot be used.
It must stop before it starts: with `--force`, and on any failure, nbgrader deletes its output.
"""

import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.apps import ExportApp
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from sqlalchemy import text

from grovelab.classroom.plugins.failures import stopping
from grovelab.course.layout import Course, read_generated
from grovelab.errors import GrovelabError


def stop_command(app: Any, root: Path) -> None:
    """Called as a command reads its configuration, where any exception but an exit is swallowed."""
    if isinstance(app, ExportApp):
        patterns = [str(name) for name in ExportPlugin(config=app.config).assignment] or ["*"]
    else:
        patterns = app.extra_args or [app.config.CourseDirectory.get("assignment_id", "")]
    with stopping(app, lambda _: SystemExit(1)):
        if _ours(Course(root), patterns):
            Course(root).require_current()


def stop_converter(converter: Any) -> None:
    """For the formgrader's buttons and nbgrader's API, which run no command."""
    folders = converter.coursedir
    course = Course(Path(folders.root))
    with stopping(converter, NbGraderException):
        for assignment in _ours(course, [folders.assignment_id]):
            course.require_current()
            _try_writing(folders, course.root / converter._output_directory)
            if isinstance(converter, GenerateAssignment):
                read_generated(course.master(assignment))


class RequireCurrent(NbGraderPreprocessor):
    """Does its work as it is made, which is before the converter touches anything."""

    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        stop_converter(parent.parent)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        return nb, resources


def _ours(course: Course, patterns: list[str]) -> list[str]:
    names = [Path(pattern.strip()).name for pattern in patterns]
    return [ours for ours in course.assignments if any(fnmatchcase(ours, name) for name in names)]


def _try_writing(folders: CourseDirectory, output: Path) -> None:
    """Changes nothing: closing the gradebook takes the write back."""
    if output.exists() and not os.access(output, os.W_OK):
        raise GrovelabError(f"{output} is read-only. Make it writable, then run the command again.")
    with Gradebook(folders.db_url, folders.course_id) as gradebook:
        gradebook.db.execute(text("UPDATE course SET id = id"))
