"""Stops nbgrader from working on our assignments in a course that is too old or too new.

It must stop before it starts: with `--force`, and on any failure, nbgrader deletes its output.
"""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader.apps import ExportApp
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from grovelab.course.layout import Course
from grovelab.errors import GrovelabError


def stop_command(app: Any, root: Path) -> None:
    """Called as a command reads its configuration, where any exception but an exit is swallowed."""
    if isinstance(app, ExportApp):
        patterns = [str(name) for name in ExportPlugin(config=app.config).assignment] or ["*"]
    else:
        patterns = app.extra_args or [app.config.CourseDirectory.get("assignment_id", "")]
    if refusal := _refusal(root, patterns):
        app.fail("%s", refusal)


def stop_converter(converter: Any) -> None:
    """For the formgrader's buttons and nbgrader's API, which run no command."""
    if refusal := _refusal(Path(converter.coursedir.root), [converter.coursedir.assignment_id]):
        converter.log.error("%s", refusal)
        raise NbGraderException(refusal)


class RequireCurrent(NbGraderPreprocessor):
    """Does its work as it is made, which is before the converter touches anything."""

    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        stop_converter(parent.parent)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        return nb, resources


def _refusal(root: Path, patterns: list[str]) -> str | None:
    course = Course(root)
    names = [Path(pattern.strip()).name for pattern in patterns]
    try:
        if any(fnmatchcase(ours, name) for ours in course.assignments for name in names):
            course.require_current()
    except GrovelabError as error:
        return str(error)
    return None
