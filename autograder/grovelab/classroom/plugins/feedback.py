"""nbgrader's feedback page, with the `Mark` in place of the totals that nbgrader would add up."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter

from grovelab.autograded import inert
from grovelab.autograded.notebook import SUMMARY_ID
from grovelab.classroom.clock import duration, local_time
from grovelab.classroom.marks import Mark
from grovelab.classroom.plugins.refusing import stop_converter
from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.returned import FeedbackDates, page_path, stamp
from grovelab.classroom.room import Classroom

_TEMPLATE = Path(__file__).with_name("feedback.html.j2")


class MarkExporter(HTMLExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)  # type: ignore[no-untyped-call]
        stop_converter(parent)
        room = Classroom.of(parent, parent.coursedir)
        pages = [
            parent.init_single_notebook_resources(notebooks[0])["nbgrader"]
            for notebooks in parent.assignments.values()
        ]
        names = {page["assignment"] for page in pages}
        self._marks: dict[str, dict[str, Mark]] = {}
        with room.gradebook() as gradebook:
            for name in names.intersection(room.course.assignments):
                marks = read_marks(room, gradebook, name)
                FeedbackDates(room, gradebook, name).keep(marks)
                _remove_outdated_pages(room, name, marks)
                self._marks[name] = {mark.student: mark for mark in marks}
        # nbgrader would keep a page that is there, whatever has become of its mark.
        parent.force |= names == self._marks.keys()

    def default_filters(self) -> Any:
        yield from super().default_filters()  # type: ignore[no-untyped-call]
        yield from {"inert": inert.markdown, "duration": duration, "local_time": local_time}.items()

    def from_notebook_node(self, nb: Any, resources: Any = None, **kwargs: Any) -> Any:
        page = resources["nbgrader"]
        if page["assignment"] not in self._marks:
            self.raw_template = ""
            return super().from_notebook_node(nb, resources, **kwargs)
        self.raw_template = _TEMPLATE.read_text("utf-8")
        page["mark"] = mark = self._marks[page["assignment"]][page["student"]]
        # With no mark and no result, the notebook is of other work or other points.
        is_current = mark.result or not mark.absence
        nb.cells = [cell for cell in nb.cells if is_current and cell.id != SUMMARY_ID]
        html, resources = super().from_notebook_node(nb, resources, **kwargs)
        return stamp(mark) + html, resources


def _remove_outdated_pages(room: Classroom, assignment: str, marks: list[Mark]) -> None:
    """Those that nbgrader will not make again, as their autograded notebook is gone."""
    for mark in marks:
        if mark.absence and not any(room.autograded(assignment, mark.student).glob("*.ipynb")):
            page_path(room, assignment, mark.student).unlink(missing_ok=True)
