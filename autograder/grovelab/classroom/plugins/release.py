"""Puts the script and the kit beside a released notebook."""

import shutil
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from grovelab.classroom.room import Classroom


class AddKit(NbGraderPreprocessor):
    """A preprocessor and not a hook, whose failure nbgrader would swallow."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        room = Classroom.of(self, self.parent.parent.coursedir)
        assignment = resources["nbgrader"]["assignment"]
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
