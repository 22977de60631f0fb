"""Gives nbgrader's feedback page the current late penalty, where it would show the stored one."""

from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from grovelab.classroom.marks import read_marks
from grovelab.classroom.room import Classroom


class CurrentPenalty(NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        room, page = Classroom.of(self, self.parent.parent.coursedir), resources["nbgrader"]
        if page["assignment"] in room.course.assignments:
            with room.gradebook() as gradebook:
                (mark,) = read_marks(room, gradebook, page["assignment"], [page["student"]])
            if mark.score is not None:
                page.update(score=mark.score, late_penalty=mark.penalty)
        return nb, resources
