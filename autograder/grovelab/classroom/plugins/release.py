"""Puts the script and the kit beside a released notebook."""

import shutil
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from grovelab.classroom.room import Classroom
from grovelab.classroom.team import make_replaceable


class AddKit(NbGraderPreprocessor):
    """A preprocessor and not a hook, whose failure nbgrader would swallow."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter = self.parent.parent
        self._room = Classroom.of(self, converter.coursedir)
        # nbgrader makes its preprocessors just before it deletes the earlier release.
        make_replaceable(self._room.release(converter.coursedir.assignment_id))

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        room, assignment = self._room, resources["nbgrader"]["assignment"]
        if assignment in room.course.assignments:
            others = [name + "*" for name in room.course.assignments if name != assignment]
            release = room.release(assignment)
            shutil.rmtree(release / "grovekit", ignore_errors=True)
            shutil.copytree(
                room.course.kit,
                release / "grovekit",
                ignore=shutil.ignore_patterns("__pycache__", ".*", *others),
            )
            shutil.copyfile(room.course.stub(assignment, ".py"), release / f"{assignment}.py")
        return nb, resources
