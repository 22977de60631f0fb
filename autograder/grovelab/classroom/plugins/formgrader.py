"""Makes the formgrader show each question's model answer and rubric, and marks as they are now.

A rubric is added as its page is drawn, so no autograded notebook or feedback page ever has it.
"""

import html
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbconvert.preprocessors import Preprocessor
from nbformat.v4 import new_markdown_cell
from tornado.web import OutputTransform

from grovelab.course.cells import nbgrader_metadata
from grovelab.course.layout import Course
from grovelab.course.rubrics import Question, read_questions

_SHOWN_UNESCAPED = ("student", "first_name", "last_name", "notebook_path")
_GUIDE = '<div class="alert alert-warning">\n\n*For the marker only.*\n\n{}\n\n</div>'
# Following a link leaves room above the answer, or the page's fixed bar would hide the question.
_STYLE = "<style>input.score { scroll-margin-top: 16em }</style>"


def plug_into(formgrader: Any) -> None:
    """Called whenever the formgrader reads a course's configuration, as it does for every page.

    A setting would not do: the formgrader builds its exporter once, when the server starts, and
    `/formgrader?path=COURSE` chooses the course later.
    """
    server = formgrader.parent.web_app.settings
    if "nbgrader_exporter" in server and "grovelab_preprocessor" not in server:
        preprocessor = PrepareForMarking(parent=formgrader)  # type: ignore[no-untyped-call]
        server["nbgrader_exporter"].register_preprocessor(preprocessor, enabled=True)
        server["grovelab_preprocessor"] = preprocessor
        formgrader.parent.web_app.add_transform(partial(ReadAfresh, server))


class ReadAfresh(OutputTransform):
    """The formgrader keeps the rows that it has read, so it would miss marks given elsewhere.

    Tornado makes a transform as each request starts. This one leaves the reply alone.
    """

    def __init__(self, server: dict[str, Any], request: Any) -> None:
        if gradebook := server.get("nbgrader_gradebook"):
            gradebook.db.rollback()


class PrepareForMarking(Preprocessor):
    parent: Any

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        for key in _SHOWN_UNESCAPED:
            resources[key] = resources[key] and html.escape(resources[key])
        course = Course(Path(self.parent.coursedir.root))
        if resources["assignment_id"] in course.assignments:
            nb.cells = _with_guides(nb.cells, read_questions(course, resources["assignment_id"]))
        return nb, resources


def _with_guides(cells: list[Any], questions: list[Question]) -> list[Any]:
    """Puts each guide under its answer, and links to the answers at the top of the page."""
    by_cell = {question.cell: question for question in questions}
    shown, links = [], []
    for cell in cells:
        shown.append(cell)
        if question := by_cell.get(nbgrader_metadata(cell).get("grade_id", "")):
            parts = {"Model answer": question.model_answer, "Rubric": question.rubric}
            guide = "\n\n".join(f"**{title}.**\n\n{text}" for title, text in parts.items() if text)
            shown.append(new_markdown_cell(_GUIDE.format(guide)))
            links.append(f"[{question.name}](#{quote(question.cell)})")
    if links:
        shown.insert(0, new_markdown_cell(f"{_STYLE}\n\n**Written answers:** {' · '.join(links)}"))
    return shown
