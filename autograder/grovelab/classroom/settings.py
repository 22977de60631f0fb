"""The settings of `nbgrader autograde`, as `grovelab grade` follows them."""

import contextlib
import fnmatch
from typing import Any

from nbgrader.converters import Autograde
from traitlets.config import Config

from grovelab.classroom.precedence import Required
from grovelab.classroom.room import Classroom
from grovelab.errors import GrovelabError
from grovelab.text import one_line

# These act on a notebook that runs in a kernel, and ours never do.
_KERNEL_SECTIONS = (
    "Execute ExecutePreprocessor NotebookClient IgnorePattern LimitOutput OverwriteCells "
    "OverwriteKernelspec SaveAutoGrades"
)
_KERNEL_PIPELINES = ("sanitize_preprocessors", "autograde_preprocessors")


class Settings:
    """Read from nbgrader's own converter, so that every way of writing a setting counts."""

    def __init__(self, room: Classroom, assignment: str, converter: Any = None) -> None:
        self._room, self._assignment = room, assignment
        try:
            self._converter = converter or Autograde(coursedir=room.folders, config=room.config)
        except Exception as error:  # a hook that is given by name is imported here
            raise GrovelabError(f"The settings of Autograde cannot be used: {error!r}") from None
        if not fnmatch.fnmatchcase(assignment, room.folders.notebook_id):
            raise GrovelabError(
                f"CourseDirectory.notebook_id = {room.folders.notebook_id!r} leaves out "
                f"{assignment}'s only notebook. Remove that setting."
            )
        self.force: bool = self._converter.force
        self.create_student: bool = self._converter.create_student
        self.hook_failures: list[str] = []

    def selects(self, student: str) -> bool:
        return fnmatch.fnmatchcase(student, self._room.folders.student_id)

    def before_grading(self, student: str) -> None:
        self._run_hook("pre_convert_hook", student)

    def after_grading(self, student: str) -> None:
        self._converter.set_permissions(self._assignment, student)
        self._run_hook("post_convert_hook", student)

    def _run_hook(self, name: str, student: str) -> None:
        """As `nbgrader autograde --student` calls it. There too, grading outlives a failure."""
        if hook := getattr(self._converter, name):
            found = self._room.submitted(self._assignment, student).glob("*.ipynb")
            notebooks = sorted(map(str, found))
            try:
                with contextlib.chdir(self._room.folders.root):
                    hook(assignment=self._assignment, student=student, notebooks=notebooks)
            except Exception as error:
                self.hook_failures.append(one_line(f"{student}: {name} raised {error!r}"))


def unused_settings(config: Config) -> list[str]:
    """The names of those that are set, but mean nothing to Grovelab's assignments."""
    names = [
        f"{section}.{setting}"
        for section in _KERNEL_SECTIONS.split()
        for setting in config.get(section, {})
    ]
    autograde = config.get("Autograde", {})
    names += [f"Autograde.{setting}" for setting in _KERNEL_PIPELINES if setting in autograde]
    exporter = autograde.get("exporter_class")
    if isinstance(exporter, Required) and exporter.replaced:
        names.append("Autograde.exporter_class")
    return names
