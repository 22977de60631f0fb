"""Shows the marker each question's model answer and rubric, in the formgrader alone.

They are added as its page is drawn, so no autograded notebook or feedback page ever has them.
"""

import html
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbconvert.preprocessors import Preprocessor
from nbformat.v4 import new_markdown_cell
from nbgrader.coursedir import CourseDirectory

from grovelab.course.cells import QUESTION_PREFIX, nbgrader_metadata
from grovelab.course.layout import Course

_SHOWN_UNESCAPED = ("student", "first_name", "last_name", "notebook_path")
_GUIDE = '<div class="alert alert-warning">\n\n*For the marker only.*\n\n{}\n\n</div>'
# A link stops short of its answer, so that the question shows below the fixed bar.
_STYLE = "<style>input.score { scroll-margin-top: 16em }</style>"


class PrepareForMarking(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        # Only the formgrader names a submission. nbgrader may list this preprocessor twice.
        if not resources.get("submission_id") or resources.get("grovelab_prepared"):
            return nb, resources
        resources["grovelab_prepared"] = True
        for key in _SHOWN_UNESCAPED:
            resources[key] = resources[key] and html.escape(resources[key])
        course = Course(Path(CourseDirectory(config=self.config).root))
        if resources["assignment_id"] in course.assignments:
            nb.cells = _with_guides(nb.cells, course.marking_guides(resources["assignment_id"]))
        return nb, resources


def _with_guides(cells: list[Any], guides: dict[str, str]) -> list[Any]:
    """Each guide under its answer, and links at the top that lead past the lesson to them."""
    shown, links = [], []
    for cell in cells:
        shown.append(cell)
        name = nbgrader_metadata(cell).get("grade_id", "")
        if guide := guides.get(name):
            shown.append(new_markdown_cell(_GUIDE.format(guide)))
            links.append(f"[{name.removeprefix(QUESTION_PREFIX)}](#{quote(name)})")
    if links:
        shown.insert(0, new_markdown_cell(f"{_STYLE}\n\n**Written answers:** {' · '.join(links)}"))
    return shown
