"""Stock `nbgrader generate_feedback`, and the formgrader's buttons, with our page.

Like `classroom/plugins/autograde.py`, it does our assignments as it is made, and takes them off
nbgrader's list. The course's other assignments get the stock page.
"""

from typing import Any

from nbconvert.exporters import HTMLExporter
from nbgrader.converters import NbGraderException

from grovelab.classroom.plugins.failures import stopping
from grovelab.classroom.plugins.refusing import stop_converter
from grovelab.classroom.plugins.taking import take_ours
from grovelab.classroom.room import Classroom
from grovelab.classroom.settings import FeedbackSettings
from grovelab.errors import GrovelabError
from grovelab.pages.feedback.writing import write_pages


class PageExporter(HTMLExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)  # type: ignore[no-untyped-call]
        stop_converter(parent)
        room = Classroom.of(parent, parent.coursedir)
        for assignment, students in take_ours(room, parent).items():
            with stopping(self, NbGraderException):
                # One student's button need not read the whole class's marks.
                only = students if students == [parent.coursedir.student_id] else ()
                settings = FeedbackSettings(room, assignment, parent)
                written = write_pages(room, assignment, settings, only)
                # nbgrader lists only those who have a notebook, so theirs is damaged.
                if set(written.not_graded) & set(students):
                    raise GrovelabError(str(written))
                self.log.info("%s", written)
