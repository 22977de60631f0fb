"""The settings of nbgrader's converters, as `grovelab grade` and `feedback` follow them."""

import contextlib
import fnmatch
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateFeedback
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


class _ConverterSettings:
    """Read from nbgrader's own converter, so that every way of writing a setting counts."""

    _KIND: Any

    def __init__(self, room: Classroom, assignment: str, converter: Any = None) -> None:
        self._room, self._assignment = room, assignment
        try:
            self._converter = converter or self._KIND(coursedir=room.folders, config=room.config)
        except Exception as error:  # a hook that is given by name is imported here
            name = self._KIND.__name__
            raise GrovelabError(f"The settings of {name} cannot be used: {error!r}") from None
        if not fnmatch.fnmatchcase(assignment, room.folders.notebook_id):
            raise GrovelabError(
                f"CourseDirectory.notebook_id = {room.folders.notebook_id!r} leaves out "
                f"{assignment}'s only notebook. Remove that setting."
            )
        self.hook_failures: list[str] = []

    def selects(self, student: str) -> bool:
        folders = self._room.folders
        is_excluded = student in folders.student_id_exclude.split(",")
        return fnmatch.fnmatchcase(student, folders.student_id) and not is_excluded

    def before(self, student: str) -> None:
        self._run_hook("pre_convert_hook", student)

    def after(self, student: str) -> None:
        self._converter.set_permissions(self._assignment, student)
        self._run_hook("post_convert_hook", student)

    def _run_hook(self, name: str, student: str) -> None:
        """As nbgrader calls it with `--student`. There too, the work outlives a failure."""
        if hook := getattr(self._converter, name):
            step = self._converter._input_directory
            folder = Path(self._room.folders.format_path(step, student, self._assignment))
            notebooks = sorted(map(str, folder.glob("*.ipynb")))
            try:
                with contextlib.chdir(self._room.folders.root):
                    hook(assignment=self._assignment, student=student, notebooks=notebooks)
            except Exception as error:
                self.hook_failures.append(one_line(f"{student}: {name} raised {error!r}"))


class Settings(_ConverterSettings):
    _KIND = Autograde

    def __init__(self, room: Classroom, assignment: str, converter: Any = None) -> None:
        super().__init__(room, assignment, converter)
        self.force: bool = self._converter.force
        self.create_student: bool = self._converter.create_student


class FeedbackSettings(_ConverterSettings):
    _KIND = GenerateFeedback

    def copy_other_files(self, student: str) -> None:
        """The timestamp and the secret, by which the exchange addresses a page."""
        self._converter.init_assignment(self._assignment, student)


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
